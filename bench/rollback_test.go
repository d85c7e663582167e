package bench

// These rows are the parts of a frame of rollback netcode.

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

// A match is a crowd of sheets with owner ids, of which each frame writes another 1%.
type match struct {
	*world
	sheets []gauge.Attributes
	order  []int
	picked [crowd / 100]gauge.Attributes
	values [crowd / 100]float64
}

func newMatch(w *world) *match {
	m := &match{world: w, sheets: w.spawn("sheet", crowd), order: rand.New(rand.NewPCG(1, 2)).Perm(crowd)}
	for i, sheet := range m.sheets {
		w.check(sheet.SetOwner(fmt.Sprint("p", i)))
	}
	w.update()
	return m
}

// written returns the sheets that a frame writes, and the Strength it gives them.
func (m *match) written(frame int) ([]int, float64) {
	return m.order[frame%100*len(m.picked):][:len(m.picked)], float64(100 + frame)
}

func (m *match) play(frame int) {
	places, strength := m.written(frame)
	for k, i := range places {
		m.picked[k], m.values[k] = m.sheets[i], strength
	}
	m.setInBulk(m.picked[:], m.values[:])
	m.update()
}

func BenchmarkDesync10k(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		m, frames := newMatch(w), 1
		m.play(0)
		hash := w.Hash()
		for b.Loop() {
			m.play(frames)
			frames++
			before := hash
			if hash = w.Hash(); hash == before {
				b.Fatal("the hash missed a change")
			}
		}
		perEntity(b, len(m.picked))
		// A peer that takes its first hash only now must get the same.
		peer := newMatch(newWorld(b))
		for frame := range frames {
			peer.play(frame)
		}
		require.Equal(b, peer.Hash(), hash)
	})
}

// BenchmarkRewind10k undoes one frame and plays another in its place, so each
// delta holds the sheets of both. It counts the entities of one.
func BenchmarkRewind10k(b *testing.B) {
	run(b, func(b *testing.B, w *world) {
		m := newMatch(w)
		sender, err := replica.NewSender(w.Engine, replica.Options{})
		w.check(err)
		var checkpoint gauge.Checkpoint
		w.check(w.Checkpoint(&checkpoint))
		messages := append(make([][]byte, 0, 1<<14), sender.Full())
		step := func() {
			w.check(w.Restore(&checkpoint))
			m.play(len(messages))
			messages = append(messages, sender.Delta())
		}
		for range warmUp {
			step()
		}
		for b.Loop() {
			step()
		}
		perEntity(b, len(m.picked))

		var client mirror.Mirror
		for _, message := range messages {
			_, err := client.Apply(message)
			w.check(err)
		}
		want := newHandSheets(crowd)
		places, strength := m.written(len(messages) - 1)
		for _, i := range places {
			want[i] = handWithStrength(strength)
		}
		w.agreeCurrent(m.sheets, func(i int) handSheet { return want[i] })
		for i, sheet := range m.sheets {
			require.Equal(b, want[i].MaxHealth, client.Get(sheet.Owner(), "MaxHealth"))
		}
	})
}
