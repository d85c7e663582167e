package spec

import "time"

// An ID stands for the name of an attribute, alias, role, parameter or clock
// in one engine. The zero ID is the blank name.
type ID uint32

// A RunKind says what kind of rule ran.
type RunKind string

// The kinds of run.
const (
	RunInstant RunKind = "instant"
	RunEffect  RunKind = "effect"
	RunTrigger RunKind = "trigger"
	RunAbility RunKind = "ability"
)

// A Site says which list of lines of which rule something is.
type Site struct {
	Kind RunKind
	// Name is of the instant, effect or ability; for a trigger, of its template or effect.
	Name string
	// Part is the key that holds the lines, such as "on_apply", or for a trigger its event,
	// such as "after take". It is blank for an instant.
	Part string
	// Trigger is the name of a trigger that has one.
	Trigger string
	// Index is a small number that no other site of the engine has. Unnamed instants share 0.
	Index int
}

// A RollSite is one roll in the rules, or the chance of a trigger.
type RollSite struct {
	// Text is the roll as the formula wrote it, or "chance" for a trigger's.
	Text string
	// Pick is set for pick(), which gives a position and not 0 or 1.
	Pick bool
	// Site is the list of lines that the roll belongs to. For a key such as
	// a duration or a cooldown, that is the on_apply or on_use of its rule.
	Site *Site
	// Index is a small number that no other roll of the engine has.
	Index int
}

// An Uptime is where an engine adds up how long an entity has an effect, for a probe.
type Uptime struct {
	// Counter counts each stretch of time as it opens, and adds its nanoseconds to Amount as it closes. It may be nil.
	Counter *Counter
	// Instances is how many are running, and Since when the present stretch opened. The probe may set both.
	Instances int
	Since     time.Duration
}

// A Counter is where an engine adds up one kind of run, write or roll for a probe.
type Counter struct {
	// Times is how often that has happened.
	Times int64
	// For writes, Amount is how far they have moved the base, and Excess how much further they would have but for its bounds.
	Amount, Excess float64
	// Index is the probe's own, to know the counter by.
	Index int
}
