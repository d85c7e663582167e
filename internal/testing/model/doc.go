// Package model is a deliberately naive second implementation of package
// gauge, against which the tests in this folder compare the engine bit for bit.
//
// It keeps only what the contract calls state: bases, definitions, modifiers,
// links, effects and clocks, in maps and slices keyed by name. It stores no
// computed value and no dependency. A [Reading] works everything out from
// scratch and is thrown away at the next write. The model shares formulas,
// tags, rounding and the plain rule types with the engine, and no other code.
// It trusts its rules to be well formed, and makes no reports.
//
// The tests are seeded and take a few seconds. To search further:
//
//	go test ./internal/testing/model -rapid.seed=0 -rapid.checks=20000
//
// Seed 0 asks for a random one. A failure is shrunk, and printed as the rules
// and the calls that lead to it.
package model
