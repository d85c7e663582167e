package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A row is a benchmark, and what its time is compared with.
type row struct {
	name      string
	yardstick string
}

// The yardsticks are evalUnit, and the names of benchmarks that stand beside a row's own.
const (
	evalUnit = "E" // one evaluation of the formula of Eval by expr-lang
	byHand   = "hand"
	exprLang = "exprlang"
)

func rows() []row {
	return []row{
		// The small sheet.
		{"Read", evalUnit}, {"Eval", evalUnit}, {"Compile", exprLang}, {"Chain10", evalUnit}, {"Chain10Derived", evalUnit},
		{"Buff", evalUnit}, {"Tagged", evalUnit}, {"Swap", evalUnit}, {"Instant", evalUnit}, {"Fanout1k", evalUnit},
		{"Fanout100k", evalUnit}, {"Spawn", evalUnit}, {"Despawn", evalUnit}, {"Tick10k", byHand}, {"Tick100k", byHand},
		{"Tick1M", byHand}, {"TickMixed100k", byHand}, {"Sparse100k", evalUnit}, {"Idle100k", evalUnit}, {"Derive10k", byHand},
		{"Periodic10k", evalUnit}, {"Checkpoint10k", evalUnit},
		// Real sheets.
		{"TickHero", byHand}, {"TickPool", byHand}, {"TickWide", byHand}, {"TickSkills", byHand},
		{"TickTemplates", byHand}, {"TickConditions", byHand}, {"TickAffixes", byHand}, {"TickEffects", byHand},
		{"TickFeedback", byHand}, {"TickListener", byHand}, {"Aura", evalUnit}, {"BuffSet", evalUnit},
		{"BuffEffect", evalUnit}, {"BuffQueried", evalUnit}, {"Desync10k", evalUnit}, {"Rewind10k", evalUnit},
		// Fights.
		{"Hit", evalUnit}, {"Refused", evalUnit}, {"Brawl5k", byHand}, {"Caster", byHand}, {"Warrior", byHand},
		{"Search", byHand}, {"SearchIdle1k", byHand}, {"Tooltip", evalUnit},
	}
}

// A heapRow is a benchmark that also reports its live heap, and the metric that it does so in.
type heapRow struct {
	name, metric string
}

func heapRows() []heapRow {
	return []heapRow{
		{"Spawn", "B/sheet"}, {"TickHero", "B/sheet"}, {"TickWide", "B/attribute"},
		{"TickSkills", "B/attribute"}, {"TickAffixes", "B/sheet"},
	}
}

// results holds the lowest value of each metric, by benchmark and unit.
type results map[string]map[string]float64

func (r results) read(output string) {
	for line := range strings.Lines(output) {
		fields := strings.Fields(line)
		if len(fields) < 4 || !strings.HasPrefix(fields[0], "Benchmark") {
			continue
		}
		name := strings.TrimPrefix(fields[0], "Benchmark")
		if r[name] == nil {
			r[name] = map[string]float64{}
		}
		for i := 2; i+1 < len(fields); i += 2 {
			x, err := strconv.ParseFloat(fields[i], 64)
			if best, seen := r[name][fields[i+1]]; err == nil && (!seen || x < best) {
				r[name][fields[i+1]] = x
			}
		}
	}
}

// time returns a benchmark's nanoseconds, per entity or position if it says so, or NaN if it did not run.
func (r results) time(name string) float64 {
	for _, unit := range []string{"ns/entity", "ns/position", "ns/op"} {
		if x, ok := r[name][unit]; ok {
			return x
		}
	}
	return math.NaN()
}

func (r results) table() string {
	var b strings.Builder
	b.WriteString("| Benchmark | gauge, ns | Yardstick, ns | Ratio | Allocations |\n|---|--:|--:|--:|--:|\n")
	for _, row := range rows() {
		r.writeTime(&b, row.name, row.name+"/gauge", row)
		r.writeTime(&b, row.name+", one call each", row.name+"/singly", row)
	}
	for _, row := range heapRows() {
		bytes, measured := r[row.name+"/gauge"][row.metric]
		if measured {
			fmt.Fprintf(&b, "| %s, live heap | | | %s %s | |\n", row.name, threeDigits(bytes), row.metric)
		}
	}
	oneCore, twoCores := r.time("Tick1M/gauge"), r.time("Tick1M/gauge-2")
	if !math.IsNaN(twoCores) {
		fmt.Fprintf(&b, "| Tick1M on two cores | %.1f | %.1f | %.2f× faster | %g |\n",
			twoCores, oneCore, oneCore/twoCores, r["Tick1M/gauge-2"]["allocs/op"])
	}
	return b.String()
}

// writeTime writes the line for one benchmark of a row, if that has run.
func (r results) writeTime(b *strings.Builder, label, benchmark string, row row) {
	own := r.time(benchmark)
	if math.IsNaN(own) {
		return
	}
	yardstick := r.time(row.name + "/" + row.yardstick)
	if row.yardstick == evalUnit {
		yardstick = r.time("Eval/" + exprLang)
	}
	fmt.Fprintf(b, "| %s | %.1f | %.1f | %s %s | %g |\n",
		label, own, yardstick, threeDigits(own/yardstick), row.yardstick, r[benchmark]["allocs/op"])
}

// threeDigits rounds to three digits, or to a whole number if that has more.
func threeDigits(x float64) string {
	if x >= 100 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3g", x)
}
