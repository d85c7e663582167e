package model_test

import (
	"flag"
	"math/bits"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
)

// check runs a property from a fixed seed, unless rapid's own flags or
// environment variables say otherwise.
func check(t *testing.T, checks, steps int, property func(*rapid.T)) {
	if testing.Short() {
		checks = 1 + checks/10
	}
	for name, value := range map[string]string{"seed": "1", "checks": strconv.Itoa(checks), "steps": strconv.Itoa(steps), "nofailfile": "true"} {
		given := os.Getenv("RAPID_"+strings.ToUpper(name)) != ""
		flag.Visit(func(f *flag.Flag) { given = given || f.Name == "rapid."+name })
		if !given {
			require.NoError(t, flag.Lookup("rapid."+name).Value.Set(value))
		}
	}
	rapid.Check(t, property)
}

// drawSeed mixes two draws, because rapid favours small numbers.
func drawSeed(t *rapid.T) uint64 {
	return rapid.Uint64().Draw(t, "low") ^ bits.RotateLeft64(rapid.Uint64().Draw(t, "high"), 32)
}

// repeat takes steps that each have dice of their own, so that shrinking can
// drop one without changing the others.
func repeat(t *rapid.T, s style, salt uint64, step func(dice)) {
	t.Repeat(map[string]func(*rapid.T){"step": func(t *rapid.T) { step(newDice(s, salt, drawSeed(t))) }})
}

// An operation is one kind of step, and how often it is taken.
type operation struct {
	weight int
	run    func(*rig, dice)
}

func when(on bool, weight int) int {
	if on {
		return weight
	}
	return 0
}

// playing returns the operations of a running game.
func playing(s style) []operation {
	return []operation{
		{14, (*rig).setBase}, {2 + when(s.crowd > 0, 20), (*rig).setBases}, {1, (*rig).resetBase}, {5, (*rig).define}, {4, (*rig).respawn},
		{14, (*rig).add}, {5, (*rig).addNumber}, {2, (*rig).addSet},
		{6, (*rig).remove}, {2, (*rig).removeEqual}, {4, (*rig).setEnabled},
		{when(s.aliases, 10), (*rig).link}, {when(s.funcs, 2), (*rig).changeOutside},
		{7, (*rig).do}, {2, (*rig).applyPending}, {1, (*rig).require},
		{10, (*rig).apply}, {2, (*rig).endEffect}, {3, (*rig).advance}, {14, (*rig).tick},
	}
}

func everything(s style) []operation {
	return append(playing(s), []operation{
		{4, (*rig).listen}, {3, (*rig).reload}, {when(s.tags, 1), (*rig).compareManyQueries},
		{2, (*rig).explain}, {1, (*rig).whatIf},
	}...)
}

// A run is a rig with the dice and the mix of operations that drive it.
type run struct {
	*rig
	salt    uint64
	bag     []func(*rig, dice)
	reading int // the percentage of steps that a read follows
}

// newRun draws rules and spawns a few entities.
func newRun(t *rapid.T, adjust func(*style), operations func(style) []operation) *run {
	salt := drawSeed(t)
	s := randomStyle(salt)
	if adjust != nil {
		adjust(&s)
	}
	rules := emptyRules(s)
	repeat(t, s, ^salt, func(d dice) {
		if d.percent(50) {
			rules = d.revise(rules)
		}
	})
	d := newDice(s, salt, 1)
	r := &run{rig: newRig(t, s, rules), salt: salt, reading: pick(d, 0, 10, 30, 60, 100)}
	r.slots = make([]model.Entity, 1+d.IntN(4)+s.crowd)
	for slot := range r.slots {
		r.fill(d, slot)
	}
	for _, op := range operations(s) {
		r.bag = append(r.bag, slices.Repeat([]func(*rig, dice){op.run}, op.weight*pick(d, 0, 1, 1, 1, 1, 2))...)
	}
	r.bag = append(r.bag, (*rig).setBase)
	return r
}

// play takes random steps. Reads follow only some, so that stale values pile up.
func (r *run) play(t *rapid.T) {
	repeat(t, r.style, r.salt, func(d dice) {
		pick(d, r.bag...)(r.rig, d)
		switch {
		case !d.percent(r.reading):
		case d.percent(25):
			r.compareAll(d)
		case d.percent(10):
			r.compareView(d, 2)
		default:
			r.compareOne(d)
		}
	})
	r.compareAll(newDice(r.style, r.salt, 2))
}

func withSaves(s style) []operation {
	return append(everything(s), []operation{
		{3, (*rig).remember}, {3, (*rig).restore}, {2, (*rig).loadSnapshot}, {3, (*rig).loadBases}, {3, (*rig).moveToNewEngine},
	}...)
}

func TestEngineAgreesWithModel(t *testing.T) {
	check(t, 1000, 60, func(t *rapid.T) { newRun(t, nil, everything).play(t) })
}

func TestSavingAndLoadingAtAnyPointChangesNoLaterBit(t *testing.T) {
	check(t, 700, 60, func(t *rapid.T) { newRun(t, nil, withSaves).play(t) })
}

// Only entities that are stale together and share a template are evaluated in lanes.
func TestLanesAgreeWithModel(t *testing.T) {
	check(t, 250, 60, func(t *rapid.T) {
		crowd := rapid.SampledFrom([]int{6, 6, 6, 10, 10, 90}).Draw(t, "crowd")
		newRun(t, func(s *style) { s.crowd = crowd }, everything).play(t)
	})
}

func TestSeveralCoresAgreeWithModel(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	check(t, 12, 40, func(t *rapid.T) {
		r := newRun(t, func(s *style) { s.crowd, s.funcs = 8, false }, playing)
		r.addBallast(20_000)
		r.play(t)
	})
}

// Pools are left out where their max could read them back: such a loop takes one step at each settle.
func TestAnySplitOfTimeEndsInTheSameBits(t *testing.T) {
	check(t, 400, 40, func(t *rapid.T) {
		r := newRun(t, func(s *style) { s.pools = s.pools && s.acyclic }, playing)
		r.play(t)
		var start gauge.Checkpoint
		r.must(r.engine.Checkpoint(&start))
		d := newDice(r.style, r.salt, 3)
		total := time.Duration(1+d.IntN(12_000)) * time.Millisecond
		_, err := r.engine.Update(total)
		r.must(err)
		atOnce := r.engine.Checksum()

		r.must(r.engine.Restore(&start))
		for left := total; left > 0; {
			dt := min(left, pick(d, 0, 1, time.Second/60, time.Second/2, time.Second, time.Duration(d.Int64N(3e9))))
			_, err := r.engine.Update(dt)
			r.must(err)
			left -= dt
		}
		same(r.rig, "checksum in many ticks, and in one", r.engine.Checksum(), atOnce)
	})
}
