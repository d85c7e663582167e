package gauge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// afterAPatch plays some lines under one set of rules, and then others under a second: once after a hot reload, and once from a snapshot.
func afterAPatch(t *testing.T, before, lines, after, linesAfter string) {
	t.Helper()
	reloaded, loaded := newStory(t, before), newStage(t, after)
	reloaded.play(lines)
	loaded.loadSnapshot(snapshot(reloaded.world))
	reloaded.load(after)
	t.Run("hot reload", func(t *testing.T) {
		reloaded.t = t
		reloaded.play(linesAfter)
	})
	t.Run("snapshot", func(t *testing.T) {
		loaded.t = t
		loaded.play(linesAfter)
	})
	require.Equal(t, reloaded.Checksum(), loaded.Checksum())
}

func TestAPatchThatTakesAwayATriggersEveryStopsItsRepeats(t *testing.T) {
	afterAPatch(t, `
templates: {swimmer: {extends: pawn, triggers: [{becomes: Health > 0, every: 1s, do: Count += 1}]}}
effects: {lava: {triggers: [{becomes: Health > 0, every: 1s, do: Count += 1}]}}
`, "spawn s swimmer\napply a lava\ntick 1500ms", `
templates: {swimmer: {extends: pawn, triggers: [{becomes: Health > 0, do: Count += 1}]}}
effects: {lava: {triggers: [{becomes: Health > 0, do: Count += 1}]}}
`, "tick 1m\nexpect a Count is 2\nexpect s Count is 2")
}

func TestAPatchThatGivesATrueTriggerAnEveryStartsItsRepeats(t *testing.T) {
	afterAPatch(t, `
templates: {swimmer: {extends: pawn, triggers: [{becomes: Health > 0, do: Count += 1}]}}
effects: {lava: {triggers: [{becomes: Health > 0, do: Count += 1}]}}
`, "spawn s swimmer\napply a lava\ntick 1500ms", `
templates: {swimmer: {extends: pawn, triggers: [{becomes: Health > 0, every: 1s, do: Count += 1}]}}
effects: {lava: {triggers: [{becomes: Health > 0, every: 1s, do: Count += 1}]}}
`, "tick 3500ms\nexpect a Count is 4\nexpect s Count is 4")
}

func TestAPatchThatNamesATriggerDoesNotFireItAgain(t *testing.T) {
	afterAPatch(t, `
templates: {hero: {extends: pawn, triggers: [{becomes: Health > 0, do: Count += 1}]}}
effects: {gift: {triggers: [{becomes: Health > 0, do: Count += 1}, {after: ping, cooldown: 1m, do: Count += 10}]}}
`, "spawn h hero\napply a gift\ndo a ping", `
templates: {hero: {extends: pawn, triggers: [{name: born, becomes: Health > 0, do: Count += 1}]}}
effects: {gift: {triggers: [{name: given, becomes: Health > 0, do: Count += 1}, {name: pinged, after: ping, cooldown: 1m, do: Count += 10}]}}
`, "tick 1s\ndo a ping\nexpect h Count is 1\nexpect a Count is 11")
}

func TestAPatchThatTakesAwayAnAbilitysPerLeavesNoChargeOwingForEver(t *testing.T) {
	afterAPatch(t, "abilities: {cast: {per: gem, cooldown: 5s}}", "use a cast gem=x\ntick 2s\nuse a cast gem=y",
		"abilities: {cast: {cooldown: 5s}}", "! use a cast\ntick 5s\nexpect a stacks(cast) is 0\nuse a cast\n! use a cast")
}

func TestAPatchThatGivesAnAbilityAPerKeepsTheWaitThatRuns(t *testing.T) {
	afterAPatch(t, "abilities: {cast: {cooldown: 5s}}", "use a cast\ntick 2s",
		"abilities: {cast: {per: gem, cooldown: 5s}}", "use a cast gem=x\n! use a cast gem=x\ntick 3s\nexpect a stacks(cast) is 1")
}

func TestAPatchCanTurnMaxStacksIntoAFormulaAndBack(t *testing.T) {
	const number = "effects: {venom: {stacking: stack, max_stacks: 3, triggers: [{after: ping, do: $stacks += 10}]}}"
	const formula = "effects: {venom: {stacking: stack, max_stacks: 3 + Rank, triggers: [{after: ping, do: $stacks += 10}]}}"
	const lines = "do y: apply self venom times 9"
	afterAPatch(t, number, lines, formula, "expect y stacks(venom) is 3\napply y venom\ndo y ping\nexpect y stacks(venom) is 5")
	afterAPatch(t, formula, lines, number, "do y ping\nexpect y stacks(venom) is 3")
}

func TestATriggerHearsEffectsAndAbilitiesThatGetItsLabelInALaterLoad(t *testing.T) {
	s := newStory(t, `
effects:
  poison: {labels: harm}
  burn: {duration: 1s}
  ear: {triggers: [{after: apply harm, do: Count += 1}, {after: end harm, do: Count += 10}, {after: use spell, do: Count += 100}]}
abilities: {bolt: {labels: spell}}
`)
	s.play("apply a ear", "apply a burn")
	s.load("effects: {burn: {labels: harm, duration: 1s}, hex: {labels: harm}, poison: {}}\nabilities: {nova: {labels: spell}}")
	s.play("apply a hex", "apply a poison", "use a nova", "tick 1s", "expect a Count is 111")
}

func TestTriggersOnAnEventFollowItsRename(t *testing.T) {
	afterAPatch(t, `
effects: {wet: {duration: 1s}, ear: {triggers: [{after: end wet, cooldown: 1m, do: Count += 1}]}}
`, "apply a ear\napply a wet\ntick 1s\napply a wet", `
renamed: {effects: {wet: soaked}}
effects: {soaked: {duration: 1s}, ear: {triggers: [{after: end soaked, cooldown: 1m, do: Count += 1}]}}
`, "tick 1s\nexpect a Count is 1\ntick 1m\napply a soaked\ntick 1s\nexpect a Count is 2")
}

func TestTheRulesThatAnEngineGivesBackPlayTheSameFight(t *testing.T) {
	s := newDecidingScene(t)
	s.load("templates: {runt: {extends: pawn, attributes: {Health: 50, Mana: {min: null}}}}")
	twin := &scene{world: newWorld(t)}
	require.NoError(t, twin.LoadRules(s.Rules()))
	twin.play(storyStart, "spawn m mage", "link m Foes z x y", "apply m swing")
	for _, s := range []*scene{s, twin} {
		s.play("spawn r runt", "do r: Health -= 99; Mana -= 99")
		s.tick(20 * time.Second)
	}
	require.Equal(t, s.Checksum(), twin.Checksum())
}
