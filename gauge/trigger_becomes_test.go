package gauge_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const mortalRules = `
templates:
  mortal:
    extends: unit
    triggers: [{becomes: Health <= 0, do: Deaths += 1}]
effects:
  nothing: {}
abilities:
  wave: {}
`

func TestBecomesFiresOnceForEachRise(t *testing.T) {
	s := newScene(t, mortalRules)
	a := s.a("mortal")
	s.do(a, "Health = 0")
	s.do(a, "Health -= 5")
	s.tick(time.Second)
	s.expect(a, "Deaths", 1)
	require.True(t, a.Triggers()[0].True)
	s.do(a, "Health = 1")
	s.do(a, "Health = 0")
	s.expect(a, "Deaths", 2)
}

func TestBecomesIsCheckedAfterTheCallsThatActAndNotAfterOtherWrites(t *testing.T) {
	s := newScene(t, mortalRules)
	var running gauge.Instance
	for name, check := range map[string]func(bystander gauge.Attributes){
		"Do":     func(b gauge.Attributes) { s.run(b, "ping") },
		"Apply":  func(b gauge.Attributes) { s.give(b, "nothing") },
		"Use":    func(b gauge.Attributes) { s.use(b, "wave") },
		"End":    func(b gauge.Attributes) { b.End(running) },
		"Dispel": func(b gauge.Attributes) { b.Dispel("nothing") },
		"Update": func(b gauge.Attributes) { s.tick(0) },
	} {
		a, bystander := s.a("mortal"), s.a("unit")
		running = s.give(bystander, "nothing")
		a.Remove(s.add(a, "swap", "Health *= 0"))
		s.set(a, "Health", 0)
		require.Zero(t, a.GetByName("Deaths"), name)
		check(bystander)
		require.Equal(t, 1.0, a.GetByName("Deaths"), name)
	}
}

func TestBecomesStartsAsFalse(t *testing.T) {
	s := newScene(t, `
templates: {eager: {triggers: [{becomes: "1", do: Fired += 1}]}}
effects: {keen: {stacking: refresh, triggers: [{becomes: Fired, do: Fired += 10}]}}
`)
	a := s.a("eager")
	s.expect(a, "Fired", 0)
	s.tick(0)
	s.give(a, "keen")
	s.give(a, "keen") // a refresh keeps the last truth
	s.expect(a, "Fired", 11)
}

func TestARoundFiresAllThatItNotedInTheOrderOfEntities(t *testing.T) {
	s := newScene(t, `
templates:
  guard:
    triggers: [{becomes: Alarm@Tower, do: [Alarm@Tower = 0, Rung@Tower += 1, do Tower note $n=Number]}]
  tower:
    triggers: [{becomes: Rung, do: do self note $n=9}]
`)
	tower, guards := s.a("tower"), []gauge.Attributes{s.a("guard"), s.a("guard"), s.a("guard")}
	for _, i := range []int{2, 0, 1} {
		s.set(guards[i], "Number", float64(i+1))
		s.link(guards[i], "Tower", tower)
	}
	s.do(tower, "Alarm = 1")
	s.expect(tower, "Trace", 1239)
}

func TestARiseThatIsRefusedIsSpent(t *testing.T) {
	for _, gate := range []string{"when: Able", "chance: Able"} {
		s := newScene(t, `effects: {rage: {triggers: [{becomes: Health < 50, `+gate+`, cooldown: 5s, do: Rages += 1}]}}`)
		a := s.a("unit")
		s.give(a, "rage")
		s.do(a, "Health = 10")
		s.do(a, "Able = 1")
		s.expect(a, "Rages", 0)
		for range 2 {
			s.do(a, "Health = 90")
			s.do(a, "Health = 10")
		}
		s.tick(time.Minute)
		s.expect(a, "Rages", 1)
	}
}

func TestAnOutrankedTriggerIsNotChecked(t *testing.T) {
	s := newScene(t, `
effects:
  ward: {stacking: strongest, params: {n: 0}, rank: $n, triggers: [{becomes: Health < 50, do: do self note $n=$n}]}
`)
	a := s.a("unit")
	s.give(a, "ward", s.param("n", 1))
	strong := s.give(a, "ward", s.param("n", 2))
	s.do(a, "Health = 10")
	s.expect(a, "Trace", 2)
	a.End(strong)
	s.expect(a, "Trace", 21)
}

func TestBecomesIsCheckedAfterUntilAtTheExactMoment(t *testing.T) {
	s := newScene(t, `
effects:
  poison: {duration: 1m, every: 1s, do: Health -= 40}
  calm: {until: Health <= 0, on_end: do self note $n=1}
  doom: {triggers: [{becomes: Health <= 0, do: [Left = remaining(poison), Buried = 1, do self note $n=2]}]}
  ghost: {until: Buried, on_end: [Seen = remaining(poison), do self note $n=3]}
`)
	a := s.a("unit")
	s.do(a, "apply self ghost; apply self doom; apply self calm; apply self poison")
	s.tick(time.Hour)
	s.expect(a, "Trace", 123)
	s.expect(a, "Left * 100 + Seen", 5757)
}

func TestTruthsAndCooldownsAreCarriedOver(t *testing.T) {
	eachWayOfCarryingOver(t, func(t *testing.T, carry carrier) {
		s := newScene(t, `
templates:
  hero:
    extends: unit
    triggers: [{becomes: Health < 50, do: Rises += 1}, {becomes: Mana < 5, do: Rises += 100}, {after: ping, cooldown: 5s, do: Procs += 1}]
effects:
  charm:
    triggers: [{becomes: Health < 50, do: Rises += 10}, {after: ping, cooldown: 6s, do: Procs += 10}]
`)
		a := s.named("ada", "hero")
		s.do(a, "Health = 10; apply self charm; do self ping")
		s.tick(2 * time.Second)
		s.set(a, "Mana", 0) // a rise that has yet to be checked
		s, a = carry(s, a)
		s.tick(3*time.Second - 1)
		s.run(a, "ping")
		s.expect(a, "Rises", 111)
		s.expect(a, "Procs", 11)
		s.tick(1)
		s.run(a, "ping")
		s.expect(a, "Procs", 12)
		s.tick(time.Second)
		s.run(a, "ping")
		s.expect(a, "Procs", 22)
	})
}

func TestLoadBasesNotesWhatIsTrueWithoutFiring(t *testing.T) {
	s := newScene(t, mortalRules)
	a := s.named("ada", "mortal")
	s.do(a, "Health = 0")
	var save bytes.Buffer
	require.NoError(t, s.SaveBases(&save))
	s.do(a, "Health = 50")
	_, err := s.LoadBases(&save)
	require.NoError(t, err)
	s.tick(time.Second)
	s.expect(a, "Health * 10 + Deaths", 1)
}

func TestAHotReloadGivesLiveEntitiesTheNewTriggers(t *testing.T) {
	s := newScene(t, mortalRules)
	a := s.a("mortal")
	s.do(a, "Health = 0; apply self nothing")
	s.load(`
templates:
  mortal:
    extends: unit
    triggers: [{after: ping, do: do self note $n=2}, {becomes: Health <= 0, do: Deaths += 10}]
effects:
  nothing: {triggers: [{becomes: Mana > 0, do: do self note $n=1}]}
`)
	s.tick(0)
	s.run(a, "ping")
	s.expect(a, "Trace * 100 + Deaths", 1201)
	s.load(`templates: {mortal: {extends: unit}}`)
	s.do(a, "Health = 1; do self ping")
	s.do(a, "Health = 0")
	s.expect(a, "Trace * 100 + Deaths", 1201)
}

func TestBecomesIsCheckedAtEachStepOfAClock(t *testing.T) {
	s := newScene(t, `
effects:
  rot: {clock: turn, duration: 9, every: 1, do: Health -= 30, triggers: [{becomes: Health < 50, do: [Left = $remaining, end]}]}
`)
	a := s.a("unit")
	s.give(a, "rot")
	require.NoError(t, a.Advance(s.ID("turn"), 9))
	s.expect(a, "Health + Left", 47)
}

func TestBecomesHearsOfARolesDeathAndOfItsEffectsState(t *testing.T) {
	s := newScene(t, `
effects:
  bond: {triggers: [{becomes: not Health@friend, do: do self note $n=1}]}
  charge: {every: 1s, params: {x: 0}, do: $x += 1, triggers: [{becomes: $x >= 3, do: [$x = 0, do self note $n=2]}]}
  pile: {stacking: stack, triggers: [{becomes: $stacks >= 2, do: [do self note $n=3, end]}]}
`)
	a, friend := s.a("unit"), s.a("unit")
	s.give(a, "bond", s.role("friend", friend))
	require.NoError(t, friend.Despawn())
	s.expect(a, "Trace", 0)
	s.give(a, "charge")
	s.tick(7 * time.Second)
	for range 5 {
		s.give(a, "pile")
	}
	s.expect(a, "Trace", 12233)
}

func TestAListenersCallsSetOffTriggersToo(t *testing.T) {
	s := newScene(t, mortalRules)
	a := s.a("mortal")
	s.tick(0)
	s.OnChange(func(gauge.Change) { s.do(a, "Health = 0") }, gauge.Key{Attribute: s.ID("Mana")})
	s.set(a, "Mana", 1)
	s.tick(0)
	s.expect(a, "Deaths", 1)
}

func TestBecomesFiresForWhatAListenerWrote(t *testing.T) {
	s := newScene(t, "templates: {mortal: {extends: unit, triggers: [{becomes: Health <= 0, do: Deaths += 1}]}}")
	a := s.a("mortal")
	cancel := s.OnUpdate(func() { s.set(a, "Health", 0) })
	s.tick(0) // which ends by evaluating the condition, but does not check it
	cancel()
	s.tick(0)
	s.expect(a, "Deaths", 1)
}
