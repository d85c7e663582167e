package inspector

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// maxDetails is the most roles, variables, rolls, writes and lines that a record has of each.
const maxDetails = 24

// A record is a run as the page's log shows it.
type record struct {
	// Number rises from record to record, and Place counts its journal's runs, recorded or not.
	Number uint64  `json:"number"`
	Place  uint64  `json:"place"`
	Time   float64 `json:"time"`
	// Depth counts only the causes that are listed, or a run would seem to stem from the one above it.
	Depth     int          `json:"depth"`
	Kind      string       `json:"kind"`
	Name      string       `json:"name"`
	Part      string       `json:"part"`
	Trigger   string       `json:"trigger,omitempty"`
	Entity    ref          `json:"entity"`
	Tags      string       `json:"tags"`
	Roles     []link       `json:"roles"`
	Variables []namedValue `json:"variables"`
	Rolls     []namedValue `json:"rolls"`
	Writes    []logWrite   `json:"writes"`
	Lines     []line       `json:"lines"`
	More      int          `json:"more"`
	Refusal   string       `json:"refusal,omitempty"`
	Repeats   int          `json:"repeats,omitempty"`
	Cancelled bool         `json:"cancelled,omitempty"`
	Error     string       `json:"error,omitempty"`

	// idle is set for a period or a trigger that did nothing by itself, and caused for a run that another set off.
	idle, caused bool
}

// A line is one that a run looked at, with what its formulas read.
type line struct {
	Text     string       `json:"text"`
	Values   []namedValue `json:"values"`
	Happened bool         `json:"happened"`
}

type namedValue struct {
	Name string `json:"name"`
	// Value is nil if it is not finite, as in a run that failed.
	Value *float64 `json:"value"`
}

type logWrite struct {
	Entity    ref     `json:"entity"`
	Attribute string  `json:"attribute"`
	Before    float64 `json:"before"`
	Wanted    float64 `json:"wanted"`
	After     float64 `json:"after"`
}

func (in *Inspector) newRecord(run *gauge.Run) record {
	out := record{
		Number: in.log.nextNumber(), Time: run.Time.Seconds(), Kind: string(run.Kind), Name: run.Name, Part: run.Part,
		Entity: in.ids.ref(run.Entity), Tags: in.queryText(run.Query), idle: isIdle(run), caused: run.Depth > 0,
		Trigger: run.Trigger, Refusal: in.refusalOf(run), Repeats: run.Repeats, Cancelled: run.Cancelled,
	}
	if run.Err != nil {
		out.Error = run.Err.Error()
	}
	for _, role := range details(&out, run.Roles) {
		out.Roles = append(out.Roles, in.link(role.Name, role.Entity))
	}
	out.Variables = namedValues(details(&out, run.Variables))
	out.Rolls = namedValues(details(&out, run.Rolls))
	for _, traced := range details(&out, run.Lines) {
		out.Lines = append(out.Lines, line{traced.Text, namedValues(details(&out, traced.Values)), traced.Happened})
	}
	for _, w := range details(&out, run.Writes) {
		// All of a run's writes to one base carry the same numbers.
		shown := logWrite{in.ids.ref(w.Entity), in.engine.Name(w.Attribute), w.Before, w.Wanted, w.After}
		if run.Err == nil && !slices.Contains(out.Writes, shown) {
			out.Writes = append(out.Writes, shown)
		}
	}
	return out
}

// refusalOf words a run's refusal as the page's list of abilities does.
func (in *Inspector) refusalOf(run *gauge.Run) string {
	if run.Kind != gauge.RunAbility || run.Refusal != string(gauge.RefusalCooldown) {
		return run.Refusal
	}
	ab, ok := in.engine.Ability(run.Name)
	if ok && ab.Spec().Charges <= 1 && ab.Spec().ChargesFormula == "" {
		return coolingDown
	}
	return run.Refusal
}

func isIdle(run *gauge.Run) bool {
	polls := run.Kind == gauge.RunTrigger || run.Kind == gauge.RunEffect && run.Part == "do"
	if !polls || run.Err != nil {
		return false
	}
	// Setting a variable changes nothing by itself.
	acted := slices.ContainsFunc(run.Lines, func(traced gauge.LineTrace) bool { return traced.Happened && !strings.HasPrefix(traced.Text, "$") })
	return !acted && len(run.Writes)+len(run.Rolls) == 0
}

// details returns as many as a record holds, and counts the rest in it.
func details[T any](r *record, all []T) []T {
	kept, more := capped(all, maxDetails)
	r.More += more
	return kept
}

func namedValues(all []gauge.NamedValue) (out []namedValue) {
	for _, v := range all {
		shown := namedValue{Name: v.Name}
		if num.Finite(v.Value) {
			shown.Value = &v.Value
		}
		out = append(out, shown)
	}
	return out
}
