package gauge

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
func (c *compiler) compileRolled(text string) (*formula, float64) {
	text = strings.TrimSpace(text)
	const digits = "0123456789."
	var blank calc.Blank
	number := ""
	if before := strings.TrimRight(text, digits); strings.HasSuffix(strings.TrimRight(before, " "), "*") {
		blank.Before, number = before, text[len(before):]
	} else if after := strings.TrimLeft(text, digits); strings.HasPrefix(strings.TrimLeft(after, " "), "*") {
		blank.After, number = after, text[:len(text)-len(after)]
	}
	_, decimals, _ := strings.Cut(number, ".")
	blank.Decimals = len(decimals)
	x, err := strconv.ParseFloat(number, 64)
	// The text is not kept, so the number must be written as it would be again.
	var room [32]byte
	if err != nil || string(strconv.AppendFloat(room[:0], x, 'f', blank.Decimals, 64)) != number || strings.Contains(text, "$") {
		return nil, 0
	}
	f, known := c.blanks[blank]
	if !known {
		blank.Before, blank.After = strings.Clone(blank.Before), strings.Clone(blank.After)
		f = c.compileBlank(blank)
		c.blanks.put(blank, f)
	}
	return f, x
}

// compileBlank returns nil if there is nothing to gain, or an error, which is better told of the text as it was written.
func (c *compiler) compileBlank(blank calc.Blank) *formula {
	f, err := c.compile(blank.Before+"$"+blankName+blank.After, &signature{}, live)
	if err != nil || len(f.refs) < 2 {
		return nil
	}
	f.Blank = &blank
	for i := range f.refs {
		// The signature has taken aliases for roles.
		r := &f.refs[i]
		if r.index = -1; r.kind == literal {
			r.from = inBlank
		} else if r.from == onRole {
			r.from = elsewhere
		}
	}
	return f
}

// A rolledText is a formula with its blank filled in.
type rolledText struct {
	formula *formula
	number  float64
}

// textOf returns the formula of a clause as it was written.
func (c *compiler) textOf(cl *clause) string {
	if cl.value.Blank == nil {
		return cl.value.text()
	}
	text, known := c.rolledTexts[rolledText{cl.value, cl.number}]
	if !known {
		text = cl.value.Text(cl.number)
		c.rolledTexts.put(rolledText{cl.value, cl.number}, text)
	}
	return text
}
