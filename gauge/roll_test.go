package gauge_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const rollingRules = `
instants:
  swing: X = random()
  other: Y = random()
`

// rolls runs an instant whose first write is a roll, n times.
func (s *scene) rolls(a gauge.Attributes, name string, n int) []float64 {
	instant, all := s.instant(name), make([]float64, n)
	for i := range all {
		all[i] = ok(a.Do(instant))[0].Amount
	}
	return all
}

// requireOdds checks that each result came up within four standard deviations of its odds, and no other did.
func requireOdds(t *testing.T, odds map[float64]float64, results []float64, what string) {
	t.Helper()
	counts, n := map[float64]float64{}, float64(len(results))
	for _, x := range results {
		counts[x]++
	}
	require.Len(t, counts, len(odds), "%s: %v", what, counts)
	for x, p := range odds {
		require.InDelta(t, n*p, counts[x], 4*math.Sqrt(n*p*(1-p)), "%s is %v", what, x)
	}
}

func TestEachKindOfRollHasItsOdds(t *testing.T) {
	quarters := map[float64]float64{0: 0.25, 1: 0.25, 2: 0.25, 3: 0.25}
	for text, odds := range map[string]map[float64]float64{
		"floor(random() * 4)":           quarters,
		"floor(random() * 2^40) % 4":    quarters,
		"roll(-1, 2) + 1":               quarters,
		"roll(0, 2^40 - 1) % 4":         quarters,
		"chance(0.5) * 2 + chance(0.5)": quarters,
		"roll(5, 5)":                    {5: 1},
		"roll(1, roll(1, 2))":           {1: 0.75, 2: 0.25},
		"dice(2, 3)":                    {2: 1.0 / 9, 3: 2.0 / 9, 4: 3.0 / 9, 5: 2.0 / 9, 6: 1.0 / 9},
		"dice(0, 6) + dice(3, 1)":       {3: 1},
		"chance(0.03)":                  {0: 0.97, 1: 0.03},
		"chance(0) + chance(-1)":        {0: 1},
		"chance(1) + chance(7)":         {2: 1},
		"max(roll(1, 2), roll(1, 2))":   {1: 0.25, 2: 0.75},
		"chance(0.5) ? roll(1, 2) : 0":  {0: 0.5, 1: 0.25, 2: 0.25},
	} {
		s := newScene(t, `instants: {try: "X = `+text+`"}`)
		requireOdds(t, odds, s.rolls(s.a("unit"), "try", 10_000), text)
	}
}

func TestATriggersChanceHasItsOdds(t *testing.T) {
	s := newScene(t, `templates: {lucky: {triggers: [{after: ping, chance: 0.2, do: X += 1}, {after: ping, chance: 0.5, do: X += 2}]}}`)
	a, results := s.a("lucky"), make([]float64, 10_000)
	for i := range results {
		done(a.SetBaseByName("X", 0))
		ok(a.Do(s.instant("ping")))
		results[i] = a.GetByName("X")
	}
	requireOdds(t, map[float64]float64{0: 0.4, 1: 0.1, 2: 0.4, 3: 0.1}, results, "two triggers")
}

func TestStreamsOfNeighboursAreUnrelated(t *testing.T) {
	next := func(s *scene, a gauge.Attributes, rule string) float64 { return s.rolls(a, rule, 1)[0] }
	for what, pair := range map[string]func(s *scene, a gauge.Attributes, i uint64) (x, y float64){
		"two rolls in a row": func(s *scene, a gauge.Attributes, _ uint64) (x, y float64) {
			return next(s, a, "swing"), next(s, a, "swing")
		},
		"two rules": func(s *scene, a gauge.Attributes, _ uint64) (x, y float64) {
			return next(s, a, "swing"), next(s, a, "other")
		},
		"two entities": func(s *scene, _ gauge.Attributes, _ uint64) (x, y float64) {
			return next(s, s.a("unit"), "swing"), next(s, s.a("unit"), "swing")
		},
		"two seeds": func(s *scene, a gauge.Attributes, i uint64) (x, y float64) {
			done(s.Seed(2 * i))
			x = next(s, a, "swing")
			done(s.Seed(2*i + 1))
			return x, next(s, a, "swing")
		},
	} {
		s := newScene(t, rollingRules)
		a, cells, odds := s.a("unit"), make([]float64, 4000), map[float64]float64{}
		for i := range cells {
			x, y := pair(s, a, uint64(i))
			cells[i], odds[float64(i%16)] = math.Floor(x*4)*4+math.Floor(y*4), 1.0/16
		}
		requireOdds(t, odds, cells, what)
	}
}

func TestAStreamDependsOnlyOnTheSeedTheRuleAndTheOwner(t *testing.T) {
	s := newScene(t, rollingRules)
	ada := s.named("ada", "unit")
	want := s.rolls(ada, "swing", 4)
	require.NotEqual(t, want, s.rolls(s.named("bob", "unit"), "swing", 4))
	require.NoError(t, s.Seed(1))
	require.NotEqual(t, want, s.rolls(ada, "swing", 4))
	require.NoError(t, s.Seed(0))
	require.Equal(t, want, s.rolls(ada, "swing", 4))

	s = newScene(t, `
instants: {aardvark: Z = random(), other: Y = random(), swing: X = random()}
effects: {proc: {triggers: [{after: swing, chance: 0.5, do: "Z = dice(3, 6)"}]}}
`)
	monster, ada := s.a("unit"), s.named("ada", "unit")
	s.give(ada, "proc")
	for _, x := range want {
		s.run(monster, "swing")
		s.run(ada, "other")
		require.Equal(t, x, s.rolls(ada, "swing", 1)[0])
	}
}

func TestAnEntityInAReusedSlotHasAStreamOfItsOwn(t *testing.T) {
	s := newScene(t, rollingRules)
	first := s.a("unit")
	before := s.rolls(first, "swing", 2)
	require.NoError(t, first.Despawn())
	got := s.rolls(s.a("unit"), "swing", 2)
	require.NotEqual(t, before, got)

	s = newScene(t, rollingRules)
	s.a("unit")
	require.Equal(t, got, s.rolls(s.a("unit"), "swing", 2), "it is keyed by the spawn number")
}

func TestRollsAndTheSeedAreInTheChecksumAndTheHash(t *testing.T) {
	s := newScene(t, `instants: {idle: $x = random()}`)
	a := s.a("unit")
	seen := map[uint64]bool{}
	for _, step := range []func(){func() {}, func() { done(s.Seed(5)) }, func() { s.run(a, "idle") }, func() { s.run(a, "idle") }} {
		step()
		checksum, hash := s.Checksum(), s.Hash()
		require.False(t, seen[checksum] || seen[hash])
		seen[checksum], seen[hash] = true, true
	}
}

func TestACallThatIsRefusedOrFailsRollsNothing(t *testing.T) {
	s := newScene(t, `
instants: {bad: [X = random(), Health /= Zero]}
effects:
  picky: {params: {x: random()}, duration: 1 + random(), modifiers: A += snapshot(random()), requires: $x > 1}
  brief: {duration: -random()}
abilities:
  dear: {params: {x: random()}, cooldown: random(), cost: {Mana: 60 + $x}}
`)
	a := s.a("unit")
	s.unchanged(func() {
		_, err := a.Do(s.instant("bad"))
		require.Error(t, err)
		for _, name := range []string{"picky", "brief"} {
			_, err = a.Apply(s.effect(name))
			require.Error(t, err)
		}
		require.Equal(t, gauge.RefusalCost, s.readiness(a, "dear").Refusal)
	})
}

func TestDrawsCountsThoseOfARefusedCallToo(t *testing.T) {
	s := newScene(t, `
instants: {sure: X = 1, lucky: "X = dice(3, 6)"}
effects: {picky: {params: {x: random()}, requires: $x > 1}}
`)
	a := s.a("unit")
	_, err := a.Do(s.instant("sure"))
	require.NoError(t, err)
	require.Zero(t, s.Draws())
	_, err = a.Do(s.instant("lucky"))
	require.NoError(t, err)
	require.EqualValues(t, 3, s.Draws())
	_, err = a.Apply(s.effect("picky"))
	require.ErrorIs(t, err, gauge.ErrRefused)
	require.NoError(t, s.Seed(1))
	require.EqualValues(t, 4, s.Draws())
}

func TestRollsWorkWhereverAFormulaIsEvaluatedOnce(t *testing.T) {
	s := newScene(t, `
effects:
  wild:
    duration: roll(9, 9)
    every: roll(2, 2)
    stacking: strongest
    rank: random()
    params: {x: "roll(3, 3)"}
    modifiers: Power += $x + snapshot(roll(1, 1000000))
    do: Ticks += roll(1, 1)
    triggers: [{after: ping, when: chance(1), chance: "roll(1, 1)", cooldown: "roll(4, 4)", do: Procs += 1}]
abilities:
  gamble: {cooldown: "roll(7, 7)", cast: "roll(6, 6)"}
`)
	a := s.a("unit")
	s.do(a, "apply self wild; do self ping; use self gamble")
	power := a.GetByName("Power")
	require.Greater(t, power, 3.0)
	s.tick(2 * time.Second)
	s.expect(a, "Power", power)
	s.expect(a, "remaining(wild) * 100 + remaining(gamble) * 10 + remaining(casting)", 754)
	s.expect(a, "Ticks + Procs", 2)
	require.Equal(t, 2*time.Second, a.Triggers()[0].Wait)
}

func TestARollInALiveFormulaIsALoadError(t *testing.T) {
	s := newScene(t, "")
	for _, text := range []string{
		`templates: {x: {attributes: {A: random()}}}`,
		`templates: {x: {attributes: {A: {max: random()}}}}`,
		`effects: {x: {modifiers: A += random()}}`,
		`effects: {x: {modifiers: A += 1 when chance(0.5)}}`,
		`effects: {x: {until: chance(0.5)}}`,
		`effects: {x: {requires: chance(0.5)}}`,
		`effects: {x: {duration: 1s, duration_rate: random()}}`,
		`abilities: {x: {cost: {Mana: random()}}}`,
		`abilities: {x: {cast: 1s, interrupt: chance(0.5)}}`,
	} {
		require.ErrorContains(t, s.tryLoad(text), "snapshot", text)
	}
	_, err := s.a("unit").Add("x", s.modifiers("A += random()")[0])
	require.ErrorContains(t, err, "snapshot")
}

func TestARollThatMakesNoSenseIsAnErrorAndQuick(t *testing.T) {
	s := newScene(t, "")
	a := s.a("unit")
	for _, text := range []string{"dice(1e15, 6)", "roll(1, exp(1000))", "roll(sqrt(-1), 6)"} {
		s.unchanged(func() {
			_, err := a.Do(s.MustInstant(gauge.InstantSpec{Lines: []string{"X = " + text}}))
			require.Error(t, err, text)
		})
	}
}

func TestAStreamIsCarriedOver(t *testing.T) {
	eachWayOfCarryingOver(t, func(t *testing.T, carry carrier) {
		start := func() (*scene, gauge.Attributes) {
			s := newScene(t, rollingRules+`effects: {luck: {every: 1s, do: Z += random(), triggers: [{after: ping, chance: 0.9, do: Z += random()}]}}`)
			require.NoError(t, s.Seed(42))
			a := s.named("ada", "unit")
			s.do(a, "do self swing; apply self luck; do self ping")
			s.tick(time.Second)
			return s, a
		}
		finish := func(s *scene, a gauge.Attributes) []float64 {
			s.do(a, "do self ping; do self ping")
			s.tick(3 * time.Second)
			return append(s.rolls(a, "swing", 3), a.GetByName("Z"))
		}
		require.Equal(t, finish(start()), finish(carry(start())))
	})
}

func TestAStreamKeepsItsKeyWhenItsEntityGetsAnOwner(t *testing.T) {
	s, twin := newScene(t, rollingRules), newScene(t, rollingRules)
	a := s.a("unit")
	got := s.rolls(a, "swing", 1)
	require.NoError(t, a.SetOwner("ada"))
	require.Equal(t, twin.rolls(twin.a("unit"), "swing", 3), append(got, s.rolls(a, "swing", 2)...))
}

func TestAnonymousInstantsKeepRolling(t *testing.T) {
	s := newScene(t, "")
	a := s.a("unit")
	first := s.do(a, "X = random()")[0].Amount
	require.NotEqual(t, first, s.do(a, "X = random()")[0].Amount)
}

func TestEveryApplicationRollsAfresh(t *testing.T) {
	s := newScene(t, `effects: {affix: {params: {x: random()}, on_apply: Y = random()}}`)
	a, seen := s.a("unit"), map[float64]bool{}
	for range 5 {
		instance := s.give(a, "affix")
		seen[a.Effects()[0].Params["x"]], seen[a.GetByName("Y")] = true, true
		a.End(instance)
	}
	require.Len(t, seen, 10)
}
