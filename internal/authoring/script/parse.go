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

// A parser takes words off the front of a line. It keeps its first error and
// carries on, so that the grammar reads as a plain list of steps.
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

func cutLastWord(text document.Text) (front, word document.Text) {
	start := len(strings.TrimRightFunc(text.Value, func(r rune) bool { return !unicode.IsSpace(r) }))
	return text.Slice(0, start).Trim(), text.From(start)
}
