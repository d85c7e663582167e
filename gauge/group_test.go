package gauge_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const groupRules = `
groups: {fading: [1, 0.5, 0.25]}
templates: {blank: {attributes: {A: {}}}}
`

func TestOnlyTheGreatestBonusAndPenaltyOfAGroupAndStepCount(t *testing.T) {
	s := newScene(t, groupRules)
	for lines, want := range map[string]float64{
		"A += 5 group g; A += 9 group g; A += 9 group g":                                         109,
		"A += 5 group g; A -= 9 group g; A += -3 group g; A -= -7 group g":                       98,
		"A += 5 group g; A += 9 group h; A += 1":                                                 115,
		"A += 20 group g; A increased 0.5 group g; A increased 0.25 group g":                     180,
		"A more 1 group g; A more 0.5 group g; A more -0.25 group g; A more -0.5 group g":        100,
		"A *= 3 group g; A *= 2 group g; A *= 0.5 group g; A *= 0.25 group g":                    75,
		"A more 1 group g; A *= 1.5 group g":                                                     300,
		"A += 9 when 0 group g; A += 5 group g; A{FIRE} += 50 group g":                           105,
		"A += 8 group fading; A += 32 group fading; A += 16 group fading; A += 4 group fading":   142,
		"A -= 8 group fading; A -= 32 group fading; A += 16 group fading":                        80,
		"A *= 3 group fading; A *= 2 group fading; A *= 0.5 group fading; A *= 0.5 group fading": 168.75,
	} {
		a := s.a("unit")
		s.set(a, "A", 100)
		s.add(a, "x", strings.Split(lines, ";")...)
		require.Equal(t, want, a.GetByName("A"), lines)
	}
}

func TestAGroupFollowsItsMembersAsTheyAreNow(t *testing.T) {
	s := newScene(t, `
templates: {knight: {attributes: {Faith: 1}, modifiers: [Armor += 4 group aura, "Armor{FIRE} += 30 group aura"]}}
effects: {blessing: {params: {x: 6}, modifiers: Armor += $x group aura}}
`)
	a := s.a("knight")
	s.give(a, "blessing")
	prayer := s.add(a, "prayer", "Armor += Faith group aura")
	s.expect(a, "Armor", 6)
	s.set(a, "Faith", 10)
	s.expect(a, "Armor * 100 + Armor{FIRE}", 1030)
	s.set(a, "Faith", -1)
	s.expect(a, "Armor", 5)
	a.SetEnabled(prayer, false)
	a.Dispel("blessing")
	s.expect(a, "Armor", 4)
}

func TestAGroupGivesTheSameBitsInAnyOrderAloneOrInACrowd(t *testing.T) {
	s, random := newScene(t, `groups: {fading: [1, 0.869, 0.571, 0.283]}`), rand.New(rand.NewPCG(1, 2))
	lines := []string{
		"A += Mana * 0.1 group fading", "A += 0.3 group fading", "A += 0.7 group fading", "A += 0.7 group g", "A += 1e-3", "A -= 0.1 group fading",
		"A more 0.3 group fading", "A more Mana / 700 group fading", "A more 0.3 group fading", "A *= 1.1 group g", "A *= 1.7",
	}
	crowd := make([]gauge.Attributes, 100)
	for i := range crowd {
		crowd[i] = s.a("unit")
		random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
		s.add(crowd[i], "x", lines...)
	}
	want := crowd[0].GetByName("A")
	s.tick(0)
	for _, a := range crowd {
		require.Equal(t, want, a.GetByName("A"))
		require.Equal(t, want, a.Explain(s.ID("A"), 0, 0).Value)
	}
}

func TestExplainShowsAGroupsWeightsAndWhatItLeftOut(t *testing.T) {
	s := newScene(t, groupRules)
	a := s.a("unit")
	s.add(a, "x", "A += 8 group fading", "A += 32 group fading", "A += 16 group fading", "A += 4 group fading")
	explanation := a.Explain(s.ID("A"), 0, 1)
	weights := map[string][2]float64{}
	for _, step := range explanation.Steps {
		weights[step.Text] = [2]float64{step.Weight, step.Amount}
	}
	require.Equal(t, map[string][2]float64{
		"+= 32 group fading": {0, 32}, "+= 16 group fading": {0.5, 8}, "+= 8 group fading": {0.25, 2},
	}, weights)
	require.Equal(t, 42.0, explanation.Steps[2].Total)
	require.Len(t, explanation.LeftOut, 1)
	require.Equal(t, gauge.ReasonGroup, explanation.LeftOut[0].Reason)
	require.Contains(t, explanation.String(), "0.25")
}

func TestAGroupCannotHoldAnOverrideOrADivision(t *testing.T) {
	a := newScene(t, "").a("unit")
	for _, op := range []gauge.Op{gauge.Override, gauge.Divide} {
		_, err := a.Add("x", gauge.Modifier{Attribute: "A", Op: op, Value: gauge.Number(2), Group: "g"})
		require.ErrorIs(t, err, gauge.ErrInvalid)
		require.ErrorContains(t, err, "group")
	}
}

func TestGroupsAreCarriedOverAndFollowNewWeights(t *testing.T) {
	eachWayOfCarryingOver(t, func(t *testing.T, carry carrier) {
		s := newScene(t, groupRules)
		a := s.named("ada", "blank")
		s.add(a, "x", "A += 8 group fading", "A += 4 group fading", "A += 4")
		s, a = carry(s, a)
		s.expect(a, "A", 14)
		require.True(t, a.RemoveEqual(s.modifiers("A += 4 group fading")[0]))
		s.expect(a, "A", 12)
	})
	s := newScene(t, "")
	a := s.a("unit")
	s.add(a, "x", "A += 8 group fading", "A += 4 group fading")
	s.expect(a, "A", 8)
	s.load(groupRules)
	s.expect(a, "A", 10)
}

func TestMaxMinAndCountGoOverAnAliasesLiveSources(t *testing.T) {
	s := newScene(t, `templates: {leader: {attributes: {Best: "max(Power{FIRE}@Party)", Worst: min(Power@Party), Size: count(@Party)}}}`)
	leader, a, b := s.a("leader"), s.a("unit"), s.a("unit")
	expect := func(best, worst, size float64) {
		t.Helper()
		s.tick(0)
		require.Equal(t, []float64{best, worst, size}, []float64{leader.GetByName("Best"), leader.GetByName("Worst"), leader.GetByName("Size")})
	}
	expect(0, 0, 0)
	s.set(a, "Power", -3)
	s.set(b, "Power", -5)
	s.link(leader, "Party", a, b)
	expect(-3, -5, 2)
	s.add(b, "x", "Power{FIRE} += 9")
	expect(4, -5, 2)
	require.NoError(t, b.Despawn())
	expect(-3, -3, 1)
	leader.Unlink(s.ID("Party"))
	expect(0, 0, 0)
}
