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
	// named is by the index of an entity, and holds the one that was last seen there.
	named []named
}

type named struct {
	entity gauge.Attributes
	name   name
}

func newRoster(runner *script.Runner) roster {
	return roster{runner: runner, names: []string{""}, numbers: map[string]name{}}
}

func (r *roster) nameOf(entity gauge.Attributes) name {
	if entity == (gauge.Attributes{}) {
		return nobody
	}
	if i := entity.Index(); i < len(r.named) && r.named[i].entity == entity {
		return r.named[i].name
	}
	return r.number(entity)
}

func (r *roster) number(entity gauge.Attributes) name {
	text := r.runner.NameOf(entity)
	number, known := r.numbers[text]
	if !known {
		number = name(len(r.names))
		r.names = append(r.names, text)
		r.numbers[text] = number
	}
	for len(r.named) <= entity.Index() {
		r.named = append(r.named, named{})
	}
	r.named[entity.Index()] = named{entity, number}
	return number
}
