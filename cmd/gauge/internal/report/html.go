package report

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

//go:embed page.html page.css
var pageFiles embed.FS

const (
	// mostOpenRows is the length past which a table of a sweep is folded.
	mostOpenRows = 24
	// mostFileBytes is how much of one file a page shows.
	mostFileBytes = 1 << 20
)

// A page is all that the template shows. Its drawings place things in percentages and have
// no view box, so they stretch to any width while their text keeps its size.
type page struct {
	Program, Heading string
	Origin
	Plots  []plot
	Tables []*table
	// Runs are those that have a timeline, and RunsNote says which they are.
	Runs     []runView
	RunsNote string
	Happened []*table
	Folds    []fold
	Extremes []extreme
}

// A fold is some tables that open at a click.
type fold struct {
	Title  string
	Tables []*table
}

// An extreme is a run at one end of a measure.
type extreme struct {
	What, Value, Command string
	Run                  uint64
}

// HTML writes one page that needs no other file and has no script.
func (s Simulation) HTML(w io.Writer) error {
	p := page{Program: "gauge sim", Heading: s.heading(), Origin: s.Origin, Extremes: s.extremes()}
	for _, t := range s.measureTables() {
		if len(s.Rows) > 1 && len(t.Rows) > mostOpenRows {
			p.Folds = append(p.Folds, fold{t.Title, []*table{t}})
			p.Tables = append(p.Tables, &table{Notes: t.Notes})
		} else {
			p.Tables = append(p.Tables, t)
		}
	}
	if len(s.Rows) == 1 {
		p.Plots = s.histograms()
		p.Happened = s.happenedTables(s.Rows[0])
	} else {
		p.Plots = s.curves()
		for _, r := range s.Rows {
			p.Folds = append(p.Folds, fold{"What happened at " + s.at(r), s.happenedTables(r)})
		}
	}
	if err := s.addTimelines(&p); err != nil {
		return err
	}
	return p.write(w)
}

func (s Simulation) extremes() []extreme {
	var all []extreme
	for i, r := range s.Rows {
		for _, m := range r.Measures {
			name := m.Name
			if len(s.Varied) > 0 {
				name += " at " + s.at(r)
			}
			if m.Min != m.Max {
				all = append(all,
					extreme{"The lowest " + name, chart.Brief(m.Min), s.ReplayCommand(i, m.MinRun), m.MinRun},
					extreme{"The highest " + name, chart.Brief(m.Max), s.ReplayCommand(i, m.MaxRun), m.MaxRun})
			}
		}
	}
	return all
}

func (p page) write(w io.Writer) error {
	t, err := template.ParseFS(pageFiles, "page.html", "page.css")
	if err != nil {
		return err
	}
	return t.Execute(w, p)
}

// A fileView is a rule file or a table, as text.
type fileView struct{ Name, Text string }

// Texts returns the files that the result was made from.
func (p page) Texts() []fileView {
	var views []fileView
	for _, file := range p.Files {
		text, _, _ := transform.Bytes(document.Decoder(), file.Data) // what it cannot read shows as such
		switch {
		case bytes.IndexByte(text, 0) >= 0:
			text = fmt.Appendf(nil, "(%d bytes that are not text)", len(file.Data))
		case len(text) > mostFileBytes:
			text = fmt.Appendf(text[:mostFileBytes:mostFileBytes], "\n(and %d more bytes)", len(text)-mostFileBytes)
		}
		views = append(views, fileView{file.Name, strings.ReplaceAll(strings.ToValidUTF8(string(text), "\uFFFD"), "\r\n", "\n")})
	}
	return views
}

// A share is a place or a length in a drawing, from 0 to 100.
type share float64

func (s share) String() string { return chart.Digits(math.Round(float64(s)*100)/100, 5) + "%" }

// A stretch is a part of a table's column of bars.
type stretch struct{ Left, Width share }

// Bars returns the bar and the whisker of each row, or nil if the table has none.
func (t *table) Bars() [][2]stretch {
	if !slices.ContainsFunc(t.Rows, func(r row) bool { return r.Bar != 0 }) {
		return nil
	}
	axis := chart.Axis{To: 100}
	for _, r := range t.Rows {
		if r.Bar-r.Whisker < 0 {
			axis.Low = -1
		}
		if r.Bar+r.Whisker > 0 {
			axis.High = 1
		}
	}
	between := func(a, b float64) stretch {
		left := axis.Place(min(a, b))
		return stretch{share(left), share(axis.Place(max(a, b)) - left)}
	}
	bars := make([][2]stretch, len(t.Rows))
	for i, r := range t.Rows {
		bars[i] = [2]stretch{between(0, r.Bar), between(r.Bar-r.Whisker, r.Bar+r.Whisker)}
	}
	return bars
}

// Class returns the style of a column's cells.
func (c column) Class() string {
	class := "number"
	if c.IsText {
		class = "name"
	}
	if c.IsMinor {
		class += " minor"
	}
	return class
}
