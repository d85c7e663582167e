package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A target is the most that a row may cost, in units of its yardstick.
type target struct {
	name  string
	limit float64 // 0 for a row that is only reported
	unit  string  // "E", the name of the row's own yardstick, or a metric of memory
}

func targets() []target {
	return []target{
		// The small sheet.
		{"Read", 0.022, "E"}, {"Eval", 0.04, "E"}, {"Compile", 0.35, "exprlang"}, {"Chain10", 0.5, "E"}, {"Buff", 0.5, "E"},
		{"Tagged", 0.27, "E"}, {"Swap", 0.42, "E"}, {"Instant", 0.3, "E"}, {"Fanout1k", 0.05, "E"}, {"Fanout100k", 0.06, "E"},
		{"Spawn", 1, "E"}, {"Despawn", 0.5, "E"}, {"Tick10k", 1.5, "hand"}, {"Tick100k", 1.5, "hand"}, {"Tick1M", 2, "hand"},
		{"TickMixed100k", 8, "hand"}, {"Sparse100k", 0.8, "E"}, {"Idle100k", 0.2, "E"}, {"Derive10k", 4, "hand"},
		{"Periodic10k", 0.3, "E"}, {"Checkpoint10k", 0.25, "E"},
		// Real sheets.
		{"TickHero", 0, "hand"}, {"TickPool", 3, "hand"}, {"TickWide", 2.5, "hand"}, {"TickSkills", 20, "hand"},
		{"TickTemplates", 2, "hand"}, {"TickConditions", 20, "hand"}, {"TickAffixes", 60, "hand"}, {"TickEffects", 15, "hand"},
		{"TickFeedback", 15, "hand"}, {"TickListener", 25, "hand"}, {"Aura", 2, "E"}, {"BuffSet", 1.2, "E"},
		{"BuffEffect", 0.9, "E"}, {"BuffQueried", 0.5, "E"}, {"Desync10k", 4, "E"}, {"Rewind10k", 12, "E"},
		// Fights.
		{"Hit", 2.5, "E"}, {"Refused", 0.5, "E"}, {"Brawl5k", 6, "hand"},
	}
}

func memoryTargets() []target {
	return []target{
		{"Spawn", 600, "B/sheet"}, {"TickHero", 0, "B/sheet"}, {"TickWide", 20, "B/attribute"},
		{"TickSkills", 20, "B/attribute"}, {"TickAffixes", 8000, "B/sheet"},
	}
}

// judge returns the cells for the target and for whether x meets it.
func (t target) judge(x float64) (limit, met string) {
	if t.limit == 0 {
		return "none", ""
	}
	return fmt.Sprintf("%g %s", t.limit, t.unit), verdict(x <= t.limit)
}

// minSpeedUp is the target of Tick1M on two cores.
const minSpeedUp = 1.4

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

// time returns a benchmark's nanoseconds, per entity if it says so, or NaN if it did not run.
func (r results) time(name string) float64 {
	for _, unit := range []string{"ns/entity", "ns/op"} {
		if x, ok := r[name][unit]; ok {
			return x
		}
	}
	return math.NaN()
}

func (r results) table() string {
	var b strings.Builder
	b.WriteString("| Benchmark | gauge, ns | Yardstick, ns | Ratio | Target | Allocations | Met |\n|---|--:|--:|--:|--:|--:|---|\n")
	for _, t := range targets() {
		yardstick := r.time(t.name + "/" + t.unit)
		if t.unit == "E" {
			yardstick = r.time("Eval/exprlang")
		}
		for _, row := range [][2]string{{t.name + "/gauge", t.name}, {t.name + "/singly", t.name + ", one call each"}} {
			if own := r.time(row[0]); !math.IsNaN(own) {
				limit, met := t.judge(own / yardstick)
				fmt.Fprintf(&b, "| %s | %.1f | %.1f | %s %s | %s | %g | %s |\n",
					row[1], own, yardstick, threeDigits(own/yardstick), t.unit, limit, r[row[0]]["allocs/op"], met)
			}
		}
	}
	for _, t := range memoryTargets() {
		if bytes, ok := r[t.name+"/gauge"][t.unit]; ok {
			limit, met := t.judge(bytes)
			fmt.Fprintf(&b, "| %s, live heap | | | %s %s | %s | | %s |\n", t.name, threeDigits(bytes), t.unit, limit, met)
		}
	}
	if one, two := r.time("Tick1M/gauge"), r.time("Tick1M/gauge-2"); !math.IsNaN(two) {
		fmt.Fprintf(&b, "| Tick1M on two cores | %.1f | %.1f | %.2f× faster | %g× | %g | %s |\n",
			two, one, one/two, minSpeedUp, r["Tick1M/gauge-2"]["allocs/op"], verdict(one >= minSpeedUp*two))
	}
	return b.String()
}

func verdict(met bool) string {
	if met {
		return "yes"
	}
	return "**no**"
}

// threeDigits rounds to three digits, or to a whole number if that has more.
func threeDigits(x float64) string {
	if x >= 100 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3g", x)
}
