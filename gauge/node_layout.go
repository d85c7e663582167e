package gauge

import (
	"maps"
	"math/bits"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/blocks"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/grid"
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
	// defined is attr if the template has the attribute, and otherwise noName.
	defined ID
	value   uint32 // its row under the empty query
	base    uint32 // the row of the base if it has no bounds to be checked against, or 0
	entry   uint32
}

// noName marks a free place in the table.
const noName = ^ID(0)

// An entry is what a layout knows about one name.
type entry struct {
	attr ID
	def  *definition // nil unless the template has the attribute
	// based is set if the kernels read the stored base. An attribute
	// that the template only computes does without that node.
	based bool
	// writable is set if the template has the attribute and its base. That has the bounds baseLimits, unless it moves.
	writable, moves bool
	baseLimits      calc.Bounds
	index           int           // its row in the schema
	rank            uint32        // its place among the template's names, from 1
	plain           [kinds]uint32 // rows by kind, under the empty query
	clauses         []clause
}

// entry returns nil for a name that has no row in the layout.
func (l *layout) entry(attr ID) *entry {
	for i := 0; i <= l.reach; i++ {
		if q := &l.quick[(int(attr)+i)&(len(l.quick)-1)]; q.attr == attr && attr != noName {
			return &l.entries[q.entry]
		}
	}
	return nil
}

// layoutFor returns the layout of a schema. It is made when an entity first needs it.
func (c *catalog) layoutFor(s *schema) *layout {
	if l := s.layout.Load(); l != nil {
		return l
	}
	s.layout.CompareAndSwap(nil, c.newLayout(s))
	return s.layout.Load()
}

// A layoutBuilder gives rows to a template's nodes, each after those that it reads unless they are on a cycle.
type layoutBuilder struct {
	*layout
	catalog *catalog
	schema  *schema
	byName  map[ID]*entry
	recipes []*recipe // by row
}

func (c *catalog) newLayout(s *schema) *layout {
	b := &layoutBuilder{layout: &layout{directory: directory{first: 1}}, catalog: c, schema: s, byName: map[ID]*entry{}, recipes: []*recipe{nil}}
	for i, r := range s.rows {
		b.byName[r.attr] = &entry{attr: r.attr, def: r.def, index: i}
	}
	for _, cl := range s.clauses {
		en := b.byName[cl.attr]
		en.clauses = append(en.clauses, cl)
	}
	for _, r := range s.rows {
		en := b.byName[r.attr]
		en.based = r.based || r.def.Pool != calc.NoPool || r.def.formula == nil && len(en.clauses) == 0
	}
	for _, r := range s.rows {
		b.place(key{attr: r.attr})
		if r.def.Pool != calc.NoPool {
			b.pools = append(b.pools, r.attr)
		}
		for kind, f := range r.def.boundFormulas {
			if f != nil {
				b.place(key{attr: r.attr, kind: kind})
			}
		}
	}
	for i := range s.conditions {
		b.place(conditionKey(i))
		b.conditions = append(b.conditions, b.directory.find(conditionKey(i)))
	}
	b.wire()
	b.index()
	return b.layout
}

// boundFormulas yields the formula of each bound, or nil, with the kind of node that caches it.
func (d *definition) boundFormulas(yield func(kind, *formula) bool) {
	_ = yield(minNode, d.min) && yield(maxNode, d.max)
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
			r.gather(&world{catalog: b.catalog, entry: b.byName[k.attr], conditions: b.schema.conditions}, k.on(0))
			begun[k], stack = true, append(stack, visit{key: k, recipe: r})
		}
	}
	for begin(root); len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.next++; top.next <= len(top.recipe.inputs) {
			begin(top.recipe.inputs[top.next-1].key())
			continue
		}
		k, row := top.key, uint32(len(b.recipes))
		b.directory.put(row, k)
		b.stacksRead.addIfStacks(k)
		if b.recipes, stack = append(b.recipes, top.recipe), stack[:len(stack)-1]; !k.isPlain() {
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
	direct, isStored := make([][]uint32, len(b.recipes)), func(row uint32) bool { return b.directory.at(row).stored() }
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

func (b *layoutBuilder) index() {
	b.quick, b.entries = make([]quickEntry, 2<<bits.Len(uint(len(b.byName)))), make([]entry, 0, len(b.byName))
	for i := range b.quick {
		b.quick[i] = quickEntry{attr: noName, defined: noName}
	}
	for _, attr := range slices.SortedFunc(maps.Keys(b.byName), b.catalog.compareNames) {
		b.entries = append(b.entries, *b.byName[attr])
		en := &b.entries[len(b.entries)-1]
		q := quickEntry{attr: attr, defined: noName, value: en.plain[valueNode], entry: uint32(len(b.entries) - 1)}
		if en.def == nil && q.value != 0 {
			b.guests = append(b.guests, en)
		} else if en.def != nil {
			q.defined, en.writable, en.moves, en.baseLimits = attr, en.based, !en.def.fixedBounds(), en.def.boundsOfBase(en.def.Limits)
			b.attributes, b.names = append(b.attributes, en), append(b.names, b.catalog.name(attr))
			if en.rank = uint32(len(b.names)); en.def.fixedBounds() && en.def.Limits == calc.Unbounded() && en.based {
				q.base = en.plain[storedNode]
			}
		}
		at, mask := int(attr), len(b.quick)-1
		for b.quick[at&mask].attr != noName {
			at++
		}
		b.quick[at&mask], b.reach = q, max(b.reach, at-int(attr))
	}
}

// A prototype is what an entity of a template holds when it is spawned.
type prototype struct {
	cells []float64 // by row
	// stale rows are left to each entity: they call game code, are on a cycle, or have something to report.
	stale []uint32
}

func (b *blueprint) prototypeIn(l *layout) *prototype {
	if p := b.prototype.Load(); p != nil {
		return p
	}
	p, fresh := &prototype{cells: make([]float64, len(l.kernels))}, make([]bool, len(l.kernels))
	fresh[0] = true
	c, lone := calc.Calculator{}, &grid.Grid{Cells: p.cells, Stride: 1, Width: 1}
	for row := uint32(1); int(row) < len(fresh); row++ {
		switch k, at := l.kernels[row], l.directory.at(row); {
		case at.kind == storedNode:
			p.cells[row], fresh[row] = b.defaultOf(at.attr), true
		case k == nil && at.kind == stacksNode:
			fresh[row] = true
		case k == nil:
			p.cells[row], fresh[row] = none(), true
		case k.Pure && !slices.ContainsFunc(k.Inputs, func(in uint32) bool { return !fresh[in] }):
			c.Faults = c.Faults[:0]
			if x := c.Run(k, nil, lone, 0); num.Finite(x) && len(c.Faults) == 0 {
				p.cells[row], fresh[row] = x, true
			}
		}
		if !fresh[row] {
			p.stale = append(p.stale, row)
		}
	}
	b.prototype.Store(p)
	return p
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
	if k.Path = path; complete {
		k.Path = append(path, k)
	}
}

func isOnItsPath(k *calc.Kernel) bool { return len(k.Path) > 0 && k.Path[len(k.Path)-1].Self == k.Self }
