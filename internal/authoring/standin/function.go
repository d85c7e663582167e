package standin

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/formula"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// anyArity is the arity of a function whose stand-in does not name its arguments.
const anyArity = -1

// parseHead reads the key of a stand-in: a name, or one with arguments such as falloff($distance).
func parseHead(s rulefile.StandIn) (name string, params []string, err error) {
	open := notation.Index(s.At.Value, '(')
	if open < 0 {
		return s.Name, nil, nil
	}
	name = notation.Unquote(strings.TrimSpace(s.At.Value[:open]))
	list, closed := strings.CutSuffix(s.At.Value[open+1:], ")")
	if !closed {
		return name, nil, errors.New("the arguments have no closing parenthesis; in a { } map, put the whole key in quotes")
	}
	if strings.TrimSpace(list) == "" {
		return name, []string{}, nil
	}
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimPrefix(strings.TrimSpace(item), "$")
		param, length := expr.ScanName(item)
		if param == "" || length != len(item) || slices.Contains(params, param) {
			return name, nil, errors.New("each argument needs a name of its own, as in falloff($distance, $range)")
		}
		params = append(params, param)
	}
	return name, params, nil
}

// A body is what a function's stand-in does, with the text that it was compiled from.
type body struct {
	text   string
	params []string
	call   func(args []float64) float64
}

func (t *table) addFunction(e *gauge.Engine, s rulefile.StandIn, formulas *calculator) (problems []document.Problem) {
	fail := func(at document.Text, err error) {
		problems = append(problems, rulefile.Fault(at, fmt.Errorf("stand-in %s: %w", notation.Short(s.At.Value), err)))
	}
	name, params, err := parseHead(s)
	arity := anyArity
	if params != nil {
		arity = len(params)
	}
	// A faulty stand-in is still registered, so that its calls raise no further errors.
	t.functions[name] = body{call: constant(0)}
	if err := t.registerFunction(e, name, arity); err != nil {
		fail(s.At, err)
	}
	if err != nil {
		fail(s.At, err)
		return problems
	}
	compiled, err := formulas.compile(s.Lines[0].Value, params)
	if err != nil {
		fail(s.Lines[0], err)
		return problems
	}
	t.functions[name] = compiled
	return problems
}

func (t *table) registerFunction(e *gauge.Engine, name string, arity int) error {
	if before, registered := t.arities[name]; registered && before != arity {
		return errors.New("a reload cannot change its number of arguments; start again")
	}
	call := func(args []float64) float64 { return t.functions[name].call(args) }
	if err := expr.NewEnv(nil).DefineFunc(name, arity, call); err != nil {
		return err
	}
	t.arities[name] = arity
	// The only error left is that the name is taken, by the game or by an earlier load.
	_ = e.DefineFunc(name, arity, call)
	return nil
}

func constant(x float64) func([]float64) float64 { return func([]float64) float64 { return x } }

// A calculator works out the formulas of stand-ins. It has an engine of its own,
// with the constants, curves and lookups, since the game's is busy when it calls one.
type calculator struct {
	game    *gauge.Engine
	loading gauge.Rules // what is about to be added to the game's rules

	mutex  sync.Mutex // sandboxes share their engine's functions, and run side by side
	entity gauge.Attributes
}

func (c *calculator) start() error {
	if c.entity.Alive() {
		return nil
	}
	e := gauge.New()
	e.SetReportHandler(func(gauge.Report) {}) // the game's engine reports a result that is not finite
	for _, rules := range []gauge.Rules{c.game.Rules(), c.loading} {
		numbers := gauge.Rules{Curves: rules.Curves, Lookups: rules.Lookups, Constants: rules.Constants, Enums: rules.Enums}
		if e.LoadRules(numbers) != nil {
			return errors.New("it cannot be worked out until the constants, curves and lookups load")
		}
	}
	var err error
	c.entity, err = e.Spawn(nil)
	return err
}

func (c *calculator) compile(text string, params []string) (body, error) {
	call, err := c.function(text, params)
	return body{text, params, call}, err
}

// function returns the Go function that gives a formula's value for the named arguments.
func (c *calculator) function(text string, params []string) (func([]float64) float64, error) {
	if x, err := notation.Number(text); err == nil {
		return constant(x), nil
	}
	if err := c.start(); err != nil {
		return nil, err
	}
	e := c.entity.Engine()
	expression, err := e.CompileExpression(text)
	if err != nil {
		return nil, err
	}
	if err := checkReferences(e, text, params); err != nil {
		return nil, err
	}
	ids := make([]gauge.ID, len(params))
	for i, param := range params {
		ids[i] = e.ID(param)
	}
	given := make([]gauge.Arg, len(params))
	return func(args []float64) float64 {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		for i, id := range ids {
			given[i] = gauge.Param(id, args[i])
		}
		x, err := expression.Eval(c.entity, given...)
		if err != nil {
			return math.NaN()
		}
		return x
	}, nil
}

// checkReferences refuses all but arguments and constants, since that is all that a Go function has.
func checkReferences(e *gauge.Engine, text string, params []string) error {
	constants := formula.Constants(e.Rules())
	for ref := range formula.NewReader(e).Refs(text) {
		fault := &expr.Error{Source: text, Column: ref.Column}
		switch {
		case ref.Kind == expr.Param && slices.Contains(params, ref.Name):
			continue
		case ref.Kind == expr.Attribute && ref.Alias == "" && constants[ref.Name]:
			continue
		case ref.Kind == expr.Param:
			fault.Message = fmt.Sprintf("%s is no argument; name the arguments in the key, as in falloff(%[1]s)", ref.Text)
		case slices.Contains(params, ref.Name):
			fault.Message = fmt.Sprintf("write $%s for the argument", expr.QuoteName(ref.Name))
		default:
			fault.Message = fmt.Sprintf("%s is neither an argument nor a constant, which is all that a function can read, and a reducer is %s", ref.Text, reducer.form())
		}
		return fault
	}
	return nil
}
