package gauge

import (
	"github.com/archegauge/arche-gauge/tags"
)

// A kind says what about an attribute a node holds.
type kind uint32

const (
	valueNode   kind = iota // the value under a query
	baseNode                // what base(A) reads
	minNode                 // the formula bounds under the empty query; ∓Inf when dropped
	maxNode                 //
	untilNode               // how many of the entity's effects have a true until
	storedNode              // the base as stored; NaN for none
	lastMaxNode             // a pool's max when it was last settled; NaN for none
	linkNode                // holds no number, only an alias's private record
	kinds

	literal // not a node: an input that is a fixed number
)

// stored reports whether nodes of this kind are written rather than computed.
func (k kind) stored() bool { return k >= storedNode }

// A key names a node within an entity. With an alias, the node is the sum of
// that key over the alias's sources, so formulas only read their own entity.
type key struct {
	query tags.Mask
	attr  ID
	alias ID
	kind  kind
}

// An address names a node within the world.
type address struct {
	query tags.Mask
	attr  ID
	alias ID
	kind  kind
	slot  uint32
}

func (k key) on(slot uint32) address { return address{k.query, k.attr, k.alias, k.kind, slot} }

func (a address) key() key { return key{a.query, a.attr, a.alias, a.kind} }
