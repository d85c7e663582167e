package message

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// Effects is what version 2 adds to a message.
type Effects struct {
	// Now is the sender's time.
	Now time.Duration
	// Names take the next free name numbers, from 1 in a full state. 0 is no name.
	Names []string
	// Bars are in ascending order of entity.
	Bars []Bar
}

// A Bar is all the running effects of one entity, in place of those sent before.
type Bar struct {
	Entity uint64
	// At is the time at which the effects had their Left.
	At      time.Duration
	Effects []Effect
}

// An Effect is a running effect, with its names as numbers.
type Effect struct {
	Name, Ability, Clock uint64
	Stacks               uint64
	Outranked, Endless   bool
	// Left is in nanoseconds, or with a Clock in steps.
	Left int64
	Rate float64
}

// After returns the effect as it is once some time has passed, or gone back.
// Both ends use it, so the sender knows what its mirrors show.
func (fx Effect) After(passed time.Duration) Effect {
	if fx.Endless || fx.Clock != 0 {
		return fx
	}
	const limit = 1 << 62 // keeps the difference in range
	spent := max(-limit, min(int64(passed), limit))
	if fx.Rate != 1 {
		spent = int64(max(-limit, min(math.Round(float64(passed)*fx.Rate), limit)))
	}
	if spent < 0 && fx.Left > math.MaxInt64+spent {
		fx.Left = math.MaxInt64
	} else {
		fx.Left = max(fx.Left-spent, 0)
	}
	return fx
}

// An effect's flags share a varint with its stacks.
const (
	flagOutranked = 1 << iota
	flagEndless
	flagAbility
	flagClock
	flagRate

	flagWidth = iota
)

func flag(set bool, bit uint64) uint64 {
	if set {
		return bit
	}
	return 0
}

func (e *Encoder) effects(m *Effects) {
	e.body.Int(int64(m.Now))
	e.body.Count(len(m.Names))
	for _, name := range m.Names {
		e.name(name)
	}
	e.body.Count(len(m.Bars))
	var next uint64
	for _, bar := range m.Bars {
		e.body.Uint(bar.Entity - next)
		next = bar.Entity + 1
		e.body.Int(int64(m.Now - bar.At))
		e.body.Count(len(bar.Effects))
		for _, fx := range bar.Effects {
			e.effect(fx)
		}
	}
}

func (e *Encoder) effect(fx Effect) {
	e.body.Uint(fx.Name)
	e.body.Uint(fx.Stacks<<flagWidth | flag(fx.Outranked, flagOutranked) | flag(fx.Endless, flagEndless) |
		flag(fx.Ability != 0, flagAbility) | flag(fx.Clock != 0, flagClock) | flag(fx.Rate != 1, flagRate))
	if fx.Ability != 0 {
		e.body.Uint(fx.Ability)
	}
	if fx.Clock != 0 {
		e.body.Uint(fx.Clock)
	}
	if fx.Rate != 1 {
		e.body.Float(fx.Rate)
	}
	if !fx.Endless {
		e.body.Uint(uint64(fx.Left))
	}
}

func (d *decoder) effects() *Effects {
	m := &Effects{Now: time.Duration(d.Int())}
	d.Each(func() { m.Names = append(m.Names, d.name("the name of an effect, ability or clock")) })
	var next uint64
	d.Each(func() {
		bar := Bar{Entity: d.number(&next, d.Uint()), At: m.Now - time.Duration(d.Int())}
		d.Each(func() { bar.Effects = append(bar.Effects, d.effect()) })
		m.Bars = append(m.Bars, bar)
	})
	return m
}

func (d *decoder) effect() Effect {
	name, head := d.Uint(), d.Uint()
	if name == 0 {
		d.Fail(errors.New("an effect has no name"))
	}
	fx := Effect{Name: name, Stacks: head >> flagWidth, Outranked: head&flagOutranked != 0, Endless: head&flagEndless != 0, Rate: 1}
	if head&flagAbility != 0 {
		fx.Ability = d.Uint()
	}
	if head&flagClock != 0 {
		fx.Clock = d.Uint()
	}
	if head&flagRate != 0 {
		if fx.Rate = d.Float(); !num.Finite(fx.Rate) || fx.Rate < 0 {
			d.Fail(fmt.Errorf("%v is no effect's rate", fx.Rate))
		}
	}
	if !fx.Endless {
		fx.Left = int64(d.UpTo(math.MaxInt64, "an effect's time left"))
	}
	return fx
}
