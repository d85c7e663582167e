package expr

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Error says where and why a formula does not compile.
type Error struct {
	Source  string // the whole formula
	Column  int    // counted in runes from the start of Source, from 1
	Message string
}

// Error returns one line, such as `column 7: unknown function "flor"`.
func (e *Error) Error() string { return fmt.Sprintf("column %d: %s", e.Column, e.Message) }

// Caret returns two lines: the line of the formula that has the error, and a ^
// under the place. A long line is cut to the part around it.
func (e *Error) Caret() string {
	const reach = 60
	var before, after []rune
	column := 0
	for _, r := range e.Source {
		column++
		if r == '\n' {
			if column >= e.Column {
				break
			}
			before = before[:0]
			continue
		}
		if unicode.IsControl(r) {
			r = ' '
		}
		if column < e.Column {
			before = append(before, r)
		} else if len(after) < reach {
			after = append(after, r)
		} else {
			after = append(after, '…')
			break
		}
	}
	if len(before) > reach+1 {
		before = before[len(before)-reach-1:]
		before[0] = '…'
	}
	return string(before) + string(after) + "\n" + strings.Repeat(" ", len(before)) + "^"
}

// errorAt returns an error at a byte offset of source.
func errorAt(source string, offset int, message string) *Error {
	return &Error{Source: source, Column: utf8.RuneCountInString(source[:offset]) + 1, Message: message}
}

// quote puts a piece of a formula in a message, keeping that to one short line.
func quote(text string) string { return fmt.Sprintf("%.60q", text) }
