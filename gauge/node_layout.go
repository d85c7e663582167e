package gauge

import (
	"math/bits"

	"github.com/archegauge/arche-gauge/internal/graph"
	"github.com/archegauge/arche-gauge/tags"
)

// MaxQueries is how many different tagged queries of one attribute are
// cached for the entities of one template. Further ones are worked out at
// each read.
const MaxQueries = 1024

// A layout gives every node that any entity of a template has needed a fixed
// position, and holds the rule that all of them share for it. It only grows.
type layout struct {
	template  *Template
	blueprint *blueprint
	entries   []*entry // by ID
	nodes     map[key]node
	pages     []*page
	// spawned is the number of pages that an entity starts with.
	spawned int
	pools   []ID
}

// A node is a position in a layout. It is written like a graph.Ref, with the
// number of a page in place of a block.
type node uint32

func (n node) page() uint32 { return uint32(n >> 6) }
func (n node) bit() int     { return int(n & 63) }

// An entry is what a layout knows about one name.
type entry struct {
	def     *definition // nil unless the template has the attribute
	base    float64     // the default
	clauses []clause
	// based is set if the shared rules read the stored base. An attribute
	// that the template only computes does without that node.
	based bool

	plain   [kinds]node // by kind, under the empty query
	queries []query     // the tagged value nodes
	imports []node      // the nodes that read through this name as an alias
}

type query struct {
	mask tags.Mask
	node node
}

// A page is up to 64 nodes of a layout: one graph shape and a rule for each position.
type page struct {
	// quick maps an ID to positions, on a layout's first page.
	quick []quickEntry
	rules [graph.BlockSize]*rule

	pure   uint64 // nodes with a shared rule that calls no game code
	stored uint64 // nodes that are written, not computed
	// foreign nodes cannot share a rule: they read another page, a later
	// node or a Go function, so each entity gets a plan for them.
	foreign uint64
	imports uint64
	watched uint64 // nodes that a Watch has been about

	// variants are the rules that some entities share for having the same formula modifiers.
	variants []*rule
	paths    map[variantStep]variantPath

	number uint32
	layout *layout
	fresh  prototype
	shape  graph.Shape
}

// A quickEntry holds an attribute's positions on the first page, or offPage.
type quickEntry struct {
	// mask and cell are value as a set and as an offset, or zero.
	mask  uint64
	cell  uint32
	value uint8
	base  uint8 // only if the base has no bounds to be checked against
}

const offPage = 255

// A prototype is what a block of the page holds when its entity is spawned.
type prototype struct {
	live, fresh, exists uint64
	cells               [graph.BlockSize]float64
}

func (c *compiler) newLayout(t *Template, b *blueprint) *layout {
	l := &layout{template: t, blueprint: b, nodes: map[key]node{}}
	c.newPage(l)
	b.template = t
	for _, r := range b.rows {
		*l.ensure(r.attr) = entry{def: r.def, base: r.base}
	}
	for _, cl := range b.clauses {
		en := l.entries[cl.attr]
		en.clauses = append(en.clauses, cl)
	}
	for _, r := range b.rows {
		en := l.entries[r.attr]
		en.based = !isNone(r.base) || r.def.pool != noPool || r.def.formula == nil && len(en.clauses) == 0
	}
	for _, r := range b.rows {
		n := c.place(l, key{attr: r.attr})
		c.pages[n.page()].fresh.exists |= 1 << n.bit()
		if r.def.pool != noPool {
			l.pools = append(l.pools, r.attr)
		}
		for kind, f := range r.def.boundFormulas {
			if f != nil {
				c.place(l, key{attr: r.attr, kind: kind})
			}
		}
	}
	l.spawned = len(l.pages)
	for _, p := range l.pages {
		p.buildPrototype()
	}
	return l
}

// boundFormulas yields the formula of each bound, or nil, with the kind of node that caches it.
func (d *definition) boundFormulas(yield func(kind, *formula) bool) {
	_ = yield(minNode, d.min) && yield(maxNode, d.max)
}

func (c *compiler) newPage(l *layout) *page {
	p := &page{layout: l, number: uint32(len(c.pages)), paths: map[variantStep]variantPath{}}
	c.pages, c.shapes.All, l.pages = append(c.pages, p), append(c.shapes.All, &p.shape), append(l.pages, p)
	return p
}

// entry returns nil for a name the layout has never met.
func (l *layout) entry(id ID) *entry {
	if uint(id) < uint(len(l.entries)) {
		return l.entries[id]
	}
	return nil
}

func (l *layout) ensure(id ID) *entry {
	if grow := int(id) + 1 - len(l.entries); grow > 0 {
		l.entries = append(l.entries, make([]*entry, grow)...)
	}
	if l.entries[id] == nil {
		l.entries[id] = &entry{base: none(), based: true}
	}
	return l.entries[id]
}

// find returns the position of a key, or 0 if it has none yet.
func (l *layout) find(k key) node {
	en := l.entry(k.attr)
	switch {
	case en == nil:
		return 0
	case k.alias == 0 && k.query == 0:
		return en.plain[k.kind]
	case k.alias != 0 || len(en.queries) > 8:
		return l.nodes[k]
	}
	for _, q := range en.queries {
		if q.mask == k.query {
			return q.node
		}
	}
	return 0
}

// place returns the position of a key, giving one first to all it reads so
// that position order is evaluation order.
func (c *compiler) place(l *layout, root key) node {
	if n := l.find(root); n != 0 {
		return n
	}
	type visit struct {
		key    key
		recipe *recipe
		next   int
	}
	begin := func(k key) visit {
		r := &recipe{}
		r.gather(&world{compiler: c, layout: l}, k.on(0))
		return visit{key: k, recipe: r}
	}
	stack, begun := []visit{begin(root)}, map[key]bool{root: true}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.next == len(top.recipe.inputs) {
			c.appendNode(l, top.key, top.recipe)
			stack = stack[:len(stack)-1]
			continue
		}
		input := top.recipe.inputs[top.next].key()
		top.next++
		if input.kind != literal && !begun[input] && l.find(input) == 0 {
			begun[input] = true
			stack = append(stack, begin(input))
		}
	}
	return l.find(root)
}

func (c *compiler) appendNode(l *layout, k key, r *recipe) {
	p := l.pages[len(l.pages)-1]
	if p.shape.Size == graph.BlockSize {
		p = c.newPage(l)
	}
	var direct uint64
	slots, shared := make([]int, len(r.inputs)), !r.calls
	for i, input := range r.inputs {
		if input.kind == literal {
			shared = false
		} else if n := l.find(input.key()); n.page() == p.number {
			slots[i] = n.bit()
			direct |= 1 << n.bit()
		} else {
			shared = false
		}
	}
	bit := p.shape.Append(direct)
	n, mask := node(graph.At(p.number, bit)), uint64(1)<<bit
	p.rules[bit] = newRule(k, r, slots, shared)
	switch {
	case k.kind.stored():
		p.stored |= mask
	case !shared:
		p.foreign |= mask
	case p.rules[bit].pure:
		p.pure |= mask
	}

	if c.watched.covers(k) {
		p.watched |= mask
	}

	en := l.ensure(k.attr)
	switch {
	case k.alias != 0:
		p.imports |= mask
		alias := l.ensure(k.alias)
		l.nodes[k], alias.imports = n, append(alias.imports, n)
	case k.query != 0:
		l.nodes[k], en.queries = n, append(en.queries, query{k.query, n})
	default:
		en.plain[k.kind] = n
		if p == l.pages[0] {
			p.addQuick(k, en, bit)
		}
	}
}

func (p *page) addQuick(k key, en *entry, bit int) {
	for int(k.attr) >= len(p.quick) {
		p.quick = append(p.quick, quickEntry{value: offPage, base: offPage})
	}
	switch {
	case k.kind == valueNode:
		q := &p.quick[k.attr]
		q.mask, q.cell, q.value = 1<<bit, uint32(bit)*graph.Stride, uint8(bit)
	case k.kind == storedNode && en.def != nil && en.based && en.def.fixedBounds() && en.def.limits == unbounded():
		p.quick[k.attr].base = uint8(bit)
	}
}

// buildPrototype evaluates once what every new entity would compute alike. A
// node with something to report is left stale, so that it names its entity.
func (p *page) buildPrototype() {
	var calc calculator
	proto := &p.fresh
	for bit, r := range p.rules[:p.shape.Size] {
		mask := uint64(1) << bit
		proto.live |= mask
		switch {
		case r.key.kind == storedNode:
			proto.cells[bit] = p.layout.entries[r.key.attr].base
		case p.stored&mask != 0:
			proto.cells[bit] = none()
		case p.pure&mask == 0 || p.shape.Direct[bit]&^proto.fresh != 0:
			continue
		default:
			x, clean := calc.tryRule(r, proto.cells[:])
			if !clean {
				continue
			}
			proto.cells[bit] = x
		}
		proto.fresh |= mask
	}
}

// positions yields the position of each node in a set.
func positions(set uint64) func(func(int) bool) {
	return func(yield func(int) bool) {
		for ; set != 0 && yield(bits.TrailingZeros64(set)); set &= set - 1 {
		}
	}
}
