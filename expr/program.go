package expr

import (
	"slices"

	"github.com/archegauge/arche-gauge/tags"
)

// RefKind says what a [Ref] refers to.
type RefKind uint8

// The kinds of reference.
const (
	Attribute RefKind = iota // Damage, Damage{FIRE}@Weapon
	Base                     // base(Health), base(Health@Owner)
	Param                    // $power
	Snapshot                 // snapshot(Strength * 2)
	Stacks                   // stacks(burn), stacks(burn@target)
	Remaining                // remaining(burn), remaining(burn@target)
	Highest                  // max(Damage{FIRE}@Party)
	Lowest                   // min(Damage{FIRE}@Party)
	Count                    // count(@Party)
	Roll                     // random(), roll(1, 6), dice(2, 6), chance(0.3), pick(3, 1)
	Same                     // same(attacker, self); the two names are in Name and Alias
)

// Ref is one value that a formula reads.
type Ref struct {
	Kind    RefKind
	Tagged  bool      // it has braces
	Current bool      // it has * in its braces
	Name    string    // without backticks or $; empty for a Snapshot or a Count; of a Roll, its function
	Alias   string    // what follows @, if anything
	Tags    tags.Mask // the tags named in its braces
	Inner   *Program  // the argument of a Snapshot, or the first of a Roll; it has its own Refs
	Second  *Program  // the second argument of a Roll
	Text    string    // as first written
	Column  int       // of Text in the text given to Compile, in runes from 1

	arguments *[]*Program // behind a pointer, so that a Ref can be compared and be a map's key
}

// Arguments returns all the arguments of a Roll, and nil for any other kind.
// The caller must not change the slice.
func (r Ref) Arguments() []*Program {
	if r.arguments == nil {
		return nil
	}
	return *r.arguments
}

// Program is a compiled formula. Any number of goroutines may run it, each on
// its own [VM].
type Program struct {
	head       instruction // loads the first value; it needs no dispatch
	code       []instruction
	depth      int // the most values ever on the stack
	functions  []*function
	impure     bool
	refs       []Ref
	source     string
	described  // lets the engine, and nobody else, ask for findForm
	treeSource // and for buildTree
}

// Source returns the formula as it was written.
func (p *Program) Source() string { return p.source }

// Refs returns the distinct references of the formula in order of first
// appearance, including those in branches that can never be taken. Input i of
// the program is the value of Refs()[i]. Each appearance of a [Roll] is a
// reference of its own. The caller must not change the slice.
func (p *Program) Refs() []Ref { return p.refs }

// Constant returns the value of a formula that names no reference, curve, lookup
// or Go function, and false for any other.
func (p *Program) Constant() (float64, bool) {
	if len(p.refs) > 0 || len(p.functions) > 0 {
		return 0, false
	}
	return p.head.c, true
}

// Pure reports whether the formula calls no Go function. An argument of a
// snapshot or a roll is a program of its own, and does not count.
func (p *Program) Pure() bool { return !p.impure }

// CallsLookup reports whether the formula calls a [Lookup]. Evaluating it may note
// a miss, so it should run only on inputs whose result is wanted.
func (p *Program) CallsLookup() bool { return slices.ContainsFunc(p.functions, (*function).isLookup) }

// Relocate returns a copy of p that loads the value of Refs()[i] from
// in[slots[i]], so that it can run directly on the caller's own storage.
// There must be a slot for every reference.
func (p *Program) Relocate(slots []int) *Program {
	moved := *p
	moved.code = slices.Clone(p.code)
	moved.head.relocate(slots)
	for i := range moved.code {
		moved.code[i].relocate(slots)
	}
	return &moved
}
