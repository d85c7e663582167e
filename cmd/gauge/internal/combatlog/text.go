package combatlog

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// Printer returns a function that writes records as text. The engine names the members of enums.
func Printer(w io.Writer, e *gauge.Engine) func(Record) {
	p := printer{e}
	return func(r Record) {
		when := ""
		if r.Depth == 0 {
			when = chart.Rounded(r.Time) + "s"
		}
		indent := strings.Repeat("  ", r.Depth)
		fmt.Fprintf(w, "%-7s %s%s\n", when, indent, notation.Printable(r.Entity+": "+r.Heading()))
		for _, line := range p.details(r) {
			fmt.Fprintf(w, "%-7s %s| %s\n", "", indent, notation.Printable(line))
		}
	}
}

// Heading says what the record's entity did.
func (r Record) Heading() string {
	name := cmp.Or(r.Trigger, r.Rule, "do")
	if r.Tags != "" {
		name += "{" + r.Tags + "}"
	}
	words := []string{fmt.Sprintf(r.phrase(), name)}
	if r.Trigger != "" {
		words = append(words, "("+r.Rule+", "+r.Part+")")
	} else if r.Kind == gauge.RunTrigger {
		words = append(words, "("+r.Part+")")
	}
	for _, role := range r.Roles {
		words = append(words, role.Name+"="+role.Entity)
	}
	return strings.Join(words, " ")
}

// phrase says what happened, with %s for the rule's name.
func (r Record) phrase() string {
	switch {
	case r.Kind == gauge.RunTrigger:
		return "%s fires"
	case r.Part == "refused" && r.Kind == gauge.RunAbility:
		return "cannot use %s"
	case r.Part == "refused":
		return "does not gain %s"
	case r.Part == "on_use":
		return "uses %s"
	case r.Part == "on_apply":
		return "gains %s"
	case r.Part == "on_end":
		return "loses %s"
	case r.Part == "on_expire":
		return "%s has run out"
	case r.Kind == gauge.RunAbility:
		return "%s lands"
	case r.Kind == gauge.RunEffect:
		return "%s ticks"
	}
	return "%s"
}

type printer struct{ engine *gauge.Engine }

func (p printer) details(r Record) []string {
	var lines []string
	if len(r.Rolls) > 0 {
		lines = append(lines, "rolled "+p.list(r.Rolls))
	}
	if len(r.Variables) > 0 {
		lines = append(lines, p.list(r.Variables))
	}
	for _, w := range r.Writes {
		lines = append(lines, p.write(w, r.Entity))
	}
	if refusal := refusalOf(r); refusal != "" {
		lines = append(lines, refusal)
	}
	if len(r.Skipped) > 0 {
		lines = append(lines, "did not call the game's "+strings.Join(r.Skipped, ", "))
	}
	if r.Failure != "" {
		lines = append(lines, "failed: "+r.Failure)
	}
	return lines
}

func refusalOf(r Record) string {
	text := r.Refusal
	if r.Cancelled {
		text = "cancelled by a trigger"
	}
	switch r.Repeats {
	case 0:
		return text
	case 1:
		return text + " (and once more)"
	}
	return fmt.Sprintf("%s (and %d more times)", text, r.Repeats)
}

func (p printer) write(w Write, runsOn string) string {
	target := w.Attribute
	if w.Of != runsOn {
		target += " of " + w.Of
	}
	line := fmt.Sprintf("%s %s %s: %s -> %s", target, w.Op, p.number(w.Amount), p.number(w.Before), p.number(w.After))
	if w.Wanted != w.After {
		line += ", clamped from " + p.number(w.Wanted)
	}
	return line
}

func (p printer) list(values []Named) string {
	items := make([]string, len(values))
	for i, v := range values {
		items[i] = v.Name + " = " + p.number(v.Value)
	}
	return strings.Join(items, ", ")
}

func (p printer) number(x float64) string {
	if name, isMember := p.engine.EnumName(x); isMember {
		return name
	}
	return chart.Rounded(x)
}
