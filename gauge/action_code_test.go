package gauge_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// numbered returns a line of a rule file many times, each with its own number.
func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format+"\n", i)
	}
	return text.String()
}

func TestManyLinesToAHugeRuleTakeMemoryOnlyForThemselves(t *testing.T) {
	const count = 1000
	for name, rules := range map[string][2]string{
		"clauses":    {"abilities:\n  big:\n    requires:\n" + numbered("      - Health > 1000 + %d", count), "use self big"},
		"one clause": {"abilities: {big: {requires: Health" + strings.Repeat(" + Mana", 150) + " < 0}}\n", "use self big"},
		"parameters": {"effects:\n  big:\n    params:\n" + numbered("      p%[1]d: Health + %[1]d", count), "apply self big when Health < 0"},
		"defaults":   {"effects:\n  big:\n    params:\n" + numbered("      p%d: Health"+strings.Repeat(" + Mana", 150), 20), "apply self big when Health < 0"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t, rules[0]+"instants:\n  go:\n"+strings.Repeat("    - "+rules[1]+"\n", count))
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			s.play("do a go")
			runtime.ReadMemStats(&after)
			require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(count*10_000))
		})
	}
}

func TestNoTriggerChangesTheStacksOfAnApplicationWhateverLineFollows(t *testing.T) {
	for _, between := range []string{"do self ping", "then Count += 1"} {
		for _, isGeneral := range []bool{false, true} {
			s := newStory(t, `
effects: {fx: {duration: 5}, other: {duration: 5}}
templates:
  watcher:
    extends: pawn
    triggers: [{before: apply fx, do: [$stacks = 5, `+between+`, then Seen = $stacks]}]
`)
			if isGeneral {
				s.TakeNoShortcuts()
			}
			s.play("spawn w watcher", "apply w other", "apply w fx", "expect w Seen is 1")
		}
	}
}

func TestMoreCallsThanThereAreFramesForThemEachGetTheirOwnArguments(t *testing.T) {
	const count = 600
	s := newStory(t, "instants:\n  add: [Count += $n, do self deeper $m=$n when $n == 300]\n  deeper: Count += $m\n  go:\n"+numbered("    - do self add $n=%d", count))
	s.play("do a go", "do a go", fmt.Sprint("expect a Count is ", 2*(count*(count-1)/2+300)))
}

func TestALineThatHasRunFollowsALaterLoad(t *testing.T) {
	s := newStory(t, `
constants: {Gain: 1}
effects: {buff: {duration: 5, stacking: refresh}}
abilities: {try: {requires: Health < 0, do: Count += 100}}
instants: {signal: [], go: [Count += Gain, apply self buff, use self try, do self signal]}
`)
	s.play("do a go", "do a go", "expect a Count is 2")
	s.load(`
constants: {Gain: 2}
effects:
  ear: {triggers: [{after: signal, do: Count += 1000}, {after: apply buff, do: Count += 10}]}
abilities: {try: {do: Count += 100}}
`)
	s.play("apply a ear", "do a go", "expect a Count is 1114")
}

func TestAUseOnCooldownStillReportsTheAliasThatItLacks(t *testing.T) {
	s := newStory(t, `
abilities: {jab: {cooldown: 5s, do: do Rival take $amount=1}}
instants: {go: use self jab}
`)
	s.play("use a jab Rival=x", "do a go")
	require.Contains(t, s.reported(gauge.ErrInvalid), "role Rival is neither given nor an alias")
}

func TestAConditionOnStacksHearsOfEveryChangeThatCouldTurnIt(t *testing.T) {
	for condition, stacksAtTheRise := range map[string]int{
		"stacks(rage)":                          1,
		"stacks(rage) > 0":                      1,
		"stacks(rage) > 2":                      3,
		"not (stacks(rage) - 3)":                3,
		"stacks(rage) and stacks(rage) == 2":    2,
		"(stacks(rage) ? stacks(rage) : 0) > 3": 4,
		"floor(stacks(rage) / 2)":               2,
	} {
		tell(t, `
effects:
  rage: {stacking: stack, max_stacks: 9}
  ear: {triggers: [{becomes: "`+condition+`", do: Seen = stacks(rage)}]}
`, "apply a ear\n"+strings.Repeat("apply a rage\n", 5)+fmt.Sprint("expect a Seen is ", stacksAtTheRise))
	}
}

func TestATemplateThatIsImmuneAfterALoadKeepsARefreshOff(t *testing.T) {
	s := newStory(t, "effects: {buff: {duration: 5, stacking: refresh}}\ninstants: {go: apply self buff}")
	s.play("do a go", "do a go", "tick 2s")
	s.load("templates: {pawn: {extends: unit, attributes: {Rank: 0, Seen: 0, Count: 0, Trace: 0, Haste: 1}, immune: buff}}")
	s.play("do a go", "expect a remaining(buff) is 3")
}

// A log has every call made in full, so the two must reach the limit on runs at the same count.
func TestACallWithoutAFrameCountsAsManyRunsAsOneInFull(t *testing.T) {
	var declared, given string
	for i := range 16 {
		declared += fmt.Sprintf("p%d: 0, ", i)
		given += fmt.Sprintf(" $p%d=1", i)
	}
	rules := `
effects: {idle: {}, glow: {duration: 1s, stacking: refresh}}
abilities: {never: {params: {` + declared + `}, requires: Health < 0}}
instants:
  signal: []
  crowd: apply self idle times 6400
  step: [Count += 1, use self never, apply self glow, do self signal, use self never` + given + `]
  loop: do self step times 1000000`
	for _, isCrowded := range []bool{false, true} {
		countAtTheLimit := func(logs bool) float64 {
			s := newStory(t, rules)
			a := s.byOwner("a")
			if isCrowded {
				s.run(a, "crowd")
			}
			if logs {
				s.OnRun(func(gauge.Run) {})
			}
			s.run(a, "loop")
			require.ErrorIs(t, s.reports[0].Err, gauge.ErrLimit)
			s.reports = nil
			return a.GetByName("Count")
		}
		require.Equal(t, countAtTheLimit(true), countAtTheLimit(false), "crowded: %v", isCrowded)
	}
}
