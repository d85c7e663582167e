package gauge_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestALineSkipsASourceThatDiedMidwayAndSparesWhoeverTookItsPlace(t *testing.T) {
	lines := []string{
		"do Foes poke", "apply Foes hex", "use Foes shout", "remove Foes ward", "stacks(ward@Foes) -= 1", "remaining(ward@Foes) = 0",
	}
	for _, line := range lines {
		t.Run(line, func(t *testing.T) {
			s := newScene(t, "")
			var second, newcomer gauge.Attributes
			require.NoError(t, s.DefineTriggerFunc("replace", func(*gauge.Firing) {
				if second.Alive() {
					require.NoError(t, second.Despawn())
					newcomer = s.a("unit")
					s.give(newcomer, "ward")
				}
			}))
			s.load(`
templates:
  first: {extends: unit, triggers: [{after: ping, do: replace}]}
instants:
  poke: [Mana += 1, do self ping]
  sweep: ` + line + `
effects:
  hex: {on_apply: do self poke}
  ward: {duration: 1m, on_end: do self poke}
abilities:
  shout: {do: do self poke}
`)
			a, first := s.a("unit"), s.a("first")
			second = s.a("unit")
			s.give(first, "ward")
			s.give(second, "ward")
			s.link(a, "Foes", first, second)

			s.run(a, "sweep")
			s.expect(first, "Mana", 51)
			s.expect(newcomer, "Mana", 50)
			s.expect(newcomer, "stacks(hex)", 0)
			s.expect(newcomer, "remaining(ward)", 60)
		})
	}
}

func TestAFailureIsReportedAndNotReturnedWhateverTheTriggerBeforeItDid(t *testing.T) {
	for _, line := range []string{"Mana += 1", "apply self hex", "remove self ward", "do self ping", "$by = 0"} {
		t.Run(line, func(t *testing.T) {
			s := newScene(t, `
instants:
  split: Health /= $by
effects:
  hex: {}
  ward: {triggers: [{before: split, do: `+line+`}]}
`)
			a := s.a("unit")
			_, err := a.Do(s.instant("split"), s.param("by", 0))
			require.Error(t, err, "nothing has happened without the trigger")

			s.give(a, "ward")
			s.run(a, "split", s.param("by", 0))
			require.Contains(t, s.reported(gauge.ErrNotFinite), "split")
			s.expect(a, "Health", 100)
		})
	}
}

func TestTheHashSeesARollThatChangedNothingElse(t *testing.T) {
	s := newScene(t, `
instants:
  gamble: Mana += 1 when chance(0)
  aim: do self ping when chance(0)
effects:
  hopeless: {triggers: [{after: ping, chance: 0, do: Mana += 1}]}
  doubtful: {triggers: [{after: note, when: chance(0), do: Mana += 1}]}
`)
	require.NoError(t, s.Seed(1))
	a := s.named("a", "unit")
	s.give(a, "hopeless")
	s.give(a, "doubtful")
	seen := map[uint64]bool{s.Hash(): true}
	for range 3 { // the first roll of a stream also opens it
		for _, instant := range []string{"gamble", "aim", "ping"} {
			s.run(a, instant)
			require.False(t, seen[s.Hash()], instant)
			seen[s.Hash()] = true
		}
	}
	s.run(a, "note", s.param("n", 0))
	hash := s.Hash()
	s.run(a, "note", s.param("n", 0))
	require.NotEqual(t, hash, s.Hash())
}
