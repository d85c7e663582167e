package gauge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const busyRules = `
templates:
  fighter:
    attributes: {Health: {base: 1000, min: 0}, Mana: 0, Attack: 90}
    triggers:
      - {becomes: Health <= 0, do: [Health = 1000, remove self poison]}
      - {after: take, as: attacker, chance: 0.5, cooldown: 1s, do: apply target poison}
instants:
  take: ["$lost = min($amount, Health)", Health -= $lost]
  strike: "do victim take{MELEE} attacker=self $amount=Attack + dice(2, 6)"
effects:
  shield: {params: {left: 1e9}, modifiers: Shield += $left, triggers: [{before: take, do: [$amount -= 1, $left -= 1]}]}
  poison: {duration: 3s, every: 1s, stacking: stack, max_stacks: 3, do: do self take $amount=$stacks}
  picky: {requires: Health < 0}
abilities:
  swing: {cooldown: 1s, cast: 500ms, do: do self strike victim=victim}
  dear: {cost: {Mana: 1}}
`

func TestAFightAllocatesNothingOnceItIsUnderWay(t *testing.T) {
	for _, listening := range []bool{false, true} {
		s := newScene(t, busyRules)
		if listening {
			s.OnRun(func(gauge.Run) {})
			s.OnAbility(func(gauge.AbilityEvent) {})
			s.OnEffect(func(gauge.EffectEvent) {})
		}
		a, b := s.a("fighter"), s.a("fighter")
		s.give(b, "shield")
		strike, swing, victim := s.instant("strike"), s.ability("swing"), s.role("victim", b)
		// One measurement is a whole fight, since the count of allocations is rounded down.
		fight := func() {
			for range 200 {
				ok(a.Do(strike, victim))
				done(a.Use(swing, victim))
				ok(s.Update(time.Second))
			}
		}
		for range 10 { // buffers grow until luck has had its busiest second
			fight()
		}
		require.Zero(t, testing.AllocsPerRun(2, fight), "listening: %v", listening)
	}
}

func TestWhatAnInterfaceAsksEveryFrameAllocatesNothing(t *testing.T) {
	s := newScene(t, busyRules)
	a, b := s.a("fighter"), s.a("fighter")
	swing, dear, victim, bonus := s.ability("swing"), s.ability("dear"), s.role("victim", b), s.param("bonus", 5)
	s.do(a, "apply self shield; apply self poison")
	s.use(a, "swing", victim)
	s.tick(750 * time.Millisecond)
	tooltip, err := s.CompileExpression("Attack@victim + $bonus + stacks(poison) + remaining(swing)")
	require.NoError(t, err)

	var value float64
	var effects int
	var waiting, poor gauge.Readiness
	require.Zero(t, testing.AllocsPerRun(10, func() {
		waiting, poor, effects = ok(a.Readiness(swing, victim)), ok(a.Readiness(dear)), 0
		value = ok(tooltip.Eval(a, victim, bonus))
		for range a.EachEffect {
			effects++
		}
	}))
	require.Equal(t, []gauge.Refusal{gauge.RefusalCooldown, gauge.RefusalCost}, []gauge.Refusal{waiting.Refusal, poor.Refusal})
	require.Equal(t, 96.25, value)
	require.Equal(t, len(a.Effects()), effects)
}

func TestARefusalAllocatesAtMostItsError(t *testing.T) {
	s := newScene(t, busyRules)
	a := s.a("fighter")
	picky, swing, dear, victim := s.effect("picky"), s.ability("swing"), s.ability("dear"), s.role("victim", a)
	s.use(a, "swing", victim)
	s.tick(750 * time.Millisecond)
	for name, call := range map[string]func() error{
		"requirement": func() error { _, err := a.Apply(picky); return err },
		"cooldown":    func() error { return a.Use(swing, victim) },
		"cost":        func() error { return a.Use(dear) },
	} {
		require.ErrorIs(t, call(), gauge.ErrRefused, name)
		require.LessOrEqual(t, testing.AllocsPerRun(10, func() { _ = call() }), 1.0, name)
	}
}

func TestACallChecksOnlyTheBecomesThatItTouched(t *testing.T) {
	work := func(bystanders int) int {
		s := newScene(t, busyRules)
		for range bystanders {
			s.a("fighter")
		}
		a := s.a("fighter")
		s.tick(0)
		before := s.Stats().Computed
		s.run(a, "take", s.param("amount", 5000))
		s.tick(time.Second)
		s.expect(a, "Health", 1000)
		return s.Stats().Computed - before
	}
	require.Equal(t, work(100), work(1000))
}

func TestAFightIsTheSameForAnyTickSizeAndNumberOfCores(t *testing.T) {
	fight := func(dt time.Duration, cores int) uint64 {
		s := newScene(t, busyRules+`
  auto: {cooldown: "roll(5, 15) / 10", do: do self strike victim=Foe}
`)
		s.load(`effects: {angry: {triggers: [{becomes: not stacks(auto), do: use self auto}]}}`)
		s.SetCores(cores)
		for range 40 {
			a, b := s.a("fighter"), s.a("fighter")
			s.link(a, "Foe", b)
			s.link(b, "Foe", a)
			s.give(a, "angry")
			s.give(b, "angry")
		}
		for range 21 * time.Second / dt {
			ok(s.Update(dt))
		}
		require.NotEqual(t, 1000.0, s.Entities()[0].GetByName("Health"))
		return s.Checksum()
	}
	want := fight(21*time.Second, 1)
	require.Equal(t, want, fight(700*time.Millisecond, 1))
	require.Equal(t, want, fight(30*time.Millisecond, 4))
}
