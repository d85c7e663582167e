package gauge

import (
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/tags"
)

// Rules are plain data, and package spec has their fields. These names let a game do with one import.
type (
	// Rules is a whole rule set: what a rule file says, said in Go. Give it to [Engine.LoadRules].
	Rules = spec.Rules
	// A Tag names one bit of a query. A Curve and a Lookup are tables that formulas call by name.
	Tag        = spec.Tag
	Curve      = spec.Curve
	CurvePoint = spec.CurvePoint
	Lookup     = spec.Lookup
	// A Constant is a number that any formula can read by name, and an Enum a set of them that stand for words.
	Constant = spec.Constant
	Enum     = spec.Enum
	// A Group gives weights to the modifiers that name it.
	Group = spec.Group
	// Renamed and Retired say what became of the names that saves and live entities may still hold.
	Renamed = spec.Renamed
	Retired = spec.Retired

	// A TemplateSpec describes the attributes and modifiers that many entities share.
	TemplateSpec = spec.TemplateSpec
	Attribute    = spec.Attribute
	Default      = spec.Default
	Part         = spec.Part
	Reducer      = spec.Reducer
	Rounding     = spec.Rounding
	Pool         = spec.Pool

	// A Modifier changes the value of an attribute for as long as it is there.
	Modifier = spec.Modifier
	Op       = spec.Op
	// A Value is a number, a formula or a Go function. The zero Value is "not given".
	Value = spec.Value

	// An InstantSpec is a list of lines, an EffectSpec something that lasts, and an AbilitySpec something that has a cost.
	InstantSpec = spec.InstantSpec
	EffectSpec  = spec.EffectSpec
	AbilitySpec = spec.AbilitySpec
	Stacking    = spec.Stacking
	// A Trigger runs lines around an event, or when a formula turns true.
	Trigger = spec.Trigger

	// Problems is the error for a rule set that cannot be used. It lists each Problem with its place.
	Problems = spec.Problems
	Problem  = spec.Problem

	// An ID stands for the name of an attribute, alias, role, parameter or clock in one engine. The zero ID is the blank name.
	ID = spec.ID
)

// The operations, in the order of the steps that apply them.
const (
	Add       = spec.Add       // +=
	Subtract  = spec.Subtract  // -=
	Increased = spec.Increased // × (1 + Σx)
	More      = spec.More      // × Π(1 + x)
	Multiply  = spec.Multiply  // *=
	Divide    = spec.Divide    // /=
	Override  = spec.Override  // =
)

// The built-in reducers.
const (
	ReduceSum     = spec.ReduceSum
	ReduceProduct = spec.ReduceProduct
	ReduceMin     = spec.ReduceMin
	ReduceMax     = spec.ReduceMax
)

// The ways to round.
const (
	RoundNone    = spec.RoundNone
	RoundFloor   = spec.RoundFloor
	RoundCeil    = spec.RoundCeil
	RoundNearest = spec.RoundNearest
	RoundTrunc   = spec.RoundTrunc
)

// The pool policies.
const (
	PoolClamp   = spec.PoolClamp
	PoolRatio   = spec.PoolRatio
	PoolMissing = spec.PoolMissing
)

// The stacking policies.
const (
	StackingIndependent = spec.StackingIndependent
	StackingRefresh     = spec.StackingRefresh
	StackingExtend      = spec.StackingExtend
	StackingStack       = spec.StackingStack
	StackingStrongest   = spec.StackingStrongest
	StackingIgnore      = spec.StackingIgnore
)

// Number returns the constant x.
func Number(x float64) Value { return spec.Number(x) }

// Formula returns the formula with the given text. It is compiled, and any
// error reported, by the call that receives it.
func Formula(text string) Value { return spec.Formula(text) }

// Func returns a modifier value computed by fn. What fn reads through its
// [Reader] is tracked; call [Attributes.Invalidate] when anything else it
// depends on changes. An entity that carries one cannot be saved in a
// snapshot: use [NamedFunc] for that.
func Func(fn func(*Reader) float64) Value { return spec.Func(&modifierFunc{fn}) }

// NamedFunc returns a modifier value computed by the function that was
// registered under name with [Engine.DefineModifierFunc].
func NamedFunc(name string) Value { return spec.NamedFunc(name) }

// Flat returns the modifier "attribute += x".
func Flat(attribute string, x float64) Modifier { return spec.Flat(attribute, x) }

// ParseModifier reads "TARGET[{TAGS}] OP FORMULA [when FORMULA] [priority N] [group NAME]",
// with OP one of += -= increased more *= /= =. The formulas are compiled by the
// call that receives the modifier. An error is an *expr.Error.
func ParseModifier(text string) (Modifier, error) {
	l, err := line.ParseModifier(text)
	if err != nil {
		return Modifier{}, err
	}
	m := Modifier{
		Attribute: l.Name.Text, Tags: l.Tags.Text, Op: Op(l.Op), Value: Formula(l.Value.Text),
		When: l.When.Text, Priority: l.Priority, Group: l.Group,
	}
	if strings.Trim(l.Value.Text, "-.0123456789") != "" {
		return m, nil
	}
	if x, err := strconv.ParseFloat(l.Value.Text, 64); err == nil {
		m.Value = Number(x)
	}
	return m, nil
}

// A NamedValue is a reference as a formula wrote it, and what it read.
type NamedValue struct {
	Name  string
	Value float64
}

// A Key names an attribute under a query.
type Key struct {
	Attribute ID
	Query     tags.Mask
}
