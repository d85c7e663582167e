package random

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A Vocabulary is what a formula may mention.
type Vocabulary struct {
	attributes []string
	aliases    []string
	extras     []string // parameters and parts
	snapshots  bool
	once       bool // it is evaluated once, so it may read the time left
	rolls      bool
}

// InputsOf returns the vocabulary for a term of the named attribute, or for no term if it is blank.
func (d Dice) InputsOf(name string) Vocabulary {
	v := Vocabulary{attributes: d.Names}
	if i := slices.Index(d.Names, name); d.Acyclic && i >= 0 {
		v.attributes = d.Names[:i]
	}
	if d.Aliases {
		v.aliases = []string{"Up", "Up", "Peers"}
	}
	return v
}

func (d Dice) reference(v Vocabulary) string {
	if len(v.extras) > 0 && d.Percent(30) {
		return Pick(d, v.extras...)
	}
	switch {
	case v.snapshots && d.Percent(15):
		v.snapshots, v.rolls = false, false
		return "snapshot(" + d.Formula(v, 1) + ")"
	case d.Constants && d.Percent(10):
		return Pick(d, "Cap", "Twice")
	case d.Acts && d.Percent(12):
		return "stacks(" + d.running(v) + ")"
	case d.Acts && v.once && d.Percent(6):
		return "remaining(" + d.running(v) + ")"
	case d.Acts && d.rolls && v.rolls && d.Percent(15):
		return d.roll()
	case d.Decides() && v.rolls && len(v.aliases) > 0 && d.Percent(6):
		return "same(" + Pick(d, v.aliases...) + ", " + Pick(d, "self", Pick(d, v.aliases...)) + ")"
	}
	if len(v.attributes) == 0 {
		return num.Format(d.Number())
	}
	name, via := Pick(d, v.attributes...), ""
	if len(v.aliases) > 0 && d.Percent(35) {
		via = "@" + Pick(d, v.aliases...)
	}
	if d.Percent(12) {
		return "base(" + name + via + ")"
	}
	if d.Tags && d.Percent(35) {
		name += "{" + Pick(d, "*", "*", "*|CRIT", d.TagList(), d.TagList()) + "}"
	}
	if d.Groups && via != "" && d.Percent(40) {
		return Pick(d, "max("+name, "min("+name, "max("+name, "min("+name, "count(") + via + ")"
	}
	return name + via
}

// running returns what stacks() and remaining() take: a name or label, perhaps with a role.
func (d Dice) running(v Vocabulary) string {
	if len(v.aliases) > 0 && d.Percent(25) {
		return d.Label() + "@" + Pick(d, v.aliases...)
	}
	return d.Label()
}

func (d Dice) roll() string {
	if d.Decides() && d.Percent(20) {
		return Pick(d, "pick(1, 2, 0.7)", "pick("+d.Name()+", 0, "+d.Name()+")", "pick(0, -1)", "pick(chance(0.5), 1)")
	}
	return Pick(d, "random()", "roll(1, 6)", "dice(2, 4)", "chance(0.5)", "roll(0.5, roll(1, 3))",
		"chance("+d.Name()+" / 9)", "roll(1, clamp("+d.Name()+", 0, 7.5))", "dice(clamp("+d.Name()+", 0, 3.5), 6)")
}

func (d Dice) Formula(v Vocabulary, depth int) string {
	if depth == 0 || d.Percent(25) {
		if d.Percent(20) {
			return num.Format(d.Number())
		}
		return d.reference(v)
	}
	forms := []string{"(_ + _)", "(_ + _)", "(_ - _)", "(_ * 0.1)", "(_ * _)", "(_ / 3)", "(_ / _)", "(_ + 20)",
		"min(_, _)", "max(_, _)", "floor(_)", "(_ < _ ? _ : 2)", "ramp(_)"}
	if d.extreme {
		forms = append(forms, "sqrt(_)", "log(_)", "exp(_ * 99)")
	}
	if d.Funcs {
		forms = append(forms, "touchy(_)")
	}
	if d.lookups {
		forms = append(forms, "versus(_ > 3, floor(_))")
	}
	text := Pick(d, forms...)
	for strings.Contains(text, "_") {
		text = strings.Replace(text, "_", d.Formula(v, depth-1), 1)
	}
	return text
}

func (d Dice) Condition(v Vocabulary) string {
	if d.Percent(15) {
		return d.Formula(v, 1)
	}
	if d.Decides() && d.Percent(30) {
		return Pick(d, "", "not ") + d.comparison(v) + Pick(d, " and ", " or ", " and not ") + d.comparison(v)
	}
	return d.reference(v) + Pick(d, " < ", " > ", " >= ") + Pick(d, "1", "5", "20", d.reference(v))
}

// comparison returns one in brackets, with a number on either side or on none.
func (d Dice) comparison(v Vocabulary) string {
	sides := Pick(d, [2]string{d.reference(v), "0"}, [2]string{"5", d.reference(v)}, [2]string{d.reference(v), d.reference(v)})
	return "(" + sides[0] + Pick(d, " == ", " != ", " <= ", " > ") + sides[1] + ")"
}

func (d Dice) Op() gauge.Op {
	return Pick(d, gauge.Add, gauge.Add, gauge.Add, gauge.Add, gauge.Add, gauge.Subtract, gauge.Subtract,
		gauge.Increased, gauge.Increased, gauge.More, gauge.More, gauge.Multiply, gauge.Divide, gauge.Override)
}

func (d Dice) modifier(name string, v Vocabulary) gauge.Modifier {
	m := gauge.Modifier{Attribute: name, Op: d.Op(), Value: gauge.Number(d.Number())}
	if d.Funcs && len(v.attributes) > 0 && d.Percent(25) {
		m.Value = gauge.NamedFunc(Pick(d, funcKinds()...) + " " + Pick(d, v.attributes...))
	} else if d.Percent(55) {
		m.Value = gauge.Formula(d.Formula(v, 1+d.IntN(2)))
	}
	if d.Tags && d.Percent(30) {
		m.Tags = d.TagList()
	}
	if d.Percent(20) {
		m.When = d.Condition(v)
	}
	if m.Op == gauge.Override {
		m.Priority = d.IntN(3) - 1
	} else if d.Groups && m.Op != gauge.Divide && d.Percent(50) {
		m.Group = Pick(d, "best", "fading", "fading")
	}
	return m
}

func (d Dice) AnyModifier() gauge.Modifier {
	name := d.Name()
	return d.modifier(name, d.InputsOf(name))
}

func (d Dice) bound(v Vocabulary, usual ...float64) gauge.Value {
	if d.Percent(50) {
		return gauge.Number(Pick(d, usual...))
	}
	return gauge.Formula(d.Formula(v, 1))
}

func (d Dice) Attribute(name string) gauge.Attribute {
	v := d.InputsOf(name)
	a := gauge.Attribute{Name: name}
	if d.Percent(60) {
		a.Base = gauge.Number(d.Number())
	}
	if d.Percent(15) {
		a.Round = Pick(d, gauge.RoundFloor, gauge.RoundCeil, gauge.RoundNearest, gauge.RoundTrunc, gauge.RoundNone)
	}
	if d.Percent(20) {
		a.Reduce = Pick(d, gauge.ReduceProduct, gauge.ReduceMin, gauge.ReduceMax, gauge.ReduceSum, "weighted")
	}
	switch {
	case name == "Hit":
		a.Parts = []gauge.Part{{Name: "flat"}, {Name: "scale", Reduce: Pick(d, gauge.ReduceProduct, gauge.ReduceSum)}}
		a.Formula = Pick(d, "flat * scale", "flat * (1 + scale)", "flat + scale * "+d.reference(v))
	case d.Pools && d.Percent(40):
		a.Pool = Pick(d, gauge.PoolClamp, gauge.PoolRatio, gauge.PoolMissing)
		a.Max = gauge.Formula(Pick(d, d.reference(v), d.reference(v)+" + 30", d.Formula(v, 1)))
		if d.Percent(60) {
			a.Min = d.bound(v, 0, 0, 1)
		}
		return a
	case d.Percent(45):
		a.Formula = d.Formula(v, 2)
	}
	if d.Percent(20) {
		a.Min = d.bound(v, 0, -3, 1)
	}
	if d.Percent(20) {
		a.Max = d.bound(v, 5, 30.5, 100)
	}
	return a
}

// Affix returns a maker of modifiers that differ only in their numbers, as rolled gear does.
func (d Dice) Affix() func() gauge.Modifier {
	m := d.AnyModifier()
	input := d.reference(d.InputsOf(m.Attribute))
	form := Pick(d, "#", input+" * #", "# * "+input+" + #", input+" / # - #", "# + "+input, "min("+input+" * #, #)")
	return func() gauge.Modifier {
		text := form
		for strings.Contains(text, "#") {
			text = strings.Replace(text, "#", num.Format(d.Number()), 1)
		}
		m.Value = gauge.Formula(text)
		return m
	}
}
