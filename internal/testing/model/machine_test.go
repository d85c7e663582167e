package model_test

import (
	"runtime"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// An operation is one kind of step, and how often it is taken.
type operation struct {
	weight int
	run    func(*rig, random.Dice)
}

func when(on bool, weight int) int {
	if on {
		return weight
	}
	return 0
}

// playing returns the operations of a running game.
func playing(s random.Style) []operation {
	crowded := 1 + when(s.Crowd > 0, 4)
	return []operation{
		{14, (*rig).setBase}, {2 + when(s.Crowd > 0, 20), (*rig).setBases}, {1, (*rig).resetBase}, {5, (*rig).define}, {4, (*rig).respawn},
		{14, (*rig).add}, {5, (*rig).addNumber}, {2, (*rig).addSet},
		{6, (*rig).remove}, {2, (*rig).removeEqual}, {4, (*rig).setEnabled},
		{when(s.Aliases, 8), (*rig).link}, {when(s.Aliases, 4), (*rig).relink}, {when(s.Funcs, 2), (*rig).changeOutside},
		{7, (*rig).do}, {2, (*rig).applyPending}, {1, (*rig).require}, {1, (*rig).evaluateExpression},
		{10, (*rig).apply}, {2, (*rig).endEffect}, {3, (*rig).advance}, {14, (*rig).tick},
		{when(s.Acts, 15), (*rig).do}, {when(s.Acts, 10), (*rig).apply}, {when(s.Acts, 15), (*rig).use}, {when(s.Acts, 1), (*rig).seed},
		{crowded, (*rig).equipCrowd}, {crowded / 2, (*rig).unequipCrowd}, {crowded / 2, (*rig).applyToCrowd}, {crowded / 2, (*rig).readCrowd},
		{when(s.Aliases, crowded/2), (*rig).linkCrowd}, {crowded / 3, (*rig).thinOut}, {1, (*rig).compact}, {1, (*rig).pileUp},
	}
}

func everything(s random.Style) []operation {
	return append(playing(s), []operation{
		{4, (*rig).listen}, {3, (*rig).reload}, {when(s.Tags, 1), (*rig).compareManyQueries},
		{2, (*rig).explain}, {3, (*rig).whatIf}, {3, (*rig).preview},
	}...)
}

// play takes a game's steps, in a mix of the operations that its salt decides.
// Reads follow only some, so that stale values pile up.
func (r *rig) play(g random.Game, operations []operation) {
	d := random.NewDice(r.style, g.Salt, 1)
	r.slots = make([]model.Entity, 1+d.IntN(4)+when(d.Decides(), 1)+r.style.Crowd)
	for slot := range r.slots {
		r.fill(d, slot)
	}
	for _, e := range r.slots {
		r.meetPeers(d, e)
	}
	bag, reading := []func(*rig, random.Dice){(*rig).setBase}, random.Pick(d, 0, 10, 30, 60, 100)
	for _, op := range operations {
		bag = append(bag, slices.Repeat([]func(*rig, random.Dice){op.run}, op.weight*random.Pick(d, 0, 1, 1, 1, 1, 2))...)
	}
	for _, seed := range g.Steps {
		d := random.NewDice(r.style, g.Salt, seed)
		random.Pick(d, bag...)(r, d)
		switch {
		case !d.Percent(reading):
		case d.Percent(25) && d.Crowd < largeCrowd:
			r.compareAll(d)
		case d.Percent(10):
			r.compareView(d, 2)
		default:
			r.compareOne(d)
		}
	}
	r.compareAll(d)
	r.update(0) // for the events that still wait
}

func withSaves(s random.Style) []operation {
	return append(everything(s), []operation{
		{4, (*rig).remember}, {4, (*rig).restore}, {2, (*rig).loadSnapshot}, {3, (*rig).loadBases}, {3, (*rig).moveToNewEngine}, {1, (*rig).exportSome},
	}...)
}

func TestEngineAgreesWithModel(t *testing.T) {
	random.Check(t, 100, 60, func(script *random.Script, g random.Game) {
		s := g.Style()
		newRig(script, s, g.Rules(s)).play(g, everything(s))
	})
}

func TestRulesThatActAgreeWithModel(t *testing.T) {
	random.Check(t, 200, 50, func(script *random.Script, g random.Game) {
		s := g.Style()
		s.Acts = true
		newRig(script, s, g.Rules(s)).play(g, withSaves(s))
	})
}

func TestSavingAndLoadingAtAnyPointChangesNoLaterBit(t *testing.T) {
	random.Check(t, 60, 60, func(script *random.Script, g random.Game) {
		s := g.Style()
		newRig(script, s, g.Rules(s)).play(g, withSaves(s))
	})
}

// Only entities that are stale together and share a template are evaluated in lanes.
func TestLanesAgreeWithModel(t *testing.T) {
	random.Check(t, 30, 60, func(script *random.Script, g random.Game) {
		s := g.Style()
		s.Crowd = g.Crowd(6, 6, 6, 10, 10, 10, 21, 90)
		s.Acts = g.Salt%5 == 0 && s.Crowd < 20
		newRig(script, s, g.Rules(s)).play(g, withSaves(s))
	})
}

// inLargeCrowds returns the operations that bear on how a crowd is stored, and that the model can follow in one.
func inLargeCrowds() []operation {
	return []operation{
		{4, (*rig).setBases}, {2, (*rig).equipCrowd}, {1, (*rig).unequipCrowd}, {3, (*rig).applyToCrowd}, {6, (*rig).readCrowd},
		{1, (*rig).linkCrowd}, {2, (*rig).thinOut}, {1, (*rig).compact}, {2, (*rig).respawn}, {1, (*rig).add}, {1, (*rig).define},
		{2, (*rig).tick}, {2, (*rig).remember}, {3, (*rig).restore}, {1, (*rig).preview}, {1, (*rig).reload},
	}
}

// With 200 entities, a block takes over the tagged queries that the block before it has worked out.
// With 2,000, blocks also share slabs of memory.
func TestLargeCrowdsAgreeWithModel(t *testing.T) {
	for _, crowd := range []struct{ size, games, steps int }{{200, 8, 14}, {2000, 2, 8}} {
		t.Run(strconv.Itoa(crowd.size), func(t *testing.T) {
			random.Check(t, crowd.games, crowd.steps, func(script *random.Script, g random.Game) {
				s := g.Style().Lean()
				s.Crowd, s.Tags = g.Crowd(crowd.size), true
				rules := g.Rules(s)
				countsStacks := gauge.Modifier{Attribute: "A", Tags: "MAGIC", Value: gauge.Formula("stacks(burn) + stacks(ward)")}
				rules.Templates[0].Modifiers = append(rules.Templates[0].Modifiers, countsStacks)
				newRig(script, s, rules).play(g, inLargeCrowds())
			})
		})
	}
}

func TestSeveralCoresAgreeWithModel(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	random.Check(t, 6, 40, func(script *random.Script, g random.Game) {
		s := g.Style()
		s.Crowd, s.Funcs = 8, false
		r := newRig(script, s, g.Rules(s))
		r.addBallast(20_000)
		r.play(g, playing(s))
	})
}

// Pools are left out where their max could read them back: such a loop takes one step at each settle.
func TestAnySplitOfTimeEndsInTheSameBits(t *testing.T) {
	random.Check(t, 40, 40, func(script *random.Script, g random.Game) {
		s := g.Style()
		s.Acts, s.Pools = g.Salt%2 == 0, s.Pools && s.Acyclic
		r := newRig(script, s, g.Rules(s))
		r.play(g, playing(s))
		var start gauge.Checkpoint
		r.Must(r.engine.Checkpoint(&start))
		d := random.NewDice(s, g.Salt, 3)
		total := time.Duration(1+d.IntN(12_000)) * time.Millisecond
		r.Logf("tick %v, at once and in parts", total)
		_, err := r.engine.Update(total)
		r.Must(err)
		atOnce := r.engine.Checksum()

		r.Must(r.engine.Restore(&start))
		for _, dt := range d.Split(total) {
			_, err := r.engine.Update(dt)
			r.Must(err)
		}
		same(r, "checksum in many ticks, and in one", r.engine.Checksum(), atOnce)
	})
}
