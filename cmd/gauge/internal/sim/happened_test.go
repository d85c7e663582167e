package sim

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
)

func happened(t *testing.T, runs int, options *tally.Options, rules string) tally.Summary {
	t.Helper()
	return play(t, Job{Side: build(rules), Runs: runs, Tally: options, Workers: 2}).Rows[0].Happened
}

// rows returns the sources of one kind as their names, uses, hits and amount.
func rows(sources []tally.Source, kind tally.Kind) (texts []string) {
	for _, s := range sources {
		if s.Kind == kind {
			texts = append(texts, strings.Join(strings.Fields(fmt.Sprintln(s.Attribute, s.By, s.Rule, s.Part, s.Tags, s.Of, s.Uses, s.Hits, s.Amount.Mean)), " "))
		}
	}
	return texts
}

func TestFlowsAndUptimes(t *testing.T) {
	summary := happened(t, 20, credit(), `
templates:
  unit: {attributes: {Health: {base: 100, min: 0, max: 100}, Mana: 50}}
instants:
  take: [Health -= $amount - 1, Health -= 1]
  slap: do self take $amount=5
effects:
  burn: {duration: 3s, every: 1s, do: do self take attacker=caster $amount=4}
  leech: {triggers: [{after: take, as: attacker, do: Health += 1}]}
  stun: {duration: 1s}
  drum: {every: 4s, do: apply self stun}
abilities:
  bolt: {cost: {Mana: 10}, cooldown: 2s, cast: 1s, do: [do victim take attacker=self $amount=20, apply victim burn caster=self]}
script: |
  spawn a unit
  spawn b unit
  do a slap attacker=b
  apply a leech
  apply a drum
  use a bolt victim=b
  tick 2s
  save s
  apply b stun
  load s
  use a bolt victim=b
  tick 8s
  do b: Health -= 100
  despawn b`)
	var flows, uptimes []string
	for _, f := range summary.Flows {
		flows = append(flows, fmt.Sprint([]string{f.By, f.Rule, f.Trigger, f.Via, f.Of, f.Attribute, f.Direction()}, f.Amount.Mean, f.Excess, f.Hits))
	}
	assert.Equal(t, []string{
		"[b slap  take a Health lowered] 5 0 1",
		"[a bolt  take b Health lowered] 40 0 2",
		"[b    b Health lowered] 36 64 1",
		"[a burn  take b Health lowered] 24 0 6",
		"[a bolt   a Mana lowered] 20 0 2",
		"[a leech after take  a Health raised] 5 3 8",
	}, flows)
	for _, u := range summary.Uptimes {
		uptimes = append(uptimes, fmt.Sprintf("%s %s %v", u.Entity, u.Effect, u.Share.Mean))
	}
	// The burns run from 1 to 4 and from 3 to 6, and the stuns from 4 to 5 and from 8 to 9.
	assert.Equal(t, []string{"a drum 1", "a leech 1", "a stun 0.2", "b burn 0.5"}, uptimes)
}

// No line here names a dealer.
const volley = `
tags: [FIRE, COLD]
templates:
  unit: {attributes: {Health: 1000, Pick: 0}}
instants:
  take: Health -= $amount
  strike: do victim take $amount=$amount
effects:
  missile: {duration: 1s, on_expire: ['do self take{COLD} $amount=30', apply self burn]}
  burn: {duration: 2s, every: 1s, stacking: refresh, do: 'do self take{FIRE} $amount=2'}
  thorns: {triggers: [{name: prick, after: take, tags: COLD, do: Health@Mage -= 1}]}
abilities:
  volley: {do: [Pick = 3, apply Foes missile]}
  spark: {do: ['do self strike{FIRE} victim=victim $amount=5', apply victim burn]}
  shout: {}
script: |
  spawn mage unit
  spawn ally unit
  spawn orc unit
  spawn imp unit
  link mage Foes orc imp
  link orc Mage mage
  apply orc thorns
  use mage volley
  use mage shout
  tick 2s
  use ally spark victim=orc
  despawn ally
  tick 8s
`

func TestASpellKeepsTheCreditForWhatItApplied(t *testing.T) {
	summary := happened(t, 3, credit(), volley)
	assert.Equal(t, []string{"Health mage 0 5 66", "Health ally 0 3 9", "Health orc 0 1 1"}, rows(summary.Sources, tally.Dealer))
	assert.Equal(t, []string{"Health mage volley 1 5 66", "Health ally spark 1 3 9", "Health orc prick 1 1 1"}, rows(summary.Sources, tally.Rule))
	// The ally renews the orc's burn after one period, and so takes it over.
	assert.Equal(t, []string{
		"Health mage volley missile 2 2 60", "Health mage volley burn 2 3 6",
		"Health ally spark 1 1 5", "Health ally spark burn 1 2 4", "Health orc prick 1 1 1",
	}, rows(summary.Sources, tally.Part))
	assert.Equal(t, stats.Estimate{Mean: 6.6}, summary.Sources[0].PerSecond)
	assert.Equal(t, 66.0/76, summary.Sources[0].Share)
	assert.Equal(t, "[{ally spark {1 0}} {mage shout {1 0}} {mage volley {1 0}} {orc prick {1 0}}]", fmt.Sprint(summary.Uses))
	assert.Equal(t, []string{"Pick"}, summary.Scratch)
}

func TestAmountsAreSplitOnRequest(t *testing.T) {
	summary := happened(t, 1, &tally.Options{ByTags: true, ByTargets: true}, volley)
	assert.Subset(t, rows(summary.Sources, tally.Part), []string{
		"Health mage volley missile COLD imp 2 1 30", "Health mage volley burn FIRE orc 2 1 2", "Health ally spark FIRE orc 1 1 5",
	})
}

func TestRollsAndErrorsAreAsOnPaper(t *testing.T) {
	const runs = 1000
	summary := happened(t, runs, credit(), `
templates:
  unit:
    attributes: {Health: 1000}
    triggers: [{name: echo, after: swing, chance: 0.1, do: Echoes += 1}]
instants:
  swing: ['Health -= 10 * chance(0.25)', 'Loot += pick(1, 3)']
script: [spawn a unit, 'do a: do self swing times 4']`)
	require.Len(t, summary.Rolls, 4)
	for i, want := range []struct {
		name string
		rate float64
	}{{"echo chance 1", 0.1}, {"swing chance(0.25) 1", 0.25}, {"swing pick(1, 3) 1", 0.25}, {"swing pick(1, 3) 2", 0.75}} {
		roll := summary.Rolls[i]
		assert.Equal(t, "a "+want.name, fmt.Sprintf("%s %s %s %d", roll.By, roll.Rule, roll.Roll, roll.Outcome))
		assert.Equal(t, 4.0, roll.Tries)
		assert.InDelta(t, want.rate, roll.Rate.Mean, 2*roll.Rate.Error)
	}
	assertOnPaper(t, summary.Sources[0].Amount, runs, 10, 10*0.866)
	assertOnPaper(t, summary.Uses[0].Times, runs, 0.4, 0.6)
}

func TestTheLengthOfAFightAddsNoErrorToAnAmountPerSecond(t *testing.T) {
	summary := happened(t, 2000, credit(), `
effects:
  fight: {duration: "roll(1, 19)"}
  steady: {every: 1s, do: Health -= 3}
  lucky: {every: 1s, do: Mana -= chance(0.5)}
script: [spawn a, apply a fight, apply a steady, apply a lucky, tick 1m until a not stacks(fight)]`)
	steady, lucky := summary.Sources[0], summary.Sources[3]
	assert.Positive(t, steady.Amount.Error)
	assert.InDelta(t, 0, steady.PerSecond.Error, 1e-9)
	assertOnPaper(t, lucky.PerSecond, 2000*10, 0.5, 0.5)
	assert.Equal(t, stats.Estimate{Mean: 1}, summary.Uptimes[0].Share)
}

func TestADealerKeepsItsNameAfterItsDeath(t *testing.T) {
	summary := happened(t, 40, credit(), `
instants: {take: Health -= 1}
effects: {arrow: {duration: 1s, on_expire: do self take attacker=shooter}}
script: [spawn a, spawn b, apply b arrow shooter=a, despawn a, spawn a, despawn a, spawn c, tick 2s]`)
	assert.Equal(t, []string{"Health a 0 1 1"}, rows(summary.Sources, tally.Dealer))
}
