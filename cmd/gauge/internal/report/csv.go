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

// CSV writes a row for each run, at each step of the varied bases, with every number in full.
func CSV(w io.Writer, result *sim.Result) error {
	out := csv.NewWriter(w)
	for i, row := range result.Rows {
		names, series := columns(row)
		record := slices.Concat([]string{"run"}, result.Varied, names)
		if i == 0 {
			for i, name := range record {
				record[i] = chart.CSVText(name)
			}
			_ = out.Write(record) // the writer keeps its first error
		}
		bases := formatEach(row.Bases, num.Format)
		for run := 0; run < result.Runs && out.Error() == nil; run++ {
			record = append(append(record[:0], strconv.FormatUint(result.First+uint64(run), 10)), bases...)
			for _, values := range series {
				record = append(record, num.Format(values[run]))
			}
			_ = out.Write(record)
		}
	}
	out.Flush()
	return out.Error()
}

// columns puts the plain measures first, so that further flags move none of them.
func columns(row sim.Row) (names []string, series [][]float64) {
	for _, m := range row.Measures {
		names, series = append(names, m.Name), append(series, m.Values)
	}
	for _, m := range row.Measures {
		for _, w := range m.Weights {
			names, series = append(names, fmt.Sprintf("%s with %s += %s", m.Name, w.Name, num.Format(w.Step))), append(series, w.Values)
		}
		if m.Against != nil {
			names, series = append(names, m.Name+" against"), append(series, m.Against.Values)
		}
	}
	return names, series
}
