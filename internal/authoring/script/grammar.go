package script

// This file reads the arguments of each verb.

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

const defaultTolerance = 1e-9

func (p *parser) entity() { p.Entity = p.word("the entity") }

func (p *parser) named() {
	p.entity()
	p.Name = p.word("a name")
}

func (p *parser) spawn() {
	p.entity()
	if p.rest.Value != "" {
		p.Name = p.all("the template")
	}
}

func (p *parser) link() {
	p.named()
	for more := true; more; more = p.rest.Value != "" {
		p.Sources = append(p.Sources, p.word("an entity to link to"))
	}
}

func (p *parser) base() {
	p.named()
	if i := notation.IndexReference(p.Name.Value); i >= 0 {
		p.fail(p.Name.From(i), errors.New("a base belongs to one entity and has no tags; a name with { or @ in it goes in backticks"))
	} else if end := len(strings.TrimRight(p.Name.Value, ":=")); end < len(p.Name.Value) {
		p.misuse(p.Name.From(end), fmt.Sprintf("unexpected %q", p.Name.Value[end:]))
	}
	p.number = p.toNumber(p.take(len(p.rest.Value)))
}

// source reads a name that, like a source's, may have blanks in it.
func (p *parser) source() {
	p.entity()
	p.Name = p.all("a name")
}

// remove takes what follows the name for roles only if all of it is roles, since
// a source's name may have any character in it.
func (p *parser) remove() {
	p.source()
	equals := notation.Index(p.Name.Value, '=')
	if equals < 0 {
		return
	}
	name, firstRole := cutLastWord(p.Name.Slice(0, equals).Trim())
	roles := parser{rest: p.Name.From(len(name.Value)).Trim()}
	roles.arguments()
	if name.Value != "" && firstRole.Value != "" && roles.malformed == nil && roles.rest.Value == "" && roles.Params == nil && roles.Query.Value == "" {
		p.whole, p.Name, p.Roles = p.Name, name, roles.Roles
	}
}

func (p *parser) add() {
	p.entity()
	if strings.HasSuffix(p.Entity.Value, ":") {
		p.misuse(p.Entity, "the source is missing")
	}
	// A first word that ends in a colon may have more inside it: item:ring.
	line := p.rest
	first := p.next("")
	colon := len(first.Value) - 1
	if !strings.HasSuffix(first.Value, ":") {
		colon = notation.Index(line.Value, ':')
	}
	if colon < 0 {
		p.misuse(line, "the colon after the source is missing")
		return
	}
	p.Name = p.need(line.Slice(0, colon).Trim(), "the source")
	p.rest = line.From(colon + 1).Trim()
	p.Body = p.all("the modifier")
}

func (p *parser) do() {
	head, lines, inPlace := p.rest.Cut(':')
	p.rest = head
	p.Entity = p.need(p.next("{"), "the entity")
	if !inPlace {
		p.Name = p.need(p.next("{"), "the instant")
	} else if p.Writes = lines.Split(';'); len(p.Writes) == 0 {
		p.misuse(lines, "a line after the colon is missing")
	}
	p.arguments()
}

// call reads the arguments of apply and use.
func (p *parser) call() {
	p.entity()
	start := p.rest
	p.Name = p.word("a name")
	if brace := notation.Index(p.Name.Value, '{'); brace > 0 && strings.Contains(start.Value[brace:], "}") {
		p.whole, p.Name, p.rest = p.Name, p.Name.Slice(0, brace), start.From(brace)
	}
	p.arguments()
}

func (p *parser) arguments() {
	given, takesQuery := map[string]bool{}, true
	for p.rest.Value != "" && p.malformed == nil {
		start := p.rest
		if takesQuery && start.Value[0] == '{' && strings.Contains(start.Value, "}") {
			end := strings.IndexByte(start.Value, '}')
			p.Query, takesQuery = p.take(end+1).Slice(1, end).Trim(), false
			continue
		}
		name := p.next("={")
		if !strings.HasPrefix(p.rest.Value, "=") || name.Value == "" {
			p.rest = start
			return
		}
		p.take(1)
		key := notation.Unquote(name.Value)
		if strings.HasPrefix(name.Value, "$") {
			name = p.need(name.From(1), "the parameter's name")
			key = "$" + notation.Unquote(name.Value)
			p.Params = append(p.Params, Param{name, p.toNumber(p.next("{"))})
		} else {
			p.Roles = append(p.Roles, Role{p.need(name, "the role"), p.need(p.next("{"), "the role's entity")})
		}
		if given[key] {
			p.fail(start, fmt.Errorf("%s is given twice", key))
		}
		given[key] = true
	}
}

func (p *parser) tick() {
	if p.rest.Value == "" {
		return
	}
	duration, until := p.upTo("until", func(string) bool { return true })
	var err error
	p.duration, err = notation.Duration(p.need(duration, "the duration").Value)
	p.fail(duration, err)
	if !until {
		return
	}
	p.formula()
	if at := indexCall(p.Body.Value, "remaining"); at >= 0 {
		p.fail(p.Body.From(at), errors.New("until cannot read remaining(), since it is tested only when something happens; test stacks(), or tick for that long"))
	}
}

// indexCall returns the offset of the first call of a function in a formula, or -1.
func indexCall(formula, function string) int {
	for at := 0; at < len(formula); {
		name, length := expr.ScanName(formula[at:])
		rest := formula[at+length:]
		if name == function && strings.HasPrefix(strings.TrimSpace(rest), "(") {
			return at
		}
		at += max(length, 1)
	}
	return -1
}

func (p *parser) choose() { p.Name = p.all("the choice") }

func (p *parser) seed() {
	text := p.word("the seed")
	var err error
	if p.Seed, err = strconv.ParseUint(text.Value, 10, 64); err != nil {
		p.fail(text, fmt.Errorf("%q is not a seed; write a whole number from 0 to %d", notation.Short(text.Value), uint64(math.MaxUint64)))
	}
}

// print takes "as" for a keyword only where an operator is due, since it is
// also a name that a formula may use.
func (p *parser) print() {
	p.entity()
	formula, named := p.upTo("as", endsOperand)
	if p.Body = p.need(formula, "the formula"); named {
		p.Name = p.all("the name after as")
	}
}

// endsOperand reports whether a word of a formula ends with a value, and not with an operator.
func endsOperand(word string) bool {
	front := strings.TrimRightFunc(word, func(r rune) bool { return unicode.In(r, unicode.L, unicode.M, unicode.Nd) || r == '_' || r == '.' })
	if name := word[len(front):]; name != "" {
		return name != "and" && name != "or" && name != "not"
	}
	return strings.HasSuffix(word, ")") || strings.HasSuffix(word, "}") || strings.HasSuffix(word, "`")
}

func (p *parser) advance() {
	p.named()
	text := p.all("the number of steps")
	var err error
	p.steps, err = notation.Integer(text.Value)
	p.fail(text, err)
}

func (p *parser) formula() {
	p.entity()
	p.Body = p.all("the formula")
}

// expect reads from the end of the line, since "is" and "within" are also
// names that a formula may use.
func (p *parser) expect() {
	p.formula()
	front, last := cutLastWord(p.Body)
	front, keyword := cutLastWord(front)
	p.tolerance = defaultTolerance
	if keyword.Value == "within" {
		if p.tolerance = p.toNumber(last); p.tolerance < 0 {
			p.fail(last, errors.New("the tolerance after within cannot be negative"))
		}
		front, last = cutLastWord(front)
		front, keyword = cutLastWord(front)
	}
	if keyword.Value != "is" {
		p.misuse(p.Body.From(len(p.Body.Value)), `the line must end with "is" and one number`)
	}
	p.Body, p.number = p.need(front, "the formula"), p.toNumber(last)
}

func (p *parser) slot() { p.Name = p.word("the slot") }

func (p *parser) save() {
	p.slot()
	if p.basesOnly = p.rest.Value == "bases"; p.basesOnly {
		p.next("")
	}
}
