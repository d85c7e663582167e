package compile

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge/spec"
)

// Requires is a list of formulas that must all be true.
type Requires struct {
	// Rule is the name of the effect or ability that has them, if any.
	Rule    string
	Clauses []*Formula
	// Refusals has one for each clause.
	Refusals []*Refusal
}

// compileRequires compiles the requires of a rule, of which the first few may be inherited.
func (c *Compiler) compileRequires(rule string, texts []string, inherited int, sig *Signature, at place) Requires {
	requires := Requires{Rule: rule}
	for i, text := range texts {
		f, err := c.compile(text, sig, asked)
		if err != nil && rule != "" {
			at.field("requires").at(strconv.Itoa(i - inherited)).note(err)
		} else if err != nil {
			at.at(strconv.Itoa(i)).note(err)
		}
		requires.Clauses = append(requires.Clauses, f)
		requires.Refusals = append(requires.Refusals, NewRefusal(rule, ReasonRequirement, f.Text()))
	}
	return requires
}

// A Requirement is the compiled form of all the game's requirements that differ only in their numbers.
type Requirement struct {
	Signature
	Requires
	// Blanks is how many numbers each of those holds itself. They are the first of the signature.
	Blanks int
}

// RequirementNumbers are the plain numbers that were taken out of the formulas of one requirement.
type RequirementNumbers struct {
	decimals [mostBlanks]uint8
	Values   [mostBlanks]float64
}

const mostBlanks = 4

// A requirementTable is shared with sandboxes, which may add to it side by side.
type requirementTable struct {
	mutex sync.Mutex
	index map[string]uint32
	all   atomic.Pointer[[]*Requirement]
}

// RequirementAt returns a requirement by the number that [Compiler.CompileRequirement] gave it.
func (c *Catalog) RequirementAt(index uint32) *Requirement {
	return (*c.requirements.all.Load())[index]
}

// CompileRequirement returns the number of the compiled form of some formulas, and what fills its blanks.
func (c *Compiler) CompileRequirement(clauses []string) (index uint32, numbers RequirementNumbers, err error) {
	// Errors are better told of the formulas as they were written.
	var problems spec.Problems
	at := place{problems: &problems}
	c.compileRequires("", clauses, 0, &Signature{}, at)
	if problems != nil {
		return 0, numbers, problems
	}
	compiled := &Requirement{}
	texts := make([]string, len(clauses))
	for i, clause := range clauses {
		texts[i] = numbers.takeFrom(strings.TrimSpace(clause), &compiled.Blanks)
	}

	t := &c.requirements
	t.mutex.Lock()
	defer t.mutex.Unlock()
	key := fmt.Sprintf("%q", texts)
	if index, known := t.index[key]; known {
		return index, numbers, nil
	}
	for i := range compiled.Blanks {
		compiled.Numbers.add(Number{Name: c.Intern(blankParameter(i))})
	}
	compiled.Requires = c.compileRequires("", texts, 0, &compiled.Signature, at)
	if problems != nil {
		return 0, numbers, problems
	}
	var all []*Requirement
	if t.index == nil {
		t.index = map[string]uint32{}
	} else {
		all = *t.all.Load()
	}
	index = uint32(len(all))
	t.index[key] = index
	all = append(all, compiled)
	t.all.Store(&all)
	return index, numbers, nil
}

// blankParameter names the parameter that stands for one of a requirement's numbers.
func blankParameter(i int) string { return "number " + strconv.Itoa(i+1) + " of a requirement" }

// takeFrom moves the plain numbers of a formula into n, as far as it has room, and returns what is left.
func (n *RequirementNumbers) takeFrom(text string, count *int) string {
	var rest strings.Builder
	for text != "" {
		token, isNumber := nextToken(text)
		text = text[len(token):]
		_, decimals, _ := strings.Cut(token, ".")
		x, _ := strconv.ParseFloat(token, 64)
		// The text is not kept, so the number must be written as it would be again.
		fits := isNumber && *count < mostBlanks && len(decimals) <= math.MaxUint8
		if !fits || strconv.FormatFloat(x, 'f', len(decimals), 64) != token {
			rest.WriteString(token)
			continue
		}
		rest.WriteString("$" + expr.QuoteName(blankParameter(*count)))
		n.Values[*count] = x
		n.decimals[*count] = uint8(len(decimals))
		*count++
	}
	return rest.String()
}

// nextToken returns the start of a formula, and whether that is a number of only digits and a point.
func nextToken(text string) (token string, isNumber bool) {
	_, name := expr.ScanName(text)
	digits := len(text) - len(strings.TrimLeft(text, "0123456789."))
	switch {
	case name > 0:
		return text[:name], false
	case text[0] == '{':
		return text[:strings.IndexByte(text, '}')+1], false
	case digits == 0:
		return text[:1], false
	case digits < len(text) && strings.IndexByte("eE_", text[digits]) >= 0:
		return text[:len(text)-len(strings.TrimLeft(text, "0123456789.eE_+-"))], false
	}
	return text[:digits], true
}

// FillIn puts the numbers back into a text that has the blanks of some requirement.
func (n *RequirementNumbers) FillIn(text string, r *Requirement) string {
	for i, x := range n.Values[:r.Blanks] {
		number := strconv.FormatFloat(x, 'f', int(n.decimals[i]), 64)
		text = strings.ReplaceAll(text, "$"+expr.QuoteName(blankParameter(i)), number)
	}
	return text
}
