package gauge_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const castingRules = `
effects:
  stun: {}
  before: {duration: 2s, on_end: do self note $n=1}
  after: {duration: 2s, every: 2s, do: do self note $n=5, on_end: do self note $n=3}
abilities:
  bolt:
    labels: magic
    params: {n: 2}
    cost: {Mana: 10}
    cast: 2s
    cooldown: 3s
    interrupt: stacks(stun)
    do: [do self note $n=$n, Health@victim -= Mana]
`

func TestACastLandsAmongTheEndingsOfItsMoment(t *testing.T) {
	s := newScene(t, castingRules)
	a, b := s.a("unit"), s.a("unit")
	s.do(a, "apply self before; use self bolt victim=b; apply self after", s.role("b", b))
	s.expect(a, "remaining(casting) * 10 + stacks(magic)", 21)
	s.set(a, "Mana", 7) // its lines see the state as it lands
	s.tick(time.Minute)
	s.expect(a, "Trace", 5123)
	s.expect(b, "Health", 93)
}

func TestABrokenCastDoesNothingAndPaysNothingBack(t *testing.T) {
	for name, interfere := range map[string]func(*scene, gauge.Attributes){
		"interrupt": func(s *scene, a gauge.Attributes) { s.give(a, "stun") },
		"remove":    func(s *scene, a gauge.Attributes) { s.do(a, "remove self casting") },
		"Dispel":    func(_ *scene, a gauge.Attributes) { a.Dispel("casting") },
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, castingRules)
			a := s.a("unit")
			s.use(a, "bolt", s.role("victim", a))
			interfere(s, a)
			s.expect(a, "stacks(casting)", 0)
			s.tick(2 * time.Second)
			s.expect(a, "Trace * 100 + Mana + remaining(bolt)", 41)
		})
	}
}

func TestAnInterruptThatIsAlreadyTrueBreaksTheCastButDoesNotRefuseIt(t *testing.T) {
	s := newScene(t, castingRules)
	a := s.a("unit")
	s.give(a, "stun")
	s.use(a, "bolt", s.role("victim", a))
	s.expect(a, "Mana + stacks(casting)", 40)
}

func TestACastHasNoLabelsAndCanBeHurried(t *testing.T) {
	s := newScene(t, castingRules)
	a := s.a("unit")
	s.use(a, "bolt", s.role("victim", a))
	s.do(a, "remove self magic; remove self bolt")
	s.do(a, "remaining(casting) = 0")
	s.expect(a, "Trace", 2)
}

func TestListenersHearOfEachStepOfAUse(t *testing.T) {
	s := newScene(t, castingRules+"  wave: {}\n")
	a := s.a("unit")
	var heard []string
	s.OnAbility(func(event gauge.AbilityEvent) {
		require.Equal(t, a, event.Entity)
		heard = append(heard, fmt.Sprint(event.Ability.Name(), " ", event.Kind, " ", event.Time))
	})
	s.do(a, "use self wave; use self bolt victim=self; use self wave")
	s.tick(4 * time.Second)
	s.do(a, "use self bolt victim=self; apply self stun")
	s.tick(time.Second)
	require.Equal(t, []string{"wave used 0s", "wave landed 0s", "bolt used 0s", "bolt landed 2s", "bolt used 4s", "bolt broken 4s"}, heard)
}

func TestCastsAndCooldownsAreCarriedOver(t *testing.T) {
	eachWayOfCarryingOver(t, func(t *testing.T, carry carrier) {
		s := newScene(t, castingRules+`  dash: {charges: 2, cooldown: 2s}
  flare: {cast: 2s, params: {n: 0}, do: "Health@victim -= $n + Bonus{*}"}
`)
		a := s.named("ada", "unit")
		s.add(a, "x", "Bonus{FIRE} += 10")
		s.do(a, "use self dash; use self dash; use self flare{FIRE} victim=self $n=7")
		s.tick(time.Second)
		s, a = carry(s, a)
		require.Equal(t, gauge.RefusalCasting, s.readiness(a, "dash").Refusal)
		s.tick(time.Second - 1)
		s.expect(a, "Health + stacks(dash)", 102)
		s.tick(1)
		s.expect(a, "Health", 83)
		require.Equal(t, gauge.Readiness{Charges: 1, MaxCharges: 2, Wait: 2 * time.Second}, s.readiness(a, "dash"))
	})
}

func TestStacksOfCastingFollowAnEffectThatTakesTheName(t *testing.T) {
	for name, c := range map[string]struct {
		before, after []string
		during        float64
	}{
		"taken":      {nil, []string{"casting"}, 0},
		"given back": {[]string{"casting"}, nil, 1},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			bolt := w.MustAbility(gauge.AbilitySpec{Name: "bolt", Cast: gauge.Number(2)})
			if c.before != nil {
				w.MustEffect(gauge.EffectSpec{Name: "channel", Labels: c.before})
			}
			a := w.spawn(w.template("mage", formula("Busy", "stacks(casting)")))
			require.NoError(t, a.Use(bolt))
			var saved gauge.Checkpoint
			require.NoError(t, w.Checkpoint(&saved))

			w.MustEffect(gauge.EffectSpec{Name: "channel", Labels: c.after})
			for range 2 {
				during := a.GetByName("Busy")
				w.expect(a, "stacks(casting)", c.during)
				w.tick(3 * time.Second)
				require.Equal(t, []float64{c.during, 0}, []float64{during, a.GetByName("Busy")}, "during the cast, and after it")
				require.NoError(t, w.Restore(&saved))
			}
		})
	}
}
