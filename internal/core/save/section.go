package save

// A section is the tag of one part of a version 2 payload.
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

	lastSection = defaultsSection
)

func (s section) String() string {
	return [...]string{"entities", "seed", "spawned", "groups", "effects", "triggers", "streams", "defaults"}[s-1]
}

func (s section) inChecksum() bool { return s != spawnedSection && s != defaultsSection }

// field returns the number that a section holds, if it is about the world.
func (w *World) field(s section) *uint64 {
	switch s {
	case seedSection:
		return &w.Seed
	case spawnedSection:
		return &w.Spawned
	}
	return nil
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
	}
}
