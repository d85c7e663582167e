package line

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/expr"
)

// A parser fills in a line from left to right. It always stands after any
// blanks. A method that looks ahead has a value receiver, and so moves a copy.
type parser struct {
	*Line
	at int
}

func newParser(text string) parser {
	p := parser{Line: &Line{Text: text}}
	p.advance(0)
	return p
}

func (p *parser) rest() string { return p.Text[p.at:] }

func (p *parser) done() bool { return p.at == len(p.Text) }

func (p *parser) fail(format string, args ...any) error { return p.ErrorAt(p.at, format, args...) }

// advance moves past n bytes and the blanks after them.
func (p *parser) advance(n int) {
	p.at = len(p.Text) - len(strings.TrimLeftFunc(p.Text[p.at+n:], unicode.IsSpace))
}

func (p *parser) sees(prefix string) bool { return strings.HasPrefix(p.rest(), prefix) }

func (p *parser) accept(prefix string) bool {
	found := p.sees(prefix)
	if found {
		p.advance(len(prefix))
	}
	return found
}

// token returns the next name as it is written, backticks and all, or else the
// next character. So a name in backticks is never taken for a keyword.
func (p *parser) token() string {
	rest := p.rest()
	_, n := expr.ScanName(rest)
	switch {
	case n > 0:
	case p.sees("`"):
		// The formula is wrong, and compiling it will say how. Going on would
		// search the rest of the line again for every further backtick.
		return rest
	default:
		_, n = utf8.DecodeRuneInString(rest)
	}
	return rest[:n]
}

func (p *parser) keyword(word string) bool { return p.token() == word && p.accept(word) }

// name reads the name that follows a sigil, such as "$", or "" for none. If
// there is no such name, the parser does not move.
func (p *parser) name(sigil string) (Piece, bool) {
	rest, found := strings.CutPrefix(p.rest(), sigil)
	name, n := expr.ScanName(rest)
	if !found || n == 0 {
		return Piece{}, false
	}
	start := p.at
	p.advance(len(sigil) + n)
	return Piece{name, start}, true
}

// role reads "@role", if that comes next.
func (p *parser) role() error {
	if !p.sees("@") {
		return nil
	}
	role, ok := p.name("@")
	if !ok {
		return p.fail("@ needs the name of a role")
	}
	p.Role = role.Text
	return nil
}

// tags reads "{TAGS}", if that comes next.
func (p *parser) tags() error {
	if !p.sees("{") {
		return nil
	}
	inner, _, closed := strings.Cut(p.rest()[1:], "}")
	if !closed {
		return p.fail("the tags have no closing }")
	}
	p.Tags = Piece{strings.TrimSpace(inner), p.at + 1}
	p.advance(len(inner) + 2)
	return nil
}

// acceptOp reads an operation. Only a modifier has those that are words.
func (p *parser) acceptOp(isModifier bool) (Op, bool) {
	for op := Add; op <= Override; op++ {
		after, found := strings.CutPrefix(p.rest(), op.String())
		if isWord := op == Increased || op == More; isWord {
			next, _ := utf8.DecodeRuneInString(after)
			found = found && isModifier && !unicode.IsLetter(next) && !unicode.IsDigit(next) && next != '_'
		}
		if found && !strings.HasPrefix(after, "=") {
			p.advance(len(op.String()))
			return op, true
		}
	}
	return 0, false
}

// op reads the operation that must follow the target.
func (p *parser) op(target string, isModifier bool) error {
	var found bool
	p.Op, found = p.acceptOp(isModifier)
	switch {
	case found:
		return nil
	case p.sees("−") || p.sees("–") || p.sees("—"):
		return p.fail("this is a typographic dash; write -=")
	case isModifier:
		return p.fail("expected one of += -= increased more *= /= = after %s", target)
	}
	return p.fail("expected one of = += -= *= /= after %s", target)
}

// formula reads to the end of the line, or to where an operator is due and ends
// is true. Keywords count only there, so attributes may have their names.
func (p *parser) formula(ends func(parser) bool) (Piece, error) {
	start := p.at
	for operatorDue := false; !p.done() && !(operatorDue && ends(*p)); {
		word := p.token()
		operatorDue = word != "and" && word != "or" && word != "not" && !strings.Contains("+-*/%^<>=!&|?:,({@$", word)
		p.advance(len(word))
	}
	if p.at == start {
		return Piece{}, p.fail("a formula is missing here")
	}
	return Piece{strings.TrimSpace(p.Text[start:p.at]), start}, nil
}

func (p parser) atWhen() bool { return p.token() == "when" }

// when reads "when FORMULA", if that comes next.
func (p *parser) when(ends func(parser) bool) (err error) {
	if p.keyword("when") {
		p.When, err = p.formula(ends)
	}
	return err
}
