package graph

// Closure returns the roots and all that they read, directly or not, nearest
// first. It calls reads once for each of those nodes.
func Closure[N comparable](roots []N, reads func(N) []N) []N {
	var found numbering[N]
	found.add(roots)
	for i := 0; i < len(found.nodes); i++ {
		found.add(reads(found.nodes[i]))
	}
	return found.nodes
}

// Order returns the [Closure] of the roots in groups, each after all the groups
// that it reads. Nodes share a group if each depends on the other, so without
// cycles every group is one node. It calls reads once for each node.
func Order[N comparable](roots []N, reads func(N) []N) [][]N {
	o := ordering[N]{reads: reads}
	var w Walker
	for _, root := range o.add(roots) {
		w.Walk(&o, root)
	}
	return o.groups
}

// A numbering gives nodes numbers from 0, in the order it meets them.
type numbering[N comparable] struct {
	nodes   []N
	numbers map[N]int32
}

// add returns the numbers of the nodes.
func (s *numbering[N]) add(nodes []N) []int32 {
	if s.numbers == nil {
		s.numbers = map[N]int32{}
	}
	numbers := make([]int32, len(nodes))
	for i, node := range nodes {
		n, known := s.numbers[node]
		if !known {
			n = int32(len(s.nodes))
			s.nodes = append(s.nodes, node)
			s.numbers[node] = n
		}
		numbers[i] = n
	}
	return numbers
}

// An ordering is the Visitor of Order.
type ordering[N comparable] struct {
	numbering[N]
	reads  func(N) []N
	inputs [][]int32 // of each node on the way from the root to the one being visited
	groups [][]N
}

func (o *ordering[N]) Input(n int32, i int) (int32, bool) {
	if i == 0 {
		o.inputs = append(o.inputs, o.add(o.reads(o.nodes[n])))
	}
	if inputs := o.inputs[len(o.inputs)-1]; i < len(inputs) {
		return inputs[i], true
	}
	return 0, false
}

func (o *ordering[N]) Leave(int32) { o.inputs = o.inputs[:len(o.inputs)-1] }

func (o *ordering[N]) Group(members []int32) {
	group := make([]N, len(members))
	for i, n := range members {
		group[i] = o.nodes[n]
	}
	o.groups = append(o.groups, group)
}
