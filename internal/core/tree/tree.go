// Package tree describes a formula as a tree of operations.
//
// The VM wants all the inputs of a formula before it starts. That suits a value, whose inputs
// lie ready in their cells. The inputs of a line's formula have to be looked up, and most lines
// are decided by their first test, so the executor makes code from a tree, which looks up only what it reaches.
package tree

// An Op is what a node does.
type Op uint8

// The operations. The comments say what each gives.
const (
	Constant Op = iota // C
	Load               // input*K + C, in two roundings
	Scale              // A*K + C, likewise
	Add                // A + B
	Subtract           // A - B
	Multiply           // A * B
	Divide             // A / B, or 0 if B is
	Least              // min(A, B)
	Greatest           // max(A, B)
	Unary              // Apply(A, 0)
	Binary             // Apply(A, B)
	Choose             // A ? B : Else

	// The rest give 1 or 0. Comparisons forgive float error.

	Not       // not A
	And       // A and B
	Or        // A or B
	Less      // A < B
	LessEqual // A <= B
	Equal     // A == B
)

// GivesTruth reports whether the operation gives 1 or 0.
func (op Op) GivesTruth() bool { return op >= Not }

// A Node is one operation. It gives the same bits as the program that it was made from.
type Node struct {
	Op         Op
	Input      int
	K, C       float64
	A, B, Else *Node
	Apply      func(a, b float64) float64
}

// Source is embedded in a program, which so can give its tree without exporting a method.
type Source struct{ build func() *Node }

// From returns a Source that calls build.
func From(build func() *Node) Source { return Source{build} }

func (s *Source) tree() *Node { return s.build() }

// Of returns the tree of a compiled formula, or nil if it has to run on the VM.
func Of(program interface{ tree() *Node }) *Node { return program.tree() }
