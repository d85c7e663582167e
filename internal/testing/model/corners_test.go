package model_test

import (
	"strconv"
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

// Each death takes a round of its own, and there are more of them than one entity has rounds.
func TestAChainOfDeathsLongerThanTheRoundsGoesToItsEnd(t *testing.T) {
	random.Play(t, func(script *random.Script) {
		dies := gauge.Trigger{Becomes: "A <= 0", Do: []string{"A@Up = 0", "B += 1"}}
		flips := []gauge.Trigger{{Becomes: "B == 2", Do: []string{"B = 3", "C += 1"}}, {Becomes: "B == 3", Do: []string{"B = 2"}}}
		unit := gauge.TemplateSpec{Name: "unit", Attributes: []gauge.Attribute{{Name: "A", Base: gauge.Number(1)}}, Triggers: append(flips, dies)}
		r := newRig(script, random.Style{Names: []string{"A", "B", "C"}}, gauge.Rules{Templates: []gauge.TemplateSpec{unit}})
		for i := range 130 {
			r.slots = append(r.slots, r.spawn("unit", strconv.Itoa(i)))
			if i > 0 {
				r.linkTo(r.slots[i-1], "Up", r.slots[i])
			}
		}
		// When this one dies, it starts to flip until its own rounds are used up.
		r.agree(r.sheets[r.slots[20]].SetBase(r.ids["B"], 1), r.world.SetBase(r.slots[20], "B", 1))
		r.agree(r.sheets[r.slots[0]].SetBase(r.ids["A"], 0), r.world.SetBase(r.slots[0], "A", 0))
		r.update(0)
		r.compareAll(random.NewDice(r.style, 0, 0))
		same(r, "deaths of the last in line", r.sheets[r.slots[129]].GetByName("B"), 1)
	})
}

// B{MELEE} reads itself in Go, and so gets a base that B{CRIT} bounds. That puts B{CRIT} on the cycle through C, too.
func TestAGoFunctionThatLoopsDependsOnTheBoundsOfTheBaseThatItGets(t *testing.T) {
	random.Play(t, func(script *random.Script) {
		unit := gauge.TemplateSpec{
			Name: "unit",
			Attributes: []gauge.Attribute{
				{Name: "B", Base: gauge.Number(6), Min: gauge.Formula("B{*|CRIT} + 1")},
				{Name: "C", Base: gauge.Number(5), Formula: "B{MELEE} / 7"},
			},
			Modifiers: []gauge.Modifier{
				{Attribute: "B", Op: gauge.More, Value: gauge.NamedFunc("half C")},
				{Attribute: "B", Op: gauge.Increased, Value: gauge.NamedFunc("sameQuery B")},
			},
		}
		rules := gauge.Rules{Tags: []gauge.Tag{{Name: "CRIT"}, {Name: "MELEE"}}, Templates: []gauge.TemplateSpec{unit}}
		r := newRig(script, random.Style{Names: []string{"B", "C"}}, rules)
		r.slots = []model.Entity{r.spawn("unit", "only")}
		r.compareAll(random.NewDice(r.style, 0, 0))
	})
}
