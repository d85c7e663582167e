package compile

import (
	"hash/maphash"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// A Blueprint is one version of a template, with all that it inherits.
type Blueprint struct {
	Template *Template
	*Schema
	// Bases has the default of each row, or NaN.
	Bases []float64

	Strict, FollowDefaults bool
	Triggers               []*Trigger
	// Rising has, for each of the schema's conditions, the position of its trigger.
	Rising []int32
	Immune []ID

	// Built is where package gauge keeps what it makes of the blueprint, so that the two are freed together.
	Built atomic.Value
	class *followClass
}

// A Schema is the attributes and modifiers of a template, but for their defaults. Templates that differ only in those share one.
type Schema struct {
	Rows []Row
	// Index has the position of each attribute's row.
	Index   map[ID]int
	Clauses []Clause
	// Conditions are the formulas of its becomes triggers.
	Conditions []*Formula

	// Layout is to the schema what Built is to a blueprint.
	Layout atomic.Value
}

// Has reports whether the template has an attribute.
func (s *Schema) Has(attr ID) bool {
	_, found := s.Index[attr]
	return found
}

// DefaultOf returns the default base of an attribute, or NaN if it has none.
func (b *Blueprint) DefaultOf(attr ID) float64 {
	if i, found := b.Index[attr]; found {
		return b.Bases[i]
	}
	return calc.None()
}

// Blueprint returns the version that is in use. It is made when it is first asked for.
func (t *Template) Blueprint() *Blueprint {
	if b := t.layer.whole.Load(); b != nil {
		return b
	}
	return t.catalog.flatten(t.layer)
}

// flatten makes the blueprint of a layer. Sandboxes may do so side by side, and then agree on the first.
func (c *Catalog) flatten(l *layer) *Blueprint {
	if b := l.whole.Load(); b != nil {
		return b
	}
	parent := &Blueprint{Schema: &Schema{}}
	if l.parent != nil {
		parent = c.flatten(l.parent)
	}
	b := &Blueprint{
		Template: l.template, Bases: slices.Clone(parent.Bases), Strict: l.strict, FollowDefaults: l.followDefaults,
		Triggers: append(slices.Clip(parent.Triggers), l.triggers...),
		Immune:   append(slices.Clip(parent.Immune), l.immune...),
		Schema:   &Schema{Rows: parent.Rows, Index: parent.Index, Clauses: append(slices.Clip(parent.Clauses), l.clauses...)},
		class:    l.class,
	}
	b.addRows(l.rows)
	for i, t := range b.Triggers {
		if t.Becomes != nil {
			b.Rising = append(b.Rising, int32(i))
			b.Conditions = append(b.Conditions, t.Becomes)
		}
	}
	b.Schema = c.schemas.share(b.Schema)
	l.whole.CompareAndSwap(nil, b)
	return l.whole.Load()
}

// addRows puts rows on top of the parent's. It copies the parent's list and index only to change them.
func (b *Blueprint) addRows(rows []placedRow) {
	ownRows, ownIndex := false, false
	for _, r := range rows {
		i, known := b.Index[r.Attr]
		if !ownRows && (!known || b.Rows[i] != r.Row) {
			b.Rows = slices.Clone(b.Rows)
			ownRows = true
		}
		if !ownIndex && !known {
			b.Index = maps.Collect(maps.All(b.Index))
			ownIndex = true
		}
		if !known {
			b.Index[r.Attr] = len(b.Rows)
			b.Rows = append(b.Rows, r.Row)
			b.Bases = append(b.Bases, r.base)
			continue
		}
		if ownRows {
			b.Rows[i] = r.Row
		}
		b.Bases[i] = r.base
	}
}

// A schemaTable finds the schemas that are in use by their contents.
type schemaTable struct {
	mutex sync.Mutex
	seed  maphash.Seed
	all   cache[uint64, weak.Pointer[Schema]]
}

// share returns an equal schema that is in use already, or else s.
func (t *schemaTable) share(s *Schema) *Schema {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.all == nil {
		t.seed = maphash.MakeSeed()
	}
	hash := s.hash(t.seed)
	if old := t.all[hash].Value(); old != nil && old.equals(s) {
		return old
	}
	t.all.put(hash, weak.Make(s))
	return s
}

func (s *Schema) hash(seed maphash.Seed) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	for _, r := range s.Rows {
		maphash.WriteComparable(&h, r.Attr)
		maphash.WriteComparable(&h, r.Based)
		h.WriteString(r.Def.Spec.Formula)
	}
	for i := range s.Clauses {
		maphash.WriteComparable(&h, s.Clauses[i].Number)
		h.WriteString(s.Clauses[i].Value.Text())
	}
	for _, f := range s.Conditions {
		h.WriteString(f.Text())
	}
	return h.Sum64()
}

func (s *Schema) equals(other *Schema) bool {
	sameRow := func(a, b Row) bool { return a.Attr == b.Attr && a.Based == b.Based && a.Def.sameAs(b.Def) }
	sameClause := func(a, b Clause) bool { return a.Equals(&b) }
	return slices.EqualFunc(s.Rows, other.Rows, sameRow) &&
		slices.EqualFunc(s.Clauses, other.Clauses, sameClause) &&
		slices.EqualFunc(s.Conditions, other.Conditions, (*Formula).sameAs)
}
