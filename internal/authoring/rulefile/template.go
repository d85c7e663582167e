package rulefile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

func (d *decoder) template(name document.Text, n *document.Node) {
	r := d.newRule("template", len(d.Rules.Templates), name)
	t, path := gauge.TemplateSpec{Name: r.name}, r.path
	d.attributes[[2]string{t.Name}] = name
	var written []document.Pair // one for each attribute
	t.Extras = r.read(n, fields{
		"extends": word(d, &t.Extends, t.Name+": extends"),
		"strict":  func(n *document.Node) { t.Strict = d.boolean(n, t.Name+": strict") },
		"attributes": func(n *document.Node) {
			for _, p := range d.pairs(n, t.Name+": attributes", "a map from names to attributes") {
				if key, ok := d.name(p.Key, t.Name+": an attribute's name"); ok {
					if i := notation.IndexReference(key.Value); i >= 0 {
						d.report(key.From(i), fmt.Errorf("%s: an attribute's name has no tags or alias; write a line under modifiers, or put the name in backticks", t.Name))
					}
					at := path.Key("attributes").Index(len(t.Attributes))
					t.Attributes = append(t.Attributes, d.attribute(at, t.Name, key, p.Value))
					written = append(written, p)
				}
			}
		},
		"modifiers":       func(n *document.Node) { t.Modifiers = d.modifiers(path, t.Name, n) },
		"text":            r.text(&t.Text),
		"triggers":        r.triggers(&t.Triggers),
		"immune":          r.names(&t.Immune, "immune"),
		"follow_defaults": func(n *document.Node) { t.FollowDefaults = d.boolean(n, r.in("follow_defaults")) },
	})
	r.finish("", "") // a template has no clock, and inherits none
	if t.Extends != "" {
		for i := range t.Attributes {
			t.Attributes[i].Merge = true
			t.Attributes[i].Unset = nullKeys(written[i].Value)
		}
		d.later(func() { d.checkChild(t, written) })
	}
	d.Rules.Templates = append(d.Rules.Templates, t)
}

// nullKeys returns the keys of an attribute that are given as null, which takes away the parent's.
func nullKeys(attribute *document.Node) []string {
	var keys []string
	for _, p := range attribute.Pairs {
		key := strings.TrimSpace(p.Key.Value)
		if p.Value.Kind == document.Null && p.Value.Value != "" && slices.Contains(attributeKeys(), key) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

func attributeKeys() []string {
	return []string{"base", "formula", "max", "min", "parts", "pool", "reduce", "round"}
}

func (d *decoder) attribute(path Path, owner string, name document.Text, n *document.Node) gauge.Attribute {
	d.places[path] = name
	a := gauge.Attribute{Name: notation.Unquote(name.Value)}
	d.attributes[[2]string{owner, a.Name}] = name
	what := owner + ": " + a.Name
	switch n.Kind {
	case document.List, document.Null:
		d.misfit(n, what, "a number, a formula or a map ({} for no base)")
	case document.Scalar:
		if v, isNumber := d.value(n, what, 0); isNumber {
			a.Base, d.places[path.Key("base")] = v, n.Text().Trim()
		} else {
			a.Formula, d.places[path.Key("formula")] = v.String(), n.Text().Trim()
		}
	default:
		d.fields(n, path, "attribute "+a.Name+" of "+owner, fields{
			"base": func(n *document.Node) {
				if x, ok := d.number(n, what+": base"); ok {
					a.Base = gauge.Number(x)
				}
			},
			"formula": func(n *document.Node) { a.Formula = d.formula(n, what+": formula") },
			"min":     func(n *document.Node) { a.Min, _ = d.value(n, what+": min", -math.MaxFloat64) },
			"max":     func(n *document.Node) { a.Max, _ = d.value(n, what+": max", math.MaxFloat64) },
			"reduce":  word(d, &a.Reduce, what+": reduce"),
			"round":   word(d, &a.Round, what+": round"),
			"pool":    word(d, &a.Pool, what+": pool"),
			"parts":   func(n *document.Node) { a.Parts = d.parts(n, what) },
		})
	}
	return a
}

// parts reads a map from names to reducers, or a list of names that all sum.
func (d *decoder) parts(n *document.Node, what string) []gauge.Part {
	var parts []gauge.Part
	if n.Kind == document.List {
		for _, name := range d.names(n, what+": a part") {
			parts = append(parts, gauge.Part{Name: name})
		}
		return parts
	}
	for _, p := range d.pairs(n, what+": parts", "a map from names to reducers") {
		if name, ok := d.name(p.Key, what+": a part"); ok {
			part := gauge.Part{Name: notation.Unquote(name.Value)}
			if p.Value.Kind != document.Null {
				word(d, &part.Reduce, what+": the reducer of "+part.Name)(p.Value)
			}
			parts = append(parts, part)
		}
	}
	return parts
}

func (d *decoder) modifiers(ownerPath Path, owner string, n *document.Node) []gauge.Modifier {
	var modifiers []gauge.Modifier
	for _, line := range d.lines(n, owner+": modifiers") {
		m, err := gauge.ParseModifier(line.Value)
		if err != nil {
			d.report(line, fmt.Errorf("%s: %w", owner, err))
			continue
		}
		d.places[ownerPath.Key("modifiers").Index(len(modifiers))] = line
		modifiers = append(modifiers, m)
	}
	return modifiers
}
