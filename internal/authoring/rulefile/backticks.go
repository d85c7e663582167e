package rulefile

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// Tables are full of names such as half-elf. Written without backticks, one reads as
// a subtraction, and the engine's error is about one half of it.

// awkwardNames holds the names in a rule set that need backticks.
type awkwardNames struct{ constants, others []string }

func findAwkwardNames(rules *gauge.Rules) *awkwardNames {
	var names awkwardNames
	add := func(to *[]string, name string) {
		if _, plain := expr.ScanName(name); plain < len(name) && strings.ContainsFunc(name, unicode.IsLetter) {
			*to = append(*to, name)
		}
	}
	for _, enum := range rules.Enums {
		for _, member := range enum.Members {
			add(&names.constants, enum.Name+"."+member)
		}
	}
	for _, c := range rules.Constants {
		add(&names.constants, c.Name)
	}
	for _, c := range rules.Curves {
		add(&names.others, c.Name)
	}
	for _, l := range rules.Lookups {
		add(&names.others, l.Name)
	}
	for _, i := range rules.Instants {
		add(&names.others, i.Name)
	}
	for i := range rules.Effects {
		add(&names.others, rules.Effects[i].Name)
	}
	for i := range rules.Abilities {
		add(&names.others, rules.Abilities[i].Name)
	}
	return &names
}

// missingBackticks returns a problem in place of an error in a formula or a line,
// if that error lies within one of the names.
func missingBackticks(text document.Text, fault *expr.Error, names []string) (document.Problem, bool) {
	source := strings.LastIndex(text.Value, fault.Source)
	if source < 0 {
		return document.Problem{}, false
	}
	at := len(text.Value) - len(text.From(source).Column(fault.Column).Value)
	var longest document.Text
	for _, name := range names {
		// The name starts at the error, or as far before it as it is long.
		from := max(at-len(name), 0)
		i := strings.Index(text.Value[from:min(at+len(name), len(text.Value))], name)
		if i >= 0 && len(name) > len(longest.Value) && standsBare(text.Value, from+i, from+i+len(name)) {
			longest = text.Slice(from+i, from+i+len(name))
		}
	}
	if longest.Value == "" {
		return document.Problem{}, false
	}
	return longest.Problem(fmt.Errorf("%s is one name only in backticks, as is any with a blank or a dash; write %s",
		notation.Short(longest.Value), expr.QuoteName(longest.Value))), true
}

// standsBare reports whether a part of a text is outside backticks, and no part of a longer word.
func standsBare(text string, from, to int) bool {
	inName := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '.' }
	before, _ := utf8.DecodeLastRuneInString(text[:from])
	after, _ := utf8.DecodeRuneInString(text[to:])
	return !inName(before) && !inName(after) && strings.Count(text[:from], "`")%2 == 0
}
