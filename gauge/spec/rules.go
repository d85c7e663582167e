// Package spec holds rules as plain data: what a rule file says, said in Go. It is the
// reference for their fields. A game need not import it, since package gauge has the same names.
//
// Start at [Rules], which holds a whole rule set.
package spec

import "github.com/archegauge/arche-gauge/expr"

// Rules is a whole rule set as plain data: what a rule file says, said in Go.
// Give it to Engine.LoadRules.
type Rules struct {
	Tags      []Tag
	Curves    []Curve
	Templates []TemplateSpec
	Instants  []InstantSpec
	Effects   []EffectSpec
	Abilities []AbilitySpec
	Constants []Constant
	Groups    []Group
	// Renamed and Retired say what became of the names that saves and live entities may still hold.
	Renamed Renamed
	Retired Retired
	Enums   []Enum
	Lookups []Lookup
	// CheckNames makes two likely slips errors: reading a name that nothing defines, and reading an
	// attribute that an = above it in the same part has set. Rule files are loaded with it.
	CheckNames bool
}

// An Enum turns words into numbers. Each member defines the constant NAME.member,
// whose number comes from those two texts alone. A later load may add members.
type Enum struct {
	Name    string
	Members []string
}

// A Lookup is a table that formulas call by name, with its keys as the arguments.
type Lookup struct {
	Name  string
	Table expr.Lookup
}

// A Constant is a number that any formula can read by name.
type Constant struct {
	Name string
	// Value is a [Number], or a [Formula] of other constants.
	Value Value
}

// A Group gives weights to the modifiers that name it: the n-th greatest bonus,
// and likewise penalty, is scaled by the n-th weight, and further ones are left
// out. A group that is not declared has the one weight 1.
type Group struct {
	Name    string
	Weights []float64
}

// Renamed maps old names to new ones. Renames chain.
type Renamed struct {
	Attributes, Templates, Effects, Abilities map[string]string
	// Params is by the present name of an effect or ability.
	Params map[string]map[string]string
}

// Retired lists names that are dropped from what is loaded, without a report.
type Retired struct {
	Attributes, Templates, Effects, Abilities []string
	// Params is by the present name of an effect or ability.
	Params map[string][]string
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
	// Formulas takes the place of Points in a curve whose points name constants.
	Formulas []CurvePoint
}

// A CurvePoint is a point whose coordinates are each a [Number], or a [Formula] of constants.
type CurvePoint struct{ X, Y Value }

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
	// Defaults come after Attributes. They are what a row of a table gives.
	Defaults []Default
	// Triggers and Immune add to the parent's.
	Triggers []Trigger
	// Immune lists names and labels of effects whose application is refused.
	Immune []string
	// FollowDefaults leaves a base that equals its default out of a bases save,
	// and moves it with the default at a hot reload. Children inherit it.
	FollowDefaults bool
	// Extras are the game's own notes, such as "x-icon". See Template.Extra.
	Extras map[string]string
	// Text is a description with live numbers, as in [EffectSpec].
	Text string
}

// A Default gives an attribute a base, if Value is a [Number], or else a
// formula, in place of both of the parent's. Its bounds, pool, rounding and reducer stay.
type Default struct {
	Attribute string
	Value     Value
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
	// cannot be saved in a snapshot: use Engine.DefineReducer for that.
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
	// Merge keeps what the parent template says of the attribute and this does not mention.
	// Base or Formula takes the place of both of the parent's. Rule files set it.
	Merge bool
	// Unset lists the parent's keys, as a rule file spells them, that Merge does not keep.
	Unset []string
}

// A Part is one named attribute of a composite.
type Part struct {
	Name   string
	Reduce Reducer
}

// A Reducer is one of the constants below, or a name given to Engine.DefineReducer.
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
