package model

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// The model has only two errors: the tests compare whether a call fails, and whether things have happened all the same.
var (
	ErrRefused   = errors.New("refused")
	ErrCancelled = errors.New("cancelled")
)

// An Entity is a number that is never used again. Zero is no entity.
type Entity int

func (e Entity) String() string { return "e" + strconv.Itoa(int(e)) }

// A Handle names one added modifier or one effect instance.
type Handle int

// A World holds the rules and the state of every entity.
type World struct {
	*rules
	entities map[Entity]*sheet
	effects  []*instance // in order of application
	now      int64
	seed     uint64
	lives    map[string]int // how many entities of each owner id have died after rolling
	serial   int
	pending
	chain
}

// A sheet is the state of one entity.
type sheet struct {
	owner     string
	template  string
	defined   map[string]gauge.Attribute // on the live entity
	stored    map[string]stored          // has a key for every attribute that exists
	modifiers []Modifier
	removed   []gauge.Modifier // those of the template that were taken off
	aliases   map[string][]Entity
	clocks    map[string]int64
	dropped   int
	streams   map[origin]stream       // those that have given a number
	triggers  map[origin]triggerState // of the template's triggers
}

// stored is the state of one attribute.
type stored struct {
	base     float64
	hasBase  bool
	oldMax   float64  // a pool's max when it was last settled
	anchored bool     // oldMax is known
	leftAt   optional // the default that the base still was when a reload changed that, or when it was saved
	waiting  bool     // a pool takes oldMax when it is next settled: it was loaded, or its max was not finite
}

// New returns an empty world.
func New() *World {
	return &World{rules: newRules(), entities: map[Entity]*sheet{}, lives: map[string]int{}}
}

// Clone returns a copy of the state, which is all that a snapshot or a
// checkpoint is. The copy shares the rules.
func (w *World) Clone() *World {
	c := &World{rules: w.rules, entities: map[Entity]*sheet{}, now: w.now, seed: w.seed, serial: w.serial}
	c.lives = maps.Clone(w.lives)
	c.pending = pending{slices.Clone(w.events), slices.Clone(w.uses), slices.Clone(w.log)}
	for e, s := range w.entities {
		c.entities[e] = s.clone()
	}
	for _, in := range w.effects {
		copied := *in // the maps of its scope are replaced, never written
		copied.triggers = maps.Clone(in.triggers)
		c.effects = append(c.effects, &copied)
	}
	return c
}

// Restore replaces the state with a copy of from's.
func (w *World) Restore(from *World) {
	serial := max(w.serial, from.serial)
	*w = *from.Clone()
	w.serial = serial
}

func (s *sheet) clone() *sheet {
	c := *s
	c.defined, c.stored = maps.Clone(s.defined), maps.Clone(s.stored)
	c.aliases, c.clocks = maps.Clone(s.aliases), maps.Clone(s.clocks)
	c.streams, c.triggers = maps.Clone(s.streams), maps.Clone(s.triggers)
	c.modifiers, c.removed = slices.Clone(s.modifiers), slices.Clone(s.removed)
	return &c
}

func (w *World) nextSerial() int {
	w.serial++
	return w.serial
}

// Spawn makes an entity from the named template, or from none if it is blank.
func (w *World) Spawn(template, owner string) Entity {
	e := Entity(w.nextSerial())
	s := &sheet{
		owner: owner, template: template,
		defined: map[string]gauge.Attribute{}, stored: map[string]stored{},
		aliases: map[string][]Entity{}, clocks: map[string]int64{},
		streams: map[origin]stream{}, triggers: map[origin]triggerState{},
	}
	w.entities[e] = s
	for name, def := range w.templates[template].attributes {
		s.stored[name] = w.authored(def)
	}
	w.anchor(e)
	return e
}

// Despawn removes an entity, then ends the effects that end with it.
func (w *World) Despawn(e Entity) error {
	if !w.Alive(e) {
		return ErrRefused
	}
	if s := w.entities[e]; len(s.streams) > 0 {
		w.lives[s.owner]++
	}
	delete(w.entities, e)
	w.inChain(func() {
		for _, in := range w.where(func(in *instance) bool { return in.target == e }) {
			w.end(in, TargetDied)
		}
		for _, in := range w.where(func(in *instance) bool { return in.endsWith == e }) {
			w.end(in, RoleDied)
		}
	})
	return nil
}

// Alive reports whether e was spawned and not despawned.
func (w *World) Alive(e Entity) bool { return w.entities[e] != nil }

// Entities returns the live entities in the order of their owner ids. The model has none without one.
func (w *World) Entities() []Entity { return slices.SortedFunc(maps.Keys(w.entities), w.byOwner) }

func (w *World) byOwner(a, b Entity) int { return cmp.Compare(w.Owner(a), w.Owner(b)) }

// Owner returns the stable id that e was spawned with.
func (w *World) Owner(e Entity) string { return w.sheet(e).owner }

// Has reports whether e has the attribute.
func (w *World) Has(e Entity, name string) bool {
	_, ok := w.sheet(e).stored[name]
	return ok
}

// Names returns e's attributes in order.
func (w *World) Names(e Entity) []string { return slices.Sorted(maps.Keys(w.sheet(e).stored)) }

// Dropped returns how many modifiers e's strict template has refused.
func (w *World) Dropped(e Entity) int { return w.sheet(e).dropped }

// Mask returns the query with the given tag names.
func (w *World) Mask(text string) tags.Mask { return must(w.tags.Parse(text)) }

// sheet returns e's state for reading. A dead entity has none.
func (w *World) sheet(e Entity) *sheet {
	if s := w.entities[e]; s != nil {
		return s
	}
	return &sheet{}
}

// Link replaces the sources of an alias. With none it removes the alias.
func (w *World) Link(e Entity, alias string, sources ...Entity) error {
	if !w.Alive(e) || slices.ContainsFunc(sources, func(s Entity) bool { return !w.Alive(s) }) {
		return ErrRefused
	}
	aliases := w.entities[e].aliases
	delete(aliases, alias)
	for _, source := range sources {
		if !slices.Contains(aliases[alias], source) {
			aliases[alias] = append(aliases[alias], source)
		}
	}
	return nil
}

// AddLink gives an alias one more source, unless it has that one.
func (w *World) AddLink(e Entity, alias string, source Entity) error {
	return w.Link(e, alias, append(w.Sources(e, alias), source)...)
}

// RemoveLink takes a live source from an alias, and reports whether it was there. The alias stays.
func (w *World) RemoveLink(e Entity, alias string, source Entity) bool {
	sources := w.Sources(e, alias)
	i := slices.Index(sources, source)
	if i >= 0 {
		w.entities[e].aliases[alias] = slices.Delete(sources, i, i+1)
	}
	return i >= 0
}

// Aliases returns the names of e's aliases in order.
func (w *World) Aliases(e Entity) []string { return slices.Sorted(maps.Keys(w.sheet(e).aliases)) }

// Sources returns the live sources of an alias, in the order they were linked.
func (w *World) Sources(e Entity, alias string) []Entity {
	return slices.DeleteFunc(slices.Clone(w.sheet(e).aliases[alias]), func(s Entity) bool { return !w.Alive(s) })
}

// must unwraps the result of a call that fails only on malformed rules.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// Stored returns a base as it is stored: unclamped, and with no policy applied.
func (w *World) Stored(e Entity, name string) float64 { return w.sheet(e).stored[name].base }
