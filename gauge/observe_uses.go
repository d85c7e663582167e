package gauge

import "time"

// An AbilityEvent tells of a step in a use of an ability.
type AbilityEvent struct {
	Kind    AbilityEventKind
	Entity  Attributes
	Ability *Ability
	// Time is when it happened, as [Engine.Now] counts.
	Time time.Duration
}

// An AbilityEventKind says what happened to a use.
type AbilityEventKind string

// What can happen to a use. One without a cast lands at once.
const (
	AbilityUsed   AbilityEventKind = "used"
	AbilityLanded AbilityEventKind = "landed"
	AbilityBroken AbilityEventKind = "broken"
)

// OnAbility calls fn at the end of each Update, after the listeners of
// [Engine.OnEffect], with what happened to uses of abilities since the last one, in order.
func (e *Engine) OnAbility(fn func(AbilityEvent)) (cancel func()) {
	return listen(e, &e.observers.abilities, fn)
}
