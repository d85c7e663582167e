package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTableTakesTheBestRoundAndShowsLosses(t *testing.T) {
	r := results{}
	r.read("goos: linux\nBenchmarkEval/exprlang 10 300 ns/op\nBenchmarkRead/gauge 10 9 ns/op 0 allocs/op\n")
	r.read("BenchmarkEval/exprlang 10 200 ns/op\nBenchmarkRead/gauge 10 4 ns/op 0 allocs/op\n")
	r.read("BenchmarkTick10k/gauge 1 9999 ns/op 20 ns/entity 1 allocs/op\nBenchmarkTick10k/hand 1 99 ns/op 5 ns/entity\n")
	require.Equal(t, []string{
		"| Read | 4.0 | 200.0 | 0.02 E | 0.01 E | 0 | **no** |",
		"| Tick10k | 20.0 | 5.0 | 4 hand | 5 hand | 1 | yes |",
		"",
	}, strings.Split(r.table(), "\n")[2:])
}
