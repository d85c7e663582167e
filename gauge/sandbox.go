package gauge

// A Sandbox answers "what if": it holds private copies of entities, on which
// any call works as on the real ones and leaves no trace on them. No listener
// hears of it, no pool loses anything, and its reports are dropped.
//
// Make one for each question, and let it go afterwards.
type Sandbox struct {
	source, engine *Engine
	copies         map[handle]handle
}

// Sandbox returns an empty sandbox that shares the engine's rules and ids.
func (e *Engine) Sandbox() *Sandbox {
	s := &Sandbox{source: e, engine: newEngine(e.catalog), copies: map[handle]handle{}}
	s.engine.originals = map[handle]Attributes{}
	s.engine.OnReport(func(Report) {})
	return s
}

// Of returns the sandbox's copy of an entity. The first call copies it as it
// is then, with all it can reach through aliases and roles, so the cost follows
// those and not the size of the world. A dead entity gives the zero value.
func (s *Sandbox) Of(a Attributes) Attributes {
	if a.engine == s.engine {
		return a
	}
	if a.engine != s.source || !a.Alive() {
		return Attributes{}
	}
	var slots []uint32
	var images []entityImage
	include := func(h handle) {
		if _, copied := s.copies[h]; copied || !s.source.isAlive(h) {
			return
		}
		image := s.source.capture(h.slot)
		slot := s.engine.newEntity(image.template.layout)
		s.engine.entities[slot].born, s.engine.born = image.born, max(s.engine.born, s.source.born)
		s.copies[h], slots, images = s.engine.handleOf(slot), append(slots, slot), append(images, image)
		s.engine.originals[s.copies[h]] = Attributes{s.source, h}
	}
	include(a.handle)
	for i := 0; i < len(images); i++ {
		for h := range images[i].neighbours {
			include(h)
		}
	}
	s.engine.develop(slots, images, func(h handle) handle {
		if _, copied := s.copies[h]; !copied {
			s.copies[h] = deadRole(len(s.copies))
		}
		return s.copies[h]
	})
	return Attributes{s.engine, s.copies[a.handle]}
}
