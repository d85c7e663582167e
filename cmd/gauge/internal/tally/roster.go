package tally

import (
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// A name is the number of an entity's name. Unlike a handle, it is the same in every run.
type name uint32

const nobody name = 0

// A roster numbers the names of entities.
type roster struct {
	runner  *script.Runner
	names   []string
	numbers map[string]name
	// seats is by the index of an entity, and holds the one that was last seen there.
	seats []seat
}

type seat struct {
	entity gauge.Attributes
	name   name
}

func newRoster(runner *script.Runner) roster {
	return roster{runner: runner, names: []string{""}, numbers: map[string]name{}}
}

func (r *roster) nameOf(entity gauge.Attributes) name {
	if i := entity.Index(); i < len(r.seats) && r.seats[i].entity == entity {
		return r.seats[i].name
	}
	return r.seat(entity)
}

func (r *roster) seat(entity gauge.Attributes) name {
	text := r.runner.NameOf(entity)
	number, known := r.numbers[text]
	if !known {
		number = name(len(r.names))
		r.names = append(r.names, text)
		r.numbers[text] = number
	}
	for len(r.seats) <= entity.Index() {
		r.seats = append(r.seats, seat{})
	}
	r.seats[entity.Index()] = seat{entity, number}
	return number
}
