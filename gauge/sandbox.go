package gauge

// A Sandbox answers "what if": it holds private copies of entities, on which
// any call works as on the real ones, with their modifiers' and effects' handles
// too, and leaves no trace on them. No listener hears of it, no pool loses
// anything, and its reports are dropped.
//
// Make one for each question, and let it go afterwards.
type Sandbox struct {
	source, engine *Engine
	copies         map[handle]handle
}

// Sandbox returns an empty sandbox that shares the engine's rules and ids.
func (e *Engine) Sandbox() *Sandbox {
	s := &Sandbox{source: e, engine: newEngine(e.rules.catalog), copies: map[handle]handle{}}
	s.engine.origin = &origin{engine: e, edition: e.rules.edition, entities: map[handle]Attributes{}}
	s.engine.serial = e.serial + 1<<31 // copies keep their serials, and nothing new may share one
	s.engine.seed, s.engine.clock, s.engine.rules.sandboxed = e.seed, e.clock, true
	s.engine.SetReportHandler(func(Report) {})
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
		var image entityImage
		s.source.capture(h.slot, &image)
		for i := range image.effects {
			image.effects[i].index = 0
		}
		slot := s.engine.newEntity(image.template.layout)
		s.engine.entities[slot].born, s.engine.born = image.born, max(s.engine.born, s.source.born)
		s.copies[h], slots, images = s.engine.handleOf(slot), append(slots, slot), append(images, image)
		s.engine.origin.entities[s.copies[h]] = Attributes{s.source, h}
	}
	include(a.handle)
	for i := 0; i < len(images); i++ {
		for _, link := range images[i].links {
			for _, h := range link.sources {
				include(h)
			}
		}
		for _, fx := range images[i].effects {
			for _, role := range fx.roles {
				include(role.entity)
			}
		}
	}
	s.engine.develop(slots, images, func(h handle) handle {
		if _, copied := s.copies[h]; !copied {
			s.copies[h] = deadRole(len(s.copies))
		}
		return s.copies[h]
	})
	s.endOrphans(slots)
	return Attributes{s.engine, s.copies[a.handle]}
}

// endOrphans ends the effects of new copies that end with a copy which was despawned before they were made.
func (s *Sandbox) endOrphans(slots []uint32) {
	e := s.engine
	first := len(e.call.waiting)
	for _, slot := range slots {
		for i := e.entities[slot].firstEffect; i != 0; i = e.instances.At(i).next {
			in := e.instances.At(i)
			if role := in.rule.endsWith; role >= 0 && in.boundTo == 0 && in.roles[role] != (handle{}) {
				e.await(i)
			}
		}
	}
	e.sortByAge(first)
	for i := range e.awaited(first) {
		e.end(i, EndRoleDied)
	}
}

// An origin ties a sandbox's engine to the real one.
type origin struct {
	engine   *Engine
	edition  *edition
	entities map[handle]Attributes // by their copies
}

// copyOfModifier lets a real modifier's handle name its copy.
func (e *Engine) copyOfModifier(slot uint32, h Handle) Handle {
	for i := e.entities[slot].firstModifier; i != 0; i = e.modifiers.Items[i].next {
		if e.modifiers.Items[i].serial == h.serial {
			h.index = i
		}
	}
	return h
}

// copyOfInstance lets a real effect's handle name its copy.
func (e *Engine) copyOfInstance(slot uint32, in instanceRef) instanceRef {
	for i := e.entities[slot].firstEffect; i != 0; i = e.instances.At(i).next {
		if e.instances.At(i).serial == in.serial {
			in.index = i
		}
	}
	return in
}
