package act

import (
	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// This file is all that the executor knows of the rest of the engine.

// ID stands for a name.
type ID = spec.ID

// An Entity is a slot, and the stamp that tells its entity from others that have had that slot.
// The zero Entity stands for a role that was not given.
type Entity uint64

// EntityAt returns the entity with a slot and a stamp.
func EntityAt(slot, stamp uint32) Entity { return Entity(slot) | Entity(stamp)<<32 }

// Nobody returns an entity that is given but dead. Different n give different ones.
func Nobody(n int) Entity { return EntityAt(0, uint32(n)+1) }

// Slot returns the entity's slot.
func (e Entity) Slot() uint32 { return uint32(e) }

// Stamp returns the entity's stamp.
func (e Entity) Stamp() uint32 { return uint32(e >> 32) }

// A Write is one change to a base.
type Write struct {
	Entity Entity
	Attr   ID
	Op     spec.Op
	// Amount may be +Inf until the write is made.
	Amount float64
	// These are filled in when it is made, and are the same for all writes of a part to one base.
	Before, Wanted, After float64
	// IsRepeat is set if an earlier write of the part went to the same base, and IsOverridden if any of them was an =.
	IsRepeat, IsOverridden bool
}

// A Cell is where a value is kept. That is current while the bit Lane is set in Fresh.
type Cell struct {
	Value *float64
	Fresh *uint64
	Lane  uint64
}

// Values is what the executor needs of entities and their numbers.
type Values interface {
	// Value returns an attribute under the empty query.
	Value(slot uint32, attr ID) float64
	// Read returns an attribute under a query, or its base.
	Read(slot uint32, attr ID, query tags.Mask, isBase bool) float64
	// Locate returns the cell from which Read would take a value that is fresh. It holds until [Executor.DropBookmarks].
	Locate(slot uint32, attr ID, query tags.Mask) (cell Cell, exists bool)
	// Sources returns the sources of an alias in the order they were linked. Some may be dead.
	Sources(slot uint32, alias ID) (sources []Entity, isAlias bool)
	// Wake has a sandbox copy a live entity, if it has not yet.
	Wake(e Entity)

	// Spare returns how much can be taken from a base.
	Spare(slot uint32, attr ID) float64
	// Commit makes all the writes or none.
	Commit(writes []Write) error

	// AddModifiers puts an effect's modifiers on, and returns a number by which the other calls know them, or 0.
	AddModifiers(slot, instance uint32, rule *compile.EffectRule, enabled, isNew bool) (list uint32)
	RemoveModifiers(list uint32)
	EnableModifiers(list uint32, enabled bool)
	// ScopeChanged says that the roles or numbers that some modifiers may read are no longer the same.
	ScopeChanged(list uint32)
	// RemoveSource takes off the modifiers that the game added under a name, and returns how many.
	RemoveSource(slot uint32, name ID) int
	// StacksChanged gives stacks(name) a new value, for the live formulas that read it.
	StacksChanged(slot uint32, name ID, stacks float64)

	// Alarm asks for one call of [Executor.Moved] when what a reference reads on an entity may have
	// changed. With throughAlias, that is its sum or other aggregate over the alias's sources.
	Alarm(slot uint32, ref *compile.Reference, query tags.Mask, throughAlias bool)
	// IsInCrowd reports whether enough entities share a block with this one for a sentry to pay.
	IsInCrowd(slot uint32) bool
	// PostSentry says that what [Executor.EachGuarded] gives for an entity has changed.
	PostSentry(slot uint32)
	// CheckSentries calls [Executor.Challenged] for each entity whose sentry counts a true condition.
	CheckSentries()
	// Pending reports whether any pool may have to be settled, and whether any sentry, or becomes of a template, may have turned.
	Pending() (pools, conditions bool)
	SettlePools()
	// CheckConditions checks the sentries, and calls [Executor.Turned] for each becomes of a template that is no longer as it was.
	CheckConditions()
	// Truth and SetTruth are about what one of those was at the last check.
	Truth(slot uint32, condition int) bool
	SetTruth(slot uint32, condition int, truth bool)

	// Touch notes that something that a save holds of an entity has changed, and EffectsChanged that a buff bar would show it.
	Touch(slot uint32)
	EffectsChanged(slot uint32)
	// Identity returns an entity's owner id, if it has one, and its spawn number.
	Identity(slot uint32) (owner string, born uint64)
	// Rank returns a number that orders entities as the game sees them. It is of no use if ok is false, and Compare then has to be asked.
	Rank(e Entity) (rank uint64, ok bool)
	Compare(a, b Entity) int
	// Prefetch asks for the memory of some entities that will act, the nearest first, and returns whom that one is likely to act on, or 0.
	Prefetch(slots [5]uint32) (partner Entity)
}

// Game is how the executor reaches the game's own code.
type Game interface {
	// Call runs a trigger function, or skips it where it is not safe. The error is its panic.
	Call(f *Frame, fn *compile.TriggerFunc) error
	// IsNews reports whether a fault of an entity has not been reported yet, and remembers it.
	IsNews(slot uint32, fault string) bool
	Report(on Entity, subject string, err error)

	// Hear brings [Hearing] up to date.
	Hear()
	// EffectEvent and AbilityEvent are only called while [Hearing] asks for them.
	EffectEvent(instance Ref, kind EffectEvent, why EndReason)
	AbilityEvent(on Entity, ability *compile.Ability, kind AbilityEvent)
}

// A Log follows the runs in full. Nothing that it does may change the state.
type Log interface {
	// Began and Ended enclose a run, with all that it sets off.
	Began(f *Frame)
	Ended(f *Frame, failure error)
	// Forget takes back a run that has just begun and failed before anything happened.
	Forget(f *Frame)
	Wrote(f *Frame, writes []Write)
	// Looked tells of a line that was worked out. It is only called while [Hearing] asks for lines.
	Looked(f *Frame, line *compile.Line)
	// Happened tells whether the line that was last looked at happened.
	Happened(f *Frame, happened bool)
	// Refused tells of an application or a use that was turned down or, with a nil refusal, cancelled.
	Refused(f *Frame, site *spec.Site, refusal *compile.Refusal)
}

// A Probe says where runs, writes and rolls are counted. It may not change the state either.
type Probe interface {
	// Began is given the route of the run around the one that it is asked about.
	Began(f *Frame, cause Route) Answer
	Wrote(route Route, flow Flow) *spec.Counter
	Rolled(route Route, on Entity, thrown Thrown) *spec.Counter
	Held(on Entity, rule *compile.EffectRule) *spec.Uptime
	// Counts tells of a counter that is at 0 and is about to count.
	Counts(counter *spec.Counter)
}

// A Flow is what a probe is told of the writes of one part to one base.
type Flow struct {
	Entity             Entity
	Attr               ID
	Raises, Overwrites bool
}

// A Route is a probe's own number for a run. An instance keeps that of its latest application.
type Route uint32

// Hearing says what anybody wants to be told, and how. What nobody wants costs one test.
type Hearing struct {
	Effects, Abilities, Lines bool
	// General has the executor take no shortcut. Lines needs that, and tests compare the two.
	General bool
	// IsOutdated is set if some of this could not be changed in the middle of a run.
	IsOutdated bool
	// Bars is set if [Values.EffectsChanged] is to be called.
	Bars bool
	// ToldStacks has a bit, by the low bits of its name, for each stacks() that [Values.StacksChanged] is to be called for, or a gate waits for.
	ToldStacks uint64
	// Each of these is nil for none.
	Log   Log
	Probe Probe
}

// An EffectEvent says what happened to an instance.
type EffectEvent string

// What can happen to an instance.
const (
	Applied   EffectEvent = "applied"
	Refreshed EffectEvent = "refreshed"
	Ticked    EffectEvent = "ticked"
	Ended     EffectEvent = "ended"
)

// An EndReason says why an instance ended.
type EndReason string

// Why an instance ends.
const (
	Expired      EndReason = "expired"
	ConditionMet EndReason = "condition met"
	Removed      EndReason = "removed"
	Replaced     EndReason = "replaced"
	RoleDied     EndReason = "role died"
	TargetDied   EndReason = "target died"
)

// An AbilityEvent says what happened to a use.
type AbilityEvent string

// What can happen to a use.
const (
	Used   AbilityEvent = "used"
	Landed AbilityEvent = "landed"
	Broken AbilityEvent = "broken"
)
