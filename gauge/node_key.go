package gauge

import "github.com/archegauge/arche-gauge/tags"

// A kind says what about a name a node holds.
type kind uint16

const (
	valueNode  kind = iota // the value under a query
	baseNode               // what base(A) reads
	minNode                // the formula bounds under the empty query; ∓Inf when dropped
	maxNode                //
	stacksNode             // what stacks(NAME) reads
	aliveNode              // always 1, so that its sum over an alias is a count

	// An alarm counts those of an entity's conditions that need a closer look.
	untilNode
	becomesNode
	rateNode

	storedNode  // the base as stored; NaN for none
	lastMaxNode // a pool's max when it was last settled; NaN for none
	defaultNode // an earlier default that the base was left at; NaN for none
	linkNode    // holds no number, only an alias's private record
	kinds

	literal  // not a node: an input that is a fixed number
	timeLeft // not a node: remaining(NAME), which changes as time passes
)

// stored reports whether nodes of this kind are written rather than computed.
func (k kind) stored() bool { return k >= storedNode }

func (k kind) isAlarm() bool { return untilNode <= k && k <= rateNode }

// An aggregate says how the sources of an alias make one number.
type aggregate uint16

const (
	sumOf aggregate = iota
	highestOf
	lowestOf
)

// A key names a node within an entity. With an alias, the node aggregates that
// key over the alias's sources, so formulas only read their own entity.
type key struct {
	query     tags.Mask
	attr      ID
	alias     ID
	kind      kind
	aggregate aggregate
}

// atSource returns what a key with an alias reads in each source.
func (k key) atSource() key { return key{query: k.query, attr: k.attr, kind: k.kind} }

// An address names a node within the world.
type address struct {
	query     tags.Mask
	attr      ID
	alias     ID
	kind      kind
	aggregate aggregate
	slot      uint32
}

func (k key) on(slot uint32) address {
	return address{k.query, k.attr, k.alias, k.kind, k.aggregate, slot}
}

func (a address) key() key { return key{a.query, a.attr, a.alias, a.kind, a.aggregate} }
