// Package vector is arithmetic on columns: slices that hold one number for each
// lane.
//
// Every kernel exists twice. Its twin, in plain Go, defines what it does. On
// amd64 the exported name is AVX2 assembly, which jumps to the twin if the
// processor lacks AVX2, if the length is not a multiple of 4, or if an operand
// is too short, in which case the twin panics. Other platforms and the build tag
// purego have only the twins. Both give the same bits, except that one NaN may
// stand for another, and neither fuses a multiplication with an addition.
//
// The first column sets the number of lanes. It may be the same slice as an
// operand, but must not overlap one in any other way. A kernel that takes or
// returns a set of lanes, as the bits of a uint64, has at most 64.
//
// Prefetching alone computes nothing, so its twin is empty.
//
// The files come in families: column_ for kernels on plain columns, set_ for
// those on sets of lanes, and operand_ and curve_ for the operations of formulas.
package vector
