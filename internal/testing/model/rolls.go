package model

import (
	"hash/fnv"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A stream is a copy of one entity's random numbers for one rule. What it draws counts once it is spent.
type stream struct {
	key, drawn uint64
}

// Seed sets the seed, and starts every stream over. It forgets earlier lives.
func (w *World) Seed(seed uint64) {
	w.seed = seed
	clear(w.lives)
	for _, s := range w.entities {
		clear(s.streams)
	}
}

// CurrentSeed returns the seed, which an export does not carry.
func (w *World) CurrentSeed() uint64 { return w.seed }

func (w *World) stream(e Entity, from origin) *stream {
	if s, used := w.sheet(e).streams[from]; used {
		return &s
	}
	key := []string{from.kind, from.name, from.part, w.Owner(e)}
	if lives := w.lives[w.Owner(e)]; lives > 0 {
		key = append(key, strconv.Itoa(lives))
	}
	hash := fnv.New64a()
	hash.Write([]byte(strings.Join(key, "\x00")))
	return &stream{key: mix(w.seed ^ hash.Sum64())}
}

// spend keeps the draws that were made in a scope.
func (w *World) spend(sc scope, from origin) {
	if w.Alive(sc.self) && sc.stream.drawn > w.entities[sc.self].streams[from].drawn {
		w.entities[sc.self].streams[from] = *sc.stream
		w.deeds++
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
	case "pick":
		x = s.pick(args)
	case "dice":
		for range int(num.Floor(args[0])) {
			x += s.between(1, args[1])
		}
	}
	return x
}

// pick returns the number of a weight, from 1, or 0 if none is above 0.
func (s *stream) pick(weights []float64) float64 {
	total := 0.0
	for _, weight := range weights {
		total += max(weight, 0)
	}
	if !finite(total) {
		return math.NaN()
	}
	mark := float64(s.draw() * total)
	sum, picked := 0.0, 0
	for i, weight := range weights {
		if weight > 0 && mark >= sum {
			picked = i + 1
			sum += weight
		}
	}
	return float64(picked)
}

func (s *stream) between(lo, hi float64) float64 {
	if lo, hi = num.Ceil(lo), num.Floor(hi); lo > hi {
		return math.NaN()
	}
	return lo + math.Floor(s.draw()*(hi-lo+1))
}
