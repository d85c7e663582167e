package script

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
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
}

// ParseAll reads commands for [Runner.Do], which reports a malformed one when its turn comes.
func ParseAll(lines []document.Text) []Command {
	commands := make([]Command, len(lines))
	for i, line := range lines {
		commands[i], _ = Parse(line)
	}
	return commands
}

// Parse reads one command, which has no comment. An error is a
// [document.Problem], and comes with as much of the command as was understood.
func Parse(line document.Text) (Command, error) {
	p := parser{Command: Command{line: line}, rest: line.Trim()}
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
		p.fail(word, fmt.Errorf("%w %q%s", ErrUnknownCommand, notation.Short(word.Value), suggest.Hint(word.Value, names)))
		return p.Command, p.malformed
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
	return p.Command, p.malformed
}

func (p *parser) fail(at document.Text, err error) {
	if p.malformed == nil && err != nil {
		p.malformed = at.Problem(err)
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
	if until {
		p.formula()
	}
}

// upTo takes the text before a keyword, and the keyword, or else all that is
// left. The word is a keyword only where follows accepts the word before it.
func (p *parser) upTo(keyword string, follows func(word string) bool) (before document.Text, found bool) {
	line, previous := p.rest, ""
	for p.rest.Value != "" {
		start := len(line.Value) - len(p.rest.Value)
		word := p.next("").Value
		if word == keyword && follows(previous) {
			return line.Slice(0, start).Trim(), true
		}
		previous = word
	}
	return line, false
}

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
