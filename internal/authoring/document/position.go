package document

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// MaxProblems limits the problems that are collected from one file.
const MaxProblems = 1000

// A Position is a place in a file. Lines and columns count from 1, and columns
// count characters.
type Position struct {
	File         string
	Line, Column int
}

// Start returns the first position of a file, which stands for all of it.
func Start(name string) Position { return Position{name, 1, 1} }

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// A Problem is an error with its place.
type Problem struct {
	Position
	Err error
}

// Error returns one line that starts with file:line:column.
func (p Problem) Error() string {
	return p.Position.String() + ": " + notation.Printable(p.Err.Error())
}

// Unwrap returns the cause.
func (p Problem) Unwrap() error { return p.Err }

// A file is the text that nodes point into.
type file struct {
	name     string
	runes    []rune
	lines    []int // the offset at which each line starts
	problems []Problem
}

func newFile(name, text string) *file {
	f := &file{name: name, runes: []rune(text)}
	f.lines = f.lineStarts("\n")
	return f
}

func (f *file) lineStarts(breaks string) []int {
	starts := []int{0}
	for i, r := range f.runes {
		if (r == '\n' || r >= utf8.RuneSelf) && strings.ContainsRune(breaks, r) {
			starts = append(starts, i+1)
		}
	}
	return starts
}

func (f *file) position(offset int) Position {
	line := sort.SearchInts(f.lines, offset+1)
	return Position{f.name, line, offset - f.lines[line-1] + 1}
}

// at returns the rune at an offset, or 0 outside the text.
func (f *file) at(offset int) rune {
	if offset < 0 || offset >= len(f.runes) {
		return 0
	}
	return f.runes[offset]
}

// skip returns the first offset from the given one whose rune does not match.
func (f *file) skip(offset int, match func(rune) bool) int {
	for offset < len(f.runes) && match(f.runes[offset]) {
		offset++
	}
	return offset
}

func (f *file) endOfLine(offset int) int {
	return f.skip(offset, func(r rune) bool { return r != '\n' })
}

func (f *file) problem(offset int, err error) {
	if len(f.problems) < MaxProblems {
		f.problems = append(f.problems, Problem{f.position(offset), err})
	}
}

// A step says that from one byte of a value on, value and file run in parallel.
type step struct{ inValue, inFile int }

// locate returns the position of a byte of the node's value.
func (n *Node) locate(offset int) Position {
	if n.steps == nil {
		n.steps = n.align()
	}
	i, found := slices.BinarySearchFunc(n.steps, offset, func(s step, offset int) int { return s.inValue - offset })
	if !found {
		i--
	}
	s := n.steps[i]
	return n.file.position(min(s.inFile+utf8.RuneCountInString(n.Value[s.inValue:offset]), len(n.file.runes)))
}

// align walks a value and its source side by side. Every style of scalar keeps
// the order of the characters that are not blank, and changes only the blanks
// between them and the spelling of escapes.
func (n *Node) align() []step {
	const stride = 256 // bounds the counting that locate does
	f, at := n.file, n.offset
	switch n.style {
	case singleQuoted, doubleQuoted:
		at++
	case literal, folded:
		at = f.endOfLine(at)
	}
	steps := []step{{0, at}}
	parallel := at
	for i, r := range n.Value {
		if !unicode.IsSpace(r) {
			at = n.skipBlanks(at)
			if last := &steps[len(steps)-1]; last.inValue == i {
				last.inFile = at
			} else if at != parallel || i-last.inValue > stride {
				steps = append(steps, step{i, at})
			}
			parallel = at
			_, width := n.sourceRune(at)
			at += width
		}
		parallel++
	}
	return steps
}

func (n *Node) skipBlanks(at int) int {
	for {
		blank, width := n.sourceRune(at)
		if !blank {
			return at
		}
		at += width
	}
}

// sourceRune tells whether the source at an offset stands for a blank, and how
// many runes it takes.
func (n *Node) sourceRune(at int) (blank bool, width int) {
	f := n.file
	r := f.at(at)
	if n.style == singleQuoted && r == '\'' {
		return false, 2
	}
	if n.style != doubleQuoted || r != '\\' {
		return unicode.IsSpace(r), 1
	}
	escape := f.at(at + 1)
	kind := strings.IndexRune("xuU", escape)
	if kind < 0 {
		return strings.ContainsRune("tnvfrN_LP \t\n", escape), 2
	}
	width = 2 + 2<<kind
	var code rune
	for i := 2; i < width; i++ {
		code = code<<4 | rune(strings.IndexRune("0123456789abcdef", unicode.ToLower(f.at(at+i))))
	}
	if 0xD800 <= code && code < 0xDC00 {
		width += 6 // the second half of a surrogate pair
	}
	return unicode.IsSpace(code), width
}
