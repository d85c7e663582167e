// Command table runs the benchmarks and prints each beside its yardstick, as Markdown.
//
// The ratios are taken within one run, on one core, best of several rounds. Run
// it from anywhere in the module, on a quiet machine.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
)

const benchmarks = "github.com/archegauge/arche-gauge/bench"

func main() {
	rounds := flag.Int("rounds", 5, "how often to run each benchmark")
	each := flag.String("benchtime", "150ms", "how long to run it each time")
	only := flag.String("only", ".", "a regular expression for the names of the rows to run, such as 'Buff|^Hit$'")
	flag.Parse()
	results, err := measure(*only, *rounds, *each)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	fmt.Print(results.table())
}

func measure(only string, rounds int, each string) (results, error) {
	pattern, err := choose(only)
	if err != nil {
		return nil, err
	}
	runs := []struct{ pattern, cores string }{{pattern, "1"}, {"^BenchmarkTick1M$/gauge", "2"}}
	if !strings.Contains(pattern, "Tick1M") {
		runs = runs[:1]
	}
	results := results{}
	// Whole rounds rather than -count, so that a slow minute hits a row and its yardstick alike.
	for round := range rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, rounds)
		for _, run := range runs {
			output, err := exec.Command("go", "test", benchmarks, "-run", "^$", "-bench", run.pattern, "-cpu", run.cores, "-benchtime", each).CombinedOutput()
			if err != nil {
				return nil, fmt.Errorf("%s%w", output, err)
			}
			results.read(string(output))
		}
	}
	return results, nil
}

// choose returns the pattern of the benchmarks whose rows match, and of Eval, which gives the unit E.
func choose(only string) (string, error) {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return "", fmt.Errorf("-only: %w", err)
	}
	var all, chosen []string
	for _, row := range rows() {
		all = append(all, row.name)
		if wanted.MatchString(row.name) {
			chosen = append(chosen, row.name)
		}
	}
	if len(chosen) == 0 {
		return "", fmt.Errorf("no row matches %q; the rows are %s", only, strings.Join(all, ", "))
	}
	return "^Benchmark(Eval|" + strings.Join(chosen, "|") + ")$", nil
}
