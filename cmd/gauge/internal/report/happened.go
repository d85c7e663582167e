package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
)

// happenedTables returns those about what happened in the runs of one row.
func (s Simulation) happenedTables(r sim.Row) []*table {
	if s.OtherName != "" {
		return tidied(slices.Concat(s.compared(r), own(r.Happened, " with "+s.Name))...)
	}
	return tidied(own(r.Happened, "")...)
}

func own(happened tally.Summary, suffix string) []*table {
	tables := append(sourceTables(happened.Sources), useTable(happened.Uses), rollTable(happened.Rolls), uptimeTable(happened.Uptimes))
	for _, t := range tables {
		t.Title += suffix
	}
	if len(happened.Scratch) > 0 {
		note := fmt.Sprintf("Left out as scratch: %s. To see one, add --attribute NAME.", strings.Join(happened.Scratch, ", "))
		tables = append(tables, &table{Notes: []string{note}})
	}
	return tables
}

func subject(key tally.Key) string { return key.Attribute + " " + key.Direction() }

func ruleName(rule string) string { return cmp.Or(rule, "(script)") }

// partName tells a part from the others of its rule. It is blank for what the rule did itself, if that is not split.
func partName(key tally.Key) string {
	name := key.Part
	if key.Tags != "" {
		name += "{" + key.Tags + "}"
	}
	if key.Of != "" {
		name += " on " + key.Of
	}
	return strings.TrimSpace(name)
}

// sourceTables returns one for each attribute and direction.
func sourceTables(sources []tally.Source) []*table {
	var tables []*table
	for i := 0; i < len(sources); i++ {
		source := sources[i]
		if len(tables) == 0 || tables[len(tables)-1].Title != subject(source.Key) {
			tables = append(tables, &table{Title: subject(source.Key), Columns: []column{
				text("by"), minor("uses"), minor("hits"), number("per run"), minor("±95%"),
				number("per second"), minor("±95%"), number("share"), minor("excess"),
			}})
		}
		r, name := row{Bar: source.Share}, ""
		isPart := func(i int) bool { return i < len(sources) && sources[i].Kind == tally.Part }
		switch {
		case source.Kind == tally.Dealer:
			name = source.By
			r = row{IsStrong: true}
		case source.Kind == tally.Part:
			name = cmp.Or(partName(source.Key), "itself")
			r.Depth = 2
		case isPart(i+1) && !isPart(i+2):
			// A rule with only one part shares its row.
			i++
			name = joined(ruleName(source.Rule), sources[i].Key)
			r.Depth = 1
		default:
			name = ruleName(source.Rule)
			r.Depth = 1
		}
		amount, err := briefly(source.Amount)
		var rate, rateErr string
		if !math.IsNaN(source.PerSecond.Mean) {
			rate, rateErr = briefly(source.PerSecond)
		}
		tables[len(tables)-1].add(r, name, blankOr(source.Uses), chart.Brief(source.Hits), amount, err,
			rate, rateErr, percent(source.Share), blankOr(source.Excess))
	}
	return tables
}

func joined(rule string, part tally.Key) string {
	if part.Part != "" {
		return rule + " > " + partName(part)
	}
	return strings.TrimSpace(rule + " " + partName(part))
}

func useTable(uses []tally.Use) *table {
	t := &table{Title: "Uses", Columns: []column{text("by"), text("ability or trigger"), number("per run"), number("±95%")}}
	most := 0.0
	for _, use := range uses {
		most = max(most, use.Times.Mean)
	}
	for _, use := range uses {
		times, err := estimate(use.Times)
		t.add(row{Bar: use.Times.Mean / most}, use.By, use.Rule, times, err)
	}
	return t
}

// placeOf says whose roll it is, down to the instant in which it stands.
func placeOf(roll tally.Roll) string {
	steps := []string{ruleName(roll.Rule), roll.Part, roll.Via}
	return strings.Join(slices.DeleteFunc(steps, func(step string) bool { return step == "" }), " > ")
}

func rollName(roll tally.Roll) string {
	if roll.IsPick {
		return fmt.Sprintf("%s is %d", roll.Roll, roll.Outcome)
	}
	return roll.Roll
}

func rollTable(rolls []tally.Roll) *table {
	t := &table{Title: "Rolls", Columns: []column{
		{Name: "by", IsText: true, IsMinor: true}, text("rule"), text("roll"), minor("per run"), number("came up"), minor("±95%"),
	}}
	for _, roll := range rolls {
		t.add(row{Bar: roll.Rate.Mean}, roll.By, placeOf(roll), rollName(roll), chart.Brief(roll.Tries), percent(roll.Rate.Mean), percent(roll.Rate.Error))
	}
	return t
}

func uptimeTable(uptimes []tally.Uptime) *table {
	t := &table{Title: "Uptimes", Columns: []column{text("entity"), text("effect"), number("uptime")}}
	for _, uptime := range uptimes {
		t.add(row{Bar: uptime.Share.Mean}, uptime.Entity, uptime.Effect, percent(uptime.Share.Mean))
	}
	return t
}
