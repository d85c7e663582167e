// Package bench holds the benchmarks. Each goes through the public API on an
// arche world, changes its input at every iteration, and checks its result
// against hand-written Go outside the timed loop.
//
// "go run ./bench/table" runs them and prints each beside its yardstick.
package bench
