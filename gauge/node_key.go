package gauge

import (
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/tags"
)

// A kind says what about a name a node holds.
type kind uint32

const (
	valueNode kind = iota // the value under a query
	baseNode              // what base(A) reads
	minNode               // the formula bounds under the empty query; ∓Inf when dropped
	maxNode               //
	aliveNode             // always 1, so that its sum over an alias is a count

	// A condition is not 0 while one becomes of the template is true.
	conditionNode
	// A sentry counts the true ones among some conditions of the entity's effects.
	sentryNode

	storedNode  // the base as stored; NaN for none
	lastMaxNode // a pool's max when it was last settled; NaN for none
	defaultNode // an earlier default that the base was left at; NaN for none
	stacksNode  // what stacks(NAME) reads
	kinds

	literal // not a node: an input that is a fixed number

	// These only go with an alias, whose sources are otherwise summed.
	highestNode
	lowestNode
)

// A key names a node within an entity. With an alias, the node aggregates that
// key over the alias's sources, so formulas only read their own entity.
// It has no more than four fields, so that the compiler keeps it in registers.
type key struct {
	query tags.Mask
	attr  ID
	alias ID
	kind  kind
}

// stored reports whether the node is written rather than computed.
func (k key) stored() bool { return storedNode <= k.kind && k.kind < kinds && k.alias == 0 }

// keyOf returns the node that a reference of a live formula reads, given its whole query.
func keyOf(ref *compile.Reference, query tags.Mask) key {
	k := key{attr: ref.Attr, alias: ref.Alias, query: query}
	switch ref.Kind {
	case compile.Base:
		k.kind = baseNode
	case compile.Stacks:
		k.kind = stacksNode
	case compile.Count:
		k.kind = aliveNode
	case compile.Highest:
		k.kind = highestNode
	case compile.Lowest:
		k.kind = lowestNode
	}
	return k
}

// conditionKey names one of a template's conditions. A condition has no query, so that field holds its index.
func conditionKey(i int) key { return key{kind: conditionNode, query: tags.Mask(i + 1)} }

// A nameFilter is a set of names that may have more than were put in.
type nameFilter uint64

func (f nameFilter) mayHave(name ID) bool { return f>>(name&63)&1 != 0 }

func (f *nameFilter) add(name ID) { *f |= 1 << (name & 63) }

// addIfStacks adds the name of a key that is for stacks.
func (f *nameFilter) addIfStacks(k key) {
	if k.kind == stacksNode {
		f.add(k.attr)
	}
}

// atSource returns what a key with an alias reads in each source.
func (k key) atSource() key {
	if k.kind >= highestNode {
		k.kind = valueNode
	}
	return key{query: k.query, attr: k.attr, kind: k.kind}
}

// aggregate says how the sources of an alias make one number.
func (k kind) aggregate() calc.Aggregate {
	switch k {
	case highestNode:
		return calc.HighestOf
	case lowestNode:
		return calc.LowestOf
	}
	return calc.SumOf
}

// An address names a node within the world.
type address struct {
	query tags.Mask
	attr  ID
	alias ID
	kind  kind
	slot  uint32
}

func (k key) on(slot uint32) address {
	return address{k.query, k.attr, k.alias, k.kind, slot}
}

func (a address) key() key { return key{a.query, a.attr, a.alias, a.kind} }

// Hash is for [arena.Index].
func (a address) Hash() uint32 { return a.key().hash() + a.slot }

func (k key) isPlain() bool { return k.query == 0 && k.alias == 0 }

// family returns the name whose modifiers or sources decide a key that is not plain.
func (k key) family() key {
	if k.alias != 0 {
		return key{alias: k.alias}
	}
	return key{attr: k.attr}
}

func (k key) hash() uint32 {
	x := uint64(k.query)*0x9E3779B97F4A7C15 + uint64(k.attr) + uint64(k.alias)<<24 + uint64(k.kind)<<48
	return uint32((x ^ x>>32) * 0xBF58476D1CE4E5B9 >> 32)
}

// familyBit is for a key that family has returned.
func (k key) familyBit() uint64 { return 1 << ((k.attr + k.alias) & 63) }
