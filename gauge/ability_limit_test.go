package gauge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestChargesMayBeAFormulaThatIsTakenAtEachUse(t *testing.T) {
	tell(t, "abilities: {dash: {cooldown: 10s, charges: Rank, do: Count += 1}}", `
use a dash
! use a dash
base a Rank 3.9
do a: use self dash times 5
expect a Count is 3
base a Rank 2
tick 10s
! use a dash
tick 10s
use a dash
base a Rank 1e300
do a: use self dash times 5
expect a Count is 9`)
}

const gemRules = `
abilities:
  cast: {per: gem, labels: spell, charges: 2, cooldown: Rank@gem, do: Count += 1}
`

func TestAnAbilityHasChargesAndAWaitForEachEntityInItsPerRole(t *testing.T) {
	tell(t, gemRules, `
do a: use self cast gem=Foes limit 3 times 3
expect a Count is 6
expect a stacks(spell) is 6
tick 1s
use a cast gem=x
! use a cast gem=x
! use a cast gem=y
do a who=y: remove self cast gem=who
use a cast gem=y
use a cast gem=y
! use a cast gem=z
use x cast gem=z
despawn z
tick 1m
expect a stacks(spell) is 0`)
}

func TestReadinessIsForTheEntityInThePerRole(t *testing.T) {
	s := newStory(t, gemRules)
	s.play("use a cast gem=z", "use a cast gem=z", "tick 1s")
	a, cast := s.byOwner("a"), s.ability("cast")
	spent, err := a.Readiness(cast, s.role("gem", s.byOwner("z")))
	require.NoError(t, err)
	require.Equal(t, gauge.RefusalCooldown, spent.Refusal)
	require.Equal(t, 2*time.Second, spent.Wait)
	fresh, err := a.Readiness(cast, s.role("gem", s.byOwner("x")))
	require.NoError(t, err)
	require.Equal(t, gauge.Readiness{Charges: 2, MaxCharges: 2}, fresh)

	s.unchanged(func() { require.ErrorContains(t, a.Use(cast), "gem") })
}

func TestACostBelowZeroIsZero(t *testing.T) {
	tell(t, `
abilities:
  discounted: {cost: {Mana: 10 - 20 * Rank, Health: 5}, do: Count += 1}
`, `
use x discounted
expect x Mana is 50
expect x Health is 95
base y Mana 0
do a: use Foes discounted
expect y Mana is 0
expect a Count@Foes is 4`)
}

func TestReadinessTellsWhatACostIsAndWhatThereIs(t *testing.T) {
	s := newStory(t, `
templates: {monk: {attributes: {Chi: {base: 7, min: 2}}}}
abilities: {kick: {cost: {Chi: 6}}}
`)
	readiness, err := s.a("monk").Readiness(s.ability("kick"))
	require.NoError(t, err)
	require.Equal(t, gauge.RefusalCost, readiness.Refusal)
	require.Equal(t, []float64{6, 5}, []float64{readiness.Cost, readiness.Available})
}

func TestAUseWhosePriceReadsADeadRoleIsRefused(t *testing.T) {
	for keys, refused := range map[string]bool{
		"cost: {Mana: Rank@gem}": true, "cooldown: Rank@gem": true, "cast: 1 + base(Rank@gem)": true,
		"cooldown: 'roll(0, Rank@gem)'": true, "params: {price: Rank@gem}, cost: {Mana: $price}": true, "per: gem, cooldown: 1s": true,
		"do: Seen = Rank@gem": false, "cost: {Mana: 'count(@gem) ? Rank@gem : 9'}": false,
	} {
		t.Run(keys, func(t *testing.T) {
			s := newStory(t, "abilities: {cast: {"+keys+"}}")
			a, gem, cast := s.byOwner("a"), s.byOwner("x"), s.ability("cast")
			require.NoError(t, gem.Despawn())
			if !refused {
				require.NoError(t, a.Use(cast, s.role("gem", gem)))
				return
			}
			s.unchanged(func() {
				require.ErrorIs(t, a.Use(cast, s.role("gem", gem)), gauge.ErrRefused)
				readiness, err := a.Readiness(cast, s.role("gem", gem))
				require.NoError(t, err)
				require.Equal(t, gauge.RefusalDeadRole, readiness.Refusal)
			})
			s.do(a, "use self cast gem=gem; else Count = 1", s.role("gem", gem))
			s.expect(a, "Count", 1)
		})
	}
	newStory(t, "abilities: {cast: {cost: {Mana: Rank@Gem}}}").
		play("link a Gem x", "use a cast", "despawn x", "! use a cast", "expect a Mana is 49")
}
