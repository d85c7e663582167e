package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// A result has two checksums because Engine.Checksum covers only what is
// stored: a formula that is one bit off need never reach it.
type result struct {
	state, values uint64
	read          int
}

func (r result) String() string {
	return fmt.Sprintf("state %016x, %d values %016x", r.state, r.read, r.values)
}

type game struct {
	engine *gauge.Engine
	random *rand.PCG
	units  []gauge.Attributes
	// queries are those under which Damage is dealt and read.
	queries []tags.Mask

	state, values hash.Hash64
	buffer        []byte
	read          int
}

// newGame returns an empty game. Each scenario has a sequence of its own.
func newGame(seed, sequence uint64) *game {
	return &game{engine: gauge.New(), random: rand.NewPCG(seed, sequence), state: fnv.New64a(), values: fnv.New64a()}
}

func play(seed uint64, ticks int) (result, error) {
	g := newGame(seed, 0)
	if err := g.start(); err != nil {
		return result{}, err
	}
	for tick := range ticks {
		if err := g.tick(tick); err != nil {
			return result{}, fmt.Errorf("tick %d: %w", tick, err)
		}
	}
	return result{g.state.Sum64(), g.values.Sum64(), g.read}, nil
}

func (g *game) start() error {
	g.engine.SetReportHandler(func(gauge.Report) {}) // the cycles and overflows are meant
	if err := g.engine.LoadRules(rules()); err != nil {
		return err
	}
	for _, text := range []string{"", "FIRE", "FIRE|MELEE"} {
		query, err := g.engine.Tags().Parse(text)
		if err != nil {
			return err
		}
		g.queries = append(g.queries, query)
	}
	g.units = make([]gauge.Attributes, population)
	for i := range g.units {
		if err := g.spawn(i); err != nil {
			return err
		}
	}
	return nil
}

func (g *game) below(n int) int { return int(g.random.Uint64() % uint64(n)) }

// upTo returns a number from 0 to limit by one division, so that the scenario's own arithmetic cannot differ.
func (g *game) upTo(limit int) float64 { return float64(g.below(limit*9973)) / 9973 }

func pick[T any](g *game, items ...T) T { return items[g.below(len(items))] }

func (g *game) spawn(i int) (err error) {
	template, _ := g.engine.Template(pick(g, "unit", "unit", "unit", "berserker"))
	if g.units[i], err = g.engine.Spawn(template); err != nil {
		return err
	}
	return g.units[i].SetOwner(fmt.Sprint("unit", i))
}

func (g *game) tick(tick int) error {
	for range 20 {
		if err := g.move(); err != nil {
			return err
		}
	}
	// A write to everyone makes Update evaluate in lanes; the moves' reads take the scalar path.
	attr := g.engine.ID(pick(g, "Level", "Strength", "Agility", "Wits"))
	for _, a := range g.units {
		if err := a.SetBase(attr, g.upTo(100)); err != nil {
			return err
		}
	}
	if _, err := g.engine.Update(time.Duration(g.below(200_000_000))); err != nil {
		return err
	}
	g.hashValues()
	if tick%10 == 9 {
		g.state.Write(binary.LittleEndian.AppendUint64(nil, g.engine.Checksum()))
	}
	return nil
}

func (g *game) move() (err error) {
	e, i := g.engine, g.below(population)
	a, other := g.units[i], pick(g, g.units...)
	attacker, power := gauge.Role(e.ID("attacker"), other), gauge.Param(e.ID("power"), g.upTo(2))
	switch n := g.below(20); {
	case n < 6:
		hit, _ := e.Instant("hit")
		_, err = a.Do(hit, attacker, power, gauge.Under(pick(g, g.queries...)))
	case n < 11:
		effect, _ := e.Effect(pick(g, e.Rules().Effects...).Name)
		_, err = pick(g, g.units[:population/5]...).Apply(effect, attacker, power) // crowded, so that effects stack
	case n < 15:
		op := pick(g, gauge.Add, gauge.Subtract, gauge.Increased, gauge.More, gauge.Multiply, gauge.Divide, gauge.Override)
		_, err = a.AddNumber(pick(g, "ring", "boots"), e.ID(pick(g, "Speed", "Armour", "Strength", "Damage.more")), op, 0.1+g.upTo(2))
	case n < 17:
		a.RemoveSource(pick(g, "ring", "boots"))
	case n < 19:
		err = a.Link(e.ID("Allies"), g.inEngineOrder(other, pick(g, g.units...), pick(g, g.units...))...)
	default:
		err = errors.Join(a.Despawn(), g.spawn(i))
	}
	g.note(other.GetByName("Morale"))
	return err
}

// inEngineOrder returns some entities in the order of Engine.Entities. Sources that are linked in
// that order play alike in every release, so all releases can be held to the same bits.
func (g *game) inEngineOrder(some ...gauge.Attributes) []gauge.Attributes {
	return slices.DeleteFunc(g.engine.Entities(), func(a gauge.Attributes) bool { return !slices.Contains(some, a) })
}

func (g *game) note(x float64) {
	g.buffer = binary.LittleEndian.AppendUint64(g.buffer, math.Float64bits(x))
	g.read++
}

// hashValues adds every attribute of every entity to the checksum.
func (g *game) hashValues() {
	for _, name := range g.units[0].Names() {
		attr := g.engine.ID(name)
		for _, a := range g.units {
			g.note(a.Get(attr))
		}
	}
	damage := g.engine.ID("Damage")
	for _, query := range g.queries[1:] {
		for _, a := range g.units {
			g.note(a.Query(damage, query))
		}
	}
	g.values.Write(g.buffer)
	g.buffer = g.buffer[:0]
}
