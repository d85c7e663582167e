package gauge

import (
	"math"
	"slices"
)

// stacksOf is stacks(NAME).
func (e *Engine) stacksOf(slot uint32, name ID) (sum float64) {
	for _, in := range e.effectsOf(slot) {
		if in.rule.isCalled(name) {
			sum += in.counted
		}
	}
	if sum > math.MaxFloat64 {
		return math.MaxFloat64
	}
	return sum
}

// countStacks has an instance count for so many stacks, under its name and its labels.
func (e *Engine) countStacks(in *instance, stacks float64) {
	if was := in.counted; was != stacks {
		in.counted = stacks
		e.addStacks(in, stacks-was)
	}
}

// addStacks brings the nodes for an instance's stacks up to date, given what it has gained.
func (e *Engine) addStacks(in *instance, gain float64) {
	const exact = 1 << 52 // sums of whole numbers are exact below this
	at := e.places[in.target].at
	home := e.blocks[at.Block()]
	for i, name := range in.rule.names {
		if !home.stacksRead.mayHave(name) || slices.Contains(in.rule.names[:i], name) {
			continue
		}
		b, n := home, node{Place: at}
		if en := home.layout.entry(name); en != nil && en.plain[stacksNode] != 0 {
			n.Row = en.plain[stacksNode]
		} else if n = e.locate(in.target, key{attr: name, kind: stacksNode}); n.Row != 0 {
			b = e.blockOf(n)
		} else {
			continue
		}
		e.call.rows.note(n.Row)
		cell := b.Cell(n.Row, n.Lane())
		sum := *cell + gain
		if sum >= exact || *cell >= exact {
			sum = e.stacksOf(in.target, name)
		}
		e.graph.WillChange(&b.Block, n.Row, n.Mask())
		*cell = sum
	}
}

// recountCasts brings stacks(casting) up to date. A load may give casts that name, or take it away, while they run.
func (e *Engine) recountCasts() {
	name, _ := e.FindID(castName)
	for _, in := range e.instances.All {
		if in.rule == nil || in.rule.part != castPart {
			continue
		}
		if n := e.locate(in.target, key{attr: name, kind: stacksNode}); n.Row != 0 {
			e.setCell(e.blockOf(n), n.Row, n.Lane(), e.stacksOf(in.target, name))
		}
	}
}
