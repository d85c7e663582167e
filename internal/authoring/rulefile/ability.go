package rulefile

import (
	"fmt"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

func (d *decoder) ability(name document.Text, n *document.Node) {
	var a gauge.AbilitySpec
	r := d.newRule("ability", len(d.Rules.Abilities), name)
	a.Extras = r.read(n, r.abilityKeys(&a))
	a.Name, a.Unset = r.name, r.finish(a.Extends, a.Clock)
	d.Rules.Abilities = append(d.Rules.Abilities, a)
}

func (r *rule) abilityKeys(a *gauge.AbilitySpec) fields {
	return fields{
		"extends":       word(r.d, &a.Extends, r.in("extends")),
		"params":        r.params(&a.Params, &a.ParamFormulas),
		"requires":      r.requires(&a.Requires),
		"cost":          r.replacing("cost", func(n *document.Node) bool { a.Cost = r.cost(n); return a.Cost != nil }),
		"cooldown":      r.time(&a.Cooldown, "cooldown"),
		"cooldown_rate": r.formula(&a.CooldownRate, "cooldown_rate"),
		"charges":       func(n *document.Node) { a.Charges, a.ChargesFormula = r.charges(n) },
		"per":           r.d.role(&a.Per, r.in("per")),
		"text":          r.text(&a.Text),
		"cast":          r.time(&a.Cast, "cast"),
		"interrupt":     r.formula(&a.Interrupt, "interrupt"),
		"clock":         word(r.d, &a.Clock, r.in("clock")),
		"on_use":        r.writes(&a.OnUse, "on_use"),
		"do":            r.writes(&a.Do, "do"),
		"labels":        r.names(&a.Labels, "a label"),
	}
}

func (r *rule) cost(n *document.Node) (cost map[string]gauge.Value) {
	for _, p := range r.d.pairs(n, r.in("cost"), "a map from attributes to amounts, such as {Mana: 40}") {
		if key, ok := r.d.name(p.Key, r.in("cost")); ok {
			attribute := notation.Unquote(key.Value)
			r.d.places[r.path.Key("cost").Key(attribute)] = p.Value.Text().Trim()
			amount, _ := r.d.value(p.Value, r.in("cost: "+attribute), 0)
			put(&cost, attribute, amount)
		}
	}
	return cost
}

// charges refuses 0, which in Go stands for "not given".
func (r *rule) charges(n *document.Node) (charges int, formula string) {
	charges, formula, ok := r.d.count(n, r.in("charges"))
	if formula != "" {
		return 0, formula
	}
	if ok && charges < 1 {
		r.d.report(n.Text(), fmt.Errorf("%s must be at least 1; an ability without a cooldown needs none", r.in("charges")))
	}
	return max(charges, 1), ""
}
