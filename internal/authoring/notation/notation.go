// Package notation reads the small things that designers type, the same way
// in rule files, in scripts and on the command line: numbers, durations and
// names in backticks.
package notation

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Index returns the offset of the first c in s that is outside backticks, or -1.
func Index(s string, c rune) int {
	return IndexFunc(s, func(r rune) bool { return r == c })
}

// IndexFunc returns the offset of the first rune outside backticks that
// satisfies match, or -1.
func IndexFunc(s string, match func(rune) bool) int {
	quoted := false
	for i, r := range s {
		if r == '`' {
			quoted = !quoted
		} else if !quoted && match(r) {
			return i
		}
	}
	return -1
}

// IndexReference returns the offset of the first { or @ outside backticks, or
// -1. In a formula, that is where a name ends and its query or alias starts.
func IndexReference(name string) int {
	return IndexFunc(name, func(r rune) bool { return r == '{' || r == '@' })
}

// Unquote trims a name and takes off its backticks, if it has them.
func Unquote(name string) string {
	name = strings.TrimSpace(name)
	if len(name) >= 2 && name[0] == '`' && name[len(name)-1] == '`' {
		return strings.TrimSpace(strings.ReplaceAll(name[1:len(name)-1], "``", "`"))
	}
	return name
}

// Foreign finds the first character outside backticks that a word processor or
// a wrong encoding put in the place of a plain one. It returns the offset and
// what to do about it, or a nil error.
func Foreign(s string) (int, error) {
	if i := strings.IndexRune(s, utf8.RuneError); i >= 0 {
		return i, ErrEncoding
	}
	i := IndexFunc(s, func(r rune) bool { return r >= utf8.RuneSelf && strings.ContainsRune(dashes+quotes, r) })
	if i < 0 {
		return 0, nil
	}
	r, _ := utf8.DecodeRuneInString(s[i:])
	if strings.ContainsRune(dashes, r) {
		return i, fmt.Errorf("%q is a typographic minus or dash; type a plain -", r)
	}
	return i, fmt.Errorf("%q is a typographic quote; delete it or type a plain \"", r)
}

const (
	dashes = "−–—‐‑‒"
	quotes = "“”„‘’‚«»"
)

// ErrEncoding is the problem with bytes that are not text in a known encoding.
var ErrEncoding = errors.New("this character is not valid UTF-8; save the file as UTF-8")

// Printable puts a space for each control character, so that a name neither
// breaks its line nor steers the terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, s)
}

// Short cuts a text that is too long to repeat in a message.
func Short(s string) string {
	count := 0
	for i := range s {
		if count++; count > 60 {
			return s[:i] + "…"
		}
	}
	return s
}
