package rulefile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A row of effects or abilities is made into the map that a rule file would have, and read as one.

// A column says where the cells under a heading go in that map.
type column struct {
	// under is "params", "cost", or blank for a key of the rule itself.
	under, key string
}

// columnOf reports, and returns false for, a heading that is neither a parameter of the parent nor a key.
func (r rowReader) columnOf(t *table, heading document.Cell, parent string) (column, bool) {
	key := finding{t, heading.Column(), parent}
	to, known := r.columns[key]
	if !known {
		to = r.findColumn(t, heading, parent)
		r.columns[key] = to
	}
	return to, to != column{}
}

func (r rowReader) findColumn(t *table, heading document.Cell, parent string) column {
	name := t.heading(heading)
	var params []string
	for m := range r.family.line(t.kind, parent) {
		params = append(params, m.params...)
	}
	attribute, isCost := strings.CutPrefix(name, "cost.")
	switch {
	case slices.Contains(params, paramName(name)):
		return column{"params", paramName(name)}
	case isCost && t.kind == "ability":
		return column{"cost", attribute}
	case strings.HasPrefix(name, "x-") || slices.Contains(t.keys, name):
		return column{"", name}
	}
	hint := r.hint(name, func() []string { return append(params, t.keys...) })
	if strings.EqualFold(name, "cost") && t.kind == "ability" {
		hint = " (a cost goes under a heading such as cost.Mana)"
	}
	owner := "an " + t.kind + " without a parent"
	if parent != "" {
		owner = t.kind + " " + parent
	}
	r.report(t.Text(heading), fmt.Errorf("this is neither a parameter of %s nor a key that a cell can hold%s%s", owner, hint, orIgnore))
	return column{}
}

// cellKeys returns the keys of an effect or ability that are no maps.
func (d *decoder) cellKeys(kind string) []string {
	r := rule{d: d}
	known := r.effectKeys(new(gauge.EffectSpec))
	if kind == "ability" {
		known = r.abilityKeys(new(gauge.AbilitySpec))
	}
	return slices.DeleteFunc(slices.Collect(maps.Keys(known)), func(key string) bool { return key == "params" || key == "cost" || key == "triggers" })
}

func (r rowReader) effectRow(row *tableRow) {
	t := row.table
	entry := func(into *document.Node, key string, value *document.Node) {
		text := value.Text()
		text.Value = key
		into.Pairs = append(into.Pairs, document.Pair{Key: document.NodeOf(document.Scalar, text), Value: value})
	}
	under := map[string]*document.Node{"": document.NodeOf(document.Map, row.name)}
	if row.parent.Value != "" {
		entry(under[""], "extends", document.NodeOf(document.Scalar, row.parent))
	}
	var numbers map[string]float64
	for _, c := range row.Cells {
		heading, counts := t.headings[c.Column()]
		if !counts {
			continue
		}
		to, ok := r.columnOf(t, heading, row.parent.Value)
		if !ok {
			continue
		}
		if to.under == "params" {
			// Most cells are these. Nothing can be wrong with them, so they need no node and no place.
			if x, err := t.locale.Number(c.Value); err == nil {
				put(&numbers, to.key, x)
				continue
			}
		}
		if under[to.under] == nil {
			under[to.under] = document.NodeOf(document.Map, t.Text(c))
			entry(under[""], to.under, under[to.under])
		}
		entry(under[to.under], to.key, r.cellNode(t, c, to))
	}
	if t.kind == "effect" {
		r.effect(row.name, under[""])
		e := &r.Rules.Effects[len(r.Rules.Effects)-1]
		e.Params, row.member.clock, row.member.modifiers = numbers, e.Clock, e.Modifiers
		return
	}
	r.ability(row.name, under[""])
	index := len(r.Rules.Abilities) - 1
	a := &r.Rules.Abilities[index]
	if a.Params, row.member.clock, row.member.cost = numbers, a.Clock, a.Cost; a.Cost != nil {
		r.later(func() { r.Rules.Abilities[index].Cost = r.family.cost(r.Rules.Abilities[index].Name) })
	}
}

// cellNode returns a cell as a rule file would have written it.
func (r rowReader) cellNode(t *table, c document.Cell, to column) *document.Node {
	text := t.Text(c)
	is := func(keys ...string) bool { return to.under == "" && slices.Contains(keys, to.key) }
	switch {
	case is("labels", "immune", "replaces"):
		return listOf(text, ",;|\n")
	case is("modifiers", "requires"):
		return listOf(text, ";\n")
	case is("duration", "every", "first", "cooldown", "cast") && notation.HasUnit(c.Value):
		time, _ := t.locale.Time(c.Value)
		text = t.TextFor(c, time)
	case to.under == "" && strings.HasPrefix(to.key, "x-"), is("text"):
		r.checkEncoding(text)
	case !is("clock", "stacking", "per", "ends_with", "restart_period", "do", "on_apply", "on_end", "on_expire", "on_use"):
		x, err := t.locale.Number(c.Value)
		if err == nil {
			text = t.TextFor(c, num.Format(x))
		} else if !errors.Is(err, notation.ErrNotNumber) {
			r.report(text, err)
			text = t.TextFor(c, "1")
		}
	}
	return document.NodeOf(document.Scalar, text)
}

func listOf(text document.Text, separators string) *document.Node {
	pieces := []document.Text{text}
	for _, separator := range separators {
		var finer []document.Text
		for _, piece := range pieces {
			finer = append(finer, piece.Split(separator)...)
		}
		pieces = finer
	}
	list := document.NodeOf(document.List, text)
	for _, piece := range pieces {
		list.Items = append(list.Items, document.NodeOf(document.Scalar, piece))
	}
	return list
}
