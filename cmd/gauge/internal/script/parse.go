package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

const defaultTolerance = 1e-9

// A parser takes words off the front of a line. It keeps its first error and
// carries on, so that the grammar below reads as a plain list of steps.
type parser struct {
	Command
	rest document.Text
	err  error
}

// Parse reads one command, which has no comment. An error is a
// [document.Problem], and comes with as much of the command as was understood.
func Parse(line document.Text) (Command, error) {
	p := parser{rest: line.Trim()}
	for strings.HasPrefix(p.rest.Value, "!") {
		p.MustFail = !p.MustFail
		p.rest = p.rest.From(1).Trim()
	}
	p.Text = p.rest
	word := p.next("")
	verbs := Verbs()
	i := slices.IndexFunc(verbs, func(v Verb) bool { return v.Name == word.Value })
	if i < 0 {
		names := make([]string, len(verbs))
		for i, v := range verbs {
			names[i] = v.Name
		}
		return p.Command, word.Problem(fmt.Errorf("%w %q%s", ErrUnknownCommand, notation.Short(word.Value), suggest.Hint(word.Value, names)))
	}
	p.Verb = verbs[i]
	if at := strings.IndexRune(p.rest.Value, utf8.RuneError); at >= 0 {
		p.fail(p.rest.From(at), notation.ErrEncoding)
	} else if strings.Count(p.rest.Value, "`")%2 == 1 {
		p.fail(p.rest.From(strings.LastIndexByte(p.rest.Value, '`')), errors.New("this backtick is never closed"))
	}
	p.Verb.parse(&p)
	if p.rest.Value != "" {
		p.misuse(p.rest, fmt.Sprintf("unexpected %q", notation.Short(p.rest.Value)))
	}
	return p.Command, p.err
}

func (p *parser) fail(at document.Text, err error) {
	if p.err == nil && err != nil {
		p.err = at.Problem(err)
	}
}

func (p *parser) misuse(at document.Text, what string) {
	p.fail(at, fmt.Errorf("%s; write: %s %s", what, p.Verb.Name, p.Verb.Usage))
}

// take removes the first n bytes from the line and returns them.
func (p *parser) take(n int) document.Text {
	taken := p.rest.Slice(0, n).Trim()
	p.rest = p.rest.From(n).Trim()
	return taken
}

// next takes the text up to a blank or one of stops, outside backticks.
func (p *parser) next(stops string) document.Text {
	end := notation.IndexFunc(p.rest.Value, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(stops, r) })
	if end < 0 {
		end = len(p.rest.Value)
	}
	return p.take(end)
}

// need fails if a text that must be there is blank.
func (p *parser) need(text document.Text, what string) document.Text {
	if notation.Unquote(text.Value) == "" {
		p.misuse(text, what+" is missing")
	}
	return text
}

func (p *parser) word(what string) document.Text { return p.need(p.next(""), what) }

func (p *parser) all(what string) document.Text { return p.need(p.take(len(p.rest.Value)), what) }

func (p *parser) toNumber(text document.Text) float64 {
	x, err := notation.Number(p.need(text, "a number").Value)
	p.fail(text, err)
	return x
}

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
	p.arguments(true)
}

func (p *parser) apply() {
	p.named()
	p.arguments(false)
}

func (p *parser) arguments(takesQuery bool) {
	given := map[string]bool{}
	for p.rest.Value != "" && p.err == nil {
		start := p.rest
		if end := strings.IndexByte(start.Value, '}'); takesQuery && start.Value[0] == '{' && end > 0 {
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
	if p.rest.Value != "" {
		text := p.all("the duration")
		var err error
		p.duration, err = notation.Duration(text.Value)
		p.fail(text, err)
	}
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

func cutLastWord(text document.Text) (front, word document.Text) {
	start := len(strings.TrimRightFunc(text.Value, func(r rune) bool { return !unicode.IsSpace(r) }))
	return text.Slice(0, start).Trim(), text.From(start)
}

func (p *parser) slot() { p.Name = p.word("the slot") }

func (p *parser) save() {
	p.slot()
	if p.basesOnly = p.rest.Value == "bases"; p.basesOnly {
		p.next("")
	}
}
