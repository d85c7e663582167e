package compile

import (
	"math"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A Text is a description with formulas in it, such as "Deals {$power * 2 as 0} over {duration} s".
//
// It has a signature of its own, so that describing a rule changes nothing about how that runs.
// Whoever fills it in finds its roles and parameters by name.
type Text struct {
	Signature
	Pieces []TextPiece
	// Words has, by the position of a number, the key of the rule that it stands for, or nil.
	Words []*Amount
}

// A TextPiece is some plain text, and the formula that follows it, if any.
type TextPiece struct {
	Plain   string
	Formula *Formula
	// Decimals is how many digits are shown after the point. It is -1 if the text does not say.
	Decimals int
	Percent  bool
}

// A Describable is what a text can know of its rule.
type Describable struct {
	// Signature is nil for a template.
	Signature *Signature
	words     func() map[string]*Amount
}

// wordPrefix keeps the numbers that stand for keys of the rule apart from its parameters.
const wordPrefix = "{"

// Describable returns what a text can know of the instant.
func (r *InstantRule) Describable() Describable { return Describable{Signature: &r.Signature} }

// Describable returns what a text can know of the effect.
func (r *EffectRule) Describable() Describable {
	return Describable{Signature: r.Signature, words: func() map[string]*Amount {
		return map[string]*Amount{"duration": &r.Duration, "every": &r.Every, "first": &r.First, "max_stacks": &r.MaxStacks}
	}}
}

// Describable returns what a text can know of the ability.
func (r *AbilityRule) Describable(c *Catalog) Describable {
	return Describable{Signature: r.Signature, words: func() map[string]*Amount {
		words := map[string]*Amount{"cooldown": &r.Wait.Duration, "cast": &r.Cast.Duration, "charges": &r.Wait.MaxStacks}
		for i := range r.Costs {
			words["cost."+c.Name(r.Costs[i].Attr)] = &r.Costs[i].Amount
		}
		return words
	}}
}

type textKey struct {
	text string
	rule *Signature
}

// Translation compiles a text that stands in for a rule's own.
func (c *Compiler) Translation(text string, rule Describable) (*Text, error) {
	key := textKey{text, rule.Signature}
	if t := c.texts[key]; t != nil {
		return t, nil
	}
	t, err := c.compileText(text, rule)
	if err == nil {
		c.texts.put(key, t)
	}
	return t, err
}

// compileOwnText compiles the text of a rule, and returns nil if it has none.
func (c *Compiler) compileOwnText(text string, rule Describable, at place) *Text {
	if text == "" {
		return nil
	}
	t, err := c.compileText(text, rule)
	at.noteIn("text", err)
	return t
}

func (c *Compiler) compileText(text string, rule Describable) (*Text, error) {
	t := &Text{}
	if rule.words != nil {
		t.words = rule.words()
	}
	whole := &line.Line{Text: text}
	var plain strings.Builder
	for at := 0; at < len(text); {
		rest := text[at:]
		if strings.HasPrefix(rest, "{{") || strings.HasPrefix(rest, "}}") {
			plain.WriteByte(rest[0])
			at += 2
			continue
		}
		if rest[0] != '{' {
			plain.WriteByte(rest[0])
			at++
			continue
		}
		end := closingBrace(rest)
		if end < 0 {
			return nil, whole.ErrorAt(at, "this { is never closed; write {{ for a brace that is only text")
		}
		inside := line.Piece{Text: strings.TrimLeft(rest[1:end], " ")}
		inside.Start = at + end - len(inside.Text)
		piece, err := c.compileTextPiece(inside.Text, t, rule)
		if err != nil {
			return nil, whole.Relocate(inside, err)
		}
		piece.Plain = plain.String()
		plain.Reset()
		t.Pieces = append(t.Pieces, piece)
		at += end + 1
	}
	t.Pieces = append(t.Pieces, TextPiece{Plain: plain.String()})
	for _, number := range t.Numbers.All {
		word, isWord := strings.CutPrefix(c.Name(number.Name), wordPrefix)
		if !isWord {
			word = ""
		}
		t.Words = append(t.Words, t.words[word])
	}
	return t, nil
}

// closingBrace returns the offset of the brace that closes the one that a text starts with, or -1. Tags have braces too.
func closingBrace(text string) int {
	depth, quoted := 0, false
	for i := range len(text) {
		switch {
		case text[i] == '`':
			quoted = !quoted
		case quoted:
		case text[i] == '{':
			depth++
		case text[i] == '}':
			depth--
			if depth == 0 {
				return i
			}
		}
	}
	return -1
}

// compileTextPiece compiles "FORMULA [as 0.0%]".
func (c *Compiler) compileTextPiece(text string, t *Text, rule Describable) (TextPiece, error) {
	piece := TextPiece{Decimals: -1}
	if at := strings.LastIndex(text, " as "); at >= 0 && !strings.Contains(text[at:], "`") {
		pattern := strings.TrimSpace(text[at+len(" as "):])
		pattern, piece.Percent = strings.CutSuffix(pattern, "%")
		whole, decimals, hasPoint := strings.Cut(pattern, ".")
		const mostDecimals = 15
		if whole != "0" || strings.Trim(decimals, "0") != "" || hasPoint && decimals == "" || len(decimals) > mostDecimals {
			return piece, (&line.Line{Text: text}).ErrorAt(at+1, "as takes a pattern such as 0, 0.0, 0%% or 0.0%%")
		}
		piece.Decimals = len(decimals)
		text = text[:at]
	}
	var err error
	piece.Formula, err = c.compile(text, &t.Signature, asked)
	if err != nil {
		return piece, err
	}
	for _, ref := range piece.Formula.Program.Refs() {
		if ref.Kind != expr.Param {
			continue
		}
		if err = c.checkTextParameter(ref.Name, rule.Signature); err != nil {
			return piece, &expr.Error{Source: text, Column: ref.Column, Message: err.Error()}
		}
	}
	return piece, nil
}

// checkTextParameter returns an error unless a rule has a parameter. An instant can be given any.
func (c *Compiler) checkTextParameter(name string, sig *Signature) error {
	switch {
	case sig == nil:
		return fault.Invalid("$" + name + ": a template has no parameters")
	case !sig.Closed || name == "remaining" || sig.Numbers.Find(c.Intern(name)) >= 0:
		return nil
	}
	return c.UnknownParameter(name, sig)
}

// mostShown is how many decimals a number has at most where the text does not say.
const mostShown = 2

// Append writes a value as the piece asks. Halves round away from zero, as round() does.
func (p *TextPiece) Append(to []byte, x float64) []byte {
	if p.Percent {
		x = float64(x * 100)
	}
	decimals := p.Decimals
	if decimals < 0 {
		decimals = mostShown
	}
	scale := math.Pow10(decimals)
	if scaled := float64(x * scale); math.Abs(scaled) < 1<<53 {
		x = num.Round(scaled) / scale
	}
	to = strconv.AppendFloat(to, x, 'f', p.Decimals, 64)
	if p.Percent {
		to = append(to, '%')
	}
	return to
}
