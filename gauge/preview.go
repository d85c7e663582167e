package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
)

// A Forecast is what would happen. Its slices are valid until the next [Engine.Preview].
type Forecast struct {
	// Runs is the log of all that ran.
	Runs []Run
	// Changes has each attribute whose value or base would differ, under the empty query, in the order of [Engine.OnChange].
	// Entities that would be spawned or despawned are not among them.
	Changes []Change
}

// A previewer is the memory that previews reuse.
type previewer struct {
	checkpoint Checkpoint
	log        runLog
	changes    []Change
	slots      []uint32
	// events changes places with those that wait, which then need not be copied.
	events waitingEvents
	// silence is how deep the observers are silenced by the preview in progress, or 0 if there is none.
	silence int
}

// Preview calls fn, which may do anything to the engine but load rules or compact it, and then puts the engine
// back as it was. It returns what fn did, and fn's error.
//
//	forecast, err := engine.Preview(func() error { return hero.Use(fireball, atOrc) })
//
// No roll is spent, no listener hears of it, its reports are dropped, and only safe trigger
// functions are called. It rolls what the real call would. Like a [Checkpoint], the first preview
// copies the whole state, and each later one costs what has changed since the last.
func (e *Engine) Preview(fn func() error) (forecast Forecast, err error) {
	if e.inGameCode() || e.exec.Busy() || e.Previewing() {
		return Forecast{}, ErrBusy
	}
	watches := e.startPreview()
	defer func() { // The engine is put back even if fn panics.
		forecast = e.endPreview(watches)
	}()
	err = fn()
	e.noteTouchedValues(&e.previewer)
	return forecast, err
}

// startPreview sets aside all that a preview must not touch, and returns the watches among that.
func (e *Engine) startPreview() (paused []*Watch) {
	p, o := &e.previewer, &e.observers
	e.reporter.held++ // What a handler did now would be taken back.
	o.waitingEvents, p.events = p.events, o.waitingEvents
	e.save(&p.checkpoint)
	paused = e.pauseWatches()
	p.log.restart(p.log.records)
	p.changes = p.changes[:0]
	o.silent++
	p.silence = o.silent
	e.hear()
	return paused
}

func (e *Engine) endPreview(paused []*Watch) Forecast {
	p, o := &e.previewer, &e.observers
	e.restore(&p.checkpoint)
	o.waitingEvents, p.events = p.events, o.waitingEvents
	e.resumeWatches(paused)
	o.silent--
	p.silence = 0
	e.hear()
	forecast := Forecast{Runs: p.log.records, Changes: e.keepChanged(p.changes)}
	e.reporter.held--
	e.deliverReports()
	return forecast
}

// Previewing reports whether a call of [Engine.Preview] is in progress, so that whatever happens will be taken back.
func (e *Engine) Previewing() bool { return e.previewer.silence > 0 }

// noteTouchedValues notes the present side of a change for every attribute of the entities that were touched.
func (e *Engine) noteTouchedValues(p *previewer) {
	e.reviseTouched()
	if e.slotEdits.Knows(p.checkpoint.slotsSynced) {
		p.slots = e.slotEdits.Since(p.checkpoint.slotsSynced, p.slots[:0])
		p.slots = slices.DeleteFunc(p.slots, func(slot uint32) bool { return !e.isInUse(slot) })
	} else {
		p.slots = e.slots()
	}
	for _, slot := range e.sorted(p.slots) {
		a := e.attributes(slot)
		first := len(p.changes)
		for attr := range e.attributesOf(slot) {
			c := arena.Extend(&p.changes)
			c.Entity = a
			c.Attribute = attr
			c.Query = 0
			c.New = a.Get(attr)
			c.Base = e.presentBaseForEvents(slot, attr)
		}
		if own := p.changes[first:]; len(own) > len(e.layoutOf(slot).attributes) {
			slices.SortFunc(own, func(a, b Change) int { return e.rules.CompareNames(a.Attribute, b.Attribute) })
		}
	}
}

// keepChanged fills in the old side of some changes from the present state, and drops those that are none.
func (e *Engine) keepChanged(changes []Change) []Change {
	kept := changes[:0]
	for i := range changes {
		c := &changes[i]
		if !c.Entity.Alive() {
			continue
		}
		c.Old = c.Entity.Get(c.Attribute)
		c.OldBase = e.presentBaseForEvents(c.Entity.slot, c.Attribute)
		if c.Old != c.New || c.OldBase != c.Base {
			c.Created = !e.exists(c.Entity.slot, c.Attribute)
			kept = append(kept, *c)
		}
	}
	return kept
}

// Silently calls fn, all of whose doings really happen, Updates too. But no listener is called, no event
// of an effect or an ability is raised, nothing is logged or reported, and only safe trigger functions
// are called. Change listeners hear of the net result at the next ordinary Update.
//
// It is for playing again what the game has seen already, as a client does after a correction.
func (e *Engine) Silently(fn func()) {
	e.observers.silent++
	e.hear()
	defer func() {
		e.observers.silent--
		e.hear()
	}()
	fn()
}
