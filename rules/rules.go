// Package rules loads rule files, written in YAML or JSON, into an engine.
//
//   - Load files from disk, from an [fs.FS] such as an embedded folder, or
//     from a reader: [Load] with [Files], [FS] and [Reader].
//   - Read tables from workbooks, beside those in CSV: package rules/workbook.
//   - Reload them while the game runs: [Load] again.
//   - Find what is wrong with them, loading nothing: [Check] and [Problems].
//   - Have an editor complete them: [Schema].
//
// A file's script, choices and stand-ins are for the gauge command; loading passes
// over them. All else that a file can say, Go can say too, with [gauge.Rules].
// The format is described in docs/rule-files.md.
package rules

import (
	_ "embed"
	"io"
	"io/fs"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// A Source is one or more rule files, with the tables that they name. Those of [Files] and [FS] are read anew
// by each [Load], so one Source serves every reload.
type Source rulefile.Handle

// Files names files on disk. A path that names no file is tried as a pattern,
// as in [path/filepath.Glob]; one that matches nothing is a problem.
func Files(paths ...string) Source { return Source(rulefile.Hide(rulefile.Files(paths...))) }

// FS names the files of fsys that match the patterns, as in [fs.Glob]. A
// pattern that matches nothing is a problem.
func FS(fsys fs.FS, patterns ...string) Source {
	return Source(rulefile.Hide(rulefile.FS(fsys, patterns...)))
}

// Reader names one file that is read from r. Problems give name as its file.
// It has no folder, so it cannot have tables.
func Reader(name string, r io.Reader) Source { return Source(rulefile.Hide(rulefile.Reader(name, r))) }

// Load reads the sources as one rule set, in which any file may use what
// another defines, and loads it into e.
//
// A rule replaces an earlier one of its name, so loading again is a hot reload:
// live entities keep their bases, added modifiers, links and effects, and take
// the new formulas.
//
// The error is a [Problems] with all that is wrong, and then e is unchanged. What
// loads but is hardly meant, such as an empty file, goes to e's report handler.
func Load(e *gauge.Engine, sources ...Source) error { return asError(read(sources).Load(e)) }

// Check returns the error that [Load] would, and loads nothing.
func Check(e *gauge.Engine, sources ...Source) error { return asError(read(sources).Check(e)) }

func read(sources []Source) *rulefile.Set {
	var files []rulefile.Source
	for _, source := range sources {
		files = append(files, rulefile.Handle(source).Source())
	}
	return rulefile.Read(files...)
}

// A Problem is one thing wrong with a rule file.
type Problem struct {
	File string
	// Line and Column count from 1, and Column counts characters. A problem
	// with a whole file is at 1:1.
	Line, Column int
	Err          error
}

// Error returns one line: "file:line:column: cause".
func (p Problem) Error() string {
	return document.Problem{Position: document.Position{File: p.File, Line: p.Line, Column: p.Column}, Err: p.Err}.Error()
}

// Unwrap returns the cause.
func (p Problem) Unwrap() error { return p.Err }

// Problems lists all that is wrong with a rule set, in file order.
type Problems []Problem

// Error returns one line for each problem.
func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets [errors.Is] and [errors.As] see each problem.
func (ps Problems) Unwrap() []error {
	errs := make([]error, len(ps))
	for i, p := range ps {
		errs[i] = p
	}
	return errs
}

func asError(found []document.Problem) error {
	if len(found) == 0 {
		return nil
	}
	problems := make(Problems, len(found))
	for i, p := range found {
		problems[i] = Problem{p.File, p.Line, p.Column, p.Err}
	}
	return problems
}

//go:embed rules.schema.json
var schema string

// Schema returns the JSON Schema of rule files, with which editors complete
// keys and mark mistakes.
func Schema() string { return schema }
