package lint

import (
	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/formula"
)

// This file tells whether a cost empties the attribute that it is paid from. There are many
// ways to write such a cost, so it is not matched but worked out, for a range of holdings.

// A drain says how much of an attribute a cost takes.
type drain uint8

const (
	// takesPart is a fixed price or a share, which is meant to leave something.
	takesPart drain = iota
	// takesAllUpToACap leaves only what is above a cap, as min(Combo, 5) does.
	takesAllUpToACap
	takesAll
)

const (
	// plenty is a holding above any cap.
	plenty = 1e9
	// mostTried is the highest whole holding at which a cost with a cap is tried.
	mostTried = 200
)

// A costTrial works out one cost of an ability, with the defaults of its parameters.
type costTrial struct {
	*survey
	ability   *gauge.AbilitySpec
	attribute string
	// held is what the entity has of the attribute, and others stands for all else that only a game can tell.
	held, others float64
	programs     map[string]*expr.Program
	// results holds, by their text, the formulas that have been worked out for this holding.
	results map[string]float64
	vm      expr.VM
}

// drainOf returns how much an ability's cost takes of an attribute.
func (s *survey) drainOf(ability *gauge.AbilitySpec, attribute string) drain {
	t := costTrial{
		survey: s, ability: ability, attribute: attribute, others: formula.Unknown,
		programs: map[string]*expr.Program{}, results: map[string]float64{},
	}
	if found := t.drain(); found != takesAll {
		return found
	}
	// The other numbers may be shares instead, as in Health * min(Sacrifice, 1).
	t.others = 0.75
	return t.drain()
}

func (t *costTrial) drain() drain {
	if t.empties(plenty) && t.empties(2*plenty) {
		return takesAll
	}
	// A share grows without end. If it is rounded up it takes the last few points too, but that is not its purpose.
	if t.costAt(plenty) != t.costAt(2*plenty) {
		return takesPart
	}
	// Any price empties the one holding that equals it, so it takes two in a row.
	if t.empties(0.25) && t.empties(0.5) {
		return takesAllUpToACap
	}
	for held := 1.0; held < mostTried; held++ {
		if t.empties(held) && t.empties(held+1) {
			return takesAllUpToACap
		}
	}
	return takesPart
}

func (t *costTrial) empties(held float64) bool { return t.costAt(held) == held }

func (t *costTrial) costAt(held float64) float64 {
	t.held = held
	clear(t.results)
	return t.valueOf(t.ability.Cost[t.attribute].String())
}

// valueOf works out each formula only once, since parameters may read each other many times over.
func (t *costTrial) valueOf(text string) float64 {
	if x, isKnown := t.results[text]; isKnown {
		return x
	}
	t.results[text] = t.others
	if t.programs[text] == nil {
		t.programs[text] = t.reader.Compile(text)
	}
	if program := t.programs[text]; program != nil {
		t.results[text] = t.run(program)
	}
	return t.results[text]
}

func (t *costTrial) run(program *expr.Program) float64 {
	var inputs []float64
	for _, ref := range program.Refs() {
		inputs = append(inputs, t.input(ref))
	}
	return t.vm.Eval(program, inputs)
}

// input returns what a reference reads on an entity that has no effects.
func (t *costTrial) input(ref expr.Ref) float64 {
	switch {
	case readsOwn(ref, t.attribute):
		return t.held
	case ref.Kind == expr.Snapshot:
		return t.run(ref.Inner)
	case ref.Kind == expr.Stacks, ref.Kind == expr.Remaining:
		return 0
	case ref.Kind == expr.Param:
		if x, isNumber := t.ability.Params[ref.Name]; isNumber {
			return x
		}
		return t.valueOf(t.ability.ParamFormulas[ref.Name])
	case ref.Kind == expr.Attribute && t.constants[ref.Name]:
		return t.valueOf(t.constantTexts[ref.Name])
	}
	return t.others
}
