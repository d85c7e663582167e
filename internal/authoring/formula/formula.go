// Package formula tells the tools what the formulas of loaded rules refer to.
package formula

import (
	"errors"
	"iter"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A Reader compiles formulas only to look at their references, so it takes any
// unknown function for one of the game's. In its programs, each of those gives [Unknown],
// and so does each curve and lookup.
type Reader struct{ env *expr.Env }

// Unknown stands for a number that only a game can tell. It is not 0 or 1, so that
// it changes whatever it is added to or multiplied with.
const Unknown = 1000.5

// NewReader returns a reader for the rules that an engine has loaded.
func NewReader(e *gauge.Engine) Reader {
	r := Reader{expr.NewEnv(e.Tags())}
	// These may hide a built-in function such as roll, so they cannot wait until they are missed.
	rules := e.Rules()
	for _, curve := range rules.Curves {
		r.define(curve.Name)
	}
	for _, lookup := range rules.Lookups {
		r.define(lookup.Name)
	}
	return r
}

// define makes a name callable, and reports whether it was not before.
func (r Reader) define(name string) bool {
	return r.env.DefineFunc(name, -1, func([]float64) float64 { return Unknown }) == nil
}

// Compile returns nil for a formula that is blank or malformed.
func (r Reader) Compile(text string) *expr.Program {
	if text == "" {
		return nil
	}
	for {
		program, err := expr.Compile(text, r.env)
		if err == nil {
			return program
		}
		if !r.define(unknownFunction(err)) {
			return nil
		}
	}
}

// unknownFunction returns the name of the function that an error misses, or "".
func unknownFunction(err error) string {
	var fault *expr.Error
	if !errors.As(err, &fault) || !strings.HasPrefix(fault.Message, "unknown function") {
		return ""
	}
	name, _ := expr.ScanName(string([]rune(fault.Source)[fault.Column-1:]))
	return name
}

// Refs yields the references of a formula in the order of its text, those in
// the arguments of a snapshot or a roll too.
func (r Reader) Refs(text string) iter.Seq[expr.Ref] {
	return func(yield func(expr.Ref) bool) { walk(r.Compile(text), true, yield) }
}

// LiveRefs is [Reader.Refs], but does not go into snapshots.
func (r Reader) LiveRefs(text string) iter.Seq[expr.Ref] {
	return func(yield func(expr.Ref) bool) { walk(r.Compile(text), false, yield) }
}

func walk(program *expr.Program, intoSnapshots bool, yield func(expr.Ref) bool) bool {
	if program == nil {
		return true
	}
	for _, ref := range program.Refs() {
		if !yield(ref) {
			return false
		}
		inner := ref.Arguments()
		if ref.Kind == expr.Snapshot && intoSnapshots {
			inner = []*expr.Program{ref.Inner}
		}
		for _, argument := range inner {
			if !walk(argument, intoSnapshots, yield) {
				return false
			}
		}
	}
	return true
}

// OfLine returns the formulas of a line. Those that it lacks are blank.
func OfLine(l *line.Line) []line.Piece { return append(Amounts(l), Clauses(l)...) }

// Amounts returns the formulas of a line in which $index counts: its right side and its arguments.
func Amounts(l *line.Line) []line.Piece {
	pieces := []line.Piece{l.Value}
	for _, arg := range l.Params {
		pieces = append(pieces, arg.Value)
	}
	return pieces
}

// Clauses returns the formulas of a line that say whether, to whom and how often it happens.
func Clauses(l *line.Line) []line.Piece { return []line.Piece{l.Count, l.When, l.By, l.Limit, l.Times} }

// OfText returns the formulas in the braces of a text that the engine has accepted.
func OfText(text string) (formulas []string) {
	for {
		_, rest, found := strings.Cut(text, "{")
		if !found {
			return formulas
		}
		if strings.HasPrefix(rest, "{") { // a brace that is only text
			text = rest[1:]
			continue
		}
		depth := 1 // tags have braces too
		end := notation.IndexFunc(rest, func(r rune) bool {
			switch r {
			case '{':
				depth++
			case '}':
				depth--
			}
			return depth == 0
		})
		if end < 0 {
			return formulas
		}
		shown := rest[:end]
		if as := strings.LastIndex(shown, " as "); as >= 0 && !strings.Contains(shown[as:], "`") {
			shown = shown[:as]
		}
		formulas = append(formulas, shown)
		text = rest[end+1:]
	}
}

// Parties returns the roles and aliases that a reference names.
func Parties(ref expr.Ref) []string {
	if ref.Kind == expr.Same {
		return slices.DeleteFunc([]string{ref.Name, ref.Alias}, func(name string) bool { return name == "" || name == "self" })
	}
	if ref.Alias == "" {
		return nil
	}
	return []string{ref.Alias}
}

// Constants returns the names that read as constants, the members of enums too.
func Constants(rules gauge.Rules) map[string]bool {
	names := map[string]bool{}
	for _, constant := range rules.Constants {
		names[constant.Name] = true
	}
	for _, enum := range rules.Enums {
		for _, member := range enum.Members {
			names[enum.Name+"."+member] = true
		}
	}
	return names
}
