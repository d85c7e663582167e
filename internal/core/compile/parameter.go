package compile

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// Parameters holds the defaults of an effect or an ability.
type Parameters struct {
	// Defaults is for $stacks and then the parameters. It has NaN where there is a formula.
	Defaults []float64
	// Formulas come each after those that it reads.
	Formulas []DefaultFormula
}

// A DefaultFormula is the default of one parameter, which is taken at each application or use.
type DefaultFormula struct {
	Index int
	Value *Formula
}

// parameterNames returns the names that an effect or ability declares, sorted.
func parameterNames(numbers map[string]float64, formulas map[string]string) []string {
	names := make([]string, 0, len(numbers)+len(formulas))
	for name := range numbers {
		names = append(names, name)
	}
	for name := range formulas {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// compileParameters compiles the defaults of a rule. The names are those that [parameterNames] gives for both maps.
func (c *Compiler) compileParameters(names []string, numbers map[string]float64, formulas map[string]string, sig *Signature, rule place) Parameters {
	p := parameterCompiler{Compiler: c, texts: formulas, sig: sig, rule: rule}
	count := 1 + len(names)
	sig.Numbers.All = make([]Number, 0, count)
	p.Defaults = append(make([]float64, 0, count), 1)
	sig.Numbers.add(Number{Name: c.Intern("stacks")})
	for _, name := range names {
		id := c.Intern(name)
		if id == 0 || sig.Numbers.Find(id) >= 0 {
			p.note(name, fault.Invalid("the name is blank or taken"))
			continue
		}
		sig.Numbers.add(Number{Name: id})
		x, isNumber := numbers[name]
		p.note(name, fault.CheckFinite(x))
		if !isNumber {
			x = calc.None()
		}
		p.Defaults = append(p.Defaults, x)
	}
	if len(formulas) > 0 {
		p.states = make([]visitState, len(p.Defaults))
	}
	for _, name := range names {
		if _, isFormula := formulas[name]; isFormula {
			p.compileDefault(name)
		}
	}
	return p.Parameters
}

// A visitState says how far a walk in depth has come with one item.
type visitState uint8

const (
	unvisited visitState = iota
	begun
	done
)

// A parameterCompiler compiles each default after those that it reads. They are taken in that order.
type parameterCompiler struct {
	*Compiler
	Parameters
	texts  map[string]string
	sig    *Signature
	rule   place
	states []visitState // by position
}

func (p *parameterCompiler) note(name string, err error) {
	if err != nil {
		p.rule.at("params", name).named("$" + name).note(err)
	}
}

func (p *parameterCompiler) compileDefault(name string) {
	at := p.sig.Numbers.Find(p.Intern(name))
	if at < 0 || p.states[at] != unvisited { // A blank name has been told of already.
		return
	}
	p.states[at] = begun
	f, err := p.compile(p.texts[name], p.sig, running)
	for r := range f.References {
		if r.From != InNumbers {
			continue
		}
		other := p.Name(p.sig.Numbers.All[r.Index].Name)
		switch {
		case r.Index >= len(p.Defaults):
			err = fault.Invalid("a default is taken at application, so it needs no snapshot()")
		case p.states[r.Index] == begun:
			err = fault.Invalid("its default depends on itself")
		case math.IsNaN(p.Defaults[r.Index]):
			p.compileDefault(other)
		}
	}
	p.states[at] = done
	p.note(name, err)
	if err == nil {
		p.Formulas = append(p.Formulas, DefaultFormula{Index: at, Value: f})
	}
}
