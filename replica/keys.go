package replica

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/misspelt"
	"github.com/archegauge/arche-gauge/replica/internal/message"
	"github.com/archegauge/arche-gauge/replica/mirror"
	"github.com/archegauge/arche-gauge/tags"
)

// A keyTable numbers the keys of a stream, so that each name travels once.
type keyTable struct {
	named []message.Key // by number
	// chosen is by number too. If it is empty, attributes are numbered in met as they turn up.
	chosen []gauge.Key
	met    map[string]metAttribute
	// sheets has what was last read for each template, which most of its entities share.
	sheets map[*gauge.Template]*sheet
	names  []string // scratch space
}

// A sheet is an entity's attributes, in order of name and in order of key.
type sheet struct {
	names      []string
	attributes []metAttribute
}

type metAttribute struct {
	id     gauge.ID
	number uint64
}

func newKeyTable(engine *gauge.Engine, keys []mirror.Key) (keyTable, error) {
	t := keyTable{met: map[string]metAttribute{}, sheets: map[*gauge.Template]*sheet{}}
	seen := map[message.Key]bool{}
	for i, given := range keys {
		k := message.Key{Attribute: strings.TrimSpace(given.Attribute), Query: strings.TrimSpace(given.Query)}
		query, err := parseQuery(engine, k.Query)
		switch {
		case k.Attribute == "":
			return t, fmt.Errorf("%w key %d: the attribute name is blank", gauge.ErrInvalid, i)
		case err != nil:
			return t, fmt.Errorf("%w key %d: %s: %w", gauge.ErrInvalid, i, k.Attribute, err)
		case seen[k]:
			return t, fmt.Errorf("%w key %d: %s{%s} is given twice", gauge.ErrInvalid, i, k.Attribute, k.Query)
		}
		seen[k] = true
		t.named, t.chosen = append(t.named, k), append(t.chosen, gauge.Key{Attribute: engine.ID(k.Attribute), Query: query})
	}
	var attributes []gauge.ID
	for _, k := range t.chosen {
		attributes = append(attributes, k.Attribute)
	}
	misspelt.Watch(engine, "replica key", attributes, nil)
	return t, nil
}

func parseQuery(engine *gauge.Engine, text string) (tags.Mask, error) {
	if text == "*" {
		return tags.All, nil
	}
	return engine.Tags().Parse(text)
}

// read fills values with those of an entity that are to be sent, in order of key.
func (t *keyTable) read(values []message.Value, a gauge.Attributes) []message.Value {
	if len(t.chosen) > 0 {
		for number, k := range t.chosen {
			if a.Has(k.Attribute) {
				values = append(values, message.Value{Key: uint64(number), X: a.Query(k.Attribute, k.Query)})
			}
		}
		return values
	}
	for _, attr := range t.attributesOf(a) {
		values = append(values, message.Value{Key: attr.number, X: a.Get(attr.id)})
	}
	return values
}

// attributesOf returns all of an entity's attributes in order of key, and numbers those that are new.
func (t *keyTable) attributesOf(a gauge.Attributes) []metAttribute {
	t.names = a.AppendNames(t.names[:0])
	names, s := t.names, t.sheets[a.Template()]
	if s == nil {
		s = &sheet{}
		t.sheets[a.Template()] = s
	}
	if slices.Equal(names, s.names) {
		return s.attributes
	}
	s.names, s.attributes = append(s.names[:0], names...), s.attributes[:0]
	for _, name := range names {
		attr, ok := t.met[name]
		if !ok {
			attr = metAttribute{a.Engine().ID(name), uint64(len(t.named))}
			t.met[name], t.named = attr, append(t.named, message.Key{Attribute: name})
		}
		s.attributes = append(s.attributes, attr)
	}
	slices.SortFunc(s.attributes, func(a, b metAttribute) int { return cmp.Compare(a.number, b.number) })
	return s.attributes
}
