package save

import "math"

// A section is the tag of one part of a payload, from version 2 on.
type section uint8

const (
	entitiesSection section = iota + 1
	seedSection
	spawnedSection
	// The others add to the entities.
	groupsSection
	effectsSection
	triggersSection
	streamsSection
	defaultsSection
	repeatsSection
	// These are about the world again.
	livesSection
	waitingSection

	lastSection = waitingSection
)

func (s section) String() string {
	return [...]string{"entities", "seed", "spawned", "groups", "effects", "triggers", "streams", "defaults", "repeats", "lives", "waiting"}[s-1]
}

func (s section) inChecksum() bool {
	return s != spawnedSection && s != defaultsSection && s < livesSection
}

func (s section) isOfWorld() bool {
	return s == seedSection || s == spawnedSection || s >= livesSection
}

// has reports whether the world has anything to say in one of its sections.
func (w *World) has(s section) bool {
	switch s {
	case seedSection:
		return w.Seed != 0
	case spawnedSection:
		return w.Counted
	case livesSection:
		return len(w.Lives) > 0
	}
	return len(w.Changes)+len(w.Events) > 0
}

// world codes one of the world's sections.
func (c *codec) world(s section, w *World) {
	switch s {
	case seedSection:
		c.bits(&w.Seed)
	case spawnedSection:
		unsigned(c, &w.Spawned, math.MaxInt64, "the count of spawns")
		w.Counted = true
	case livesSection:
		list(c, &w.Lives, (*codec).life)
	case waitingSection:
		list(c, &w.Changes, (*codec).change)
		list(c, &w.Events, (*codec).event)
	}
}

// additions reports which sections have something to add to an entity.
func (e *Entity) additions() (has [lastSection + 1]bool) {
	note := func(s section, found bool) { has[s] = has[s] || found }
	for i := range e.Attributes {
		note(defaultsSection, e.Attributes[i].Default)
	}
	for m := range e.allModifiers {
		note(groupsSection, m.Group != "")
	}
	for i := range e.Effects {
		fx := &e.Effects[i]
		note(effectsSection, fx.Kind != Plain || fx.Rated)
		note(triggersSection, len(fx.Triggers) > 0)
		note(repeatsSection, fx.MaxStacks != 0)
	}
	for t := range e.allTriggers {
		note(repeatsSection, t.Again != 0)
	}
	note(triggersSection, len(e.Triggers) > 0)
	note(streamsSection, len(e.Streams) > 0)
	return has
}

// allModifiers yields the hidden modifiers, and then the entity's own.
func (e *Entity) allModifiers(yield func(*Modifier) bool) {
	for i := range e.Attributes {
		for j := range e.Attributes[i].Hidden {
			if !yield(&e.Attributes[i].Hidden[j]) {
				return
			}
		}
	}
	for i := range e.Modifiers {
		if !yield(&e.Modifiers[i]) {
			return
		}
	}
}

// allTriggers yields the template's triggers, and then those of each effect.
func (e *Entity) allTriggers(yield func(*Trigger) bool) {
	for i := range e.Triggers {
		if !yield(&e.Triggers[i]) {
			return
		}
	}
	for i := range e.Effects {
		for j := range e.Effects[i].Triggers {
			if !yield(&e.Effects[i].Triggers[j]) {
				return
			}
		}
	}
}

// addition codes what a section adds to an entity.
func (c *codec) addition(s section, e *Entity) {
	switch s {
	case groupsSection:
		for m := range e.allModifiers {
			c.text(&m.Group)
		}
	case effectsSection:
		for i := range e.Effects {
			c.kindAndRates(&e.Effects[i])
		}
	case triggersSection:
		list(c, &e.Triggers, (*codec).trigger)
		for i := range e.Effects {
			list(c, &e.Effects[i].Triggers, (*codec).trigger)
		}
	case streamsSection:
		list(c, &e.Streams, (*codec).stream)
	case defaultsSection:
		for i := range e.Attributes {
			c.flag(&e.Attributes[i].Default)
		}
	case repeatsSection:
		for t := range e.allTriggers {
			unsigned(c, &t.Again, 1<<62, "a time")
		}
		for i := range e.Effects {
			unsigned(c, &e.Effects[i].MaxStacks, math.MaxInt32, "the most stacks")
		}
	}
}
