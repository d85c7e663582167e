package gauge

import (
	"errors"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// The compiler limits how many tagged values a read can lead to. This file tells it what the live entities add to that.

// mayFitNow reports whether something that was refused is worth another try. If it was too wide,
// the count is first rid of what is out of use, so that a refusal does not depend on the past.
func (e *Engine) mayFitNow(err error) bool {
	if err == nil || e.isSandbox() || !errors.Is(err, compile.TooWideError{}) {
		return false
	}
	e.recountWidening()
	return true
}

// recountWidening makes the count anew from the rules, the modifier sets and the live entities.
// They were within the limit when they came, so it drops the errors.
func (e *Engine) recountWidening() {
	e.rules.ResetWidening()
	e.noteLinks()
	for slot := range e.eachSlot {
		for i := e.entityAt(slot).firstModifier; i != 0; i = e.modifiers.At(i).next {
			_ = e.rules.NoteClause(&e.modifiers.At(i).Clause)
		}
		if b, lane := e.home(slot); b.redefined>>lane&1 == 0 {
			continue
		}
		for attr := range e.attributesOf(slot) {
			if own := e.privateOf(slot, key{attr: attr}); own != nil && own.def != nil {
				_ = e.rules.NoteDefinition(attr, own.def)
			}
		}
	}
}

// noteLinks tells the compiler which templates are linked to which.
func (e *Engine) noteLinks() {
	for slot := range e.eachSlot {
		for alias := range e.aliasesOf(slot) {
			for _, source := range e.sourcesOf(slot, alias) {
				if e.isAlive(handleFor(source)) && e.isInUse(source.Slot()) {
					e.rules.AddLink(e.blueprintOf(slot).Template, alias, e.blueprintOf(source.Slot()).Template)
				}
			}
		}
	}
}

// checkLinks returns an error if linking some live sources would pass the limit.
func (e *Engine) checkLinks(reader *compile.Blueprint, alias ID, sources []act.Entity) error {
	var last *compile.Template
	for _, source := range sources {
		e.reach(source)
		template := e.blueprintOf(source.Slot()).Template
		if template == last {
			continue
		}
		last = template
		err := e.rules.NoteLink(reader.Template, alias, template)
		if e.mayFitNow(err) {
			err = e.rules.NoteLink(reader.Template, alias, template)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
