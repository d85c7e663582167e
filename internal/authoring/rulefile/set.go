// Package rulefile turns rule files into [gauge.Rules] and remembers where
// each rule was written, so that what the engine finds wrong can be shown at
// its file, line and column. Package rules is its public face.
package rulefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// noFile stands in a message that is about no file in particular.
const noFile = "(no file)"

// engineProblems is the count at which the engine stops looking; see [gauge.Problems].
const engineProblems = 200

// A Set is what some files say, taken together.
type Set struct {
	// Files names the rule files in the order in which they were read, and Tables their tables.
	Files, Tables []string
	// Rules is complete only if Check or Load finds no problem.
	Rules gauge.Rules
	// Script holds the commands of all the scripts, without comments.
	Script []document.Text
	// Choices and StandIns are for the command, as Script is. They are in file order.
	Choices  []Choice
	StandIns []StandIn
	// Warnings are slips that do not keep the set from loading, in file order. Load reports them.
	Warnings []document.Problem

	places       map[Path]document.Text
	attributes   map[[2]string]document.Text // by template and attribute
	rows         map[Path]*tableRow          // by the path of the rule
	templateRows map[string]*tableRow        // by name
	members      [][]document.Text           // the first cell of each member of each enum
	tablesRead   map[*document.Table]*table
	problems     []document.Problem

	// causes are the faults of whole rows and columns that problems already tells of.
	causes map[finding]int
	// lacksTable is set if a table could not be read. The engine would then miss all that it defines.
	lacksTable bool

	// The input is kept to be decoded again, for an engine that holds parents or constants of its own.
	input
	// needsEngine is set if a name was looked for that the files do not define.
	needsEngine bool
}

// An input is the files of a set, parsed.
type input struct {
	ruleFiles []ruleFile
	tables    map[*document.Node]parsedTable // by the key that names them

	extraInstants []ExtraInstant
}

type ruleFile struct {
	name     string
	roots    []*document.Node
	problems []document.Problem
	folder   folder // zero if the text came from no folder
}

// A Path names a rule as [gauge.Problem] does, with slashes between the steps:
// "templates/1/attributes/3/max".
type Path string

// Key returns the path of a key under p.
func (p Path) Key(key string) Path { return p + "/" + Path(key) }

// Index returns the path of an item under p.
func (p Path) Index(i int) Path { return p.Key(strconv.Itoa(i)) }

// Read reads the sources as one rule set. What is wrong with them is kept for
// [Set.Check] and [Set.Load], which add what the engine finds.
func Read(sources ...Source) *Set {
	in := input{tables: map[*document.Node]parsedTable{}}
	for _, source := range sources {
		source(func(name string, r io.Reader, err error) {
			f := ruleFile{name: name}
			if err != nil {
				f.problems = []document.Problem{{Position: document.Start(name), Err: err}}
			} else {
				f.roots, f.problems = document.Read(name, r)
			}
			if r, ok := r.(inFolder); ok {
				f.folder = r.folder
			}
			in.ruleFiles = append(in.ruleFiles, f)
		})
	}
	return decode(in, gauge.Rules{})
}

// beside returns the set as it reads beside the rules that e holds.
func (s *Set) beside(e *gauge.Engine) *Set {
	if s.needsEngine {
		if held := e.Rules(); len(held.Templates)+len(held.Effects)+len(held.Abilities)+len(held.Constants)+len(held.Enums) > 0 {
			return decode(s.input, held)
		}
	}
	return s
}

// Check returns all that would keep the set from loading into e, in file order,
// together with any that the caller found.
func (s *Set) Check(e *gauge.Engine, more ...document.Problem) []document.Problem {
	s = s.beside(e)
	return s.with(e.CheckRules(s.Rules), more...)
}

// Load loads the set into e. If it returns problems, nothing has changed. Otherwise
// it gives e a report for each warning, whose Err is a [document.Problem].
func (s *Set) Load(e *gauge.Engine) []document.Problem {
	if s = s.beside(e); len(s.problems) > 0 {
		return s.with(e.CheckRules(s.Rules))
	}
	if err := e.LoadRules(s.Rules); err != nil {
		return s.with(err)
	}
	for _, warning := range s.Warnings {
		e.Report(gauge.Report{Err: warning})
	}
	return nil
}

// with returns the set's own problems and those in an error from the engine.
func (s *Set) with(err error, more ...document.Problem) []document.Problem {
	all := slices.Concat(s.problems, more)
	var found gauge.Problems
	if err != nil && !errors.As(err, &found) {
		found = gauge.Problems{{Err: err}}
	}
	if s.lacksTable {
		found = nil
	}
	diagnosis := diagnosis{set: s, causes: maps.Clone(s.causes)}
	folded := 0
	for _, p := range found {
		if problem, isNew := diagnosis.problem(s.placeOf(p), p.Err); isNew {
			all = append(all, problem)
		} else {
			folded++
		}
	}
	all = s.Sort(all)
	if len(all) > document.MaxProblems || len(found) >= engineProblems && folded < len(found)/2 {
		all = all[:min(len(all), document.MaxProblems)]
		all = append(all, document.Problem{Position: all[len(all)-1].Position, Err: errors.New("too many problems; any others are not shown until these are mended")})
	}
	return all
}

// placeOf returns the text that one of the engine's problems is about.
func (s *Set) placeOf(p gauge.Problem) document.Text {
	path := Path(strings.Join(p.Path, "/"))
	// A constant has one path for both its name and its formula.
	if formula, ok := s.places[path.Key("value")]; ok && errors.As(p.Err, new(*expr.Error)) {
		return formula
	}
	return s.Place(path)
}

// Sort puts problems in file order, and drops those that a YAML alias repeats.
func (s *Set) Sort(problems []document.Problem) []document.Problem {
	order := make(map[string]int, len(s.Files))
	for i, name := range slices.Concat(s.Files, s.Tables) {
		order[name] = i
	}
	slices.SortStableFunc(problems, func(a, b document.Problem) int {
		return cmp.Or(order[a.File]-order[b.File], a.Line-b.Line, a.Column-b.Column)
	})
	seen := map[string]bool{}
	return slices.DeleteFunc(problems, func(p document.Problem) bool {
		message := p.Error()
		repeated := seen[message]
		seen[message] = true
		return repeated
	})
}

// Place returns the text of a rule, or else of the nearest rule around it. A
// template, attribute, instant or effect is placed at its name.
func (s *Set) Place(p Path) document.Text {
	if cell, ok := s.placeInRow(p); ok {
		return cell
	}
	if cell, ok := s.placeOfMember(p); ok {
		return cell
	}
	for p != "" {
		if text, ok := s.places[p]; ok {
			return text
		}
		p = p[:max(strings.LastIndexByte(string(p), '/'), 0)]
	}
	if len(s.Files) == 0 {
		return document.Typed(noFile, 1, "")
	}
	return document.Typed(s.Files[0], 1, "")
}

// PlaceAttribute returns the name of an attribute in a template, or else the
// name of the template.
func (s *Set) PlaceAttribute(template, attribute string) document.Text {
	if text, ok := s.attributes[[2]string{template, attribute}]; ok {
		return text
	}
	if row := s.templateRows[template]; row != nil {
		return row.place(target{"attributes", attribute})
	}
	if text, ok := s.attributes[[2]string{template}]; ok {
		return text
	}
	return s.Place("")
}

// Fault places an error in the text that caused it: at the very character if a
// formula in that text is at fault, and otherwise at its start.
func Fault(text document.Text, err error) document.Problem {
	var fault *expr.Error
	if errors.As(err, &fault) && fault.Source != "" {
		// The last match, because a short formula may also occur in the target's name.
		if i := strings.LastIndex(text.Value, fault.Source); i >= 0 {
			at := text.From(i).Column(fault.Column)
			if err = (withoutColumn{err, fault}); startsAnotherLine(text, at) {
				err = fmt.Errorf(`%w; YAML joins this line to the one above, so start each line of a list with "- "`, err)
			}
			return at.Problem(err)
		}
	}
	// The engine gets a modifier's tags apart from its line, so it can only name the one at fault.
	if _, n := expr.ScanName(text.Value); n > 0 {
		if between, braces, found := text.From(n).Cut('{'); found && between.Value == "" {
			braces, _, _ = braces.Cut('}')
			for _, tag := range braces.Split('|') {
				if strings.Contains(err.Error(), "tag "+strconv.Quote(tag.Value)) {
					return tag.Problem(err)
				}
			}
		}
	}
	return text.Problem(err)
}

// startsAnotherLine reports whether the end of a text is on a new line of the
// file, and reads as a modifier or a line of its own.
func startsAnotherLine(text, end document.Text) bool {
	before := text.Slice(0, len(text.Value)-len(end.Value)).Trim()
	if before.Value == "" || before.From(len(before.Value)).Position().Line == end.Position().Line {
		return false
	}
	first, _, _ := strings.Cut(end.Value, " ")
	_, err := gauge.ParseModifier(end.Value)
	return err == nil || slices.Contains([]string{"do", "apply", "use", "remove", "end", "then", "refuse"}, first) ||
		strings.HasPrefix(first, "$") || strings.HasPrefix(first, "stacks(") || strings.HasPrefix(first, "remaining(")
}

// withoutColumn drops a column within a formula, which would only be confused
// with the column within the file.
type withoutColumn struct {
	error
	fault *expr.Error
}

func (e withoutColumn) Error() string {
	return strings.Replace(e.error.Error(), e.fault.Error(), e.fault.Message, 1)
}

func (e withoutColumn) Unwrap() error { return e.error }
