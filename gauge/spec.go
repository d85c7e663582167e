package gauge

import "github.com/archegauge/arche-gauge/expr"

// Rules is a whole rule set as plain data: what a rule file says, said in Go.
// Give it to [Engine.LoadRules].
type Rules struct {
	Tags      []Tag
	Curves    []Curve
	Templates []TemplateSpec
	Instants  []InstantSpec
	Effects   []EffectSpec
}

// A Tag names one bit of a query, and the tags that it implies.
type Tag struct {
	Name    string
	Implies []string
}

// A Curve is a table of points that formulas call by name.
type Curve struct {
	Name   string
	Kind   expr.CurveKind
	Points []expr.Point
}

// A TemplateSpec describes the attributes and modifiers that many entities share.
type TemplateSpec struct {
	Name string
	// Extends names a parent template. An attribute here replaces the
	// parent's of the same name, and the modifiers add up.
	Extends string
	// Strict refuses writes to attributes the template does not have. A
	// template that extends a strict one is strict.
	Strict     bool
	Attributes []Attribute
	Modifiers  []Modifier
}

// An Attribute gives a name its definition and, optionally, a default base.
type Attribute struct {
	Name string
	// Base is a [Number].
	Base Value
	// Formula counts as one += modifier that cannot be removed.
	Formula string
	// Reduce folds the base with the += and -= modifiers. The default is [ReduceSum].
	Reduce Reducer
	// ReduceFunc takes the place of Reduce. It receives the values in
	// ascending order and must not keep the slice. A live entity given one
	// cannot be saved in a snapshot: use [Engine.DefineReducer] for that.
	ReduceFunc func(values []float64) float64
	// Min and Max are each a [Number] or a [Formula].
	Min, Max Value
	Round    Rounding
	// Pool says what the base does when Max moves.
	Pool Pool
	// Parts make this a composite. Part "added" of "Damage" is the attribute
	// "Damage.added", and Formula reads it, under the query being evaluated,
	// as "added".
	Parts []Part
}

// A Part is one named attribute of a composite.
type Part struct {
	Name   string
	Reduce Reducer
}

// A Reducer is one of the constants below, or a name given to [Engine.DefineReducer].
type Reducer string

// The built-in reducers.
const (
	ReduceSum     Reducer = "sum"     // Σx; 0 when empty
	ReduceProduct Reducer = "product" // Π(1 + x); 1 when empty
	ReduceMin     Reducer = "min"     // 0 when empty
	ReduceMax     Reducer = "max"     // 0 when empty
)

// Rounding is the last step of an attribute. The zero value does not round.
type Rounding string

// The ways to round. All forgive float error, so 114.99999999999999 floors to 115.
const (
	RoundNone    Rounding = "none"
	RoundFloor   Rounding = "floor"
	RoundCeil    Rounding = "ceil"
	RoundNearest Rounding = "nearest" // half away from zero
	RoundTrunc   Rounding = "trunc"
)

// Pool says what a base does when its attribute's max moves. The zero value is no pool.
type Pool string

// The pool policies.
const (
	PoolClamp   Pool = "clamp"   // keep the base; what is cut off is lost
	PoolRatio   Pool = "ratio"   // keep the fraction
	PoolMissing Pool = "missing" // keep the distance to the max
)

// An InstantSpec is a list of one-off writes to bases, each of the form
// "TARGET[@role] OP FORMULA [when FORMULA]" with OP one of = += -= *= /=.
type InstantSpec struct {
	Name  string
	Lines []string
}

// An EffectSpec describes a bundle of modifiers and instants with a life.
type EffectSpec struct {
	Name string
	// Duration and Every are each a [Number] or a [Formula], in seconds or in
	// steps of Clock, taken at application. No Duration means no end.
	Duration, Every Value
	// Clock names a clock that the game advances per entity. The default is
	// the time given to [Engine.Update].
	Clock string
	// Params declares every $parameter the effect uses, with its default.
	Params   map[string]float64
	Stacking Stacking
	// Per names a role: applications stack separately for each entity in it.
	Per string
	// MaxStacks limits [StackingIndependent] instances and [StackingStack] stacks; 0 is no limit.
	MaxStacks int
	// Rank orders [StackingStrongest] instances.
	Rank Value
	// RestartPeriod makes a refresh restart the beat of Every.
	RestartPeriod bool
	Modifiers     []Modifier
	// Do, OnApply and OnEnd are lines as in [InstantSpec].
	Do, OnApply, OnEnd []string
	// Requires lists formulas that must all be true for an application.
	Requires []string
	// Until is a formula that ends the effect when it turns true.
	Until string
	// EndsWith names a role whose death ends the effect.
	EndsWith string
	// Labels are further names by which the effect is dispelled.
	Labels []string
}

// Stacking says what a second application of an effect does. The zero value is [StackingIndependent].
type Stacking string

// The stacking policies.
const (
	StackingIndependent Stacking = "independent" // a new instance; past MaxStacks the one nearest its end gives way
	StackingRefresh     Stacking = "refresh"     // restart the duration; retake parameters, roles and snapshots
	StackingExtend      Stacking = "extend"      // add the duration to what is left
	StackingStack       Stacking = "stack"       // refresh and add a stack
	StackingStrongest   Stacking = "strongest"   // a new instance; only the highest Rank acts
	StackingIgnore      Stacking = "ignore"      // nothing
)
