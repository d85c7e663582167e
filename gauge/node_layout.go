package gauge

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A layout says which row each node of a template has, and holds the kernels
// that all its entities share. It never changes. Templates that differ only in numbers have one.
type layout struct {
	// quick finds a name's entry. It is a hash table in which an ID is its own hash.
	quick []quickEntry
	// reach is the furthest that a name is from its place in that table.
	reach   int
	entries []entry

	directory directory
	kernels   []*calc.Kernel    // by row; nil for what is stored
	readers   []*blocks.Readers // by row

	attributes []*entry // the template's, by name
	names      []string // the same
	guests     []*entry // names that are read but not defined
	pools      []ID
	conditions []uint32 // the row of each of the schema's
	stacksRead nameFilter
}

// A quickEntry has what the commonest calls need.
type quickEntry struct {
	attr ID
	// defined is attr if the template has the attribute, and otherwise a name that cannot have this place.
	defined ID
	value   uint32 // its row under the empty query
	base    uint32 // the row of the base if it has no bounds to be checked against, or 0
	entry   *entry // nil if the place is free
}

// noNameAt returns a name that belongs elsewhere in a table of two or more places, so that no look at this place finds it.
func noNameAt(place int) ID { return ID(place + 1) }

// An entry is what a layout knows about one name.
type entry struct {
	attr ID
	def  *compile.Definition // nil unless the template has the attribute
	// based is set if the kernels read the stored base. An attribute
	// that the template only computes does without that node.
	based bool
	// writable is set if the template has the attribute and its base. That has the bounds baseLimits, unless it moves.
	writable, moves bool
	baseLimits      calc.Bounds
	// minRow and maxRow are those of the bounds that are formulas. In place of any other is row 0, which is always fresh.
	minRow, maxRow uint32
	index          int           // its row in the schema
	rank           uint32        // its place among the template's names, from 1
	plain          [kinds]uint32 // rows by kind, under the empty query
	clauses        []compile.Clause
}

// entry returns nil for a name that has no row in the layout.
func (l *layout) entry(attr ID) *entry {
	for i := 0; i <= l.reach; i++ {
		if q := &l.quick[(int(attr)+i)&(len(l.quick)-1)]; q.attr == attr && q.entry != nil {
			return q.entry
		}
	}
	return nil
}

// layoutFor returns the layout of a schema. It is made when an entity first needs it. Sandboxes may do so side by side.
func layoutFor(c *compile.Catalog, s *compile.Schema) *layout {
	if s.Layout.Load() == nil {
		s.Layout.CompareAndSwap(nil, newLayout(c, s))
	}
	return s.Layout.Load().(*layout)
}

// bareLayout returns the layout that has no rows.
func (e *Engine) bareLayout() *layout { return e.builtFrom(e.rules.Bare.Blueprint()).layout }

// A layoutBuilder gives rows to a template's nodes, each after those that it reads unless they are on a cycle.
type layoutBuilder struct {
	*layout
	catalog *compile.Catalog
	schema  *compile.Schema
	byName  map[ID]*entry
	recipes []*recipe // by row
}

func newLayout(c *compile.Catalog, s *compile.Schema) *layout {
	b := &layoutBuilder{layout: &layout{directory: directory{first: 1}}, catalog: c, schema: s, byName: map[ID]*entry{}, recipes: []*recipe{nil}}
	for i, r := range s.Rows {
		b.byName[r.Attr] = &entry{attr: r.Attr, def: r.Def, index: i}
	}
	for _, cl := range s.Clauses {
		en := b.byName[cl.Attr]
		en.clauses = append(en.clauses, cl)
	}
	for _, r := range s.Rows {
		en := b.byName[r.Attr]
		en.based = r.Based || r.Def.Pool != calc.NoPool || r.Def.Formula == nil && len(en.clauses) == 0
	}
	for _, r := range s.Rows {
		b.place(key{attr: r.Attr})
		if r.Def.Pool != calc.NoPool {
			b.pools = append(b.pools, r.Attr)
		}
		for _, bound := range boundFormulas(r.Def) {
			if bound.formula != nil {
				b.place(key{attr: r.Attr, kind: bound.kind})
			}
		}
	}
	for i := range s.Conditions {
		b.place(conditionKey(i))
		b.conditions = append(b.conditions, b.directory.find(conditionKey(i)))
	}
	b.wire()
	b.index()
	return b.layout
}

// A boundFormula is the formula of a bound, or nil, with the kind of node that caches it.
type boundFormula struct {
	kind    kind
	formula *compile.Formula
}

func boundFormulas(d *compile.Definition) [2]boundFormula {
	return [...]boundFormula{{minNode, d.Min}, {maxNode, d.Max}}
}

func (b *layoutBuilder) place(root key) {
	type visit struct {
		key    key
		recipe *recipe
		next   int
	}
	var stack []visit
	begun := map[key]bool{}
	begin := func(k key) {
		if k.kind != literal && !begun[k] && b.directory.find(k) == 0 {
			r := &recipe{}
			r.gather(&world{Catalog: b.catalog, entry: b.byName[k.attr], conditions: b.schema.Conditions}, k.on(0))
			begun[k] = true
			stack = append(stack, visit{key: k, recipe: r})
		}
	}
	begin(root)
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		top.next++
		if top.next <= len(top.recipe.inputs) {
			begin(top.recipe.inputs[top.next-1].key())
			continue
		}
		k := top.key
		row := uint32(len(b.recipes))
		b.directory.put(row, k)
		b.stacksRead.addIfStacks(k)
		b.recipes = append(b.recipes, top.recipe)
		stack = stack[:len(stack)-1]
		if !k.isPlain() {
			continue
		}
		if b.byName[k.attr] == nil {
			b.byName[k.attr] = &entry{attr: k.attr, based: true}
		}
		b.byName[k.attr].plain[k.kind] = row
	}
}

func (b *layoutBuilder) wire() {
	b.kernels = make([]*calc.Kernel, len(b.recipes))
	direct := make([][]uint32, len(b.recipes))
	isStored := func(row uint32) bool { return b.directory.at(row).stored() }
	for row := uint32(1); int(row) < len(b.recipes); row++ {
		if isStored(row) {
			continue
		}
		r := b.recipes[row]
		inputs := make([]uint32, len(r.inputs))
		for i, in := range r.inputs {
			inputs[i] = b.directory.find(in.key())
			if readers := &direct[inputs[i]]; inputs[i] != 0 && inputs[i] != row && (len(*readers) == 0 || (*readers)[len(*readers)-1] != row) {
				*readers = append(*readers, row)
			}
		}
		b.kernels[row] = r.kernel(inputs, row)
		findPath(b.kernels[row], b.kernels, isStored)
	}
	b.readers = blocks.Flatten(direct)
}

// index makes the table by which names are found.
func (b *layoutBuilder) index() {
	b.quick = make([]quickEntry, b.tableSize())
	b.entries = make([]entry, 0, len(b.byName))
	for place := range b.quick {
		b.quick[place] = quickEntry{defined: noNameAt(place)}
	}
	for _, attr := range slices.SortedFunc(maps.Keys(b.byName), b.catalog.CompareNames) {
		b.entries = append(b.entries, *b.byName[attr])
		en := &b.entries[len(b.entries)-1]
		q := b.freePlace(attr)
		q.attr = attr
		q.value = en.plain[valueNode]
		q.entry = en
		if en.def != nil {
			b.addAttribute(en, q)
		} else if q.value != 0 {
			b.guests = append(b.guests, en)
		}
	}
}

// tableSize returns the least power of two in which all names have their own place, since only those are read
// the quickest way. It gives up at a size that would be mostly waste.
func (b *layoutBuilder) tableSize() int {
	const mostPlacesForAName = 16
	least := 2 << bits.Len(uint(len(b.byName)))
	for size := least; size <= mostPlacesForAName*least/2; size *= 2 {
		isTaken := make([]bool, size)
		collides := false
		for attr := range b.byName {
			place := int(attr) & (size - 1)
			collides = collides || isTaken[place]
			isTaken[place] = true
		}
		if !collides {
			return size
		}
	}
	return least
}

func (b *layoutBuilder) freePlace(attr ID) *quickEntry {
	for distance := 0; ; distance++ {
		if q := &b.quick[(int(attr)+distance)&(len(b.quick)-1)]; q.entry == nil {
			b.reach = max(b.reach, distance)
			return q
		}
	}
}

// addAttribute completes the entry of a name that the template has.
func (b *layoutBuilder) addAttribute(en *entry, q *quickEntry) {
	b.attributes = append(b.attributes, en)
	b.names = append(b.names, b.catalog.Name(en.attr))
	en.rank = uint32(len(b.names))
	en.writable = en.based
	en.moves = !en.def.FixedBounds()
	en.baseLimits = en.def.BoundsOfBase(en.def.Limits)
	if en.def.Min != nil {
		en.minRow = en.plain[minNode]
	}
	if en.def.Max != nil {
		en.maxRow = en.plain[maxNode]
	}
	q.defined = en.attr
	if en.writable && !en.moves && en.def.Limits == calc.Unbounded() {
		q.base = en.plain[storedNode]
	}
}

// maxPathRows is the most rows that a kernel lists as its path. Longer ones would cost more to go through than to find by recursion.
const maxPathRows = 32

// findPath gives a kernel its path: those that it leads back to, each after the ones that it reads. The kernel itself
// comes last if nothing else has to be looked at before it, as when they are too many, on a cycle or not yet wired.
func findPath(k *calc.Kernel, kernels []*calc.Kernel, isStored func(row uint32) bool) {
	var path []*calc.Kernel
	complete := true
	for _, row := range k.Inputs {
		switch in := kernels[row]; {
		case row == 0 || isStored(row):
		case in == nil || row == k.Self || !isOnItsPath(in) || len(path)+len(in.Path) > maxPathRows:
			complete = false
		default:
			for _, step := range in.Path {
				if !slices.ContainsFunc(path, func(other *calc.Kernel) bool { return other.Self == step.Self }) {
					path = append(path, step)
				}
			}
		}
	}
	k.Path = path
	if complete {
		k.Path = append(path, k)
	}
}

func isOnItsPath(k *calc.Kernel) bool { return len(k.Path) > 0 && k.Path[len(k.Path)-1].Self == k.Self }
