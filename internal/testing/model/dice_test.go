package model_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A style is what one run is about. Each run leaves some features out, so
// that the others meet more often than they would in an even mix.
type style struct {
	names   []string // when acyclic, each reads only those before it
	filler  int      // further attributes in every template, in one chain
	crowd   int      // further entities
	acyclic bool
	tags    bool
	aliases bool
	pools   bool
	funcs   bool
	extreme bool // numbers that overflow, formulas that are not finite
}

// dice turns one number drawn by rapid into a rule or an operation.
type dice struct {
	*rand.Rand
	style
}

func newDice(s style, salt, seed uint64) dice { return dice{rand.New(rand.NewPCG(salt, seed)), s} }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func (d dice) percent(p int) bool { return d.IntN(100) < p }

func randomStyle(salt uint64) style {
	d := newDice(style{}, salt, 0)
	s := style{
		names:   []string{"A", "B", "C", "D", "E"}[:2+d.IntN(4)],
		acyclic: d.percent(35), tags: d.percent(60), aliases: d.percent(75),
		pools: d.percent(65), funcs: d.percent(35), extreme: d.percent(25),
	}
	if s.tags && d.percent(60) {
		s.names = append(s.names, "Hit.flat", "Hit.scale", "Hit")
	}
	if d.percent(8) {
		s.filler = 60 + d.IntN(80)
		s.names = slices.Insert(s.names, 1, fillerName(s.filler/2), fillerName(s.filler-1))
	}
	return s
}

func fillerName(i int) string { return fmt.Sprintf("F%d", i) }

func (d dice) name() string { return pick(d, d.names...) }

func (d dice) alias() string { return pick(d, "Up", "Up", "Peers") }

// number favours fractions that are not exact, so that a wrong order of folding shows in the bits.
func (d dice) number() float64 {
	switch {
	case d.extreme && d.percent(10):
		return pick(d, 1e308, -1e308, 1e200, 1e-300, 1e16, math.Copysign(0, -1))
	case d.percent(45):
		return float64(d.IntN(12) - 2)
	case d.percent(25):
		return float64(d.IntN(100))
	}
	return float64(d.IntN(120)-30) / pick(d, 10.0, 7, 100)
}

// anyNumber is now and then one that must be refused.
func (d dice) anyNumber() float64 {
	if d.percent(3) {
		return pick(d, math.NaN(), math.Inf(1), math.Inf(-1))
	}
	return d.number()
}

func tagRules() []gauge.Tag {
	return []gauge.Tag{{Name: "MELEE"}, {Name: "MAGIC"}, {Name: "FIRE", Implies: []string{"MAGIC"}},
		{Name: "CRIT"}, {Name: "X"}, {Name: "Y"}, {Name: "Z"}}
}

func (d dice) tagList() string {
	return pick(d, "MELEE", "FIRE", "MAGIC", "CRIT", "FIRE|MELEE", "MELEE|CRIT")
}

// everyTag stands for tags.All in a query.
const everyTag = "*"

func (d dice) query() string {
	switch {
	case !d.tags || d.percent(45):
		return ""
	case d.percent(10):
		return everyTag
	}
	return d.tagList()
}

// A vocabulary is what a formula may mention.
type vocabulary struct {
	attributes []string
	aliases    []string
	extras     []string // parameters and parts
	snapshots  bool
}

// inputsOf returns the vocabulary for a term of the named attribute, or for no term if it is blank.
func (d dice) inputsOf(name string) vocabulary {
	v := vocabulary{attributes: d.names}
	if i := slices.Index(d.names, name); d.acyclic && i >= 0 {
		v.attributes = d.names[:i]
	}
	if d.aliases {
		v.aliases = []string{"Up", "Up", "Peers"}
	}
	return v
}

func (d dice) reference(v vocabulary) string {
	if len(v.extras) > 0 && d.percent(30) {
		return pick(d, v.extras...)
	}
	if false && v.snapshots && d.percent(25) {
		v.snapshots = false
		return "snapshot(" + d.formula(v, 1) + ")"
	}
	if len(v.attributes) == 0 {
		return num.Format(d.number())
	}
	name, via := pick(d, v.attributes...), ""
	if len(v.aliases) > 0 && d.percent(35) {
		via = "@" + pick(d, v.aliases...)
	}
	switch {
	case d.percent(12):
		return "base(" + name + via + ")"
	case d.tags && d.percent(35):
		return name + "{" + pick(d, "*", "*", "*|CRIT", d.tagList(), d.tagList()) + "}" + via
	}
	return name + via
}

func (d dice) formula(v vocabulary, depth int) string {
	if depth == 0 || d.percent(25) {
		if d.percent(20) {
			return num.Format(d.number())
		}
		return d.reference(v)
	}
	forms := []string{"(_ + _)", "(_ + _)", "(_ - _)", "(_ * 0.1)", "(_ * _)", "(_ / 3)", "(_ / _)", "(_ + 20)",
		"min(_, _)", "max(_, _)", "floor(_)", "(_ < _ ? _ : 2)", "ramp(_)"}
	if d.extreme {
		forms = append(forms, "sqrt(_)", "log(_)")
	}
	if d.funcs {
		forms = append(forms, "touchy(_)")
	}
	text := pick(d, forms...)
	for strings.Contains(text, "_") {
		text = strings.Replace(text, "_", d.formula(v, depth-1), 1)
	}
	return text
}

func (d dice) condition(v vocabulary) string {
	if d.percent(15) {
		return d.formula(v, 1)
	}
	return d.reference(v) + pick(d, " < ", " > ", " >= ") + pick(d, "1", "5", "20", d.reference(v))
}

func (d dice) op() gauge.Op {
	return pick(d, gauge.Add, gauge.Add, gauge.Add, gauge.Add, gauge.Add, gauge.Subtract, gauge.Subtract,
		gauge.Increased, gauge.Increased, gauge.More, gauge.More, gauge.Multiply, gauge.Divide, gauge.Override)
}

func (d dice) modifier(name string, v vocabulary) gauge.Modifier {
	m := gauge.Modifier{Attribute: name, Op: d.op(), Value: gauge.Number(d.number())}
	if d.funcs && len(v.attributes) > 0 && d.percent(25) {
		m.Value = gauge.NamedFunc(pick(d, funcKinds()...) + " " + pick(d, v.attributes...))
	} else if d.percent(55) {
		m.Value = gauge.Formula(d.formula(v, 1+d.IntN(2)))
	}
	if d.tags && d.percent(30) {
		m.Tags = d.tagList()
	}
	if d.percent(20) {
		m.When = d.condition(v)
	}
	if m.Op == gauge.Override {
		m.Priority = d.IntN(3) - 1
	}
	return m
}

func (d dice) anyModifier() gauge.Modifier {
	name := d.name()
	return d.modifier(name, d.inputsOf(name))
}

func (d dice) bound(v vocabulary, usual ...float64) gauge.Value {
	if d.percent(50) {
		return gauge.Number(pick(d, usual...))
	}
	return gauge.Formula(d.formula(v, 1))
}

func (d dice) attribute(name string) gauge.Attribute {
	v := d.inputsOf(name)
	a := gauge.Attribute{Name: name}
	if d.percent(60) {
		a.Base = gauge.Number(d.number())
	}
	if d.percent(15) {
		a.Round = pick(d, gauge.RoundFloor, gauge.RoundCeil, gauge.RoundNearest, gauge.RoundTrunc, gauge.RoundNone)
	}
	if d.percent(20) {
		a.Reduce = pick(d, gauge.ReduceProduct, gauge.ReduceMin, gauge.ReduceMax, gauge.ReduceSum, "weighted")
	}
	switch {
	case name == "Hit":
		a.Parts = []gauge.Part{{Name: "flat"}, {Name: "scale", Reduce: pick(d, gauge.ReduceProduct, gauge.ReduceSum)}}
		a.Formula = pick(d, "flat * scale", "flat * (1 + scale)", "flat + scale * "+d.reference(v))
	case d.pools && d.percent(40):
		a.Pool = pick(d, gauge.PoolClamp, gauge.PoolRatio, gauge.PoolMissing)
		a.Max = gauge.Formula(pick(d, d.reference(v), d.reference(v)+" + 30", d.formula(v, 1)))
		if d.percent(60) {
			a.Min = d.bound(v, 0, 0, 1)
		}
		return a
	case d.percent(45):
		a.Formula = d.formula(v, 2)
	}
	if d.percent(20) {
		a.Min = d.bound(v, 0, -3, 1)
	}
	if d.percent(20) {
		a.Max = d.bound(v, 5, 30.5, 100)
	}
	return a
}

// lines returns the lines of an instant.
func (d dice) lines(v vocabulary) []string {
	lines := make([]string, 1+d.IntN(3))
	for i := range lines {
		lines[i] = d.name()
		if len(v.aliases) > 0 && d.percent(25) {
			lines[i] += "@" + pick(d, v.aliases...)
		}
		lines[i] += pick(d, " = ", " += ", " += ", " -= ", " -= ", " *= ", " /= ") + d.formula(v, 1)
		if d.percent(20) {
			lines[i] += " when " + d.condition(v)
		}
	}
	return lines
}
