package model

import (
	"hash/fnv"
	"math"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A stream is a copy of one entity's random numbers for one rule. What it draws counts once it is spent.
type stream struct {
	key, drawn uint64
}

// Seed sets the seed, and starts every stream over.
func (w *World) Seed(seed uint64) {
	w.seed = seed
	for _, s := range w.entities {
		clear(s.draws)
	}
}

// CurrentSeed returns the seed, which an export does not carry.
func (w *World) CurrentSeed() uint64 { return w.seed }

func (w *World) stream(e Entity, from origin) *stream {
	hash := fnv.New64a()
	hash.Write([]byte(strings.Join([]string{from.kind, from.name, from.part, w.Owner(e)}, "\x00")))
	return &stream{key: mix(w.seed ^ hash.Sum64()), drawn: w.sheet(e).draws[from]}
}

// spend keeps the draws that were made in a scope.
func (w *World) spend(sc scope, from origin) {
	if w.Alive(sc.self) {
		w.entities[sc.self].draws[from] = sc.stream.drawn
	}
}

// mix is the finaliser of SplitMix64.
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

func (s *stream) draw() float64 {
	s.drawn++
	return float64(mix(s.key+s.drawn*0x9E3779B97F4A7C15)>>11) / (1 << 53)
}

// roll returns NaN if there is no such roll.
func (s *stream) roll(function string, args []float64) (x float64) {
	if slices.ContainsFunc(args, func(arg float64) bool { return !finite(arg) }) {
		return math.NaN()
	}
	switch function {
	case "random":
		x = s.draw()
	case "chance":
		if s.draw() < args[0] {
			x = 1
		}
	case "roll":
		x = s.between(args[0], args[1])
	case "dice":
		for range int(num.Floor(args[0])) {
			x += s.between(1, args[1])
		}
	}
	return x
}

func (s *stream) between(lo, hi float64) float64 {
	if lo, hi = num.Ceil(lo), num.Floor(hi); lo > hi {
		return math.NaN()
	}
	return lo + math.Floor(s.draw()*(hi-lo+1))
}
