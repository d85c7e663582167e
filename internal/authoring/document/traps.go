package document

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

var errFence = errors.New("this is a Markdown code fence; delete the lines of backticks around the text")

// splitAtComma reports the ways in which brackets or braces silently take one
// value for two, or two for one: [min(a, b)], {base: 1,5} and {base:1}.
func (r *yamlReader) splitAtComma(y *yaml.Node, children []*Node) bool {
	found := false
	for i, n := range children {
		if n.Kind != Scalar || n.style != plain || y.Content[i].Kind == yaml.AliasNode {
			continue
		}
		if i+1 < len(children) && openParentheses(n.Value) > 0 {
			r.problem(n.offset, fmt.Errorf("YAML split this formula at a comma, after %q; put the whole formula in quotes", notation.Short(n.Value)))
			return true
		}
		if y.Kind == yaml.SequenceNode {
			// [1,5] is two numbers; [A += 1,5] is one line.
			if i > 0 && r.decimalComma(n.offset) && strings.Contains(children[i-1].Value, " ") {
				r.problem(n.offset-1, notation.Comma(r.numberAround(n.offset)))
				found = true
			}
		} else if i%2 == 0 && r.lacksColon(n, children[i+1]) {
			if r.decimalComma(n.offset) {
				r.problem(n.offset-1, notation.Comma(r.numberAround(n.offset)))
			} else {
				r.problem(n.offset, fmt.Errorf("%q has no value; write KEY: VALUE with a space after the colon, and put a formula that has a comma in quotes", notation.Short(n.Value)))
			}
			found = true
		}
	}
	return found
}

func (r *yamlReader) lacksColon(key, value *Node) bool {
	end := r.skip(key.offset+len([]rune(key.Value)), unicode.IsSpace)
	return value.Kind == Null && value.Value == "" && r.at(end) != ':'
}

func openParentheses(s string) int {
	open := 0
	notation.IndexFunc(s, func(r rune) bool {
		switch r {
		case '(':
			open++
		case ')':
			open--
		}
		return false
	})
	return open
}

// decimalComma reports whether the digit at an offset follows a digit and a comma.
func (f *file) decimalComma(at int) bool {
	return unicode.IsDigit(f.at(at)) && f.at(at-1) == ',' && unicode.IsDigit(f.at(at-2))
}

// DecimalComma finds the comma in a list of numbers such as [1, 0,5]. It shows
// by lacking the space that follows another comma, or by leaving a 0 before it.
func (n *Node) DecimalComma() (number Text, found bool) {
	spaced := slices.ContainsFunc(n.Items, func(item *Node) bool { return item != n.Items[0] && n.file.at(item.offset-1) != ',' })
	for i, item := range n.Items {
		if i > 0 && n.file.decimalComma(item.offset) && !strings.Contains(n.Items[i-1].Value+item.Value, ".") &&
			(spaced || n.Items[i-1].Value == "0" && item.Value != "0") {
			return n.Items[i-1].Text(), true
		}
	}
	return Text{}, false
}

func (f *file) numberAround(at int) string {
	start := at - 1
	for unicode.IsDigit(f.at(start-1)) || f.at(start-1) == '.' {
		start--
	}
	return string(f.runes[start:f.skip(at, unicode.IsDigit)])
}

// explain reports a syntax error at its character, in a designer's terms.
func (r *yamlReader) explain(text string, fault error) {
	line, message := 1, strings.TrimPrefix(fault.Error(), "yaml: ")
	if _, err := fmt.Sscanf(message, "line %d:", &line); err == nil {
		_, message, _ = strings.Cut(message, ": ")
	}
	lineStart := r.yamlLines[min(max(line, 1), len(r.yamlLines))-1]
	at, found := r.findFault([]rune(text), fault, lineStart)
	open, isOpen := r.unclosed(at)
	if !found {
		at = r.skip(lineStart, func(c rune) bool { return c == ' ' })
	}
	switch {
	case isOpen && isInFlow(message):
		r.problem(open, fmt.Errorf("this %c is never closed; close the bracket, or put the value in quotes", r.at(open)))
	case r.at(at) == '*' && r.at(at-1) == '{':
		r.problem(at-1, errors.New("inside [ ] or { }, YAML takes this { for the start of a map; put the whole line or formula in quotes"))
	default:
		r.problem(at, r.advice(at, message))
	}
}

// isInFlow reports whether the library's message is one that it gives inside brackets or braces.
func isInFlow(message string) bool {
	return strings.Contains(message, "expected ','") || strings.Contains(message, "node content")
}

// unclosed finds a bracket or brace from an earlier line that is open at a
// fault, and that nothing later closes. YAML only stumbles on the line after it.
func (f *file) unclosed(fault int) (offset int, found bool) {
	var open []int
	depth := 0 // of the innermost bracket at the fault, once that is passed
	for i := 0; i <= len(f.runes); i++ {
		if depth == 0 && i >= fault {
			if depth = len(open); depth == 0 {
				return 0, false
			}
			offset = open[depth-1]
		}
		startsValue := i == 0 || strings.ContainsRune(" \t\n[{,", f.at(i-1))
		switch c := f.at(i); {
		case c == '#' && startsValue:
			i = f.endOfLine(i)
		case (c == '"' || c == '\'') && startsValue:
			i = f.skip(i+1, func(r rune) bool { return r != c && r != '\n' })
		case c == '[' || c == '{':
			open = append(open, i)
		case len(open) > 0 && (c == ']' && f.at(open[len(open)-1]) == '[' || c == '}' && f.at(open[len(open)-1]) == '{'):
			if open = open[:len(open)-1]; len(open) < depth {
				return 0, false
			}
		}
	}
	return offset, depth > 0 && f.endOfLine(offset) <= fault
}

// findFault returns the offset of the character that causes a syntax error.
// The library gives no column, and often the line on which the enclosing map
// began, so this searches for the shortest start of the text that fails in the
// same way. The budget keeps that quick in a huge file. If it finds none, it returns
// the end of the text.
func (r *yamlReader) findFault(text []rune, fault error, lineStart int) (offset int, found bool) {
	ending := "\n"
	if strings.Contains(fault.Error(), "expected ','") {
		ending = "\n," // or else being cut short inside brackets would fail in the same way
	}
	budget := 4 << 20
	fails := func(length int) bool {
		budget -= length
		_, err := parseYAML(string(text[:length]) + ending)
		return err != nil && err.Error() == fault.Error()
	}
	good, bad := max(lineStart-1, 0), 0
	for stride := 16; bad == 0; stride *= 2 {
		next := min(good+stride, len(text))
		if next > budget || next == good {
			return len(text) - 1, false
		} else if fails(next) {
			bad = next
		} else {
			good = next
		}
	}
	for bad-good > 1 && bad <= budget {
		if middle := (good + bad) / 2; fails(middle) {
			bad = middle
		} else {
			good = middle
		}
	}
	return bad - 1, true
}

func (r *yamlReader) advice(at int, message string) error {
	c := r.at(at)
	row := r.position(at).Line - 1
	before := string(r.runes[r.lines[row]:at])
	around := string(r.runes[r.lines[max(row-1, 0)]:r.endOfLine(at)])
	line := before + string(r.runes[at:r.endOfLine(at)])
	indent := line[:len(line)-len(strings.TrimLeftFunc(line, unicode.IsSpace))]
	_, foreign := notation.Foreign(line)
	inFlow := isInFlow(message)
	switch {
	case strings.Contains(message, "max depth"):
		return errTooDeep
	case c == '\t' || strings.Contains(indent, "\t") || strings.Contains(message, "tab character"):
		return errors.New("a tab is used as indentation; YAML is indented with spaces")
	case strings.Trim(indent, " ") != "":
		return errors.New("a no-break or other special space is used as indentation; YAML is indented with plain spaces")
	case strings.Contains(around, ":\u00a0") || strings.Contains(around, "-\u00a0"):
		return errors.New("a no-break space follows a colon or dash on this line or the one above; type a plain space")
	case strings.HasPrefix(strings.TrimSpace(line), "```"):
		return errFence
	case foreign != nil:
		return foreign
	case strings.Contains(message, "sequence entries"):
		return errors.New("YAML takes a - and a space for the start of a list item; put a list's items on lines of their own, and a minus right before its number")
	case strings.Contains(message, "unknown anchor"):
		return fmt.Errorf("not valid YAML: %s; a leading * names an anchor (&name) from earlier in the same file", message)
	case c == '@':
		return errors.New("YAML cannot start a value with @; leave it off a role's name, or put the value in quotes")
	case c == '`':
		return errors.New("YAML cannot start a value with a backtick; put the whole line or formula in quotes")
	case c == '?' && inFlow, c == ':' && strings.Contains(before, "?"):
		return fmt.Errorf("YAML split this formula at its %c, which is also YAML punctuation; put the whole formula in quotes", c)
	case c == '{' && inFlow:
		return errors.New("inside [ ] or { }, YAML takes this { for the start of a map; put the whole line or formula in quotes, or add the missing comma")
	case inFlow:
		return fmt.Errorf("not valid YAML: %s; close the bracket, add the missing comma, or put the formula in quotes", message)
	case strings.Contains(message, "mapping values"):
		return errors.New("YAML allows no colon here; check this line's indentation and the colon of the key above, or put the value in quotes")
	case strings.Contains(message, "expected ':'"):
		return errors.New("YAML expects KEY: VALUE here, with a space after the colon")
	case strings.Contains(message, "end of stream"):
		return errors.New("this quote is never closed")
	case strings.Contains(message, "expected key"), strings.Contains(message, "expected '-'"):
		return fmt.Errorf("not valid YAML: %s; check this line's indentation, and that quotes go around a whole value", message)
	}
	return fmt.Errorf("not valid YAML: %s", message)
}
