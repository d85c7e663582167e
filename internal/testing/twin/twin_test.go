// Package twin plays each random game on two engines. The first is left alone. The
// twin is also put through all that is promised to leave no trace: reads, probes, sandboxes, previews,
// saves and loads, rollbacks to any of several checkpoints, Compact, other ticks and another number of cores.
// Everything that a game can observe must be the same on both, and in the same order.
//
// Package random makes the games, and says how to search further.
package twin

import (
	"runtime"
	"slices"
	"testing"

	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// A match is one game on two engines.
type match struct {
	*random.Script
	game        random.Game
	first, twin *player
	moments     []*moment
	// waiting is set while events may wait for an Update, and lostLog once the twin has lost their runs to a load.
	waiting, lostLog bool
}

func newMatch(script *random.Script, g random.Game, s random.Style, splits bool) *match {
	s.Meddles = true
	rules := g.Rules(s)
	script.Logf("%v\nscript: |", random.RuleFile(rules))
	m := &match{Script: script, game: g, waiting: true}
	m.first, m.twin = newPlayer(script, g, s, rules, splits, false), newPlayer(script, g, s, rules, splits, true)
	m.step(1, (*player).populate)
	return m
}

func (m *match) dice(seed uint64) random.Dice {
	return random.NewDice(m.first.style, m.game.Salt, seed)
}

// play has both take the game's steps, each drawn from the bag, and disturbs the twin in between.
func (m *match) play(bag []step, disturbances []disturbance) {
	often := random.Pick(m.dice(2), 10, 30, 70)
	for _, seed := range m.game.Steps {
		if d := m.dice(^seed); d.Percent(often) {
			random.Pick(d, disturbances...)(m, d)
		}
		m.step(seed, func(p *player, d random.Dice) {
			if random.Pick(d, bag...)(p, d); d.Percent(20) {
				p.digest(d)
			}
		})
	}
	m.step(3, (*player).tick)
	m.step(4, (*player).lookAtAll)
}

// step has both take one step with equal dice, and compares what they observed.
func (m *match) step(seed uint64, take step) {
	var seen [2]observations
	for i, p := range []*player{m.first, m.twin} {
		p.observations, p.lostLog = observations{}, m.lostLog
		if take(p, m.dice(seed)); p.ranAway() {
			m.Stop()
		}
		seen[i] = p.observations
		p.forgetTheDead()
	}
	m.compare("what was observed", seen[0].notes, seen[1].notes)
	// Whether a value that went and came back is listed depends on reads, but the order of a list does not.
	m.compare("the order of a watch", shared(seen[0].watched, seen[1].watched), shared(seen[1].watched, seen[0].watched))
	m.waiting, m.lostLog = !seen[0].ticked || seen[0].echoes > 0, m.lostLog && !seen[0].ticked
}

func (m *match) compare(what string, first, twin []string) {
	if !slices.Equal(first, twin) {
		m.Fatalf("%s:\n%s", what, random.Difference("first", first, "twin", twin))
	}
}

// shared returns the items of list that are also in other.
func shared(list, other []string) []string {
	has := map[string]bool{}
	for _, item := range other {
		has[item] = true
	}
	return slices.DeleteFunc(slices.Clone(list), func(item string) bool { return !has[item] })
}

func TestATwinThatReadsSavesAndRollsBackObservesTheSame(t *testing.T) {
	random.Check(t, 130, 40, func(script *random.Script, g random.Game) {
		s := g.Style()
		s.Acts = g.Salt%3 != 0
		s.Crowd = g.Crowd(0, 0, 0, 0, 0, 0, 0, 0, 0, 8, 8, 14, 14, 100, 200)
		newMatch(script, g, s, false).play(allSteps(s), allDisturbances())
	})
}

// Pools are left out where their max could read them back: such a loop takes one step at each settle.
func TestATwinWithOtherTicksObservesTheSame(t *testing.T) {
	random.Check(t, 70, 40, func(script *random.Script, g random.Game) {
		s := g.Style()
		s.Acts, s.Pools = g.Salt%4 != 0, s.Pools && s.Acyclic
		newMatch(script, g, s, true).play(allSteps(s), allDisturbances())
	})
}

// The crowd is so large that the engine spreads its work over cores.
func TestATwinOnMoreCoresObservesTheSame(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	random.Check(t, 2, 1, func(script *random.Script, g random.Game) {
		s := g.Style()
		s.Crowd, s.Funcs, s.Acyclic = 17_000, false, true
		everyone := func(p *player, d random.Dice) {
			if d.Percent(50) {
				p.equipCrowd(d)
			}
			for range 2 {
				p.setBases(d)
				p.tick(d)
			}
		}
		newMatch(script, g, s, false).play([]step{everyone}, []disturbance{(*match).read})
	})
}
