package replica_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

func crowd(w world, n int) []gauge.Attributes {
	for i := range n {
		w.spawn(fmt.Sprintf("unit%05d", i))
	}
	w.update()
	return w.Entities()
}

func countDifferences(before, after table) (n int) {
	for owner, values := range after {
		for k, x := range values {
			if old, ok := before[owner][k]; !ok || old != x {
				n++
			}
		}
	}
	return n
}

// With -v this prints the figures of docs/replication.md.
func TestBytesPerChangedValue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		name, attribute string
		entities        int
		value           func() float64
		atMost          float64
	}{
		{"whole numbers", "Health", 100, func() float64 { return float64(random.IntN(100)) }, 4.5},
		{"two decimal places", "Health", 100, func() float64 { return float64(random.IntN(10000)) / 100 }, 5.3},
		{"arbitrary fractions", "Health", 100, func() float64 { return random.Float64() * 100 }, 11.1},
		{"four values an entity", "Strength", 100, func() float64 { return float64(11 + random.IntN(50)) }, 4.2},
		{"one value alone", "Health", 1, func() float64 { return 50 }, 18},
	} {
		w := newWorld(t)
		all := crowd(w, 1000)
		s := w.stream(replica.Options{})
		before := contents(s.mirror)
		for _, i := range random.Perm(len(all))[:c.entities] {
			w.set(all[i], c.attribute, c.value())
		}
		w.update()
		delta := s.Delta()
		s.apply(delta)
		size := float64(len(delta)) / float64(countDifferences(before, contents(s.mirror)))
		t.Logf("%s: %.1f bytes a value; the full state has %d bytes", c.name, size, len(s.Full()))
		assert.LessOrEqual(t, size, c.atMost+0.05, c.name)
	}
}

func BenchmarkDelta(b *testing.B) {
	for name, keys := range map[string][]mirror.Key{"all": nil, "chosen": {{Attribute: "Health"}}} {
		b.Run(name, func(b *testing.B) {
			w := newWorld(b)
			some, health := crowd(w, 10_000)[:1000], w.ID("Health")
			s := w.stream(replica.Options{Keys: keys})
			for tick := 0; b.Loop(); tick++ {
				for _, a := range some {
					_ = a.SetBase(health, float64(tick%100))
				}
				w.update()
				s.Delta()
			}
		})
	}
}
