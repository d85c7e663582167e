package document

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// A Text is a piece of a scalar that remembers where it was written.
type Text struct {
	Value  string
	origin locator
	start  int // the offset of Value in the whole scalar
}

type locator interface{ locate(offset int) Position }

// Typed returns a line that comes from no file, such as one typed at a prompt.
func Typed(name string, line int, value string) Text {
	return Text{Value: value, origin: typed{name, line, value}}
}

type typed struct {
	name  string
	line  int
	value string
}

func (t typed) locate(offset int) Position {
	return Position{t.name, t.line, utf8.RuneCountInString(t.value[:offset]) + 1}
}

// Position returns where the text starts.
func (t Text) Position() Position { return t.origin.locate(t.start) }

// Problem returns err, placed at the start of the text. In a table, it also names the column.
func (t Text) Problem(err error) Problem {
	if in, ok := t.origin.(cellOrigin); ok {
		err = in.named(err)
	}
	return Problem{t.Position(), err}
}

// Slice returns the part between two byte offsets.
func (t Text) Slice(from, to int) Text { return Text{t.Value[from:to], t.origin, t.start + from} }

// From returns the part from a byte offset on.
func (t Text) From(offset int) Text { return t.Slice(offset, len(t.Value)) }

// Column returns the part from a column on, counted in characters from 1.
func (t Text) Column(column int) Text {
	for i := range t.Value {
		if column--; column <= 0 {
			return t.From(i)
		}
	}
	return t.From(len(t.Value))
}

// Trim returns the text without the blanks around it.
func (t Text) Trim() Text {
	t = t.Slice(0, len(strings.TrimRightFunc(t.Value, unicode.IsSpace)))
	return t.From(len(t.Value) - len(strings.TrimLeftFunc(t.Value, unicode.IsSpace)))
}

// Cut splits the text at the first separator outside backticks, and trims both sides.
func (t Text) Cut(separator rune) (before, after Text, found bool) {
	i := notation.Index(t.Value, separator)
	if i < 0 {
		return t.Trim(), t.From(len(t.Value)), false
	}
	return t.Slice(0, i).Trim(), t.From(i + utf8.RuneLen(separator)).Trim(), true
}

// Split returns the pieces between separators outside backticks, trimmed,
// leaving out the empty ones.
func (t Text) Split(separator rune) []Text {
	var pieces []Text
	for more := true; more; {
		var piece Text
		if piece, t, more = t.Cut(separator); piece.Value != "" {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// Lines returns the lines, trimmed and without their # comments, leaving out
// the empty ones.
func (t Text) Lines() []Text {
	var lines []Text
	start := 0
	for value := range strings.Lines(t.Value) {
		if line, _, _ := t.Slice(start, start+len(value)).Cut('#'); line.Value != "" {
			lines = append(lines, line)
		}
		start += len(value)
	}
	return lines
}
