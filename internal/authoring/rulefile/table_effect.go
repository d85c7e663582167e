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

// effectTarget returns the parameter, cost or key that a heading sets in a child of an effect or ability.
func (r rowReader) effectTarget(t *table, heading document.Cell, parent string) target {
	kind, keys := t.form.rule(), r.keys[t.form]
	name := notation.Unquote(heading.Value)
	var params []string
	for m := range r.family.line(kind, parent) {
		params = append(params, m.params...)
	}
	param, isParam := inAnyCase(paramName(name), params)
	key, isKey := inAnyCase(name, keys)
	attribute, isCost := cutPrefixFold(name, "cost.")
	switch {
	// A parameter hides the key of its name, unless only the key is spelt as the heading is.
	case isParam && (param == paramName(name) || !slices.Contains(keys, name)):
		return target{"params", param}
	case heading.Column() == t.Key:
		return target{} // the names are an enum, and the parent has no parameter for it
	case isCost && t.form == abilityRows:
		return target{"cost", r.costAttribute(attribute, parent)}
	case isKey:
		return target{key: key}
	}
	hint := r.hint(name, func() []string { return append(params, keys...) })
	if strings.EqualFold(name, "cost") && t.form == abilityRows {
		hint = " (a cost goes under a heading such as cost.Mana)"
	}
	owner := "an " + kind + " without a parent"
	if parent != "" {
		owner = kind + " " + parent
	}
	r.report(t.Text(heading), fmt.Errorf("this is neither a parameter of %s nor a key that a cell can hold%s%s", owner, hint, t.unwanted(heading)))
	return target{}
}

// costAttribute returns the attribute of a heading such as cost.mana, as the rules spell it.
func (r rowReader) costAttribute(name, parent string) string {
	if inherited, ok := inAnyCase(name, slices.Collect(maps.Keys(r.family.cost(parent)))); ok {
		return inherited
	}
	if r.family.isDefined(name) {
		return name
	}
	defined, _ := inAnyCase(name, slices.Collect(maps.Keys(r.family.everyName())))
	return defined
}

// effectRow makes an effect or an ability of a row.
func (r rowReader) effectRow(row *tableRow) {
	numbers, formulas := r.paramsOf(row)
	keys := r.keysOf(row)
	name := notation.Unquote(row.name.Value)
	if row.table.form == effectRows {
		index := len(r.Rules.Effects)
		r.rows[Path("effects").Index(index)] = row
		if keys != nil {
			r.effect(row.name, keys)
		} else {
			r.Rules.Effects = append(r.Rules.Effects, gauge.EffectSpec{Name: name, Extends: row.parent.Value})
		}
		e := &r.Rules.Effects[index]
		e.Params, e.ParamFormulas = numbers, formulas
		e.Extras = r.notesOf(row)
		row.member.clock, row.member.modifiers = e.Clock, e.Modifiers
		return
	}
	index := len(r.Rules.Abilities)
	r.rows[Path("abilities").Index(index)] = row
	if keys != nil {
		r.ability(row.name, keys)
	} else {
		r.Rules.Abilities = append(r.Rules.Abilities, gauge.AbilitySpec{Name: name, Extends: row.parent.Value})
	}
	a := &r.Rules.Abilities[index]
	a.Params, a.ParamFormulas = numbers, formulas
	a.Extras = r.notesOf(row)
	row.member.clock, row.member.cost = a.Clock, a.Cost
	if a.Cost != nil {
		r.later(func() { r.Rules.Abilities[index].Cost = r.family.cost(name) })
	}
}

// paramsOf reads the cells of a row that are parameters.
func (r rowReader) paramsOf(row *tableRow) (numbers map[string]float64, formulas map[string]string) {
	t := row.table
	for _, c := range row.Cells {
		to := row.targets[c.Column()]
		if to.under != "params" {
			continue
		}
		x, err := t.number(c)
		switch {
		case err == nil:
			if numbers == nil {
				numbers = make(map[string]float64, len(row.Cells)-1)
			}
			numbers[to.key] = x
		case !errors.Is(err, notation.ErrNotNumber):
			r.report(t.Text(c), err)
		case r.isPlain(t.Text(c), row.name.Value):
			put(&formulas, to.key, c.Value)
		}
	}
	return numbers, formulas
}

// keysOf returns a row's other cells as the map that a rule file would have, or nil if there are none.
func (r rowReader) keysOf(row *tableRow) *document.Node {
	t := row.table
	var keys, cost *document.Node
	for _, c := range row.Cells {
		to := row.targets[c.Column()]
		if to == (target{}) || to.under == "params" {
			continue
		}
		if keys == nil {
			keys = document.NodeOf(document.Map, row.name)
		}
		if to.under == "" {
			addPair(keys, to.key, r.cellNode(t, c, to))
			continue
		}
		if cost == nil {
			cost = document.NodeOf(document.Map, t.Text(c))
			addPair(keys, "cost", cost)
		}
		addPair(cost, to.key, r.cellNode(t, c, to))
	}
	if keys != nil && row.parent.Value != "" {
		addPair(keys, "extends", document.NodeOf(document.Scalar, row.parent))
	}
	return keys
}

// addPair adds an entry to a map. Its key stands where its value does.
func addPair(to *document.Node, key string, value *document.Node) {
	text := value.Text()
	text.Value = key
	to.Pairs = append(to.Pairs, document.Pair{Key: document.NodeOf(document.Scalar, text), Value: value})
}

// cellNode returns a cell as a rule file would have written it.
func (r rowReader) cellNode(t *table, c document.Cell, to target) *document.Node {
	text := t.Text(c)
	is := func(keys ...string) bool { return to.under == "" && slices.Contains(keys, to.key) }
	var err error
	switch {
	case is("labels", "immune", "replaces"):
		return listOf(text, ",;|\n")
	case is("modifiers", "requires"):
		return listOf(text, ";\n")
	case is("clock", "stacking", "per", "ends_with", "restart_period", "text", "do", "on_apply", "on_end", "on_expire", "on_use"):
	case is("duration", "every", "first", "cooldown", "cast") && notation.HasUnit(c.Value):
		text.Value, err = t.locale.Time(c.Value)
	default:
		t.numeric[c.Column()] = true
		var x float64
		x, err = t.number(c)
		if err == nil {
			text.Value = num.Format(x)
		}
	}
	if err != nil && !errors.Is(err, notation.ErrNotNumber) {
		r.report(text, err)
		text.Value = "1"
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
