package gauge_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const loggedRules = `
templates:
  spiky: {extends: unit, triggers: [{after: hit, do: Health@attacker -= 1}]}
instants:
  hit: ["$damage = roll(7, 7) + $bonus", Health -= $damage, apply self bleed]
  bad: Health /= 0 * Health
effects:
  bleed: {duration: 2s, every: 2s, do: Health -= 3, on_expire: Scars += 1}
abilities:
  slash: {cost: {Mana: 5}, do: "do victim hit{MELEE} attacker=self $bonus=2"}
`

func TestTheLogListsRunsInTheOrderTheyBeganWithTheirCauses(t *testing.T) {
	s := newScene(t, loggedRules)
	ada, bob := s.named("ada", "unit"), s.named("bob", "spiky")
	var log []string
	cancel := s.OnRun(func(r gauge.Run) {
		log = append(log, strings.TrimSpace(fmt.Sprintf("%d<%d %d %v %s %s %s %s", r.Number, r.Cause, r.Depth, r.Time, r.Entity.Owner(), r.Kind, r.Name, r.Part)))
	})
	s.use(ada, "slash", s.role("victim", bob))
	require.Empty(t, log, "records wait for the Update")
	s.tick(time.Minute)
	require.Equal(t, []string{
		"1<0 0 0s ada ability slash on_use",
		"2<0 0 0s ada ability slash do",
		"3<2 1 0s bob instant hit",
		"4<3 2 0s bob effect bleed on_apply",
		"5<3 2 0s bob trigger spiky after hit",
		"6<0 0 2s bob effect bleed do",
		"7<0 0 2s bob effect bleed on_end",
		"8<0 0 2s bob effect bleed on_expire",
	}, log)

	log = nil
	s.run(ada, "ping")
	s.tick(0)
	cancel()
	s.run(ada, "ping")
	s.tick(0)
	require.Equal(t, []string{"1<0 0 1m0s ada instant ping"}, log)
}

func TestARecordHasWhatItsRunWasGivenRolledAndWrote(t *testing.T) {
	s := newScene(t, loggedRules)
	ada, bob, checked := s.a("unit"), s.a("unit"), 0
	s.OnRun(func(r gauge.Run) {
		switch {
		case r.Part == "on_use":
			require.Len(t, r.Writes, 1)
			require.Equal(t, 45.0, r.Writes[0].After)
		case r.Name == "hit":
			require.Equal(t, s.mask("MELEE"), r.Query)
			require.Equal(t, []gauge.NamedEntity{{Name: "attacker", Entity: ada}}, r.Roles)
			require.ElementsMatch(t, []gauge.NamedValue{{Name: "damage", Value: 9}, {Name: "bonus", Value: 2}}, r.Variables)
			require.Equal(t, []gauge.NamedValue{{Name: "roll(7, 7)", Value: 7}}, r.Rolls)
			require.Len(t, r.Writes, 1)
			require.Equal(t, 91.0, r.Writes[0].After)
		case r.Name == "bad":
			require.ErrorIs(t, r.Err, gauge.ErrNotFinite)
			require.Empty(t, r.Writes)
		default:
			return
		}
		checked++
	})
	s.use(ada, "slash", s.role("victim", bob))
	s.do(ada, "do self bad")
	s.reported(gauge.ErrNotFinite)
	s.tick(0)
	require.Equal(t, 3, checked)
}

func TestTheLogHearsNothingOfASandboxAndOfARefusalOnlyItsReason(t *testing.T) {
	s := newScene(t, loggedRules)
	a := s.a("unit")
	var heard []string
	s.OnRun(func(r gauge.Run) { heard = append(heard, r.Name+" "+r.Part+": "+r.Refusal) })
	s.run(s.Sandbox().Of(a), "ping")
	s.set(a, "Mana", 0)
	require.ErrorIs(t, a.Use(s.ability("slash"), s.role("victim", a)), gauge.ErrRefused)
	s.tick(0)
	require.Equal(t, []string{"slash refused: the cost cannot be paid: Mana"}, heard)
}

func TestAPanickingLogListenerIsReportedAndTheOthersStillHear(t *testing.T) {
	s := newScene(t, "")
	heard := 0
	s.OnRun(func(gauge.Run) { panic("oops") })
	s.OnRun(func(gauge.Run) { heard++ })
	s.run(s.a("unit"), "ping")
	s.tick(0)
	s.reported(gauge.ErrPanic)
	require.Equal(t, 1, heard)
}

func TestDeliverRunsHandsOverTheLogAndDoesNothingElse(t *testing.T) {
	s := newScene(t, mortalRules)
	a, heard := s.a("mortal"), 0
	s.OnRun(func(gauge.Run) { heard++ })
	s.run(a, "ping")
	s.set(a, "Health", 0)
	s.unchanged(func() { s.DeliverRuns() })
	require.Equal(t, 1, heard)
	s.tick(0)
	require.Equal(t, 2, heard, "the death, and not the ping again")
}
