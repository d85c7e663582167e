package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTableTakesTheBestRound(t *testing.T) {
	r := results{}
	r.read("goos: linux\nBenchmarkEval/exprlang 10 300 ns/op\nBenchmarkRead/gauge 10 9 ns/op 0 allocs/op\n")
	r.read("BenchmarkEval/exprlang 10 200 ns/op\nBenchmarkRead/gauge 10 5 ns/op 0 allocs/op\n")
	r.read("BenchmarkTick10k/gauge 1 9999 ns/op 6 ns/entity 1 allocs/op\nBenchmarkTick10k/hand 1 99 ns/op 5 ns/entity\n")
	require.Equal(t, []string{
		"| Read | 5.0 | 200.0 | 0.025 E | 0 |",
		"| Tick10k | 6.0 | 5.0 | 1.2 hand | 1 |",
		"",
	}, strings.Split(r.table(), "\n")[2:])
}

func TestTableShowsTheLiveHeap(t *testing.T) {
	r := results{}
	r.read("BenchmarkTickHero/gauge 1 9 ns/op 60 ns/entity 1500 B/sheet\nBenchmarkTickHero/hand 1 9 ns/op 30 ns/entity\n")
	r.read("BenchmarkTickWide/gauge 1 9 ns/op 20.4 B/attribute 10 ns/entity\nBenchmarkTickWide/hand 1 9 ns/op 5 ns/entity\n")
	require.Equal(t, []string{
		"| TickHero | 60.0 | 30.0 | 2 hand | 0 |",
		"| TickWide | 10.0 | 5.0 | 2 hand | 0 |",
		"| TickHero, live heap | | | 1500 B/sheet | |",
		"| TickWide, live heap | | | 20.4 B/attribute | |",
		"",
	}, strings.Split(r.table(), "\n")[2:])
}

func TestRowsAreChosenByTheirNames(t *testing.T) {
	pattern, err := choose("^Buff$|Pool")
	require.NoError(t, err)
	require.Equal(t, "^Benchmark(Eval|Buff|TickPool)$", pattern)
	_, err = choose("Bluff")
	require.ErrorContains(t, err, `no row matches "Bluff"; the rows are Read, Eval,`)
}
