package report

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/best"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
)

// A Search is the result of a search for the best build, with all that a report adds to it.
type Search struct {
	Result *best.Result
	Origin
	// SimCommand simulates the best build.
	SimCommand string
}

// mostChoiceColumns is how many choices get a column each. Any more are told by how they differ from the first build's.
const mostChoiceColumns = 4

func (s Search) heading() string {
	r := s.Result
	goal := "highest"
	if r.Minimize {
		goal = "lowest"
	}
	return fmt.Sprintf("The %s %s: %s, seed %d", goal, r.Measure, count(r.Runs, "run"), r.Seed)
}

func (s Search) tables() []*table { return tidied(s.builds(), s.swaps()) }

func (s Search) builds() *table {
	r := s.Result
	t := &table{Title: "Builds", Columns: []column{text("#")}, Notes: s.notes()}
	if len(r.Choices) > mostChoiceColumns {
		t.Columns = append(t.Columns, text("build"))
	} else {
		for _, name := range r.Choices {
			t.Columns = append(t.Columns, text(name))
		}
	}
	t.Columns = append(t.Columns, number(r.Measure), minor("±95%"), number("behind"), minor("±95%"))
	for _, requirement := range r.Requirements {
		t.Columns = append(t.Columns, minor(requirement.Measure))
	}
	t.Columns = append(t.Columns, text(""))
	for i, b := range r.Builds {
		cells := append([]string{strconv.Itoa(i + 1)}, s.options(i)...)
		mean, err := estimate(b.Estimate)
		behind, behindErr := estimate(b.Behind)
		if i == 0 {
			behind, behindErr = "", ""
		}
		cells = append(cells, mean, err, behind, behindErr)
		for _, x := range b.Required {
			required, _ := estimate(x)
			cells = append(cells, required)
		}
		t.add(row{IsStrong: i == 0}, append(cells, remark(b))...)
	}
	return t
}

// options returns the cells that tell which build one is.
func (s Search) options(place int) []string {
	options, first := s.Result.Builds[place].Options, s.Result.Builds[0].Options
	if len(options) <= mostChoiceColumns {
		return options
	}
	if place == 0 {
		return []string{"the best"}
	}
	var changes []string
	for i, option := range options {
		if option != first[i] {
			changes = append(changes, s.Result.Choices[i]+"="+option)
		}
	}
	return []string{"but " + strings.Join(changes, ", ")}
}

func remark(b best.Build) string {
	var remarks []string
	if b.IsRuledOut {
		remarks = append(remarks, "fails --require")
	}
	if b.IsUnfinished {
		remarks = append(remarks, "often does not finish")
	}
	if b.TimedOut > 0 {
		remarks = append(remarks, fmt.Sprintf("timed out in %d of %d", b.TimedOut, b.Runs))
	}
	if b.IsTied {
		remarks = append(remarks, "tied with the first")
	}
	return strings.Join(remarks, ", ")
}

func (s Search) notes() []string {
	r := s.Result
	var notes []string
	if r.IsInterrupted {
		notes = append(notes, "The search was interrupted; these are the best so far.")
	}
	tried := fmt.Sprintf("It tried all %s.", count(r.Tried, "build"))
	if float64(r.Tried) < r.All {
		tried = fmt.Sprintf("It did not try all builds, only %d of %s, so a better one may exist.", r.Tried, chart.Brief(r.All))
	}
	notes = append(notes, fmt.Sprintf("%s The figures come from %s of each.", tried, count(r.RunsEach, "fresh run")))
	return append(notes, "To look at the best: "+s.SimCommand)
}

func (s Search) swaps() *table {
	r := s.Result
	t := &table{Title: "Each option, with the rest as in the best build", Columns: []column{
		text("choice"), text("option"), number("change in " + r.Measure), minor("±95%"), text(""),
	}}
	greatest := 0.0
	for _, swap := range r.Swaps {
		greatest = max(greatest, reach(swap.Behind))
	}
	for _, swap := range r.Swaps {
		change := s.change(swap)
		mean, err := estimate(change)
		switch {
		case swap.IsBest:
			t.add(row{IsStrong: true}, swap.Choice, swap.Option, "", "", "in the best build")
		case swap.IsRefused:
			t.add(row{}, swap.Choice, swap.Option, "", "", "the rules refuse it")
		default:
			t.add(bar(change, greatest), swap.Choice, swap.Option, signed(mean), err, remark(swap.Build))
		}
	}
	if r.UntriedSwaps > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("No runs were left for %s.", count(r.UntriedSwaps, "other option")))
	}
	return t
}

// change returns how a swap moves the measure.
func (s Search) change(swap best.Swap) stats.Estimate {
	change := swap.Behind
	if !s.Result.Minimize && change.Mean != 0 {
		change.Mean = -change.Mean
	}
	return change
}

// Text writes aligned tables for a terminal.
func (s Search) Text(w io.Writer) error { return writeTables(w, s.heading(), s.tables()) }

// HTML writes one page that needs no other file and has no script.
func (s Search) HTML(w io.Writer) error {
	return page{Program: "gauge best", Heading: s.heading(), Origin: s.Origin, Tables: s.tables()}.write(w)
}

type jsonSearch struct {
	Runs        int          `json:"runs"`
	Builds      []jsonBuild  `json:"builds"`
	Options     []jsonOption `json:"options"`
	Tried       int          `json:"tried"`
	TriedAll    bool         `json:"tried_all"`
	Interrupted bool         `json:"interrupted"`
	Warnings    []string     `json:"warnings"`
}

type jsonBuild struct {
	Choices     map[string]string `json:"choices"`
	Mean        jsonNumber        `json:"mean"`
	Error       jsonNumber        `json:"error"`
	Behind      jsonNumber        `json:"behind"`
	BehindError jsonNumber        `json:"behind_error"`
	Tied        bool              `json:"tied"`
	Runs        int               `json:"runs"`
	TimedOut    int               `json:"timed_out"`
	Unfinished  bool              `json:"unfinished"`
}

type jsonOption struct {
	Choice   string     `json:"choice"`
	Option   string     `json:"option"`
	Change   jsonNumber `json:"change"`
	Error    jsonNumber `json:"error"`
	TimedOut int        `json:"timed_out"`
	RuledOut bool       `json:"ruled_out"`
}

// JSON writes the result for a program, with every number in full.
func (s Search) JSON(w io.Writer) error {
	r := s.Result
	out := jsonSearch{
		Runs: r.Runs, Options: []jsonOption{}, Tried: r.Tried, TriedAll: float64(r.Tried) == r.All,
		Interrupted: r.IsInterrupted, Warnings: append([]string{}, s.Warnings...),
	}
	for _, b := range r.Builds {
		choices := map[string]string{}
		for i, name := range r.Choices {
			choices[name] = b.Options[i]
		}
		out.Builds = append(out.Builds, jsonBuild{
			Choices: choices, Mean: jsonNumber(b.Mean), Error: jsonNumber(b.Error),
			Behind: jsonNumber(b.Behind.Mean), BehindError: jsonNumber(b.Behind.Error),
			Tied: b.IsTied, Runs: b.Runs, TimedOut: b.TimedOut, Unfinished: b.IsUnfinished,
		})
	}
	for _, swap := range r.Swaps {
		change := s.change(swap)
		if swap.IsRefused {
			change = stats.Estimate{Mean: math.NaN(), Error: math.NaN()}
		}
		out.Options = append(out.Options, jsonOption{
			Choice: swap.Choice, Option: swap.Option, Change: jsonNumber(change.Mean), Error: jsonNumber(change.Error),
			TimedOut: swap.TimedOut, RuledOut: swap.IsRuledOut || swap.IsRefused,
		})
	}
	return Indented(w, out)
}
