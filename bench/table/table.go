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
	limit float64
	unit  string // "E", or the name of the row's own yardstick
}

func targets() []target {
	return []target{
		{"Read", 0.01, "E"}, {"Eval", 0.07, "E"}, {"Compile", 0.4, "exprlang"}, {"Chain10", 0.55, "E"}, {"Buff", 0.6, "E"},
		{"Tagged", 0.4, "E"}, {"Swap", 0.38, "E"}, {"Instant", 0.25, "E"}, {"Fanout1k", 0.05, "E"}, {"Fanout100k", 0.08, "E"},
		{"Spawn", 1, "E"}, {"Despawn", 1, "E"}, {"Tick10k", 5, "hand"}, {"Tick100k", 5, "hand"}, {"Tick1M", 5, "hand"},
		{"TickMixed100k", 12, "hand"}, {"Sparse100k", 1, "E"}, {"Idle100k", 0.2, "E"}, {"Derive10k", 8, "hand"},
		{"Periodic10k", 0.3, "E"}, {"Checkpoint10k", 0.5, "E"},
	}
}

const (
	maxSheetBytes = 600
	minSpeedUp    = 1.5
)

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
				fmt.Fprintf(&b, "| %s | %.1f | %.1f | %.3g %s | %g %[5]s | %[7]g | %s |\n",
					row[1], own, yardstick, own/yardstick, t.unit, t.limit, r[row[0]]["allocs/op"], verdict(own <= t.limit*yardstick))
			}
		}
	}
	if bytes, ok := r["Spawn/gauge"]["B/sheet"]; ok {
		fmt.Fprintf(&b, "| Live heap per sheet | | | %.0f B | %d B | | %s |\n", bytes, maxSheetBytes, verdict(bytes <= maxSheetBytes))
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
