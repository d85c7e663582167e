package rulefile

import (
	"fmt"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// Each file may have its own renamed and retired, so that a patch can be a file. They add up.

func (d *decoder) renamed(n *document.Node) {
	const path Path = "renamed"
	all := &d.Rules.Renamed
	kind := func(into *map[string]string, key string) func(*document.Node) {
		return func(n *document.Node) { *into = d.renames(*into, path.Key(key), "renamed: "+key, n, notation.Unquote) }
	}
	d.fields(n, path, "renamed", fields{
		"attributes": kind(&all.Attributes, "attributes"),
		"templates":  kind(&all.Templates, "templates"),
		"effects":    kind(&all.Effects, "effects"),
		"abilities":  kind(&all.Abilities, "abilities"),
		"params": d.byOwner(path, func(owner string, path Path, what string, n *document.Node) {
			put(&all.Params, owner, d.renames(all.Params[owner], path, what, n, paramName))
		}),
	})
}

// renames adds a map from old names to new ones to those that are known. bare takes a name out of its text.
func (d *decoder) renames(known map[string]string, path Path, what string, n *document.Node, bare func(string) string) map[string]string {
	for _, p := range d.pairs(n, what, "a map from old names to new ones") {
		from, okFrom := d.name(p.Key, what+": an old name")
		to, okTo := d.name(p.Value, what+": the new name of "+from.Value)
		if !okFrom || !okTo {
			continue
		}
		old := bare(from.Value)
		if first, repeated := known[old]; !repeated {
			d.places[path.Key(old)] = from
			put(&known, old, bare(to.Value))
		} else if first != bare(to.Value) {
			d.report(from, fmt.Errorf("%s: %s is already renamed to %s at %s", what, old, first, d.Place(path.Key(old)).Position()))
		}
	}
	return known
}

func (d *decoder) retired(n *document.Node) {
	const path Path = "retired"
	all := &d.Rules.Retired
	kind := func(into *[]string, key string) func(*document.Node) {
		return func(n *document.Node) {
			*into = d.retirements(*into, path.Key(key), "retired: "+key, n, notation.Unquote)
		}
	}
	d.fields(n, path, "retired", fields{
		"attributes": kind(&all.Attributes, "attributes"),
		"templates":  kind(&all.Templates, "templates"),
		"effects":    kind(&all.Effects, "effects"),
		"abilities":  kind(&all.Abilities, "abilities"),
		"params": d.byOwner(path, func(owner string, path Path, what string, n *document.Node) {
			put(&all.Params, owner, d.retirements(all.Params[owner], path, what, n, paramName))
		}),
	})
}

// retirements adds a list of names to those that are known.
func (d *decoder) retirements(known []string, path Path, what string, n *document.Node, bare func(string) string) []string {
	for _, item := range items(n) {
		if text, ok := d.name(item, what); ok && d.isOneName(text, what) {
			d.places[path.Index(len(known))] = text
			known = append(known, bare(text.Value))
		}
	}
	return known
}

// byOwner returns the reader of the params of a section, which are listed by their effect or ability.
func (d *decoder) byOwner(section Path, read func(owner string, path Path, what string, n *document.Node)) func(*document.Node) {
	return func(n *document.Node) {
		what := string(section) + ": params"
		for _, p := range d.pairs(n, what, "a map from effects and abilities to their parameters") {
			if text, ok := d.name(p.Key, what); ok {
				owner := notation.Unquote(text.Value)
				path := section.Key("params").Key(owner)
				d.places[path] = text
				read(owner, path, what+": "+owner, p.Value)
			}
		}
	}
}
