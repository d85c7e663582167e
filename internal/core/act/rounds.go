package act

import "github.com/archegauge/arche-gauge/internal/core/fault"

// maxRounds is in how many rounds of one check the untils and becomes of one entity may rise.
const maxRounds = 100

// maxRoundsInAll stops a check that goes on through ever new entities, which only a Go function can spawn.
const maxRoundsInAll = 1_000_000

// rounds counts, for each entity, the rounds of the present check in which something of its own rose.
type rounds struct {
	number int
	// No entity can pass the limit before the check as a whole has. Until then its rises are only
	// listed, which spares a crowd a look-up for each.
	uncounted []rise
	counts    map[Entity]roundCount
}

type rise struct {
	entity Entity
	round  int
}

type roundCount struct{ latest, count int }

func (r *rounds) startCheck() {
	if r.number > 0 {
		*r = rounds{uncounted: r.uncounted[:0]}
	}
}

func (r *rounds) startRound() { r.number++ }

// allows counts the present round for an entity, and reports whether it is within the limit.
func (r *rounds) allows(e Entity) bool {
	r.uncounted = append(r.uncounted, rise{e, r.number})
	if r.number <= maxRounds {
		return true
	}
	if r.counts == nil {
		r.counts = map[Entity]roundCount{}
	}
	for _, rise := range r.uncounted {
		if own := r.counts[rise.entity]; own.latest != rise.round {
			r.counts[rise.entity] = roundCount{rise.round, own.count + 1}
		}
	}
	r.uncounted = r.uncounted[:0]
	return r.counts[e].count <= maxRounds && r.number <= maxRoundsInAll
}

func (x *Executor) reportRounds(on Entity, what string) {
	x.report(on, "rounds "+what, func() error {
		return fault.Limitf("%s is true after %d rounds of until and becomes, so it is only noted", what, maxRounds)
	})
}
