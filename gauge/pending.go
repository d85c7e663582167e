package gauge

// This file declares the calls that are being built, so that other packages can be written against them.

import (
	"errors"
	"io"
	"time"

	"github.com/archegauge/arche-gauge/tags"
)

// An Ability is a compiled [AbilitySpec]. It follows a hot reload.
type Ability struct{}

func (ab *Ability) Name() string                                   { return "" }
func (ab *Ability) Spec() AbilitySpec                              { return AbilitySpec{} } // with all that it inherits
func (ab *Ability) Extra(key string) string                        { return "" }            // key is such as "x-icon"
func (fx *Effect) Spec() EffectSpec                                { return EffectSpec{} }  // with all that it inherits
func (fx *Effect) Extra(key string) string                         { return "" }
func (t *Template) Extra(key string) string                        { return "" }
func (e *Engine) DefineAbility(spec AbilitySpec) (*Ability, error) { return nil, errors.ErrUnsupported }
func (e *Engine) MustAbility(spec AbilitySpec) *Ability            { return nil }
func (e *Engine) Ability(name string) (*Ability, bool)             { return nil, false }

// ErrRefused is for an application or a use that the rules turn down: by a
// requirement, an immunity, a cost, a cooldown or a cast in progress.
var ErrRefused = errors.New("refused")

// Use uses an ability. A refusal matches [ErrRefused], and changes nothing.
func (a Attributes) Use(ab *Ability, args ...Arg) error { return errors.ErrUnsupported }

// Readiness says whether an ability can be used now. It allocates nothing.
func (a Attributes) Readiness(ab *Ability, args ...Arg) (Readiness, error) {
	return Readiness{}, errors.ErrUnsupported
}

// Readiness is what a button for an ability shows.
type Readiness struct {
	// Refusal is blank if the ability can be used.
	Refusal Refusal
	// Detail is the formula that is false, or the attribute that is short.
	Detail string
	// Charges is how many are left, of MaxCharges.
	Charges, MaxCharges int
	// Wait, or on a named clock Steps, is what the next charge has left, not divided by its rate.
	Wait  time.Duration
	Steps int64
}

// A Refusal says why an ability cannot be used.
type Refusal string

// The refusals, in the order they are tested.
const (
	RefusalCasting     Refusal = "it is casting"
	RefusalRequirement Refusal = "requirement not met"
	RefusalCooldown    Refusal = "no charge is left"
	RefusalCost        Refusal = "the cost cannot be paid"
)

// An AbilityEvent tells of a step in a use of an ability.
type AbilityEvent struct {
	Kind    AbilityEventKind
	Entity  Attributes
	Ability *Ability
	Time    time.Duration
}

// An AbilityEventKind says what happened to a use.
type AbilityEventKind string

// What can happen to a use. One without a cast lands at once.
const (
	AbilityUsed   AbilityEventKind = "used"
	AbilityLanded AbilityEventKind = "landed"
	AbilityBroken AbilityEventKind = "broken"
)

func (e *Engine) OnAbility(fn func(AbilityEvent)) (cancel func()) { return func() {} }

// A Run is one record of the combat log: a list of lines that ran, or an effect
// that was applied or ended. Its slices are valid during the listener's call.
type Run struct {
	// Number counts the records of one Update from 1, in the order they began. Cause
	// is the number of the run that set this one off, or 0 for the game or the clock.
	Number, Cause int
	// Depth is 0 for a run without a cause, and otherwise one more than its cause's.
	Depth int
	Time  time.Duration
	Kind  RunKind
	// Name is of the instant, effect or ability; for a trigger, of its template or effect.
	Name string
	// Part is the key whose lines ran: "on_apply", "do", "on_end", "on_expire" or
	// "on_use"; for a trigger, such as "after take" or "becomes Health <= 0". It is blank for an instant.
	// Each application has an "on_apply" record, each ending an "on_end" and each use an "on_use", lines or not.
	Part   string
	Entity Attributes
	Query  tags.Mask
	// Roles are those that were given, and Variables are as the lines left them.
	Roles     []NamedEntity
	Variables []NamedValue
	// Rolls are named as the formula wrote them.
	Rolls []NamedValue
	// Writes include an ability's costs.
	Writes []Write
	// Err is set if the run failed and wrote nothing.
	Err error
}

// A NamedEntity is a role and who had it.
type NamedEntity struct {
	Name   string
	Entity Attributes
}

// A RunKind says what kind of rule ran.
type RunKind string

// The kinds of run.
const (
	RunInstant RunKind = "instant"
	RunEffect  RunKind = "effect"
	RunTrigger RunKind = "trigger"
	RunAbility RunKind = "ability"
)

// OnRun calls fn at the end of each Update with the runs since the last one, in order.
func (e *Engine) OnRun(fn func(Run)) (cancel func()) { return func() {} }

// Now returns the time that Updates have added up to. Restore rolls it back; snapshots do not hold it.
func (e *Engine) Now() time.Duration { return time.Duration(e.clock.now) }

// UpdateUntil is Update, but asks stop wherever pools have settled, with the
// time that has passed, and goes no further once it returns true. stop may only read.
func (e *Engine) UpdateUntil(dt time.Duration, stop func(passed time.Duration) bool) (passed time.Duration, err error) {
	return 0, errors.ErrUnsupported
}

// Seed sets the seed of all rolls, and starts every stream over.
func (e *Engine) Seed(seed uint64) error { return errors.ErrUnsupported }

// Hash returns a hash of the whole state, at a cost that follows what changed since the last call.
func (e *Engine) Hash() uint64 { return e.Checksum() }

// Compact gives back the memory that despawned entities left behind. Handles stay valid.
func (e *Engine) Compact() error { return nil }

// An Expression is a compiled formula that takes roles, parameters and a query.
type Expression struct{}

func (e *Engine) CompileExpression(formula string) (*Expression, error) {
	return nil, errors.ErrUnsupported
}

// Eval allocates nothing. Parameters and roles that the formula does not use are ignored.
func (x *Expression) Eval(a Attributes, args ...Arg) (float64, error) {
	return 0, errors.ErrUnsupported
}

// EachEffect is Effects for use with range. It allocates nothing, and leaves out Labels, Roles and Params.
func (a Attributes) EachEffect(yield func(EffectInfo) bool) {
	for _, info := range a.Effects() {
		if info.Rate = 1; !yield(info) {
			return
		}
	}
}

// DispelWith is Dispel for only those effects that have all the given roles.
func (a Attributes) DispelWith(nameOrLabel string, roles ...Arg) (ended int) { return 0 }

// AddEffects also lists an entity when one of its effects starts or ends, or
// changes its stacks, its rate, or its time left other than by real time passing.
func (w *Watch) AddEffects() {}

// TriggerInfo describes a trigger that an entity holds.
type TriggerInfo struct {
	Trigger
	// Source is the name of its template or effect.
	Source string
	// Wait, or on a named clock Steps, is what is left of its cooldown.
	Wait  time.Duration
	Steps int64
	// True is what its Becomes was at the last check.
	True bool
}

// Triggers lists the entity's triggers in the order they would fire.
func (a Attributes) Triggers() []TriggerInfo { return nil }

// A Firing is what a trigger's Go function sees. It is valid until the function
// returns. The function may read and write like any game code.
type Firing struct{}

func (f *Firing) Entity() Attributes          { return Attributes{} } // the holder
func (f *Firing) Role(name ID) Attributes     { return Attributes{} }
func (f *Firing) Param(name ID) float64       { return 0 }
func (f *Firing) SetParam(name ID, x float64) {}
func (f *Firing) Query() tags.Mask            { return 0 }

// DefineTriggerFunc lets a trigger's Do be the name alone.
func (e *Engine) DefineTriggerFunc(name string, fn func(*Firing)) error { return errors.ErrUnsupported }

// A SaveNote tells what a load does with one name in a save.
type SaveNote struct {
	Fate Fate
	// Kind is "attribute", "template", "effect", "ability" or "parameter".
	Kind string
	// Name is as saved; a parameter's is "EFFECT.PARAMETER". To is the new name, if it is renamed.
	Name, To string
}

func (n SaveNote) String() string { return "" }

// A Fate is what becomes of a saved name.
type Fate string

// The fates.
const (
	FateRenamed    Fate = "renamed"
	FateDropped    Fate = "dropped"    // it is retired
	FateSuperseded Fate = "superseded" // the save also holds its new name, which wins
	FateOrphaned   Fate = "orphaned"   // no rule knows it any more
	FateRefused    Fate = "refused"    // the save cannot be loaded
)

// CheckSave tells what loading a save of either form would do with the names in it, and loads nothing.
func (e *Engine) CheckSave(r io.Reader) ([]SaveNote, error) { return nil, errors.ErrUnsupported }
