package inspector

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// The most that a breakdown holds.
const (
	maxSteps   = 100
	maxInputs  = 12 // of one step
	maxNodes   = 60
	graphDepth = 5
)

// A breakdown is the steps of one value, and the graph of what it depends on.
type breakdown struct {
	Steps     []step `json:"steps"`
	LeftOut   []step `json:"leftOut"`
	MoreSteps int    `json:"moreSteps"`
	// Nodes starts with the value itself, and goes on breadth first.
	Nodes []node `json:"nodes"`
	Edges []edge `json:"edges"`
}

type step struct {
	Text       string  `json:"text"`
	Source     string  `json:"source"`
	Amount     float64 `json:"amount"`
	Total      float64 `json:"total"`
	Reason     string  `json:"reason"`
	Held       bool    `json:"held"`
	Weight     float64 `json:"weight,omitempty"`
	Inputs     []input `json:"inputs"`
	MoreInputs int     `json:"moreInputs"`
}

type input struct {
	Reference string `json:"reference"`
	node
}

// A node is an attribute of an entity under a query or, with a Source, a
// modifier that reads no attribute.
type node struct {
	Entity    ref     `json:"entity"`
	Attribute string  `json:"attribute"`
	Tags      string  `json:"tags"`
	Base      bool    `json:"base"`
	Value     float64 `json:"value"`
	Source    string  `json:"source,omitempty"`
	Text      string  `json:"text,omitempty"`
	// Cut is set if it may have inputs that the graph does not show.
	Cut bool `json:"cut"`
}

// An edge leads from a node to one that reads it, by their indexes.
type edge struct {
	From  int    `json:"from"`
	To    int    `json:"to"`
	Alias string `json:"alias"`
	// Idle is set if only steps that were left out read it.
	Idle bool `json:"idle"`
}

func (in *Inspector) breakdown(a gauge.Attributes, id gauge.ID, query tags.Mask) *breakdown {
	x := a.Explain(id, query, graphDepth)
	counted, moreCounted := capped(x.Steps, maxSteps)
	leftOut, moreLeftOut := capped(x.LeftOut, maxSteps)
	g := grapher{inspector: in, index: map[nodeKey]int{}, drawn: map[[2]int]bool{}}
	g.walk(&x)
	return &breakdown{in.steps(counted), in.steps(leftOut), moreCounted + moreLeftOut, g.nodes, g.edges}
}

func (in *Inspector) steps(all []gauge.Step) (out []step) {
	for _, s := range all {
		inputs, more := capped(s.Inputs, maxInputs)
		shown := step{Text: s.Text, Source: s.Source, Amount: s.Amount, Total: s.Total, Reason: string(s.Reason), Held: s.Held, Weight: s.Weight, MoreInputs: more}
		for _, read := range s.Inputs {
			shown.MoreInputs += read.Unlisted
		}
		for _, read := range inputs {
			shown.Inputs = append(shown.Inputs, input{read.Reference, in.node(read)})
		}
		out = append(out, shown)
	}
	return out
}

func (in *Inspector) node(read gauge.Input) node {
	return node{Entity: in.ids.ref(read.Entity), Attribute: read.Attribute, Tags: in.queryText(read.Query), Base: read.Base, Value: read.Value}
}

type nodeKey struct {
	entity    gauge.Attributes
	attribute string
	query     tags.Mask
	base      bool
}

// A grapher flattens the tree of an explanation, so that a value with several readers is one node.
type grapher struct {
	inspector *Inspector
	nodes     []node
	edges     []edge
	index     map[nodeKey]int
	drawn     map[[2]int]bool
	queue     []explained
}

type explained struct {
	*gauge.Explanation
	node int
}

func (g *grapher) walk(root *gauge.Explanation) {
	g.place(gauge.Input{Entity: root.Entity, Attribute: root.Attribute, Query: root.Query, Value: root.Value, Explanation: root})
	for ; len(g.queue) > 0; g.queue = g.queue[1:] {
		x := g.queue[0]
		counted, moreCounted := capped(x.Steps, maxSteps)
		leftOut, moreLeftOut := capped(x.LeftOut, maxSteps)
		whole := moreCounted+moreLeftOut == 0
		for _, s := range slices.Concat(counted, leftOut) {
			whole = g.connect(s, x.node) && whole
		}
		// On a cycle, what a step read may be a short value.
		g.nodes[x.node].Value, g.nodes[x.node].Cut = x.Value, !whole
	}
}

// connect draws what a step reads, and reports whether there was room for it all.
func (g *grapher) connect(s gauge.Step, reader int) (whole bool) {
	inputs, more := capped(s.Inputs, maxInputs)
	whole, constant := more == 0, true
	for _, read := range inputs {
		if !read.Entity.Alive() {
			continue
		}
		constant = false
		if from, ok := g.place(read); !ok {
			whole = false
		} else if !g.drawn[[2]int{from, reader}] {
			g.drawn[[2]int{from, reader}] = true
			g.edges = append(g.edges, edge{from, reader, read.Alias, s.Reason != ""})
		}
	}
	if !constant || s.Source == "" || s.Reason != "" {
		return whole
	}
	if len(g.nodes) == maxNodes {
		return false
	}
	g.edges = append(g.edges, edge{From: len(g.nodes), To: reader})
	g.nodes = append(g.nodes, node{Source: s.Source, Text: s.Text, Value: s.Amount})
	return whole
}

// place returns the index of an input's node, if it has one or there is room for it.
func (g *grapher) place(read gauge.Input) (int, bool) {
	key := nodeKey{read.Entity, read.Attribute, read.Query, read.Base}
	i, ok := g.index[key]
	if !ok {
		if i = len(g.nodes); i == maxNodes {
			return 0, false
		}
		n := g.inspector.node(read)
		n.Cut = !read.Base // until its own steps have been walked
		g.index[key], g.nodes = i, append(g.nodes, n)
	}
	if read.Explanation != nil {
		g.queue = append(g.queue, explained{read.Explanation, i})
	}
	return i, true
}
