package compile

import (
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// Loot brings ever new formulas that differ in one rolled factor, such as
// "Strength * 0.173". They share one compiled formula with a blank for the
// factor, which each modifier keeps as its number.

// blankName stands for the number while such a formula is compiled.
const blankName = "blank"

// compileRolled returns the shared formula and the number, if the text starts or ends with a factor.
func (c *Compiler) compileRolled(text string) (*Formula, float64) {
	blank, number := cutFactor(strings.TrimSpace(text))
	x, err := strconv.ParseFloat(number, 64)
	if err != nil || strings.Contains(text, "$") {
		return nil, 0
	}
	// The text is not kept, so the number must be written as it would be again.
	var room [32]byte
	if string(strconv.AppendFloat(room[:0], x, 'f', blank.Decimals, 64)) != number {
		return nil, 0
	}
	f, known := c.blanks[blank]
	if !known {
		blank.Before = strings.Clone(blank.Before)
		blank.After = strings.Clone(blank.After)
		f = c.compileBlank(blank)
		c.blanks.put(blank, f)
	}
	return f, x
}

// cutFactor returns what stands around a factor at either end of a formula, and that factor, or "".
func cutFactor(text string) (blank calc.Blank, number string) {
	const digits = "0123456789."
	before, after := strings.TrimRight(text, digits), strings.TrimLeft(text, digits)
	switch {
	case strings.HasSuffix(strings.TrimRight(before, " "), "*"):
		blank.Before = before
		number = text[len(before):]
	case strings.HasPrefix(strings.TrimLeft(after, " "), "*"):
		blank.After = after
		number = text[:len(text)-len(after)]
	}
	_, decimals, _ := strings.Cut(number, ".")
	blank.Decimals = len(decimals)
	return blank, number
}

// compileBlank returns nil if there is nothing to gain, or an error, which is better told of the text as it was written.
func (c *Compiler) compileBlank(blank calc.Blank) *Formula {
	f, err := c.compile(blank.Before+"$"+blankName+blank.After, &Signature{}, live)
	if err != nil || len(f.Refs) < 2 {
		return nil
	}
	f.Blank = &blank
	for i := range f.Refs {
		r := &f.Refs[i]
		r.Index = -1 // The signature has taken aliases for roles.
		if r.Kind == Literal {
			r.From = InBlank
		}
	}
	return f
}

// A rolledText is a formula with its blank filled in.
type rolledText struct {
	formula *Formula
	number  float64
}

// textOf returns the formula of a clause as it was written.
func (c *Compiler) textOf(clause *Clause) string {
	if clause.Value.Blank == nil {
		return clause.Value.Text()
	}
	key := rolledText{clause.Value, clause.Number}
	text, known := c.rolledTexts[key]
	if !known {
		text = clause.Value.Formula.Text(clause.Number)
		c.rolledTexts.put(key, text)
	}
	return text
}
