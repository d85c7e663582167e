package gauge_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestAValueThatOverflowsIsItsBound(t *testing.T) {
	for name, c := range map[string]struct {
		attribute string
		modifiers []string
		want      float64
	}{
		"a formula":           {"{formula: 10 * 1.15 ^ Level, max: 1e300}", nil, 1e300},
		"a bound that moves":  {"{formula: 10 * 1.15 ^ Level, max: Level * 2}", nil, 12000},
		"a sum":               {"{base: 1e308, max: 1.5e308}", []string{"Price += 1e308"}, 1.5e308},
		"a product":           {"{base: 1, max: 500}", []string{"Price *= 1e300", "Price *= 1e300"}, 500},
		"a product below 0":   {"{base: -1, min: -500}", []string{"Price more 1e300", "Price more 1e300"}, -500},
		"an infinite bonus":   {"{base: 1, max: 500}", []string{"Price increased exp(Level)"}, 500},
		"an infinite factor":  {"{base: 1, max: 500.5, round: floor}", []string{"Price *= exp(Level)"}, 500},
		"an infinite penalty": {"{base: 1, min: -7}", []string{"Price -= exp(Level)"}, -7},
		"an override":         {"{base: 1, max: 500}", []string{"Price = exp(Level)"}, 500},
		"a group":             {"{base: 1, max: 500}", []string{"Price += exp(Level) group aura", "Price += 3 group aura"}, 500},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, "templates: {shop: {attributes: {Level: 1, Price: "+c.attribute+"}}}")
			shops, price := s.crowd("shop", 70), s.ID("Price")
			for _, shop := range shops {
				s.add(shop, "inflation", c.modifiers...)
				s.set(shop, "Level", 6000)
			}
			require.Equal(t, c.want, s.View().Get(shops[0], price), "through a view")
			require.Equal(t, c.want, shops[1].Get(price), "alone")
			require.Equal(t, c.want, shops[2].Query(price, s.mask("FIRE")), "under a query")
			require.Equal(t, c.want, shops[3].Explain(price, 0, 1).Value, "explained")
			s.tick(0)
			require.Equal(t, c.want, shops[40].Get(price), "in a crowd")
		})
	}
}

func TestWithoutABoundOnItsSideAnOverflowStaysAFault(t *testing.T) {
	for modifier, attribute := range map[string]string{
		"Price += exp(Level)":              "{base: 3, min: 0}",
		"Price -= exp(Level)":              "{base: 3, max: 9}",
		"Price += log(Level - 6000)":       "{base: 3, min: 0, max: 9}",
		"Price += exp(Level) - exp(Level)": "{base: 3, min: 0, max: 9}",
	} {
		t.Run(modifier, func(t *testing.T) {
			s := newScene(t, "templates: {shop: {attributes: {Level: 6000, Price: "+attribute+"}}}")
			shop := s.a("shop")
			s.add(shop, "inflation", modifier)
			s.expect(shop, "Price", 3)
			s.reported(gauge.ErrNotFinite)

			s.unchanged(func() {
				_, err := shop.Do(s.lines(modifier))
				require.ErrorIs(t, err, gauge.ErrNotFinite)
			})
		})
	}
}

func TestAWriteThatOverflowsStopsAtTheBound(t *testing.T) {
	for line, want := range map[string]float64{
		"Gold += 1e308; Gold += 1e308": 1.5e308, "Gold *= 1e308": 1.5e308, "Gold = exp(1000)": 1.5e308, "Gold -= exp(1000)": -5,
		"Gold *= -1e308": -5, "Gold /= 1e-308": 1.5e308, "Gold += 1e308 times 3": 1.5e308,
	} {
		for _, bounds := range []string{"min: -5, max: 1.5e308", "min: -Debt, max: Vault", "min: -5, max: Vault, pool: clamp"} {
			s := newScene(t, "templates: {bank: {attributes: {Debt: 5, Vault: 1.5e308, Gold: {base: 100, "+bounds+"}}}}")
			bank := s.a("bank")
			for _, write := range s.do(bank, line) {
				require.False(t, math.IsInf(write.Amount, 0) || math.IsInf(write.Wanted, 0), line)
			}
			require.Equal(t, want, bank.Base(s.ID("Gold")), "%s with %s", line, bounds)
			require.ErrorIs(t, bank.SetBaseByName("Gold", math.Inf(1)), gauge.ErrNotFinite)
		}
	}
}
