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
	return subscribe(&e.observers.effects, fn)
}

func (e *Engine) announceEffect(i uint32, kind EffectEventKind, why EndReason) {
	if len(e.observers.effects) > 0 {
		e.queueEvent(i, kind, why)
	}
}

// queueEvent counts an instance's run of periods in one event, so a long
// Update needs no more memory than a short one.
func (e *Engine) queueEvent(i uint32, kind EffectEventKind, why EndReason) {
	in, queue := e.instances.At(i), &e.observers.effectEvents
	event := EffectEvent{
		Kind: kind, Entity: e.attributes(in.target), Effect: in.rule.effect, Instance: e.instanceOf(i),
		Stacks: int(in.numbers[stacksNumber]), Reason: why, Time: e.Now(),
	}
	if kind == EffectTicked {
		if at := int(in.lastTick); at < len(*queue) && (*queue)[at].Instance == event.Instance && (*queue)[at].Kind == kind {
			(*queue)[at].Periods++
			return
		}
		event.Periods = 1
	}
	if e.observers.hasRoom(len(*queue)) {
		in.lastTick, *queue = int32(len(*queue)), append(*queue, event)
	}
}

func (e *Engine) announceEnd(i uint32, in *instance, why EndReason) {
	e.announceEffect(i, EffectEnded, why)
	if in.rule.part == castPart && why == EndExpired {
		e.announceAbility(e.handleOf(in.target), in.rule.ability, AbilityLanded)
	} else if in.rule.part == castPart {
		e.announceAbility(e.handleOf(in.target), in.rule.ability, AbilityBroken)
	}
}
