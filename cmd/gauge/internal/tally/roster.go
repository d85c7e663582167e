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
	// named holds each entity of this run. One that has been despawned can still deal damage, but no longer knows its name.
	named map[gauge.Attributes]name
}

func newRoster(runner *script.Runner) roster {
	return roster{runner: runner, names: []string{""}, numbers: map[string]name{}, named: map[gauge.Attributes]name{}}
}

// Spawned tells of an entity that the script has just made.
func (r *roster) Spawned(entity gauge.Attributes) { r.nameOf(entity) }

// nameAll forgets the entities that it knew, and learns those that are there now.
func (r *roster) nameAll() {
	clear(r.named)
	for entity := range r.runner.Engine().Each {
		r.nameOf(entity)
	}
}

func (r *roster) nameOf(entity gauge.Attributes) name {
	number, known := r.named[entity]
	if known || entity == (gauge.Attributes{}) {
		return number
	}
	text := r.runner.NameOf(entity)
	number, known = r.numbers[text]
	if !known {
		number = name(len(r.names))
		r.names = append(r.names, text)
		r.numbers[text] = number
	}
	r.named[entity] = number
	return number
}
