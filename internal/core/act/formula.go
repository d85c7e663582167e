package act

import (
	"cmp"
	"fmt"
	"math"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
	"github.com/archegauge/arche-gauge/internal/core/tree"
)

// eval evaluates a formula once, outside the graph. The error is a Go function's panic, or a roll that cannot be made.
func (f *Frame) eval(formula *compile.Formula) (float64, error) {
	if formula.Tree == nil || len(formula.Rolls) > 0 {
		return f.evalAny(formula)
	}
	return f.value(formula, formula.Tree), nil
}

// holds reports whether a condition is true. One that is nil is.
func (f *Frame) holds(condition *compile.Formula) (bool, error) {
	switch {
	case condition == nil:
		return true, nil
	case condition.Tree == nil || len(condition.Rolls) > 0:
		x, err := f.evalAny(condition)
		return calc.Truthy(x), err
	}
	return f.truth(condition, condition.Tree), nil
}

// evalFinite is eval for a formula whose result must be a finite number. It never gives −0.
func (f *Frame) evalFinite(formula *compile.Formula) (float64, error) {
	x, err := f.eval(formula)
	if !num.Finite(x) {
		return 0, failed(formula, x, err)
	}
	return x + 0, nil
}

// failed returns the error for a formula that could not be evaluated, or else gave x, which is not finite.
func failed(formula *compile.Formula, x float64, err error) error {
	return fmt.Errorf("%s: %w", formula.Text(), cmp.Or(err, fault.CheckFinite(x)))
}

// evalAny is eval for a formula that rolls, or that has to run on the VM. With an error it gives NaN.
func (f *Frame) evalAny(formula *compile.Formula) (result float64, err error) {
	x := f.x
	base := len(x.stack)
	for i := 0; i < len(formula.Rolls) && err == nil; i++ {
		result, err = f.throw(formula.Rolls[i])
		x.stack = append(x.stack, result)
	}
	f.drawn = base
	switch {
	case err != nil:
		result = calc.None()
	case formula.Tree != nil:
		result = f.value(formula, formula.Tree)
	default:
		result, err = f.runProgram(formula)
	}
	x.stack = x.stack[:base]
	return result, err
}

// runProgram reads all the inputs of a formula, and runs it on the VM. It leaves the inputs on top of the stack.
func (f *Frame) runProgram(formula *compile.Formula) (float64, error) {
	x := f.x
	first := len(x.stack)
	for i := range formula.Refs {
		input := f.read(&formula.Refs[i])
		x.stack = append(x.stack, input)
	}
	result, err := x.calculator.Formula(formula.Core(), x.stack[first:])
	if err != nil {
		return calc.None(), fmt.Errorf("%w: %v", fault.ErrPanic, err)
	}
	return result, nil
}

// value returns what a node of a formula's tree comes to. The conversions forbid fused multiply-adds.
func (f *Frame) value(formula *compile.Formula, n *tree.Node) float64 {
	switch n.Op {
	case tree.Constant:
		return n.C
	case tree.Load:
		// Variables are most of what is read, and are not worth a further call.
		if r := &formula.Refs[n.Input]; r.From == compile.InNumbers {
			return float64(f.numbers[r.Index]*n.K) + n.C
		}
		return float64(f.read(&formula.Refs[n.Input])*n.K) + n.C
	case tree.Scale:
		return float64(f.value(formula, n.A)*n.K) + n.C
	case tree.Add:
		return f.value(formula, n.A) + f.value(formula, n.B)
	case tree.Multiply:
		return float64(f.value(formula, n.A) * f.value(formula, n.B))
	case tree.Unary:
		return n.Apply(f.value(formula, n.A), 0)
	case tree.Binary:
		return n.Apply(f.value(formula, n.A), f.value(formula, n.B))
	case tree.Choose:
		if f.truth(formula, n.A) {
			return f.value(formula, n.B)
		}
		return f.value(formula, n.Else)
	}
	if f.truth(formula, n) {
		return 1
	}
	return 0
}

// truth reports whether a node comes to anything but 0 or NaN. It reads no more than it needs to tell.
func (f *Frame) truth(formula *compile.Formula, n *tree.Node) bool {
	switch n.Op {
	case tree.Load:
		return calc.Truthy(float64(f.read(&formula.Refs[n.Input])*n.K) + n.C)
	case tree.Not:
		return !f.truth(formula, n.A)
	case tree.And:
		return f.truth(formula, n.A) && f.truth(formula, n.B)
	case tree.Or:
		return f.truth(formula, n.A) || f.truth(formula, n.B)
	case tree.Less:
		return num.Less(f.value(formula, n.A), f.value(formula, n.B))
	case tree.LessEqual:
		return num.LessEqual(f.value(formula, n.A), f.value(formula, n.B))
	case tree.Equal:
		return num.Equal(f.value(formula, n.A), f.value(formula, n.B))
	}
	return calc.Truthy(f.value(formula, n))
}

// read returns the value of one reference.
func (f *Frame) read(r *compile.Reference) float64 {
	switch r.From {
	case compile.InNumbers:
		return f.numbers[r.Index]
	case compile.InLocals:
		return f.locals[r.Index]
	case compile.InDice:
		return f.x.stack[f.drawn+r.Index]
	case compile.InRemaining:
		return f.timeLeft()
	case compile.InIndex:
		return f.lineIndex(r.Attr)
	case compile.InConstants:
		x, _ := f.x.rules.Constant(r.Attr)
		return x
	case compile.OnSelf:
		return f.x.values.Value(f.Self.Slot(), r.Attr)
	case compile.StacksOnSelf:
		return f.x.Stacks(f.Self.Slot(), r.Attr)
	}
	return f.readElsewhere(r)
}

// readElsewhere is read for a reference with tags, a role or an alias.
func (f *Frame) readElsewhere(r *compile.Reference) float64 {
	switch {
	case r.Kind == compile.Same:
		a, b := f.whom(compile.Party{Name: r.Attr, Role: r.Other}), f.whom(compile.Party{Name: r.Alias, Role: r.Index})
		if a == b && f.x.Alive(a) {
			return 1
		}
		return 0
	case r.Alias == 0:
		return f.readOn(f.Self.Slot(), r)
	case r.Index < 0 || f.roles[r.Index] == 0 || r.Index == f.chosen && r.Kind >= compile.Count:
		return f.readSources(r)
	case f.x.Reach(f.roles[r.Index]):
		return f.readOn(f.roles[r.Index].Slot(), r)
	}
	return 0
}

// readOn returns what a reference reads on one entity.
func (f *Frame) readOn(slot uint32, r *compile.Reference) float64 {
	switch r.Kind {
	case compile.Stacks:
		return f.x.Stacks(slot, r.Attr)
	case compile.Remaining:
		return f.x.remaining(slot, r.Attr)
	case compile.Count:
		return 1
	}
	return f.x.values.Read(slot, r, r.Under(f.Query))
}

// readSources goes over the live sources of an alias.
func (f *Frame) readSources(r *compile.Reference) float64 {
	x := f.x
	sources, _ := x.values.Sources(f.Self.Slot(), r.Alias)
	if len(sources) == 1 && x.Reach(sources[0]) {
		return f.readOn(sources[0].Slot(), r)
	}
	first := len(x.stack)
	for _, source := range sources {
		if x.Reach(source) {
			value := f.readOn(source.Slot(), r)
			x.stack = append(x.stack, value)
		}
	}
	aggregate := calc.SumOf
	switch r.Kind {
	case compile.Highest, compile.Remaining:
		aggregate = calc.HighestOf
	case compile.Lowest:
		aggregate = calc.LowestOf
	}
	result := aggregate.Of(x.stack[first:])
	x.stack = x.stack[:first]
	return result
}

// timeLeft is $remaining.
func (f *Frame) timeLeft() float64 {
	if f.in == nil || f.retimed {
		return f.remaining
	}
	return f.x.secondsLeft(f.in)
}

// lineIndex is $index, unless the run was given a parameter of that name.
func (f *Frame) lineIndex(name ID) float64 {
	var given *float64
	if f.trigger != nil && f.event != nil {
		given = f.event.eventParam(name)
	} else if f.trigger == nil && !f.sig.Closed {
		given = f.givenParam(name)
	}
	if given != nil {
		return *given
	}
	return float64(f.position)
}

// take returns the value of an amount, or 0 if it is not given.
func (f *Frame) take(a *compile.Amount) (float64, error) {
	if a.Formula == nil {
		return a.Number, nil
	}
	return f.evalFinite(a.Formula)
}

// takeCount returns the value of max_stacks or charges.
func (f *Frame) takeCount(what string, a *compile.Amount) (float64, error) {
	if a.Formula == nil {
		return a.Number, nil
	}
	x, err := f.evalFinite(a.Formula)
	if err != nil {
		return 0, fault.Prefix(what+": ", err)
	}
	return compile.ToCount(x), nil
}

// takeTime returns a duration or a period in ticks, or Never if there is none.
func (f *Frame) takeTime(what string, a *compile.Amount, clock ID) (int64, error) {
	switch {
	case !a.Given:
		return schedule.Never, nil
	case a.Formula == nil:
		return a.Ticks, nil
	}
	return f.takeTicks(what, a.Formula, clock, compile.ToTicks)
}

// takeWait returns a time that may be none, such as a cooldown. It gives 0 for that.
func (f *Frame) takeWait(what string, a *compile.Amount, clock ID) (int64, error) {
	if a.Formula == nil {
		return a.Ticks, nil
	}
	return f.takeTicks(what, a.Formula, clock, compile.ToWait)
}

func (f *Frame) takeTicks(what string, formula *compile.Formula, clock ID, convert func(float64, ID) (int64, error)) (ticks int64, err error) {
	x, err := f.evalFinite(formula)
	if err == nil {
		ticks, err = convert(x, clock)
	}
	if err != nil {
		return 0, fault.Prefix(what+": ", err)
	}
	return ticks, nil
}

// takeDefaults evaluates the defaults of the parameters that were not given.
func (f *Frame) takeDefaults(p *compile.Parameters) (err error) {
	for _, d := range p.Formulas {
		if !math.IsNaN(f.numbers[d.Index]) {
			continue
		}
		f.numbers[d.Index], err = f.evalFinite(d.Value)
		if err != nil {
			return fmt.Errorf("$%s: %w", f.x.rules.Name(f.sig.Numbers.All[d.Index].Name), err)
		}
	}
	return nil
}

// takeSnapshots evaluates the numbers that follow the parameters.
func (f *Frame) takeSnapshots(p *compile.Parameters) {
	for i := len(p.Defaults); i < len(f.numbers); i++ {
		// One that fails is NaN, and the formula that uses it then says so.
		f.numbers[i], _ = f.eval(f.sig.Numbers.All[i].Snapshot)
	}
}
