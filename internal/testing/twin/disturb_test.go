package twin

import (
	"bytes"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// A disturbance is done to the twin alone, and must leave no trace.
type disturbance func(*match, random.Dice)

func allDisturbances() []disturbance {
	return []disturbance{
		(*match).read, (*match).read, (*match).read, (*match).listen, (*match).pry, (*match).trySandbox, (*match).preview, (*match).preview,
		(*match).saveAndLoad, (*match).saveAndLoad, (*match).rollBack, (*match).rollBack, (*match).compact,
	}
}

func (m *match) read(d random.Dice) {
	p := m.twin
	for range random.Pick(d, 1, 1, 3, 10) {
		a, label := p.entity(d)
		name, query := d.Name(), d.Query()
		attr, mask := p.ids[name], p.mask(query)
		args, _ := p.args(d)
		reads := []struct {
			how  string
			read func()
		}{
			{"Query", func() { a.Query(attr, mask) }},
			{"Query", func() { a.Query(attr, mask) }},
			{"Base and Bounds", func() { a.Base(attr); a.Bounds(attr) }},
			{"Values", func() { p.engine.Values(p.slots, attr, mask, nil) }},
			{"a View", func() { p.engine.View().Query(a, attr, mask) }},
			{"Explain", func() { a.Explain(attr, mask, 2) }},
			{"Eval", func() { _, _ = a.Eval(d.Formula(d.InputsOf(""), 2)) }},
			{"Hash", func() { p.engine.Hash() }},
			{"Evaluate", func() {
				instant, _ := p.instant(d)
				_ = a.Evaluate(instant, new(gauge.Outcome), args...)
			}},
			{"Readiness", func() {
				if ability, ok := p.engine.Ability(d.Ability()); ok {
					_, _ = a.Readiness(ability, args...)
				}
			}},
		}
		r := random.Pick(d, reads...)
		m.Logf("# the twin reads %s %s{%s} by %s", label, name, query, r.how)
		r.read()
	}
}

// listen adds a listener and a watch that do nothing, and often takes them away again.
func (m *match) listen(d random.Dice) {
	keys, stays := m.twin.keys(d), d.Percent(50)
	m.Logf("# the twin listens to %d keys; for good: %v", len(keys), stays)
	cancel, watch := m.twin.engine.OnChange(func(gauge.Change) {}, keys...), m.twin.engine.Watch(keys...)
	if !stays {
		cancel()
		watch.Close()
	}
}

// stray has a player take steps that the first engine never sees, and puts them in the script.
func (m *match) stray(p *player, d random.Dice, steps []step) {
	if m.ranAwayIn(p, d, steps) {
		m.Stop()
	}
}

// ranAwayIn is stray, but leaves it to the caller to stop a game that is not worth going on with.
func (m *match) ranAwayIn(p *player, d random.Dice, steps []step) bool {
	p.strays = true
	defer func() { p.strays = false }()
	for range random.Pick(d, 0, 1, 1, 3, 8) {
		random.Pick(d, steps...)(p, d)
		if p.ranAway() {
			return true
		}
	}
	return false
}

func (m *match) trySandbox(d random.Dice) {
	m.Logf("# the twin, in a sandbox:")
	inside, sandbox := *m.twin, m.twin.engine.Sandbox()
	inside.roster = inside.clone()
	inside.slots = inside.slots[:1+d.IntN(len(inside.slots))] // it has to fetch the others itself
	for slot, a := range inside.slots {
		inside.slots[slot] = sandbox.Of(a)
		inside.labels[inside.slots[slot]] = m.twin.label(a)
	}
	m.stray(&inside, d, entitySteps(d.Style))
	m.Logf("# the twin leaves the sandbox")
}

func (m *match) compact(random.Dice) {
	m.Logf("# the twin compacts")
	m.Must(m.twin.engine.Compact())
}

// saveAndLoad goes through a snapshot, often into an engine that met the names in another order.
func (m *match) saveAndLoad(d random.Dice) {
	m.lostLog = m.lostLog || m.waiting // a snapshot holds the changes and events that wait, but not the log
	p := m.twin
	var save bytes.Buffer
	m.Must(p.engine.SaveSnapshot(&save))
	saved, old := p.engine.Entities(), p.clone()
	fresh := d.Percent(60)
	m.Logf("# the twin saves a snapshot and loads it; into a new engine: %v", fresh)
	if fresh {
		p.startEngine(d)
		m.moments = nil
	}
	loaded, err := p.engine.LoadSnapshot(bytes.NewReader(save.Bytes()))
	m.Must(err)
	var again bytes.Buffer
	if m.Must(p.engine.SaveSnapshot(&again)); !bytes.Equal(again.Bytes(), save.Bytes()) {
		m.Fatalf("the snapshot was\n%q\nand saved again is\n%q", save.Bytes(), again.Bytes())
	}
	for i, a := range saved {
		p.labels[loaded[i]] = old.labels[a]
		if slot := slices.Index(old.slots, a); slot >= 0 { // an idle entity has none
			p.slots[slot] = loaded[i]
		}
	}
}
