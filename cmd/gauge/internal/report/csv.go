package report

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// CSV writes a row for each run, at each step of what is varied, with every number in full.
// A column that timed out in any run has a second one at the end, which is 1 in those runs.
func (s Simulation) CSV(w io.Writer) error {
	names, _ := columns(s.Rows[0])
	heading := slices.Concat([]string{"run"}, s.Varied, names)
	timedOut := s.columnsThatTimedOut()
	for _, i := range timedOut {
		heading = append(heading, names[i]+" timed out")
	}
	for i, name := range heading {
		heading[i] = chart.CSVText(name)
	}
	out := csv.NewWriter(w)
	_ = out.Write(heading) // the writer keeps its first error
	var record []string
	for _, r := range s.Rows {
		_, series := columns(r)
		at := formatEach(r.At, num.Format)
		for run := 0; run < s.Runs && out.Error() == nil; run++ {
			record = append(record[:0], strconv.FormatUint(s.First+uint64(run), 10))
			record = append(record, at...)
			for _, column := range series {
				record = append(record, num.Format(column.Values[run]))
			}
			for _, i := range timedOut {
				record = append(record, oneIf(series[i].TimedOutIn(run)))
			}
			_ = out.Write(record)
		}
	}
	out.Flush()
	return out.Error()
}

func oneIf(condition bool) string {
	if condition {
		return "1"
	}
	return "0"
}

func (s Simulation) columnsThatTimedOut() []int {
	var places []int
	for _, r := range s.Rows {
		_, series := columns(r)
		for i, column := range series {
			if column.TimedOut > 0 {
				places = append(places, i)
			}
		}
	}
	slices.Sort(places)
	return slices.Compact(places)
}

// columns puts the plain measures first, so that further flags move none of them.
func columns(r sim.Row) (names []string, series []sim.Series) {
	add := func(name string, column sim.Series) {
		names = append(names, name)
		series = append(series, column)
	}
	for _, m := range r.Measures {
		add(m.Name, m.Series)
	}
	for _, m := range r.Measures {
		for _, w := range m.Weights {
			add(fmt.Sprintf("%s with %s += %s", m.Name, w.Name, num.Format(w.Step)), w.Series)
		}
		if m.Against != nil {
			add(m.Name+" against", m.Against.Series)
		}
	}
	return names, series
}
