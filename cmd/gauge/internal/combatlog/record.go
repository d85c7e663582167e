// Package combatlog writes an engine's runs as a tree, each under the run that set it off.
package combatlog

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// A Record is a [gauge.Run] with names in the place of handles. It can be kept, and written as JSON.
type Record struct {
	// Time is in seconds.
	Time    float64       `json:"time"`
	Depth   int           `json:"depth"`
	Entity  string        `json:"entity"`
	Kind    gauge.RunKind `json:"kind"`
	Rule    string        `json:"rule"`
	Part    string        `json:"part,omitempty"`
	Trigger string        `json:"trigger,omitempty"`
	Tags    string        `json:"tags,omitempty"`

	Roles     []Role  `json:"roles,omitempty"`
	Rolls     []Named `json:"rolls,omitempty"`
	Variables []Named `json:"variables,omitempty"`
	Writes    []Write `json:"writes,omitempty"`

	Refusal   string   `json:"refusal,omitempty"`
	Repeats   int      `json:"repeats,omitempty"`
	Cancelled bool     `json:"cancelled,omitempty"`
	Skipped   []string `json:"skipped,omitempty"`
	Failure   string   `json:"failure,omitempty"`
}

// A Role is a role and who had it.
type Role struct {
	Name   string `json:"name"`
	Entity string `json:"entity"`
}

// Named is a roll or a variable.
type Named struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// A Write is a [gauge.Write].
type Write struct {
	Attribute string  `json:"attribute"`
	Of        string  `json:"of"`
	Op        string  `json:"op"`
	Amount    float64 `json:"amount"`
	Before    float64 `json:"before"`
	Wanted    float64 `json:"wanted"`
	After     float64 `json:"after"`
}

// Follow passes on the records of a runner's engine. A record comes after the one that set it off.
func Follow(runner *script.Runner, take func(Record)) {
	runner.Engine().OnRun(func(run gauge.Run) { take(newRecord(runner, &run)) })
}

func newRecord(runner *script.Runner, run *gauge.Run) Record {
	e := runner.Engine()
	r := Record{
		Time: float64(run.Time) / 1e9, Depth: run.Depth, Entity: runner.NameOf(run.Entity),
		Kind: run.Kind, Rule: run.Name, Part: run.Part, Trigger: run.Trigger,
		Refusal: run.Refusal, Repeats: run.Repeats, Cancelled: run.Cancelled, Skipped: slices.Clone(run.Skipped),
	}
	if run.Query != 0 {
		r.Tags = e.Tags().Format(run.Query)
	}
	for _, role := range run.Roles {
		r.Roles = append(r.Roles, Role{role.Name, runner.NameOf(role.Entity)})
	}
	for _, roll := range run.Rolls {
		r.Rolls = append(r.Rolls, Named{roll.Name, roll.Value})
	}
	for _, variable := range run.Variables {
		r.Variables = append(r.Variables, Named{"$" + strings.TrimPrefix(variable.Name, "$"), variable.Value})
	}
	for _, w := range run.Writes {
		r.Writes = append(r.Writes, Write{e.Name(w.Attribute), runner.NameOf(w.Entity), w.Op.String(), w.Amount, w.Before, w.Wanted, w.After})
	}
	if run.Err != nil {
		r.Failure = run.Err.Error()
	}
	return r
}
