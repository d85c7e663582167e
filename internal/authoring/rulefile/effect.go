package rulefile

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

func (d *decoder) instant(name document.Text, n *document.Node) {
	path := Path("instants").Index(len(d.Rules.Instants))
	d.places[path] = name
	instant := gauge.InstantSpec{Name: notation.Unquote(name.Value)}
	instant.Lines = d.writes(path, instant.Name, n)
	d.Rules.Instants = append(d.Rules.Instants, instant)
}

// writes reads the lines of an instant. As in a script, ; also parts them.
func (d *decoder) writes(path Path, what string, n *document.Node) []string {
	var writes []document.Text
	for _, line := range d.lines(n, what) {
		writes = append(writes, line.Split(';')...)
	}
	d.checkStaleReads(writes, what)
	return d.placed(path, writes)
}

func (d *decoder) effect(name document.Text, n *document.Node) {
	var e gauge.EffectSpec
	r := d.newRule("effect", len(d.Rules.Effects), name)
	e.Extras = r.read(n, r.effectKeys(&e))
	e.Name, e.Unset = r.name, r.finish(e.Extends, e.Clock)
	d.Rules.Effects = append(d.Rules.Effects, e)
}

func (r *rule) effectKeys(e *gauge.EffectSpec) fields {
	d := r.d
	return fields{
		"extends":       word(d, &e.Extends, r.in("extends")),
		"duration":      r.time(&e.Duration, "duration"),
		"every":         r.time(&e.Every, "every"),
		"clock":         word(d, &e.Clock, r.in("clock")),
		"duration_rate": r.formula(&e.DurationRate, "duration_rate"),
		"period_rate":   r.formula(&e.PeriodRate, "period_rate"),
		"params":        r.params(&e.Params, &e.ParamFormulas),
		"stacking":      word(d, &e.Stacking, r.in("stacking")),
		"per":           d.role(&e.Per, r.in("per")),
		"max_stacks":    r.replacing("max_stacks", func(n *document.Node) bool { e.MaxStacks = d.integer(n, r.in("max_stacks")); return e.MaxStacks != 0 }),
		"rank":          func(n *document.Node) { e.Rank, _ = d.value(n, r.in("rank"), 0) },
		"restart_period": r.replacing("restart_period", func(n *document.Node) bool {
			e.RestartPeriod = d.boolean(n, r.in("restart_period"))
			return e.RestartPeriod
		}),
		"modifiers": func(n *document.Node) { e.Modifiers = d.modifiers(r.path, r.name, n) },
		"triggers":  r.triggers(&e.Triggers),
		"do":        r.writes(&e.Do, "do"),
		"on_apply":  r.writes(&e.OnApply, "on_apply"),
		"on_end":    r.writes(&e.OnEnd, "on_end"),
		"on_expire": r.writes(&e.OnExpire, "on_expire"),
		"requires":  r.requires(&e.Requires),
		"until":     r.formula(&e.Until, "until"),
		"ends_with": d.role(&e.EndsWith, r.in("ends_with")),
		"labels":    r.names(&e.Labels, "a label"),
		"immune":    r.names(&e.Immune, "immune"),
		"replaces":  r.replacing("replaces", func(n *document.Node) bool { e.Replaces = d.names(n, r.in("replaces")); return e.Replaces != nil }),
	}
}

func (d *decoder) ability(name document.Text, n *document.Node) {
	var a gauge.AbilitySpec
	r := d.newRule("ability", len(d.Rules.Abilities), name)
	a.Extras = r.read(n, r.abilityKeys(&a))
	a.Name, a.Unset = r.name, r.finish(a.Extends, a.Clock)
	d.Rules.Abilities = append(d.Rules.Abilities, a)
}

func (r *rule) abilityKeys(a *gauge.AbilitySpec) fields {
	d := r.d
	return fields{
		"extends":       word(d, &a.Extends, r.in("extends")),
		"params":        r.params(&a.Params, &a.ParamFormulas),
		"requires":      r.requires(&a.Requires),
		"cost":          r.replacing("cost", func(n *document.Node) bool { a.Cost = r.cost(n); return a.Cost != nil }),
		"cooldown":      r.time(&a.Cooldown, "cooldown"),
		"cooldown_rate": r.formula(&a.CooldownRate, "cooldown_rate"),
		"charges":       func(n *document.Node) { a.Charges = r.charges(n) },
		"cast":          r.time(&a.Cast, "cast"),
		"interrupt":     r.formula(&a.Interrupt, "interrupt"),
		"clock":         word(d, &a.Clock, r.in("clock")),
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
func (r *rule) charges(n *document.Node) int {
	before := len(r.d.problems)
	charges := r.d.integer(n, r.in("charges"))
	if charges < 1 && len(r.d.problems) == before && !isBroken(n) {
		r.d.report(n.Text(), fmt.Errorf("%s must be at least 1; an ability without a cooldown needs none", r.in("charges")))
	}
	return max(charges, 1)
}

// role returns the reader of a role's name, which may have the @ that it has in formulas.
func (d *decoder) role(into *string, what string) func(*document.Node) {
	return func(n *document.Node) {
		if text, ok := d.name(n, what); ok {
			*into = cmp.Or(notation.Unquote(strings.TrimPrefix(text.Value, "@")), text.Value)
		}
	}
}
