package rulefile

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// scalar returns the trimmed text of a value that must be a single one.
func (d *decoder) scalar(n *document.Node, what, want string) (document.Text, bool) {
	text := n.Text().Trim()
	if n.Kind != document.Scalar || text.Value == "" {
		d.misfit(n, what, want)
		return text, false
	}
	return text, d.isPlain(text, what)
}

// isPlain reports, and returns false for, characters that a word processor put in.
func (d *decoder) isPlain(text document.Text, what string) bool {
	at, err := notation.Foreign(text.Value)
	if err != nil {
		d.report(text.From(at), fmt.Errorf("%s: %w", what, err))
	}
	return err == nil
}

// name returns the text of a name. Inside it, any character may stand.
func (d *decoder) name(n *document.Node, what string) (document.Text, bool) {
	text := n.Text().Trim()
	first, width := utf8.DecodeRuneInString(n.Value)
	switch {
	case n.Kind != document.Scalar && n.Kind != document.Null || notation.Unquote(n.Value) == "":
		d.misfit(n, what, "a name")
	case first == '\u00a0' || first > utf8.RuneSelf && unicode.IsSpace(first):
		d.report(n.Text().Slice(0, 0), errors.New("a no-break or other special space is used as indentation; YAML is indented with plain spaces"))
	case strings.ContainsRune(n.Value, utf8.RuneError):
		d.isPlain(text, what)
	default:
		return text, d.isPlain(n.Text().Slice(0, width), what)
	}
	return text, false
}

// word returns the reader of a name or of one of a few fixed words, which the engine checks.
func word[T ~string](d *decoder, into *T, what string) func(*document.Node) {
	return func(n *document.Node) {
		if text, ok := d.name(n, what); ok {
			*into = T(notation.Unquote(text.Value))
		}
	}
}

func (d *decoder) number(n *document.Node, what string) (float64, bool) {
	text, ok := d.scalar(n, what, "a number")
	if !ok {
		return 0, false
	}
	x, err := toNumber(text)
	if err != nil {
		d.report(text, fmt.Errorf("%s: %w", what, err))
	}
	return x, err == nil
}

// toNumber also takes true and false for 1 and 0, as formulas do. Were
// "Alive: true" a formula, no write to the base could make it false.
func toNumber(text document.Text) (float64, error) {
	switch text.Value {
	case "true", "True", "TRUE":
		return 1, nil
	case "false", "False", "FALSE":
		return 0, nil
	}
	return notation.Number(text.Value)
}

func (d *decoder) boolean(n *document.Node, what string) bool {
	switch strings.ToLower(strings.TrimSpace(n.Value)) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		d.misfit(n, what, "true or false")
	}
	return false
}

// value reads a number or a formula. After a problem it returns standIn.
func (d *decoder) value(n *document.Node, what string, standIn float64) (v gauge.Value, isNumber bool) {
	x, formula := d.numberOrFormula(n, what, standIn)
	return valueOf(x, formula), formula == ""
}

// valueOf returns the formula, or the number if that is blank.
func valueOf(x float64, formula string) gauge.Value {
	if formula != "" {
		return gauge.Formula(formula)
	}
	return gauge.Number(x)
}

func (d *decoder) numberOrFormula(n *document.Node, what string, standIn float64) (x float64, formula string) {
	text, ok := d.scalar(n, what, "a number or a formula")
	if !ok {
		return standIn, ""
	}
	x, err := toNumber(text)
	if errors.Is(err, notation.ErrNotNumber) {
		return 0, text.Value
	} else if err != nil {
		if errors.Is(err, notation.ErrNotFinite) {
			err = fmt.Errorf("%w; leave out a bound that has no limit, and put an attribute of this name in backticks", err)
		}
		d.report(text, fmt.Errorf("%s: %w", what, err))
		x = standIn
	}
	return x, ""
}

func (d *decoder) formula(n *document.Node, what string) string {
	v, _ := d.value(n, what, 0)
	return v.String()
}

// isLine reports, and returns false for, an item that is no text.
func (d *decoder) isLine(n *document.Node, what string) bool {
	if n.Kind == document.Map && len(n.Pairs) > 0 {
		key := n.Pairs[0].Key
		d.report(key.Text(), fmt.Errorf("%s: YAML split this line at the colon after %q; put the whole line in quotes", what, notation.Short(key.Value)))
	} else if n.Kind != document.Scalar {
		d.misfit(n, what, "a line or a list of lines")
	}
	return n.Kind == document.Scalar
}

// lines reads a list of lines, one line alone, or a | block with one to a line.
func (d *decoder) lines(n *document.Node, what string) []document.Text {
	var lines []document.Text
	for _, item := range items(n) {
		if !d.isLine(item, what) {
			continue
		}
		found := []document.Text{item.Text().Trim()}
		if item == n {
			found = item.Text().Lines()
		}
		for _, line := range found {
			if line.Value != "" && d.isPlain(line, what) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// placed records where the items of a list were written, and returns their values.
func (d *decoder) placed(path Path, texts []document.Text) []string {
	var values []string
	for i, text := range texts {
		d.places[path.Index(i)] = text
		values = append(values, text.Value)
	}
	return values
}

// names reads a list of names, or one alone.
func (d *decoder) names(n *document.Node, what string) []string {
	var names []string
	for _, item := range items(n) {
		if text, ok := d.name(item, what); ok && d.isOneName(text, what) {
			names = append(names, notation.Unquote(text.Value))
		}
	}
	return names
}

// isOneName reports, and returns false for, a list that lacks its brackets.
func (d *decoder) isOneName(text document.Text, what string) bool {
	comma := notation.Index(text.Value, ',')
	if comma >= 0 {
		d.report(text.From(comma), fmt.Errorf("%s: a list goes in brackets, as in [%s]; a name with a comma goes in backticks", what, notation.Short(text.Value)))
	}
	return comma < 0
}

func (d *decoder) integer(n *document.Node, what string) int {
	text, ok := d.scalar(n, what, "a whole number")
	if !ok {
		return 0
	}
	i, err := notation.Integer(text.Value)
	if err != nil {
		d.report(text, fmt.Errorf("%s: %w", what, err))
	}
	return i
}

// count reads a whole number or a formula. After a problem it returns neither.
func (d *decoder) count(n *document.Node, what string) (count int, formula string, ok bool) {
	before := len(d.problems)
	_, formula = d.numberOrFormula(n, what, 0)
	if formula == "" && len(d.problems) == before {
		count = d.integer(n, what)
	}
	return count, formula, len(d.problems) == before && !isBroken(n)
}

// prose reads a text for players, in which any character may stand.
func (d *decoder) prose(n *document.Node, what string) string {
	if n.Kind == document.Map {
		d.report(n.Text(), fmt.Errorf("%s: YAML takes this for a map; put the whole text in quotes", what))
	} else if n.Kind == document.List {
		d.misfit(n, what, "a text")
	}
	d.checkEncoding(n.Text())
	return n.Text().Trim().Value
}
