package gauge

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/expr"
)

// ParseModifier reads "TARGET[{TAGS}] OP FORMULA [when FORMULA] [priority N]",
// with OP one of += -= increased more *= /= =. The formulas are compiled by the
// call that receives the modifier. An error is an *[expr.Error].
func ParseModifier(text string) (Modifier, error) {
	l, err := parseLine(text, true)
	if err != nil {
		return Modifier{}, err
	}
	m := Modifier{Attribute: l.target, Tags: l.tags, Op: l.op, Value: Formula(l.value.text), When: l.when.text, Priority: l.priority}
	if strings.Trim(l.value.text, "-.0123456789") == "" {
		if x, err := strconv.ParseFloat(l.value.text, 64); err == nil {
			m.Value = Number(x)
		}
	}
	return m, nil
}

// A line is a modifier, or a line of an instant, taken apart.
type line struct {
	text               string
	target, tags, role string
	op                 Op
	value, when        piece
	priority           int
}

// A piece is a formula, and its offset in the line.
type piece struct {
	text  string
	start int
}

func (l *line) errorAt(offset int, format string, args ...any) error {
	return &expr.Error{Source: l.text, Column: utf8.RuneCountInString(l.text[:offset]) + 1, Message: fmt.Sprintf(format, args...)}
}

// relocate turns an error inside a piece into one inside the line.
func (l *line) relocate(p piece, err error) error {
	var inner *expr.Error
	if !errors.As(err, &inner) {
		return err
	}
	return &expr.Error{Source: l.text, Column: utf8.RuneCountInString(l.text[:p.start]) + inner.Column, Message: inner.Message}
}

func (l *line) skipSpace(at int) int {
	return len(l.text) - len(strings.TrimLeftFunc(l.text[at:], unicode.IsSpace))
}

func parseLine(text string, isModifier bool) (*line, error) {
	l := &line{text: text}
	at, err := l.parseTarget(isModifier)
	if err != nil {
		return nil, err
	}
	if at, err = l.parseOp(at, isModifier); err != nil {
		return nil, err
	}
	return l, l.parseFormulas(at, isModifier)
}

func (l *line) parseTarget(isModifier bool) (int, error) {
	at, n := l.skipSpace(0), 0
	if l.target, n = expr.ScanName(l.text[at:]); n == 0 || l.target == "" {
		return 0, l.errorAt(at, "a line starts with the name of an attribute; put an unusual name in backticks")
	}
	at = l.skipSpace(at + n)
	if strings.HasPrefix(l.text[at:], "{") {
		inner, _, closed := strings.Cut(l.text[at+1:], "}")
		if !isModifier {
			return 0, l.errorAt(at, "a base has no tags")
		} else if !closed {
			return 0, l.errorAt(at, "the tags have no closing }")
		}
		l.tags, at = strings.TrimSpace(inner), l.skipSpace(at+len(inner)+2)
	}
	if strings.HasPrefix(l.text[at:], "@") {
		if isModifier {
			return 0, l.errorAt(at, "a modifier changes the entity it is on, so its target takes no @")
		}
		if l.role, n = expr.ScanName(l.text[at+1:]); n == 0 || l.role == "" {
			return 0, l.errorAt(at, "@ needs the name of a role")
		}
		at = l.skipSpace(at + 1 + n)
	}
	return at, nil
}

func (l *line) parseOp(at int, isModifier bool) (int, error) {
	rest := l.text[at:]
	for l.op = Add; l.op <= Override; l.op++ {
		after, found := strings.CutPrefix(rest, l.op.String())
		if isWord := l.op == Increased || l.op == More; isWord {
			next, _ := utf8.DecodeRuneInString(after)
			found = found && isModifier && !unicode.IsLetter(next) && !unicode.IsDigit(next) && next != '_'
		}
		if found && !strings.HasPrefix(after, "=") {
			return len(l.text) - len(after), nil
		}
	}
	ops := "= += -= *= /="
	if isModifier {
		ops = "+= -= increased more *= /= ="
	}
	if strings.HasPrefix(rest, "−") || strings.HasPrefix(rest, "–") || strings.HasPrefix(rest, "—") {
		return 0, l.errorAt(at, "this is a typographic dash; write -=")
	}
	return 0, l.errorAt(at, "expected one of %s after %s", ops, expr.QuoteName(l.target))
}

// parseFormulas splits the rest at "when" and "priority". Those are only
// keywords where an operator is due, so attributes may have those names.
func (l *line) parseFormulas(start int, isModifier bool) error {
	current, end := &l.value, len(l.text)
	current.start = l.skipSpace(start)
	operand := false // the last token ended one
	for at := current.start; at < end; at = l.skipSpace(at) {
		word, n := l.token(at)
		switch {
		case operand && word == "when" && current == &l.value:
			current.text = strings.TrimSpace(l.text[current.start:at])
			current, operand = &l.when, false
			current.start = l.skipSpace(at + n)
		case operand && word == "priority" && isModifier:
			var err error
			if l.priority, err = strconv.Atoi(strings.TrimSpace(l.text[at+n:])); err != nil {
				return l.errorAt(l.skipSpace(at+n), "priority takes a whole number, and comes last")
			}
			end = at
		default:
			operand = word != "and" && word != "or" && word != "not" && !strings.Contains("+-*/%^<>=!&|?:,({@$", word)
		}
		at += n
	}
	if current.text = strings.TrimSpace(l.text[current.start:end]); current.text == "" {
		return l.errorAt(current.start, "a formula is missing here")
	}
	return nil
}

// token returns the name, as written, or else the single character at an offset.
func (l *line) token(at int) (string, int) {
	_, n := expr.ScanName(l.text[at:])
	if n == 0 {
		_, n = utf8.DecodeRuneInString(l.text[at:])
	}
	return l.text[at : at+n], n
}
