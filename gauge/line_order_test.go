package gauge_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestALineSeesWhatThePartsAboveItDid(t *testing.T) {
	tell(t, `
effects:
  focus: {duration: 1 + Count}
  opener: {on_apply: [do self take $amount=1, Seen = Health], every: 1s, do: [do self take $amount=1, Seen = Health]}
  watcher: {triggers: [{after: ping, do: [do self take $amount=1, Seen = Health]}]}
abilities:
  drain: {cast: 1s, on_use: [do self take $amount=1, Seen = Health], do: [Health -= 1, do self note $n=Health]}
`, `
do a: Count = 4; apply self focus; Count = 0; Seen = stacks(focus)
expect a remaining(focus) is 5
expect a Seen is 1
do a: Mana -= 45; do self take $amount=1 when Mana >= 10
expect a Health is 100
do a: $able = Mana >= 5; Mana -= 5; do self take $amount=1 when $able
expect a Health is 99

apply x opener
expect x Seen is 99
tick 1s
expect x Seen is 98
apply y watcher
do y ping
expect y Seen is 99
use z drain
expect z Seen is 99
tick 1s
expect z Trace is 98`)
}

func TestWritesThatStandTogetherSeeOneStateAndAreClampedOnce(t *testing.T) {
	tell(t, "", `
do a: Health -= 150; $seen = Health; Health += 70; Seen = $seen
expect a Health is 20
expect a Seen is 100
do x: Health -= 150; then Health += 70; Seen = Health
expect x Health is 70
expect x Seen is 0
do y: Health -= 150; do self ping; Health += 70
expect y Health is 70
do z: Health -= 150; Count = 1 when 0; else Health += 70
expect z Health is 70`)
}

func TestReadingWhatAPlainWriteInTheSamePartSetIsALoadError(t *testing.T) {
	refusesToLoad(t, map[string]string{
		"instants: {i: [Seen = 30, Health -= Seen]}":                                 "then",
		"instants: {i: [Seen = 30, $x = Seen, Health -= $x]}":                        "then",
		"instants: {i: [Seen = 30, Health -= 1 when Seen > 0]}":                      "then",
		"instants: {i: [Seen@foe = 30, Health -= Seen@foe]}":                         "then",
		"instants: {i: [Seen = 30, Health -= base(Seen)]}":                           "then",
		"effects: {e: {on_end: [Seen = 30, Health -= Seen]}}":                        "then",
		"abilities: {b: {do: [Seen = 30, Health -= Seen]}}":                          "then",
		"effects: {e: {triggers: [{after: ping, do: [Seen = 30, Health -= Seen]}]}}": "then",
	})
	newStage(t, `
instants:
  further: [Seen = 30, Seen += 1]
  parted: [Seen = 30, then Health -= Seen]
  acted: [Seen = 30, do self take $amount=Seen]
  another: [Seen@foe = 30, Health -= Seen]
  above: [Health -= Seen, Seen = 30]
`)
	// Rules made in Go may swap two values in one part.
	s := newStory(t, "")
	a := s.byOwner("a")
	s.do(a, "Health = Mana; Mana = Health")
	s.expect(a, "Health * 1000 + Mana", 50100)
}

func TestAnEffectsOwnStateIsReadAfreshForEachPart(t *testing.T) {
	tell(t, `
effects:
  charge:
    duration: 10s
    stacking: stack
    params: {power: 1}
    triggers:
      - {after: note, do: $power += 1}
      - after: ping
        do:
          - $kept = 7
          - apply self charge $power=3
          - do self note $n=$stacks
          - remaining(charge) -= 4
          - Seen = $kept * 1000 + $power * 100 + $stacks * 10 + $remaining
`, `
apply a charge
do a ping
expect a Trace is 2
expect a Seen is 7426`)
}

func TestAListGoesOnAfterItsEffectHasEnded(t *testing.T) {
	tell(t, `
effects:
  fuse:
    duration: 5s
    stacking: stack
    params: {power: 1}
    every: 1s
    do: [$power += 2, end, apply self other $power=9, Seen = $power * 100 + $stacks * 10 + $remaining]
  other: {duration: 1m, params: {power: 0}, modifiers: Count += $power}
`, `
apply a fuse
apply a fuse
tick 3s
expect a stacks(fuse) is 0
expect a Seen is 324
expect a Count is 9`)
}

func TestAPartThatFailsEndsTheRunAndEarlierPartsStay(t *testing.T) {
	s := newStory(t, `
instants:
  at_once: [$x = 1, Count += 1 when 0, then Mana -= 1, Health /= $by, do self note $n=1]
  after_a_write: [Count += 1, then Mana -= 1, Health /= $by, do self note $n=1]
  after_an_act: [do self take $amount=1, do self note $n=log($by), Mana -= 1]
  inside: [do self at_once $by=$by, Seen = 1]
effects:
  watcher: {triggers: [{after: after_a_write, do: Mana -= 1}]}
`)
	a, zero := s.byOwner("a"), s.param("by", 0)
	s.give(a, "watcher")
	s.unchanged(func() {
		_, err := a.Do(s.instant("at_once"), zero)
		require.ErrorIs(t, err, gauge.ErrNotFinite)
	})
	for _, name := range []string{"after_a_write", "after_an_act", "inside"} {
		s.run(a, name, zero)
		s.reported(gauge.ErrNotFinite)
	}
	s.expect(a, "Count == 1 and Health == 99 and Seen == 1", 1)
	s.expect(a, "Mana + Trace", 50)
}

func TestDoReturnsTheWritesOfAllItsOwnParts(t *testing.T) {
	s := newStory(t, "")
	var afters []float64
	for _, write := range s.do(s.byOwner("a"), "Health -= 1; do self take $amount=10; Health -= 2; then Mana -= 3; Count += 1 times 2") {
		afters = append(afters, write.After)
	}
	require.Equal(t, []float64{99, 87, 47, 1, 2}, afters)
}

func TestEvaluateTakesOnlyOnePartOfWrites(t *testing.T) {
	s := newStory(t, `
instants:
  writes: [$x = 3, Health -= $x, Mana -= 1 when Health > 0]
  acts: do self take $amount=7
  mixed: [Health -= 1, do self ping]
  parted: [Health -= 1, then Mana -= 1]
  repeated: Health -= 1 times 2
`)
	a := s.byOwner("a")
	var outcome gauge.Outcome
	s.unchanged(func() {
		for _, name := range []string{"acts", "mixed", "parted", "repeated"} {
			require.ErrorContains(t, a.Evaluate(s.instant(name), &outcome), "Preview", name)
		}
		require.NoError(t, a.Evaluate(s.instant("writes"), &outcome))
	})
	require.NoError(t, outcome.Apply())
	s.expect(a, "Health + Mana", 146)
}

func TestAChainOfElseTakesTheFirstLineThatCanHappen(t *testing.T) {
	tell(t, `
instants:
  choose:
    - use self first
    - else use self second
    - else do self note $n=3 when Count < 3
    - else do self note $n=4
    - Count += 1
    - else Seen = 1
abilities:
  first: {cooldown: 10s, do: do self note $n=1}
  second: {cost: {Mana: 30}, do: do self note $n=2}
`, `
do a choose
do a choose
do a choose
do a choose
tick 10s
do a choose
expect a Trace is 12341
expect a Count is 5
expect a Seen is 0`)
}

func TestWhatCountsAsHavingHappened(t *testing.T) {
	const rules = `
instants:
  broken: Health /= 0
  half_broken: [Count += 1, then Health /= 0]
  parried: []
effects:
  ward:
    duration: 5s
    immune: poison
    triggers: [{before: parried, do: refuse}, {before: apply hex, do: refuse}]
  endless: {stacking: ignore}
  poison: {}
  hex: {}
  absent: {duration: 1s}
  picky: {requires: Rank == 3}
  choosy: {requires: Rank > 3}
abilities:
  free: {}
  dear: {cost: {Mana: 51}}
`
	for line, happens := range map[string]bool{
		"Count += 0": true, "Count += 1 when 0": false, "$x = 1": true, "$x = 1 when 0": false,
		"Count@Foes += 1 when Rank@Foes == 3": true, "Count@Foes += 1 when Rank@Foes == 6": false,
		"Count@Nobody += 1 when count(@Nobody) == 0": false, "do Foes ping limit 0": false,
		"do self ping": true, "do self parried": false, "do self broken": false, "do self half_broken": true,
		"apply self absent": true, "apply self endless": true, "apply self poison": false, "apply self hex": false,
		"apply Foes picky": true, "apply Foes choosy": false,
		"use self free": true, "use self dear": false,
		"remove self ward": true, "remove self ring": true, "remove self absent": false, "remove self ward oldest 0": false,
		"stacks(ward) -= 1": true, "stacks(absent) -= 1": false, "remaining(ward) += 1": true, "remaining(absent) += 1": false,
		"Count += 1 times 0": false, "Count += 1 when Count == 0 times 3": true,
	} {
		t.Run(line, func(t *testing.T) {
			s := newStory(t, rules)
			s.play("apply a ward", "apply a endless", "add a ring: Rank += 0", "spawn w pawn", "link a Nobody w", "despawn w")
			a := s.byOwner("a")
			s.do(a, "do self ping;"+line+"; else Seen = 1")
			require.Equal(t, happens, a.GetByName("Seen") == 0)
			if line == "do self broken" || line == "do self half_broken" {
				s.reported(gauge.ErrNotFinite)
			}
		})
	}
}

func TestTheWordsOfControlAreKeywordsOnlyWhereTheyStand(t *testing.T) {
	tell(t, `
instants:
  words: [limit += 1, times += 2, by += 3, then += 4, else += 5, refuse += 6]
  reads: Seen = limit + times * by times times
  role: Count@by += $limit
`, `
do a words
expect a limit + times + by + then + else + refuse is 21
do a reads
expect a Seen is 7
do a: do Foes role by=self $limit=limit by Rank@Foes limit limit + 1
expect a Count is 2`)
}

func TestControlThatMeansNothingIsALoadError(t *testing.T) {
	refusesToLoad(t, map[string]string{
		"instants: {i: else Count += 1}":                                        "else",
		"effects: {e: {on_apply: Count += 1, on_end: else Count += 1}}":         "else",
		"instants: {i: Count += 1 by Rank}":                                     "by",
		"instants: {i: do self ping limit 2}":                                   "limit",
		"instants: {i: refuse}":                                                 "before",
		"effects: {e: {on_apply: refuse}}":                                      "before",
		"effects: {e: {triggers: [{after: ping, do: refuse}]}}":                 "before",
		"effects: {e: {triggers: [{becomes: Health < 1, do: refuse}]}}":         "before",
		"effects: {e: {triggers: [{after: ping, every: 1s, do: end}]}}":         "becomes",
		"effects: {e: {triggers: [{before: end e, do: end}]}}":                  "end",
		"effects: {hex: {triggers: [{after: apply hax, do: end}]}}":             "hax",
		"effects: {e: {first: 1s}}":                                             "every",
		"templates: {t: {attributes: {Luck: 'pick(1, 2)'}}}":                    "pick",
		"templates: {t: {attributes: {Luck: 'same(self, Foes)'}}}":              "same",
		"effects: {e: {stacking: stack, max_stacks: 'roll(1, 3)'}}":             "roll",
		"effects: {e: {triggers: [&t {name: twin, after: ping, do: end}, *t]}}": "same name",
	})
}

func TestAGoFunctionIsALineInAnyList(t *testing.T) {
	s := newStory(t, "")
	var healths []float64
	require.NoError(t, s.DefineTriggerFunc("observe", func(f *gauge.Firing) { healths = append(healths, f.Entity().GetByName("Health")) }))
	s.load(`
instants:
  hit: [Health -= 1, observe, Health -= 1, observe when Health > 1000, else observe times 2]
effects:
  burn: {duration: 1s, on_apply: observe, on_end: [Health -= 10, observe]}
abilities:
  rest: {do: [Health = 5, observe]}
`)
	s.play("do a hit", "apply a burn", "tick 1s", "use a rest")
	require.Equal(t, []float64{99, 98, 98, 98, 88, 5}, healths)
}
