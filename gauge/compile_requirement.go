package gauge

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/expr"
)

// A requirement is the compiled form of all Requirements that differ only in their numbers.
type requirement struct {
	signature
	clauses []*formula
	blanks  int // the first numbers of the signature
}

// A requirementTable is shared with sandboxes, which may add to it side by side.
type requirementTable struct {
	mutex sync.Mutex
	index map[string]uint32
	all   atomic.Pointer[[]*requirement]
}

func (r *Requirement) compiled() *requirement {
	return (*r.engine.rules.requirements.all.Load())[r.index]
}

// CompileRequirement compiles formulas such as "Strength >= 15". The engine keeps
// one copy of each different list, and takes those that differ in up to four numbers for one.
func (e *Engine) CompileRequirement(clauses ...string) (Requirement, error) {
	var problems Problems
	if e.rules.compileRequires(clauses, 0, &signature{}, place{problems: &problems}); problems != nil {
		return Requirement{}, problems
	}
	r, blanks, texts := Requirement{engine: e}, 0, make([]string, len(clauses))
	for i, clause := range clauses {
		texts[i] = r.takeNumbers(strings.TrimSpace(clause), &blanks)
	}
	t := &e.rules.requirements
	t.mutex.Lock()
	defer t.mutex.Unlock()
	id := fmt.Sprintf("%q", texts)
	var known bool
	if r.index, known = t.index[id]; known {
		return r, nil
	}
	compiled := &requirement{blanks: blanks}
	for i := range blanks {
		compiled.numbers.add(number{name: e.ID(blankParameter(i))})
	}
	if compiled.clauses = e.rules.compileRequires(texts, 0, &compiled.signature, place{problems: &problems}); problems != nil {
		return Requirement{}, problems
	}
	var all []*requirement
	if t.index == nil {
		t.index = map[string]uint32{}
	} else {
		all = *t.all.Load()
	}
	r.index, t.index[id], all = uint32(len(all)), uint32(len(all)), append(all, compiled)
	t.all.Store(&all)
	return r, nil
}

// blankParameter names the parameter that stands for one of a requirement's numbers.
func blankParameter(i int) string { return "number " + strconv.Itoa(i+1) + " of a requirement" }

// takeNumbers moves the plain numbers of a formula into r, as far as it has room, and returns what is left.
func (r *Requirement) takeNumbers(text string, count *int) string {
	var rest strings.Builder
	for text != "" {
		_, n := expr.ScanName(text)
		switch digits := len(text) - len(strings.TrimLeft(text, "0123456789.")); {
		case n > 0:
		case text[0] == '{':
			n = strings.IndexByte(text, '}') + 1
		case digits == 0:
			n = 1
		case digits < len(text) && strings.IndexByte("eE_", text[digits]) >= 0:
			n = len(text) - len(strings.TrimLeft(text, "0123456789.eE_+-"))
		default:
			n = digits
			_, decimals, _ := strings.Cut(text[:n], ".")
			x, _ := strconv.ParseFloat(text[:n], 64)
			if *count < requirementNumbers && len(decimals) <= math.MaxUint8 && strconv.FormatFloat(x, 'f', len(decimals), 64) == text[:n] {
				rest.WriteString("$" + expr.QuoteName(blankParameter(*count)))
				r.numbers[*count], r.decimals[*count], text, n = x, uint8(len(decimals)), text[n:], 0
				*count++
			}
		}
		rest.WriteString(text[:n])
		text = text[n:]
	}
	return rest.String()
}

// fillIn undoes takeNumbers.
func (r *Requirement) fillIn(text string) string {
	for i, x := range r.numbers[:r.compiled().blanks] {
		text = strings.ReplaceAll(text, "$"+expr.QuoteName(blankParameter(i)), strconv.FormatFloat(x, 'f', int(r.decimals[i]), 64))
	}
	return text
}

// Clauses returns the formulas.
func (r Requirement) Clauses() (clauses []string) {
	if r.engine != nil {
		for _, f := range r.compiled().clauses {
			clauses = append(clauses, r.fillIn(f.text()))
		}
	}
	return clauses
}

// compileRequires compiles a list of conditions, of which some are inherited.
func (c *compiler) compileRequires(texts []string, inherited int, sig *signature, at place) []*formula {
	clauses := make([]*formula, len(texts))
	for i, text := range texts {
		var err error
		clauses[i], err = c.compile(text, sig, asked)
		at.at(strconv.Itoa(i - inherited)).ok(err)
	}
	return clauses
}
