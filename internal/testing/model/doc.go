// Package model is a deliberately naive second implementation of package
// gauge, against which the tests in this folder compare the engine bit for bit.
//
// It keeps only what a snapshot holds: bases, definitions, modifiers, links,
// effects, clocks, rolls, lives and the state of triggers, in maps and slices keyed by
// name. It stores no computed value and no dependency. A [Reading] works
// everything out from scratch and is thrown away at the next write, and rules
// that set each other off are plain recursion. The model shares formulas, the
// grammar of lines, tags, rounding and the plain rule types with the engine,
// and no other code. It trusts its rules to be well formed, and makes no reports.
//
// Package random makes the games, and says how to search further.
package model
