package rulefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

func (d *decoder) tags(n *document.Node) {
	for _, item := range items(n) {
		if item.Kind != document.Map {
			d.tag(item, nil)
		}
		for _, p := range item.Pairs {
			d.tag(p.Key, d.names(p.Value, "a tag that "+p.Key.Value+" implies"))
		}
	}
}

// tag adds a tag. Each file may declare the tags it uses, if the files agree.
func (d *decoder) tag(n *document.Node, implies []string) {
	text, ok := d.name(n, "a tag")
	if !ok || !d.isOneName(text, "a tag") {
		return
	}
	name := notation.Unquote(text.Value)
	key := declaration{"tag", strings.ToUpper(name)}
	first, repeated := d.declared[key]
	switch {
	case !repeated:
		index := len(d.Rules.Tags)
		d.declared[key] = declared{text, d.document, index}
		d.places[Path("tags").Index(index)] = text
		d.Rules.Tags = append(d.Rules.Tags, gauge.Tag{Name: name, Implies: implies})
	case first.document == d.document:
		d.report(text, fmt.Errorf("tag %q is already declared at %s (tags ignore case)", name, first.text.Position()))
	case !slices.Equal(folded(implies), folded(d.Rules.Tags[first.index].Implies)):
		d.report(text, fmt.Errorf("tag %q is already declared at %s, where it implies other tags", name, first.text.Position()))
	}
}

func folded(tags []string) []string {
	upper := make([]string, len(tags))
	for i, tag := range tags {
		upper[i] = strings.ToUpper(tag)
	}
	slices.Sort(upper)
	return slices.Compact(upper)
}
