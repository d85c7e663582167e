package model

import (
	"cmp"
	"slices"
)

// maxRounds is in how many rounds of one check an entity's until and becomes may rise, between them.
const maxRounds = 100

// A check counts, for each entity, the rounds in which something of its own has risen.
type check map[Entity]int

// countRound adds a round for each of the entities, however often it is listed.
func (c check) countRound(entities []Entity) {
	slices.Sort(entities)
	for _, e := range slices.Compact(entities) {
		c[e]++
	}
}

// settleAndCheck settles the pools, and then checks until and becomes, again and again while
// either does something. Last of all it reads the rates.
func (w *World) settleAndCheck() {
	w.settle()
	rounds := check{}
	for w.endUntils(rounds) || w.fireRises(rounds) {
		w.settle()
	}
	r := w.Read()
	for _, in := range w.effects {
		w.readRates(r, in)
	}
}

// endUntils is one round of until, and reports whether any was met. Past its entity's last
// round one that is met is only noted, and then has to be false before it counts again.
func (w *World) endUntils(rounds check) bool {
	var ending []*instance
	var targets []Entity
	r := w.Read()
	for _, in := range w.effects {
		met := truth(r.formula(cmp.Or(w.spec(in).Until, "0"), in.scope))
		if !met || rounds[in.target] >= maxRounds {
			in.untilNoted = met
		} else if !in.untilNoted {
			ending, targets = append(ending, in), append(targets, in.target)
		}
	}
	rounds.countRound(targets)
	for _, in := range ending {
		w.inChain(func() { w.end(in, ConditionMet) })
	}
	return len(ending) > 0
}

// rises notes the truth of all becomes triggers, and returns those that have turned true, in the order they fire.
func (w *World) rises() (risen []candidate) {
	reading := w.Read()
	for _, e := range w.Entities() {
		for _, c := range w.held(e) {
			if c.Becomes == "" || !w.inForce(c) {
				continue
			}
			states, _ := w.states(c)
			state := states[c.origin]
			wasTrue := state.truth
			state.truth = truth(reading.formula(c.Becomes, w.triggerRun(c, nil).scope))
			if !state.truth {
				state.again = 0
			} else if !wasTrue {
				risen = append(risen, c)
			}
			states[c.origin] = state
		}
	}
	return byPriority(risen)
}

// fireRises is one round of becomes, and reports whether any got its turn. Past its holder's last round, a rise is only noted.
func (w *World) fireRises(rounds check) bool {
	var holders []Entity
	for _, c := range w.rises() {
		w.inChain(func() {
			w.takeEvery(c)
			if rounds[c.holder] < maxRounds {
				holders = append(holders, c.holder)
				w.fire(c, nil)
			}
		})
	}
	rounds.countRound(holders)
	return len(holders) > 0
}

// takeEvery sets the time at which a trigger that has just risen forgets its truth.
func (w *World) takeEvery(c candidate) {
	if !given(c.Every) || c.owner != nil && !w.running(c.owner) {
		return
	}
	sc := w.triggerRun(c, nil).scope
	interval, ok := w.Read().wait(c.Every, w.clockName(c.owner), sc)
	if ok {
		w.spend(sc, c.origin)
	}
	if interval > 0 {
		states, now := w.states(c)
		state := states[c.origin]
		state.again = now + interval
		states[c.origin] = state
	}
}
