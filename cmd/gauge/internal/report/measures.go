package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/timeline"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A Simulation is the result of a job, with all that a report adds to it.
type Simulation struct {
	*sim.Result
	Origin
	// ReplayCommand returns the command that replays a run, at one row of what is varied.
	ReplayCommand func(row int, run uint64) string
	// Timeline records a run at the first row.
	Timeline func(run uint64) (*timeline.Timeline, error)
}

// sparkBins is the most characters of a histogram in the terminal.
const sparkBins = 16

func (s Simulation) heading() string {
	text := count(s.Runs, "run")
	if s.First > 0 {
		text += fmt.Sprintf(" from number %d", s.First)
	}
	return fmt.Sprintf("%s, seed %d", text, s.Seed)
}

// at names a row of what is varied.
func (s Simulation) at(r sim.Row) string {
	var settings []string
	for i, name := range s.Varied {
		settings = append(settings, name+"="+num.Format(r.At[i]))
	}
	return strings.Join(settings, ", ")
}

// byMeasure returns a table that has the rows of each measure together. Its first columns are what is varied.
func (s Simulation) byMeasure(title string, columns []column, fill func(*table, sim.Measure)) *table {
	t := &table{Title: title}
	for _, name := range s.Varied {
		t.Columns = append(t.Columns, text(name))
	}
	t.Columns = append(t.Columns, columns...)
	for i := range s.Rows[0].Measures {
		for _, r := range s.Rows {
			first := len(t.Rows)
			fill(t, r.Measures[i])
			for k := first; k < len(t.Rows); k++ {
				t.Rows[k].Cells = slices.Concat(formatEach(r.At, num.Format), t.Rows[k].Cells)
			}
		}
	}
	return t
}

// measureTables returns those about what the script prints.
func (s Simulation) measureTables() []*table { return tidied(s.measures(), s.weights(), s.against()) }

func timedOut(runs int) string {
	if runs == 0 {
		return ""
	}
	return strconv.Itoa(runs)
}

func (s Simulation) measures() *table {
	columns := []column{
		text("measure"), number("mean"), number("±95%"), number("timed out"),
		minor("min"), minor("p5"), minor("p50"), minor("p95"), minor("max"),
	}
	t := s.byMeasure("Measures", columns, func(t *table, m sim.Measure) {
		mean, err := estimate(m.Estimate)
		spread := formatEach([]float64{m.Min, m.P5, m.P50, m.P95, m.Max}, chart.Brief)
		spark := chart.NewHistogram(sparkBins, m.Values).Spark()
		t.add(row{Spark: spark}, append([]string{m.Name, mean, err, timedOut(m.TimedOut)}, spread...)...)
	})
	missed := 0
	for _, r := range s.Rows {
		missed += r.TimedOut
	}
	if missed > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("An until was never met in %d of %s: the tick timed out. What they printed after it is counted all the same.",
			missed, count(s.Runs*len(s.Rows), "run")))
	}
	return t
}

// perStep is what weights are drawn by, since the points of different stats have different units.
func perStep(w sim.Weighing) stats.Estimate {
	return stats.Estimate{Mean: float64(w.PerPoint.Mean * w.Step), Error: float64(w.PerPoint.Error * math.Abs(w.Step))}
}

func (s Simulation) weights() *table {
	columns := []column{text("measure"), text("weight"), number("per point"), number("±95%"), number("timed out"), minor("step"), minor("per step")}
	return s.byMeasure("Weights", columns, func(t *table, m sim.Measure) {
		greatest := 0.0
		for _, w := range m.Weights {
			greatest = max(greatest, reach(perStep(w)))
		}
		for _, w := range m.Weights {
			whole, _ := estimate(perStep(w))
			perPoint, err := estimate(w.PerPoint)
			t.add(bar(perStep(w), greatest), m.Name, w.Name, perPoint, err, timedOut(w.TimedOut), num.Format(w.Step), whole)
		}
	})
}

func (s Simulation) against() *table {
	columns := []column{text("measure"), minor(s.Name), minor(s.OtherName), number("difference"), number("±95%"), text(s.Name + " is"), number("timed out")}
	return s.byMeasure(s.Name+" against "+s.OtherName, columns, func(t *table, m sim.Measure) {
		c := m.Against
		if c == nil {
			return
		}
		own, _ := estimate(m.Estimate)
		other, _ := estimate(c.Estimate)
		difference, err := estimate(c.Difference)
		timeouts := ""
		if m.TimedOut+c.TimedOut > 0 {
			timeouts = fmt.Sprintf("%d and %d", m.TimedOut, c.TimedOut)
		}
		scale := max(math.Abs(c.Mean), reach(c.Difference))
		t.add(bar(c.Difference, scale), m.Name, own, other, signed(difference), err, inWords(c.Difference, c.Mean), timeouts)
		if len(s.Rows) == 1 && isClear(c.Difference) {
			back := stats.Estimate{Mean: -c.Difference.Mean, Error: c.Difference.Error}
			t.Notes = append(t.Notes, fmt.Sprintf("Going from %s to %s makes %s %s; the other way, %s.",
				s.OtherName, s.Name, m.Name, inWords(c.Difference, c.Mean), inWords(back, m.Mean)))
		}
	})
}

func isClear(difference stats.Estimate) bool { return math.Abs(difference.Mean) > difference.Error }

// inWords says which way a difference goes, and what share that is of the number that it starts from.
func inWords(difference stats.Estimate, from float64) string {
	switch {
	case difference.Mean == 0:
		return "the same"
	case !isClear(difference):
		return "not clearly different"
	}
	direction := "higher"
	if difference.Mean < 0 {
		direction = "lower"
	}
	if share := math.Abs(difference.Mean / from); num.Finite(share) {
		return percent(share) + " " + direction
	}
	return direction
}
