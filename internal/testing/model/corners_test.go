package model_test

import (
	"testing"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// e2's max reads e1's pool, whose own max is on a cycle through it. Taking the maxima one entity
// after the other would show e2 a pool that had already started to follow its policy.
func TestAReloadAnchorsTheNewPoolsOfAllEntitiesAtOnce(t *testing.T) {
	random.Play(t, func(script *random.Script) {
		withC := func(c gauge.Attribute) gauge.Rules {
			rows := []gauge.Attribute{{Name: "B", Formula: "C / 3 + base(C) + 1"}, c}
			return gauge.Rules{Templates: []gauge.TemplateSpec{{Name: "unit", Attributes: rows}}}
		}
		r := newRig(script, random.Style{Names: []string{"B", "C"}}, withC(gauge.Attribute{Name: "C", Base: gauge.Number(1)}))
		r.slots = []model.Entity{r.spawn("unit", "first"), r.spawn("unit", "second")}
		for _, e := range r.slots {
			r.agree(r.sheets[e].Link(r.ids["Up"], r.sheets[r.slots[0]], r.sheets[r.slots[1]]), r.world.Link(e, "Up", r.slots...))
		}
		pooled := withC(gauge.Attribute{Name: "C", Max: gauge.Formula("B@Up"), Pool: gauge.PoolMissing})
		r.agree(r.engine.LoadRules(pooled), r.world.Load(pooled))
		r.compareAll(random.NewDice(r.style, 0, 0))
	})
}
