package rulefile

import (
	"cmp"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// instant reads a list of lines, or a map that has them beside a text.
func (d *decoder) instant(name document.Text, n *document.Node) {
	path := Path("instants").Index(len(d.Rules.Instants))
	d.places[path] = name
	instant := gauge.InstantSpec{Name: notation.Unquote(name.Value)}
	if hasKey(n, "do") || hasKey(n, "text") {
		d.fields(n, path, "instant "+instant.Name, fields{
			"do":   func(n *document.Node) { instant.Lines = d.writes(path, instant.Name, n) },
			"text": func(n *document.Node) { instant.Text = d.prose(n, instant.Name+": text") },
		})
	} else {
		instant.Lines = d.writes(path, instant.Name, n)
	}
	d.Rules.Instants = append(d.Rules.Instants, instant)
}

// writes reads the lines of an instant. As in a script, ; also parts them.
func (d *decoder) writes(path Path, what string, n *document.Node) []string {
	var writes []document.Text
	for _, line := range d.lines(n, what) {
		writes = append(writes, line.Split(';')...)
	}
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
	return fields{
		"extends":       word(r.d, &e.Extends, r.in("extends")),
		"duration":      r.time(&e.Duration, "duration"),
		"every":         r.time(&e.Every, "every"),
		"first":         r.time(&e.First, "first"),
		"text":          r.text(&e.Text),
		"clock":         word(r.d, &e.Clock, r.in("clock")),
		"duration_rate": r.formula(&e.DurationRate, "duration_rate"),
		"period_rate":   r.formula(&e.PeriodRate, "period_rate"),
		"params":        r.params(&e.Params, &e.ParamFormulas),
		"stacking":      word(r.d, &e.Stacking, r.in("stacking")),
		"per":           r.d.role(&e.Per, r.in("per")),
		"max_stacks": r.replacing("max_stacks", func(n *document.Node) bool {
			e.MaxStacks, e.MaxStacksFormula, _ = r.d.count(n, r.in("max_stacks"))
			return e.MaxStacks != 0 || e.MaxStacksFormula != ""
		}),
		"rank": func(n *document.Node) { e.Rank, _ = r.d.value(n, r.in("rank"), 0) },
		"restart_period": r.replacing("restart_period", func(n *document.Node) bool {
			e.RestartPeriod = r.d.boolean(n, r.in("restart_period"))
			return e.RestartPeriod
		}),
		"modifiers": func(n *document.Node) { e.Modifiers = r.d.modifiers(r.path, r.name, n) },
		"triggers":  r.triggers(&e.Triggers),
		"do":        r.writes(&e.Do, "do"),
		"on_apply":  r.writes(&e.OnApply, "on_apply"),
		"on_end":    r.writes(&e.OnEnd, "on_end"),
		"on_expire": r.writes(&e.OnExpire, "on_expire"),
		"requires":  r.requires(&e.Requires),
		"until":     r.formula(&e.Until, "until"),
		"ends_with": r.d.role(&e.EndsWith, r.in("ends_with")),
		"labels":    r.names(&e.Labels, "a label"),
		"immune":    r.names(&e.Immune, "immune"),
		"replaces":  r.replacing("replaces", func(n *document.Node) bool { e.Replaces = r.d.names(n, r.in("replaces")); return e.Replaces != nil }),
	}
}

// role returns the reader of a role's name, which may have the @ that it has in formulas.
func (d *decoder) role(into *string, what string) func(*document.Node) {
	return func(n *document.Node) {
		if text, ok := d.name(n, what); ok {
			*into = cmp.Or(notation.Unquote(strings.TrimPrefix(text.Value, "@")), text.Value)
		}
	}
}
