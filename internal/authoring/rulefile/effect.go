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
	return d.placed(path, writes)
}

func (d *decoder) effect(name document.Text, n *document.Node) {
	path := Path("effects").Index(len(d.Rules.Effects))
	d.places[path] = name
	e := gauge.EffectSpec{Name: notation.Unquote(name.Value)}
	in := func(key string) string { return e.Name + ": " + key }
	writes := func(into *[]string, key string) func(*document.Node) {
		return func(n *document.Node) { *into = d.writes(path.Key(key), in(key), n) }
	}
	var duration, every *document.Node // read last, since they depend on the clock
	d.fields(n, path, "effect "+e.Name, fields{
		"duration":       func(n *document.Node) { duration = n },
		"every":          func(n *document.Node) { every = n },
		"clock":          word(d, &e.Clock, in("clock")),
		"params":         func(n *document.Node) { e.Params = d.params(n, in("params")) },
		"stacking":       word(d, &e.Stacking, in("stacking")),
		"per":            d.role(&e.Per, in("per")),
		"max_stacks":     func(n *document.Node) { e.MaxStacks = d.integer(n, in("max_stacks")) },
		"rank":           func(n *document.Node) { e.Rank, _ = d.value(n, in("rank"), 0) },
		"restart_period": func(n *document.Node) { e.RestartPeriod = d.boolean(n, in("restart_period")) },
		"modifiers":      func(n *document.Node) { e.Modifiers = d.modifiers(path, e.Name, n) },
		"do":             writes(&e.Do, "do"),
		"on_apply":       writes(&e.OnApply, "on_apply"),
		"on_end":         writes(&e.OnEnd, "on_end"),
		"requires":       func(n *document.Node) { e.Requires = d.placed(path.Key("requires"), d.lines(n, in("requires"))) },
		"until":          func(n *document.Node) { e.Until = d.formula(n, in("until")) },
		"ends_with":      d.role(&e.EndsWith, in("ends_with")),
		"labels":         func(n *document.Node) { e.Labels = d.names(n, in("a label")) },
	})
	e.Duration = d.span(duration, in("duration"), e.Clock)
	e.Every = d.span(every, in("every"), e.Clock)
	d.Rules.Effects = append(d.Rules.Effects, e)
}

// role returns the reader of a role's name, which may have the @ that it has in formulas.
func (d *decoder) role(into *string, what string) func(*document.Node) {
	return func(n *document.Node) {
		if text, ok := d.name(n, what); ok {
			*into = cmp.Or(notation.Unquote(strings.TrimPrefix(text.Value, "@")), text.Value)
		}
	}
}

// span reads a length of time in seconds, or in steps of a clock.
func (d *decoder) span(n *document.Node, what, clock string) gauge.Value {
	if n == nil {
		return gauge.Value{}
	}
	text := n.Text().Trim()
	if !notation.HasUnit(text.Value) {
		v, _ := d.value(n, what, 1)
		return v
	}
	length, err := notation.Duration(text.Value)
	if clock != "" {
		err = fmt.Errorf("%s has a unit, but this effect counts whole steps of the clock %q; write a plain number", notation.Short(text.Value), clock)
	}
	if err != nil {
		d.report(text, fmt.Errorf("%s: %w", what, err))
		return gauge.Number(1)
	}
	return gauge.Number(float64(length) / 1e9) // one rounding, where Seconds has two
}

func (d *decoder) params(n *document.Node, what string) map[string]float64 {
	params := map[string]float64{}
	for _, p := range d.pairs(n, what, "a map from names to default numbers") {
		text, ok := d.name(p.Key, what)
		if !ok {
			continue
		}
		name := notation.Unquote(strings.TrimPrefix(text.Value, "$"))
		if _, repeated := params[name]; repeated {
			d.report(text, fmt.Errorf("%s: $%s is given twice", what, name))
		}
		params[name], _ = d.number(p.Value, what+": "+name)
	}
	return params
}

func (d *decoder) integer(n *document.Node, what string) int {
	text, ok := d.scalar(n, what, "a whole number")
	if !ok {
		return 0
	}
	i, err := notation.Integer(text.Value)
	if err != nil {
		d.report(text, fmt.Errorf("%s: %w", what, err))
	}
	return i
}
