package serve

import (
	"bytes"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/transform"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/inspector"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// files is what the rule files held at one moment.
//
// Saves are found by reading the files again and comparing. Unlike events or
// time stamps, that holds for editors that rename over a file, for links,
// network drives and patterns that gain a match.
type files []file

type file struct {
	name string
	data []byte
	err  error
}

func readFiles(patterns []string) (all files) {
	rulefile.Files(patterns...)(func(name string, r io.Reader, err error) {
		f := file{name: name, err: err}
		if err == nil {
			f.data, f.err = io.ReadAll(io.LimitReader(r, document.MaxBytes+1)) // one more, to be refused as too long
		}
		all = append(all, f)
	})
	return all
}

func (all files) equal(other files) bool {
	return slices.EqualFunc(all, other, func(a, b file) bool {
		return a.name == b.name && bytes.Equal(a.data, b.data) && (a.err == nil) == (b.err == nil)
	})
}

// source is the files as a [rulefile.Source].
func (all files) source(read func(name string, r io.Reader, err error)) {
	for _, f := range all {
		read(f.name, bytes.NewReader(f.data), f.err)
	}
}

// excerptReach is how many characters of a line are shown on each side of a problem.
const excerptReach = 80

// notices gives each problem the line it is about.
func (all files) notices(problems []document.Problem, warning bool) (notices []inspector.Notice) {
	lines := map[string][]string{}
	for _, p := range problems {
		if lines[p.File] == nil {
			lines[p.File] = all.lines(p.File)
		}
		notice := inspector.Notice{Warning: warning, File: p.File, Line: p.Line, Column: p.Column, Message: p.Err.Error()}
		if p.Line >= 1 && p.Line <= len(lines[p.File]) {
			line := []rune(strings.TrimSuffix(lines[p.File][p.Line-1], "\r"))
			at := min(max(p.Column-1, 0), len(line))
			notice.Before, notice.After = string(line[max(at-excerptReach, 0):at]), string(line[at:min(at+excerptReach, len(line))])
		}
		notices = append(notices, notice)
	}
	return notices
}

func (all files) lines(name string) []string {
	var text []byte
	if i := slices.IndexFunc(all, func(f file) bool { return f.name == name }); i >= 0 {
		text, _, _ = transform.Bytes(document.Decoder(), all[i].data) // what cannot be decoded has no excerpt
	}
	return strings.Split(string(text), "\n")
}
