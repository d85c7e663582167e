package graph

// A Visitor describes nodes, numbered from 0, to a [Walker].
type Visitor interface {
	// Input returns the i-th input of node n, which is negative if it needs
	// no visit, or false after the last.
	Input(n int32, i int) (int32, bool)
	// Leave is called after n's inputs were visited. It may discover further
	// ones by calling [Walker.Reach].
	Leave(n int32)
	// Group receives each strongly connected group, after all that it reads.
	// The slice lasts only for the call.
	Group(members []int32)
}

// A Walker puts nodes in evaluation order and finds the cycles among them,
// by Tarjan's algorithm with an explicit stack, so a chain may be of any length.
// The zero value is ready to use, and keeps its memory from one walk to the next.
type Walker struct {
	marks  []walkMark
	frames []walkFrame
	open   []int32 // visited nodes whose group is not complete
	count  int32
}

type walkMark struct {
	order, low int32 // order is 0 before the visit
	open       bool
}

type walkFrame struct {
	node int32
	next int
}

// Reset forgets all visits, also those of a walk that ended in a panic.
func (w *Walker) Reset() {
	w.marks = w.marks[:0]
	w.frames = w.frames[:0]
	w.open = w.open[:0]
	w.count = 0
}

// Walk visits root and all it reads, unless it was visited before.
func (w *Walker) Walk(v Visitor, root int32) {
	floor := len(w.frames)
	w.enter(root)
	for len(w.frames) > floor {
		top := &w.frames[len(w.frames)-1]
		n := top.node
		input, ok := v.Input(n, top.next)
		if ok {
			top.next++
			if input >= 0 && !w.enter(input) {
				w.lower(n, input)
			}
			continue
		}
		v.Leave(n)
		w.frames = w.frames[:len(w.frames)-1]
		if w.marks[n].low == w.marks[n].order {
			w.close(v, n)
		} else if len(w.frames) > floor {
			w.lower(w.frames[len(w.frames)-1].node, n)
		}
	}
}

// Reach adds an edge from the node being left to another and visits that one.
// It reports whether the two are in one group; if not, the other's is complete.
func (w *Walker) Reach(v Visitor, from, to int32) (loops bool) {
	w.Walk(v, to)
	w.lower(from, to)
	return w.marks[to].open
}

func (w *Walker) enter(n int32) bool {
	for int(n) >= len(w.marks) {
		w.marks = append(w.marks, walkMark{})
	}
	if w.marks[n].order != 0 {
		return false
	}
	w.count++
	w.marks[n] = walkMark{order: w.count, low: w.count, open: true}
	w.open = append(w.open, n)
	w.frames = append(w.frames, walkFrame{node: n})
	return true
}

func (w *Walker) lower(n, input int32) {
	if w.marks[input].open {
		w.marks[n].low = min(w.marks[n].low, w.marks[input].low)
	}
}

func (w *Walker) close(v Visitor, root int32) {
	start := len(w.open) - 1
	for w.open[start] != root {
		start--
	}
	members := w.open[start:]
	for _, n := range members {
		w.marks[n].open = false
	}
	v.Group(members)
	w.open = w.open[:start]
}
