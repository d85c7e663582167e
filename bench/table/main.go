// Command table runs the benchmarks and prints each beside its target, as Markdown.
//
// Targets are ratios within one run, on one core, best of several rounds. Run
// it from anywhere in the module, on a quiet machine.
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
)

const benchmarks = "github.com/archegauge/arche-gauge/bench"

func main() {
	rounds := flag.Int("rounds", 5, "how often to run each benchmark")
	each := flag.String("benchtime", "300ms", "how long to run it each time")
	only := flag.String("only", ".", "a regular expression for the rows to run")
	flag.Parse()
	results := results{}
	// Whole rounds rather than -count, so that a slow minute hits a row and its yardstick alike.
	for round := range *rounds {
		fmt.Fprintf(os.Stderr, "round %d of %d\n", round+1, *rounds)
		for _, run := range [][2]string{{"^BenchmarkEval$|" + *only, "1"}, {"^BenchmarkTick1M$/gauge", "2"}} {
			if _, ran := results["Tick1M/gauge"]; run[1] == "2" && !ran {
				continue
			}
			output, err := exec.Command("go", "test", benchmarks, "-run", "^$", "-bench", run[0], "-cpu", run[1], "-benchtime", *each).CombinedOutput()
			if err != nil {
				fmt.Fprintf(os.Stderr, "%s%v\n", output, err)
				os.Exit(1)
			}
			results.read(string(output))
		}
	}
	fmt.Print(results.table())
}
