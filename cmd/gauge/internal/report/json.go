package report

import (
	"encoding/json"
	"io"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

type jsonResult struct {
	Runs     int           `json:"runs"`
	Measures []jsonMeasure `json:"measures"`
	jsonHappened
	Against  *jsonOtherSide `json:"against,omitempty"`
	Warnings []string       `json:"warnings"`
}

type jsonOtherSide struct {
	Name string `json:"name"`
	jsonHappened
}

type jsonHappened struct {
	Sources []jsonSource `json:"sources"`
	Flows   []jsonFlow   `json:"flows"`
	Uses    []jsonUse    `json:"uses"`
	Rolls   []jsonRoll   `json:"rolls"`
	Uptimes []jsonUptime `json:"uptimes"`
}

// A jsonRow gives the varied numbers at which something was measured.
type jsonRow struct {
	At map[string]float64 `json:"at,omitempty"`
}

type jsonMeasure struct {
	Name string `json:"name"`
	jsonRow
	Mean     jsonNumber      `json:"mean"`
	Error    jsonNumber      `json:"error"`
	Interval []float64       `json:"interval,omitempty"`
	TimedOut int             `json:"timed_out"`
	Min      float64         `json:"min"`
	P5       float64         `json:"p5"`
	P50      float64         `json:"p50"`
	P95      float64         `json:"p95"`
	Max      float64         `json:"max"`
	MinRun   uint64          `json:"min_run"`
	P50Run   uint64          `json:"p50_run"`
	MaxRun   uint64          `json:"max_run"`
	Weights  []jsonWeight    `json:"weights"`
	Against  *jsonComparison `json:"against,omitempty"`
}

type jsonWeight struct {
	Name     string     `json:"name"`
	PerPoint jsonNumber `json:"per_point"`
	Error    jsonNumber `json:"error"`
	TimedOut int        `json:"timed_out"`
}

type jsonComparison struct {
	Mean       jsonNumber `json:"mean"`
	Difference jsonNumber `json:"difference"`
	Error      jsonNumber `json:"error"`
	TimedOut   int        `json:"timed_out"`
}

type jsonSource struct {
	jsonRow
	Level          tally.Kind `json:"level"`
	Attribute      string     `json:"attribute"`
	Direction      string     `json:"direction"`
	By             string     `json:"by"`
	Rule           string     `json:"rule,omitempty"`
	Effect         string     `json:"effect,omitempty"`
	Tags           string     `json:"tags,omitempty"`
	Of             string     `json:"of,omitempty"`
	Uses           jsonNumber `json:"uses"`
	Hits           jsonNumber `json:"hits"`
	Amount         jsonNumber `json:"amount"`
	Error          jsonNumber `json:"error"`
	PerSecond      jsonNumber `json:"per_second"`
	PerSecondError jsonNumber `json:"per_second_error"`
	Share          jsonNumber `json:"share"`
	Excess         jsonNumber `json:"excess"`
}

type jsonFlow struct {
	jsonRow
	Attribute string     `json:"attribute"`
	Of        string     `json:"of"`
	Direction string     `json:"direction"`
	By        string     `json:"by"`
	Rule      string     `json:"rule"`
	Trigger   string     `json:"trigger,omitempty"`
	Via       string     `json:"via,omitempty"`
	Amount    jsonNumber `json:"amount"`
	Times     jsonNumber `json:"times"`
	Excess    jsonNumber `json:"excess"`
}

type jsonUse struct {
	jsonRow
	By    string     `json:"by"`
	Rule  string     `json:"rule"`
	Times jsonNumber `json:"times"`
	Error jsonNumber `json:"error"`
}

type jsonRoll struct {
	jsonRow
	By      string     `json:"by"`
	Rule    string     `json:"rule"`
	Effect  string     `json:"effect,omitempty"`
	Via     string     `json:"via,omitempty"`
	Roll    string     `json:"roll"`
	Outcome int        `json:"outcome"`
	Tries   jsonNumber `json:"tries"`
	Rate    jsonNumber `json:"rate"`
	Error   jsonNumber `json:"error"`
}

type jsonUptime struct {
	jsonRow
	Entity string     `json:"entity"`
	Effect string     `json:"effect"`
	Uptime jsonNumber `json:"uptime"`
}

// A jsonNumber is null if it cannot be worked out.
type jsonNumber float64

func (x jsonNumber) MarshalJSON() ([]byte, error) {
	if !num.Finite(float64(x)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(x))
}

// JSON writes the result for a program, with every number in full.
func (s Simulation) JSON(w io.Writer) error {
	nothing := jsonHappened{[]jsonSource{}, []jsonFlow{}, []jsonUse{}, []jsonRoll{}, []jsonUptime{}}
	out := jsonResult{Runs: s.Runs, Measures: []jsonMeasure{}, jsonHappened: nothing, Warnings: append([]string{}, s.Warnings...)}
	if s.OtherName != "" {
		out.Against = &jsonOtherSide{s.OtherName, nothing}
	}
	for _, r := range s.Rows {
		at := jsonRow{map[string]float64{}}
		for i, name := range s.Varied {
			at.At[name] = r.At[i]
		}
		for _, m := range r.Measures {
			out.Measures = append(out.Measures, newJSONMeasure(m, at))
		}
		out.add(r.Happened, at)
		if out.Against != nil {
			out.Against.add(r.OtherHappened, at)
		}
	}
	return Indented(w, out)
}

// Indented writes JSON in the way that all of the command's reports do.
func Indented[Value any](w io.Writer, value Value) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

func newJSONMeasure(m sim.Measure, at jsonRow) jsonMeasure {
	out := jsonMeasure{
		Name: m.Name, jsonRow: at, Mean: jsonNumber(m.Mean), Error: jsonNumber(m.Error), TimedOut: m.TimedOut,
		Min: m.Min, P5: m.P5, P50: m.P50, P95: m.P95, Max: m.Max,
		MinRun: m.MinRun, P50Run: m.MedianRun, MaxRun: m.MaxRun, Weights: []jsonWeight{},
	}
	if ones, isShare := stats.Ones(m.Values); isShare {
		low, high := stats.Wilson(ones, len(m.Values))
		out.Interval = []float64{low, high}
	}
	for _, w := range m.Weights {
		out.Weights = append(out.Weights, jsonWeight{w.Name, jsonNumber(w.PerPoint.Mean), jsonNumber(w.PerPoint.Error), w.TimedOut})
	}
	if c := m.Against; c != nil {
		out.Against = &jsonComparison{jsonNumber(c.Mean), jsonNumber(c.Difference.Mean), jsonNumber(c.Difference.Error), c.TimedOut}
	}
	return out
}

func (out *jsonHappened) add(happened tally.Summary, at jsonRow) {
	for _, s := range happened.Sources {
		out.Sources = append(out.Sources, jsonSource{
			jsonRow: at, Level: s.Kind, Attribute: s.Attribute, Direction: s.Direction(),
			By: s.By, Rule: s.Rule, Effect: s.Part, Tags: s.Tags, Of: s.Of,
			Uses: jsonNumber(s.Uses), Hits: jsonNumber(s.Hits), Amount: jsonNumber(s.Amount.Mean), Error: jsonNumber(s.Amount.Error),
			PerSecond: jsonNumber(s.PerSecond.Mean), PerSecondError: jsonNumber(s.PerSecond.Error),
			Share: jsonNumber(s.Share), Excess: jsonNumber(s.Excess),
		})
	}
	for _, f := range happened.Flows {
		out.Flows = append(out.Flows, jsonFlow{
			jsonRow: at, Attribute: f.Attribute, Of: f.Of, Direction: f.Direction(), By: f.By, Rule: f.Rule, Trigger: f.Trigger, Via: f.Via,
			Amount: jsonNumber(f.Amount.Mean), Times: jsonNumber(f.Hits), Excess: jsonNumber(f.Excess),
		})
	}
	for _, u := range happened.Uses {
		out.Uses = append(out.Uses, jsonUse{at, u.By, u.Rule, jsonNumber(u.Times.Mean), jsonNumber(u.Times.Error)})
	}
	for _, r := range happened.Rolls {
		out.Rolls = append(out.Rolls, jsonRoll{
			jsonRow: at, By: r.By, Rule: r.Rule, Effect: r.Part, Via: r.Via, Roll: r.Roll, Outcome: r.Outcome,
			Tries: jsonNumber(r.Tries), Rate: jsonNumber(r.Rate.Mean), Error: jsonNumber(r.Rate.Error),
		})
	}
	for _, u := range happened.Uptimes {
		out.Uptimes = append(out.Uptimes, jsonUptime{at, u.Entity, u.Effect, jsonNumber(u.Share.Mean)})
	}
}
