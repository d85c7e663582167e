package replica

import (
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica/internal/message"
)

// bars is what a sender keeps for Options.Effects. A bar is an entity's list of running effects.
type bars struct {
	// now is the engine's time at the last Delta.
	now time.Duration
	// names are those of effects, abilities and clocks, so that each travels once.
	names     []string
	numbers   map[string]uint64
	namesSent int
	// filled counts the records whose bars are not empty.
	filled int

	// Buffers for Delta.
	changed []message.Bar
	current []message.Effect
}

// start begins a delta. It reports whether time has gone back under some effect, which mirrors cannot know by themselves.
func (b *bars) start(now time.Duration) (rewound bool) {
	rewound = now < b.now && b.filled > 0
	b.now, b.changed = now, b.changed[:0]
	return rewound
}

// compare notes an entity's bar if counting down the last one does not give it.
func (b *bars) compare(r *record) {
	b.current = b.current[:0]
	for info := range r.entity.EachEffect {
		b.current = append(b.current, b.effect(info))
	}
	if slices.EqualFunc(r.bar.Effects, b.current, func(old, now message.Effect) bool { return follows(old.After(b.now-r.bar.At), now) }) {
		return
	}
	b.filled += min(len(b.current), 1) - min(len(r.bar.Effects), 1)
	r.bar = message.Bar{Entity: r.number, At: b.now, Effects: append(r.bar.Effects[:0], b.current...)}
	b.changed = append(b.changed, r.bar)
}

func (b *bars) forget(r *record) { b.filled -= min(len(r.bar.Effects), 1) }

// follows forgives the rounding of a time that runs at a rate.
func follows(counted, actual message.Effect) bool {
	if off := time.Duration(counted.Left - actual.Left); actual.Rate != 1 && actual.Clock == 0 && off.Abs() <= time.Microsecond {
		counted.Left = actual.Left
	}
	return counted == actual
}

func (b *bars) effect(info gauge.EffectInfo) message.Effect {
	fx := message.Effect{
		Name: b.number(info.Name), Clock: b.number(info.Clock), Stacks: uint64(info.Stacks),
		Outranked: info.Outranked, Endless: info.Endless, Left: int64(info.Left), Rate: info.Rate,
	}
	if info.Clock != "" {
		fx.Left = info.StepsLeft
	}
	if info.Ability != nil {
		fx.Ability = b.number(info.Ability.Name())
	}
	return fx
}

func (b *bars) number(name string) uint64 {
	if name != "" && b.numbers[name] == 0 {
		b.names = append(b.names, name)
		b.numbers[name] = uint64(len(b.names))
	}
	return b.numbers[name]
}
