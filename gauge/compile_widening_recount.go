package gauge

import "errors"

// mayFitNow reports whether something that failed to compile is worth another try. If it was
// too wide, the widening is first rid of what is out of use, so that a refusal does not depend on the past.
func (e *Engine) mayFitNow(err error) bool {
	if err == nil || e.origin != nil || !errors.Is(err, tooWide{}) {
		return false
	}
	e.recountWidening()
	return true
}

// recountWidening makes the widening anew from the rules, the modifier sets and the live entities.
// They were within the limit when they came, so it drops the errors.
func (e *Engine) recountWidening() {
	c, w := &e.rules, &e.rules.widening
	*w = widening{inSets: w.inSets, recounts: w.recounts + 1}
	for edge, f := range w.inSets {
		_ = c.noteFollows(edge.from, f)
	}
	for _, t := range c.templates {
		for _, r := range t.blueprint.rows {
			c.noteDefinition(r.attr, r.def)
		}
		c.noteClauses(t.blueprint.clauses...)
	}
	for _, fx := range c.effects {
		c.noteClauses(fx.rule.clauses...)
	}
	var image entityImage
	for slot := range e.eachSlot {
		if !e.isPersonal(slot) {
			continue
		}
		e.capture(slot, &image)
		for _, a := range image.attributes {
			c.noteDefinition(a.attr, a.def)
		}
		for _, m := range image.modifiers {
			c.noteClauses(m.clause)
		}
	}
}

func (c *compiler) noteClauses(clauses ...clause) {
	for _, cl := range clauses {
		_ = c.noteFollows(cl.attr, cl.value, cl.rarely().when)
	}
}

func (c *compiler) noteDefinition(attr ID, d *definition) {
	if d == nil {
		return
	}
	if _ = c.noteFollows(attr, d.min, d.max); d.formula != nil {
		_ = c.noteFollows(attr, d.formula.value)
	}
	for _, part := range d.parts {
		c.noteDefinition(part.attr, part.def)
	}
}

// keepForSet has a recount keep a clause that a modifier set holds.
func (e *Engine) keepForSet(cl *clause) {
	if e.origin != nil {
		return // a sandbox never recounts
	}
	w := &e.rules.widening
	for _, f := range [...]*formula{cl.value, cl.rarely().when} {
		for r := range f.references {
			if !r.current && r.query == 0 {
				continue
			}
			if w.inSets == nil {
				w.inSets = map[followEdge]*formula{}
			}
			w.inSets[followEdge{from: cl.attr, to: edgeOf(cl.attr, r).to, named: !r.current}] = f
		}
	}
}
