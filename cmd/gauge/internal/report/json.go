package report

import (
	"encoding/json"
	"io"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

type jsonResult struct {
	Runs     int           `json:"runs"`
	Measures []jsonMeasure `json:"measures"`
	Flows    []jsonFlow    `json:"flows"`
	Uptimes  []jsonUptime  `json:"uptimes"`
}

// A jsonRow gives the varied bases at which something was measured.
type jsonRow struct {
	At map[string]float64 `json:"at,omitempty"`
}

type jsonMeasure struct {
	Name string `json:"name"`
	jsonRow
	Mean    number          `json:"mean"`
	Error   number          `json:"error"`
	Min     float64         `json:"min"`
	P5      float64         `json:"p5"`
	P50     float64         `json:"p50"`
	P95     float64         `json:"p95"`
	Max     float64         `json:"max"`
	Weights []jsonWeight    `json:"weights"`
	Against *jsonComparison `json:"against,omitempty"`
}

type jsonWeight struct {
	Name     string `json:"name"`
	PerPoint number `json:"per_point"`
	Error    number `json:"error"`
}

type jsonComparison struct {
	Mean       number `json:"mean"`
	Difference number `json:"difference"`
	Error      number `json:"error"`
}

type jsonFlow struct {
	jsonRow
	Attribute string `json:"attribute"`
	Of        string `json:"of"`
	Direction string `json:"direction"`
	By        string `json:"by"`
	Rule      string `json:"rule"`
	Trigger   string `json:"trigger,omitempty"`
	Via       string `json:"via,omitempty"`
	Amount    number `json:"amount"`
	Times     number `json:"times"`
	Excess    number `json:"excess"`
}

type jsonUptime struct {
	jsonRow
	Entity string  `json:"entity"`
	Effect string  `json:"effect"`
	Uptime float64 `json:"uptime"`
}

// A number is null if it cannot be worked out.
type number float64

func (x number) MarshalJSON() ([]byte, error) {
	if !num.Finite(float64(x)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(x))
}

// JSON writes the result for a program, with every number in full.
func JSON(w io.Writer, result *sim.Result) error {
	out := jsonResult{result.Runs, []jsonMeasure{}, []jsonFlow{}, []jsonUptime{}}
	for _, row := range result.Rows {
		at := jsonRow{map[string]float64{}}
		for i, name := range result.Varied {
			at.At[name] = row.Bases[i]
		}
		for _, m := range row.Measures {
			measure := jsonMeasure{m.Name, at, number(m.Mean), number(m.Error), m.Min, m.P5, m.P50, m.P95, m.Max, []jsonWeight{}, nil}
			for _, w := range m.Weights {
				measure.Weights = append(measure.Weights, jsonWeight{w.Name, number(w.PerPoint.Mean), number(w.PerPoint.Error)})
			}
			if c := m.Against; c != nil {
				measure.Against = &jsonComparison{number(c.Mean), number(c.Difference.Mean), number(c.Difference.Error)}
			}
			out.Measures = append(out.Measures, measure)
		}
		for _, f := range row.Flows {
			out.Flows = append(out.Flows, jsonFlow{at, f.Attribute, f.To, f.Direction(), f.By, f.Rule, f.Trigger, f.Via, number(f.Amount), number(f.Times), number(f.Excess)})
		}
		for _, u := range row.Uptimes {
			out.Uptimes = append(out.Uptimes, jsonUptime{at, u.Entity, u.Effect, u.Share})
		}
	}
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(out)
}
