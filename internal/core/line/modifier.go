package line

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/archegauge/arche-gauge/expr"
)

const needsTarget = "a line starts with the name of an attribute; put an unusual name in backticks"

// ParseModifier reads "NAME[{TAGS}] OP FORMULA [when FORMULA] [priority N]
// [group NAME]", the last two in either order. A modifier passes no query on, so
// a * stays among its Tags. An error is an *[expr.Error].
func ParseModifier(text string) (*Line, error) {
	p := newParser(text)
	if err := p.modifier(); err != nil {
		return nil, err
	}
	return p.Line, nil
}

func (p *parser) modifier() (err error) {
	var found bool
	p.Name, found = p.name("")
	if !found {
		return p.fail(needsTarget)
	}
	if err = p.tags(); err != nil {
		return err
	}
	if p.sees("@") {
		return p.fail("a modifier changes the entity it is on, so its target takes no @")
	}
	if err = p.op(expr.QuoteName(p.Name.Text), true); err != nil {
		return err
	}
	p.Value, err = p.formula(func(p parser) bool { return p.atWhen() || p.atOption() })
	if err != nil {
		return err
	}
	if err = p.when(parser.atOption); err != nil {
		return err
	}
	return p.options()
}

func (p parser) atOption() bool {
	word := p.token()
	return word == "priority" || word == "group"
}

// options reads "priority N" and "group NAME" up to the end of the line.
func (p *parser) options() error {
	for hasPriority := false; !p.done(); {
		var err error
		switch word := p.token(); {
		case word == "priority" && !hasPriority:
			hasPriority = true
			err = p.priority()
		case word == "group" && p.Group == "":
			err = p.group()
		default:
			err = p.fail("a modifier has only one %s", word)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *parser) priority() (err error) {
	p.accept("priority")
	start := p.at
	number := p.rest()
	if end := strings.IndexFunc(number, unicode.IsSpace); end >= 0 {
		number = number[:end]
	}
	p.advance(len(number))
	p.Priority, err = strconv.Atoi(number)
	if err != nil || !p.done() && !p.atOption() {
		return p.ErrorAt(start, "priority takes a whole number, and comes last")
	}
	return nil
}

func (p *parser) group() error {
	p.accept("group")
	start := p.at
	name, found := p.name("")
	if !found || !p.done() && !p.atOption() {
		return p.ErrorAt(start, "group takes one name, and comes last; put an unusual name in backticks")
	}
	p.Group = name.Text
	return nil
}
