package gauge

import "time"

// An EffectEvent tells of a step in the life of a running effect.
type EffectEvent struct {
	Kind     EffectEventKind
	Entity   Attributes
	Effect   *Effect
	Instance Instance
	Stacks   int
	// Periods is, for [EffectTicked], how many periods fell in this Update.
	Periods int
	// Reason is set for [EffectEnded].
	Reason EndReason
	// Time is when it happened, as [Engine.Now] counts; for [EffectTicked], the first of the periods.
	Time time.Duration
}

// An EffectEventKind says what happened to an effect.
type EffectEventKind string

// What can happen to an effect.
const (
	EffectApplied   EffectEventKind = "applied"
	EffectRefreshed EffectEventKind = "refreshed" // also extended and stacked
	EffectTicked    EffectEventKind = "ticked"
	EffectEnded     EffectEventKind = "ended"
)

// An EndReason says why an effect ended.
type EndReason string

// Why an effect ends.
const (
	EndExpired      EndReason = "expired"       // its duration ran out
	EndConditionMet EndReason = "condition met" // its until turned true
	EndRemoved      EndReason = "removed"       // by End, Dispel or a line, or with its last stack
	EndReplaced     EndReason = "replaced"      // it gave way past MaxStacks, or to one that replaces it
	EndRoleDied     EndReason = "role died"     // the role in EndsWith
	EndTargetDied   EndReason = "target died"
)

// OnEffect calls fn at the end of each Update, after the change listeners,
// with what happened to effects since the last one, in order. fn may apply and end effects.
func (e *Engine) OnEffect(fn func(EffectEvent)) (cancel func()) {
	return listen(e, &e.observers.effects, fn)
}
