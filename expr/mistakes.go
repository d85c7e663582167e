package expr

import (
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// This file words the scanner's errors. Where a mistake is a habit from some
// other notation, the message says what to write here.

func (s *scanner) fail(offset int, message string) *Error { return errorAt(s.source, offset, message) }

func tooDeep() string {
	return "the formula is nested more than " + strconv.Itoa(MaxNesting) + " levels deep"
}

// unclosed reports that the innermost "(" or "?" lacks its other half.
func (s *scanner) unclosed() *Error {
	open := s.innermost()
	at := int(s.tokens[open.token].start)
	if open.symbol == '?' {
		return s.fail(at, `"?" has no ":" after it; write condition ? a : b`)
	}
	return s.fail(at, `"(" is never closed`)
}

// missing reports that what comes next is not what the grammar needs.
func (s *scanner) missing(what string) *Error {
	rest := s.source[s.pos:]
	if rest == "" {
		return s.fail(s.pos, "expected "+what+", but the formula ends")
	}
	_, n := ScanName(rest)
	switch {
	case rest[0] == '`' && backtickedLength(rest) == 0:
		return s.fail(s.pos, "this backtick is never closed")
	case rest[0] == '`' && n == 0:
		return s.fail(s.pos, "the name in backticks is blank")
	case isDigit(rest[0]):
		n = len(rest) - len(strings.TrimLeft(rest, "0123456789."))
	case n == 0:
		_, n = utf8.DecodeRuneInString(rest)
	}
	return s.fail(s.pos, "expected "+what+", found "+quote(rest[:n])+advice(rest[:n]))
}

func advice(found string) string {
	switch found {
	case `"`, "'":
		return "; there is no text in formulas, and an unusual name goes in backticks"
	case "AND", "And", "&":
		return "; write and"
	case "OR", "Or", "|":
		return "; write or"
	case "×", "·":
		return "; write *"
	case "÷":
		return "; write /"
	case "−", "–":
		return "; write -"
	case "[", "]":
		return "; group with ( and )"
	case "#":
		return "; formulas have no comments"
	case "then", "else", "if":
		return "; write condition ? a : b"
	}
	return ""
}

// checkOperator refuses what is not an operator, and what only looks like one.
func (s *scanner) checkOperator(known bool) *Error {
	switch b, next := s.peek(0), s.peek(1); {
	case b == '/' && next == '/':
		return s.fail(s.pos, `"//" is neither an operator nor a comment; to divide and round down, write floor(a / b)`)
	case b == '/' && next == '*':
		return s.fail(s.pos, "formulas have no comments")
	case b == '<' && next == '>':
		return s.fail(s.pos, `"<>" is not an operator; write !=`)
	case b == '=' && next != '=':
		return s.fail(s.pos, `"=" is not an operator; compare with ==, <= or >=`)
	case b == '%':
		return s.checkPercent()
	case b == '(':
		return s.fail(s.pos, `expected an operator, found "("; write * to multiply`)
	case !known:
		if left := s.tokens[len(s.tokens)-1]; left.symbol == '_' && !left.isRef {
			if advice, ok := dropUnit(s.source[left.start : s.pos+plainLength(s.source[s.pos:])]); ok {
				return s.fail(int(left.start), advice)
			}
		}
		return s.missing("an operator")
	}
	return nil
}

// dropUnit says what to write for a number with a unit of time, such as 2s,
// 250 ms or 1m30s, and reports false for any other text.
func dropUnit(text string) (string, bool) {
	short := strings.NewReplacer(
		"seconds", "s", "second", "s", "secs", "s", "sec", "s",
		"minutes", "m", "minute", "m", "mins", "m", "min", "m", "hours", "h", "hour", "h", " ", "",
	).Replace(text)
	d, err := time.ParseDuration(short)
	if err != nil || strings.Trim(short, "0") == "" {
		return "", false
	}
	return quote(text) + " has a unit, but a formula counts in plain seconds; drop the unit and write " +
		num.Format(float64(d)/float64(time.Second)), true
}

// checkPercent refuses a % that was meant as a percentage. "50% + a" and
// "100%-a" could be read as remainders, but nobody means them so; "7 % -3" and
// "7%3" are remainders.
func (s *scanner) checkPercent() *Error {
	at := s.pos
	left := s.tokens[len(s.tokens)-1]
	afterNumber := left.symbol == '_' && !left.isRef
	s.pos++
	s.skipSpace()
	next, afterNext, gap := s.peek(0), s.peek(1), s.pos > at+1
	_, _, operator := binaryOperator(s.source[s.pos:][:min(len(s.source)-s.pos, 8)] + " ")
	s.pos = at

	percentage := operator > 0 || next == 0 || strings.IndexByte("),?:", next) >= 0
	if next == '-' {
		attached := int(left.end) == at
		percentage = afterNumber && (attached || afterNext == ' ') || attached && gap && afterNext == ' '
	}
	switch {
	case !percentage:
		return nil
	case afterNumber:
		// Twelve digits drop the error of the division, which would only confuse.
		fraction, _ := strconv.ParseFloat(strconv.FormatFloat(left.value/100, 'g', 12, 64), 64)
		return s.fail(at, `"%" is the remainder, as in a % b; for a percentage write `+num.Format(fraction))
	}
	return s.fail(at, `"%" is the remainder, as in a % b; for a percentage divide by 100`)
}
