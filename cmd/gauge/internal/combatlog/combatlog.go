// Package combatlog writes an engine's runs as a tree, each under the run that set it off.
package combatlog

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// Follow writes the runs of a runner's engine to w, until it is cancelled.
func Follow(runner *script.Runner, w io.Writer) (cancel func()) {
	log := logger{runner}
	return runner.Engine().OnRun(func(run gauge.Run) {
		when := ""
		if run.Depth == 0 {
			when = chart.Rounded(run.Time.Seconds()) + "s"
		}
		indent := strings.Repeat("  ", run.Depth)
		fmt.Fprintf(w, "%-7s %s%s\n", when, indent, notation.Printable(log.heading(run)))
		for _, line := range log.details(run) {
			fmt.Fprintf(w, "%-7s %s| %s\n", "", indent, notation.Printable(line))
		}
	})
}

type logger struct{ *script.Runner }

func (l logger) heading(run gauge.Run) string {
	name := cmp.Or(run.Name, "do")
	if run.Query != 0 {
		name += "{" + l.Engine().Tags().Format(run.Query) + "}"
	}
	words := []string{l.NameOf(run.Entity) + ":", fmt.Sprintf(phrase(run), name)}
	if run.Kind == gauge.RunTrigger {
		words = append(words, "("+run.Part+")")
	}
	for _, role := range run.Roles {
		words = append(words, role.Name+"="+l.NameOf(role.Entity))
	}
	return strings.Join(words, " ")
}

// phrase says what happened, with %s for the rule's name.
func phrase(run gauge.Run) string {
	switch {
	case run.Kind == gauge.RunTrigger:
		return "%s fires"
	case run.Part == "on_use":
		return "uses %s"
	case run.Part == "on_apply":
		return "gains %s"
	case run.Part == "on_end":
		return "loses %s"
	case run.Part == "on_expire":
		return "%s has run out"
	case run.Kind == gauge.RunAbility:
		return "%s lands"
	case run.Kind == gauge.RunEffect:
		return "%s ticks"
	}
	return "%s"
}

func (l logger) details(run gauge.Run) []string {
	var lines []string
	if len(run.Rolls) > 0 {
		lines = append(lines, "rolled "+list("", run.Rolls))
	}
	if len(run.Variables) > 0 {
		lines = append(lines, list("$", run.Variables))
	}
	for _, w := range run.Writes {
		target := l.Engine().Name(w.Attribute)
		if w.Entity != run.Entity {
			target += " of " + l.NameOf(w.Entity)
		}
		line := fmt.Sprintf("%s %s %s: %s -> %s", target, w.Op, chart.Rounded(w.Amount), chart.Rounded(w.Before), chart.Rounded(w.After))
		if w.Wanted != w.After {
			line += ", clamped from " + chart.Rounded(w.Wanted)
		}
		lines = append(lines, line)
	}
	if run.Err != nil {
		lines = append(lines, "failed: "+run.Err.Error())
	}
	return lines
}

func list(prefix string, values []gauge.NamedValue) string {
	items := make([]string, len(values))
	for i, v := range values {
		items[i] = prefix + strings.TrimPrefix(v.Name, prefix) + " = " + chart.Rounded(v.Value)
	}
	return strings.Join(items, ", ")
}
