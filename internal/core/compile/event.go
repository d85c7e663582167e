package compile

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A ListKey names one of the lists in which an entity keeps its running effects. An
// instance is in a list for each thing by which it can be found, so no search passes an effect that has nothing to do with it.
type ListKey uint32

// A ListKind says what the effects in a list have in common.
type ListKind uint32

// The kinds of list. Each goes with a name.
const (
	Called    ListKind = iota // They have that name or label.
	ImmuneTo                  // They keep effects of that name or label off.
	OnClock                   // They count the steps of that clock.
	Watching                  // They have a condition that reads that name on this entity, wherever they are themselves.
	Guardable                 // They have a condition that a sentry can look after. Its name is 0.
	Peers                     // They may stack with each other, by their per. A rule's Lists has it with the name 0, and each instance has a name of its own for it.
	// The others have a trigger on that event.

	beforeInstant
	afterInstant
	beforeApply
	afterApply
	afterEnd
	afterUse
)

const listKindBits = 4

// Of returns the key of the list of this kind for a name. It is never 0.
func (k ListKind) Of(name ID) ListKey { return ListKey(name)<<listKindBits | ListKey(k+1) }

// Name returns the name that the list goes with.
func (k ListKey) Name() ID { return ID(k >> listKindBits) }

// Kind returns the kind of the list.
func (k ListKey) Kind() ListKind { return ListKind(k&(1<<listKindBits-1)) - 1 }

// A Moment is when a trigger is considered.
type Moment uint8

// The moments.
const (
	Before Moment = iota
	After
	OnRise
)

// String returns the key that a rule file has for the moment.
func (m Moment) String() string { return [...]string{"before", "after", "becomes"}[m] }

// A Hook says who may have a trigger on some event. It has no roles if nobody may.
type Hook struct {
	// Roles are in the order of their names. 0 is the entity that the event is on.
	Roles []ID
	// Keys are those of the event: one for an instant, and otherwise one for each name or label that is listened to.
	Keys []ListKey
	// OfTemplates and OfEffects say which kinds of rule have such a trigger.
	OfTemplates, OfEffects bool
	// Only is the one list that has all such triggers, if they are only of effects on the entity itself. Otherwise it is 0.
	Only ListKey
}

// add has a hook cover all that another does.
func (h *Hook) add(other *Hook, c *Catalog) {
	h.OfTemplates = h.OfTemplates || other.OfTemplates
	h.OfEffects = h.OfEffects || other.OfEffects
	for _, role := range other.Roles {
		at, found := slices.BinarySearchFunc(h.Roles, role, c.CompareNames)
		if !found {
			h.Roles = slices.Insert(h.Roles, at, role)
		}
	}
	for _, key := range other.Keys {
		if !slices.Contains(h.Keys, key) {
			h.Keys = append(h.Keys, key)
		}
	}
	h.Only = 0
	if len(h.Keys) == 1 && slices.Equal(h.Roles, []ID{0}) && !h.OfTemplates {
		h.Only = h.Keys[0]
	}
}

// findEvent returns the key of what a before or after trigger listens to, and its name in saves and the log.
func (c *Compiler) findEvent(text string, m Moment) (key ListKey, what string, err error) {
	text = strings.TrimSpace(text)
	verb, name := line.ParseEvent(text)
	_, err = findRule("instant", text, c.Instants, c.staging().newInstants)
	if err == nil || verb == "" {
		return (beforeInstant + ListKind(m)).Of(c.Intern(text)), text, err
	}
	what = verb + " " + name
	id := c.Intern(name)
	kind, subject, names := beforeApply+ListKind(m), "effect or label", c.staged.effectNames()
	switch verb {
	case "end":
		kind = afterEnd
	case "use":
		kind, subject, names = afterUse, "ability or label", c.staged.abilityNames()
	}
	if m == Before && verb != "apply" {
		return 0, "", fault.Invalidf("there is no event before %s; write after: %[1]s", what)
	}
	if !names.has(id) {
		return 0, "", fault.Unknown(subject, name, c.SortedNames(slices.Collect(names.all)))
	}
	return kind.Of(id), what, nil
}

// listen notes who may have some triggers, and reports whether any of them is on an application, an ending or a use.
func (c *Catalog) listen(triggers []*Trigger) (onRules bool) {
	for _, t := range triggers {
		c.HasPriorities = c.HasPriorities || t.Spec.Priority != 0
		if t.Moment == OnRise {
			continue
		}
		hook := c.listeners[t.Event]
		if hook == nil {
			hook = &Hook{}
			c.listeners[t.Event] = hook
		}
		ofEffect := t.Signature.Closed
		hook.add(&Hook{Roles: []ID{t.As}, Keys: []ListKey{t.Event}, OfTemplates: !ofEffect, OfEffects: ofEffect}, c)
		if kind := t.Event.Kind(); kind <= afterInstant {
			c.Instants[t.What].hooks[t.Moment] = *hook
		} else {
			onRules = true
		}
	}
	return onRules
}

// hookFor returns who may have a trigger on an event of a rule with some names.
func (c *Catalog) hookFor(kind ListKind, names []ID) (hook Hook) {
	for _, name := range names {
		if listeners := c.listeners[kind.Of(name)]; listeners != nil {
			hook.add(listeners, c)
		}
	}
	return hook
}

// hookUp lets the events of some rules know who listens to them.
func (c *Catalog) hookUp(effects iter.Seq[*Effect], abilities iter.Seq[*Ability]) {
	for fx := range effects {
		r := fx.rule
		r.Hooks = nil
		hooks := EffectHooks{c.hookFor(beforeApply, r.Names), c.hookFor(afterApply, r.Names), c.hookFor(afterEnd, r.Names)}
		if len(hooks.BeforeApply.Roles)+len(hooks.AfterApply.Roles)+len(hooks.AfterEnd.Roles) > 0 {
			r.Hooks = new(EffectHooks)
			*r.Hooks = hooks
		}
	}
	for ab := range abilities {
		r := ab.rule
		r.AfterUse = c.hookFor(afterUse, r.Wait.Names)
	}
}

// EffectHooks say who may have a trigger on the events of one effect.
type EffectHooks struct{ BeforeApply, AfterApply, AfterEnd Hook }

// hookUp brings all hooks up to date at the end of a load. One that only adds rules costs what it adds.
func (s *Staging) hookUp() {
	c := s.Catalog
	if s.Replaces {
		c.listenAfresh()
		c.hookUp(maps.Values(c.Effects), maps.Values(c.Abilities))
		return
	}
	onRules := false
	for _, name := range s.order {
		onRules = c.listen(s.layers[name].triggers) || onRules
	}
	for _, r := range s.effectRules {
		onRules = c.listen(r.Triggers) || onRules
	}
	if onRules {
		c.hookUp(maps.Values(c.Effects), maps.Values(c.Abilities))
	} else {
		c.hookUp(maps.Values(s.newEffects), maps.Values(s.newAbilities))
	}
}

// listenAfresh forgets the triggers that a reload has taken away.
func (c *Catalog) listenAfresh() {
	clear(c.listeners)
	for _, instant := range c.Instants {
		instant.hooks = [2]Hook{}
	}
	for l := range c.allLayers {
		c.listen(l.triggers)
	}
	for _, fx := range c.Effects {
		c.listen(fx.rule.Triggers)
	}
}
