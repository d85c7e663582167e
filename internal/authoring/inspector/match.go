package inspector

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A fit is how well a name matches a text. The best is the lowest.
type fit int

const (
	fitExactly fit = iota
	fitInAnyCase
	fitAtStart
	fitInside
	// fitByTemplate is for an entity whose own name does not match.
	fitByTemplate
	noFit
)

// A matcher compares names with what somebody has typed.
type matcher struct {
	text string
	// folded is the text in lower case, and scratch the last name that was compared with it.
	folded, scratch []byte
}

func newMatcher(text string) matcher {
	text = strings.TrimSpace(text)
	return matcher{text: text, folded: []byte(strings.ToLower(text))}
}

// fit folds the name by hand, since strings.ToLower would leave the game garbage for each entity.
func (m *matcher) fit(name string) fit {
	if m.text == "" {
		return fitAtStart
	}
	m.scratch = m.scratch[:0]
	for _, r := range name {
		m.scratch = utf8.AppendRune(m.scratch, unicode.ToLower(r))
	}
	switch at := bytes.Index(m.scratch, m.folded); {
	case at < 0:
		return noFit
	case at > 0:
		return fitInside
	case len(m.scratch) > len(m.folded):
		return fitAtStart
	case name != m.text:
		return fitInAnyCase
	}
	return fitExactly
}

// matches returns the names that fit, the best first.
func (m *matcher) matches(names []string) []string {
	var byFit [noFit + 1][]string
	for _, name := range names {
		fit := m.fit(name)
		byFit[fit] = append(byFit[fit], name)
	}
	return slices.Concat(byFit[:noFit]...)
}

// byName orders names whatever their case, and puts orc2 before orc10.
func byName(a, b string) int {
	return cmp.Or(compareFolded(stem(a), stem(b)), len(a)-len(b), cmp.Compare(a, b))
}

// stem returns a name without the digits at its end.
func stem(name string) string {
	end := len(name)
	for end > 0 && '0' <= name[end-1] && name[end-1] <= '9' {
		end--
	}
	return name[:end]
}

func compareFolded(a, b string) int {
	for a != b && a != "" && b != "" {
		first, sizeOfFirst := utf8.DecodeRuneInString(a)
		second, sizeOfSecond := utf8.DecodeRuneInString(b)
		order := cmp.Compare(unicode.ToLower(first), unicode.ToLower(second))
		if order != 0 {
			return order
		}
		a, b = a[sizeOfFirst:], b[sizeOfSecond:]
	}
	return len(a) - len(b)
}
