package act

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A call is a line that runs an instant, applies an effect or uses an ability. It knows
// where each argument goes in that rule, so a run looks up no name.
//
// The rule runs in a frame that the executor keeps for this call, so only the values have to be filled in each time.
type call struct {
	line *compile.Line
	sig  *compile.Signature
	// onlyLines is set for an instant that no trigger listens to.
	onlyLines *compile.Routine
	// place is that of its frame among the executor's. Another call may have the same.
	place uint8
	// presets has, by position, the numbers that the line gives as constants, or not at all. It is nil if there are none.
	presets []float64
	// args are all that the line gives, with the values of those that are constants. roles and params fill in the others.
	args   []Arg
	roles  []roleArgument
	params []paramArgument
	// missing are the roles that it does not give, and aliases those of them that the rule needs.
	missing, aliases []int
	// hasArguments is set unless args and missing are both empty.
	hasArguments bool
	// givesOtherRoles is set if it gives a role that the rule does not name.
	givesOtherRoles bool
	next            fork
	// byName does the line if its entity is dead, or its frame is in use.
	byName hop
	// inFull is its own hop, for those that may spare it.
	inFull hop
}

// largestScope is the most numbers and roles of a rule for which a line gets a call. Many lines to a huge rule would take too much memory.
const largestScope = 64

// callPlaces is how many frames an executor keeps for calls. A call's place is a uint8, so it needs no bounds check.
const callPlaces = math.MaxUint8 + 1

// In each of these, position is a place in the signature. For an argument that the rule does not name, it is -1.
type (
	roleArgument struct {
		position int
		who      compile.Party
	}
	paramArgument struct {
		arg      int // its place among the args
		position int
		value    variableOrCall
		formula  *compile.Formula
	}
)

// call makes the code of a line that sets something off. If its arguments do not fit the rule, it returns byName, which tells the error.
func (k coder) call(l *compile.Line, next fork, byName hop) hop {
	sig, parameters := calleeOf(l)
	argumentsCostARun := len(l.Roles)+len(l.Params) >= stepsPerRun // Only byName pays for those.
	if argumentsCostARun || len(sig.Numbers.All)+len(sig.Roles) > largestScope {
		return byName
	}
	c := &call{line: l, sig: sig, next: next, byName: byName, place: uint8(k.rules.NextCall() % callPlaces)}
	c.placeRoles()
	if !c.placeParams(k, &parameters) {
		return byName
	}
	c.hasArguments = len(c.args)+len(c.missing) > 0
	if l.Verb == line.Do && !c.hasBeforeTriggers() && len(l.Instant.Hook(compile.After).Roles) == 0 {
		c.onlyLines = &l.Instant.Rule().Routine
	}
	c.inFull = c.withFrame()
	return k.withoutFrame(c)
}

// calleeOf returns the signature of the rule that a line sets off, and the defaults of its parameters.
func calleeOf(l *compile.Line) (*compile.Signature, compile.Parameters) {
	switch l.Verb {
	case line.Do:
		return &l.Instant.Rule().Signature, compile.Parameters{}
	case line.Apply:
		return l.Effect.Rule().Signature, l.Effect.Rule().Parameters
	}
	return l.Ability.Rule().Signature, l.Ability.Rule().Parameters
}

func (c *call) placeRoles() {
	isGiven := make([]bool, len(c.sig.Roles))
	for _, role := range c.line.Roles {
		at := slices.Index(c.sig.Roles, role.Name)
		c.roles = append(c.roles, roleArgument{at, role.Who})
		c.args = append(c.args, Arg{Name: role.Name, IsRole: true})
		if at >= 0 {
			isGiven[at] = true
		} else {
			c.givesOtherRoles = true
		}
	}
	for at := range isGiven {
		if !isGiven[at] {
			c.missing = append(c.missing, at)
		}
	}
	for _, at := range c.sig.Required {
		if !isGiven[at] {
			c.aliases = append(c.aliases, at)
		}
	}
}

// placeParams reports whether the rule takes all the parameters of the line, and needs no more.
func (c *call) placeParams(k coder, declared *compile.Parameters) bool {
	sig := c.sig
	isGiven := make([]bool, len(sig.Numbers.All))
	for _, param := range c.line.Params {
		at := sig.Numbers.Find(param.Name)
		if sig.Closed && at <= compile.StacksNumber {
			return false
		}
		c.placeParam(param, at, k.number(param.Value))
		if at >= 0 {
			isGiven[at] = true
		}
	}
	defaults := make([]float64, len(isGiven))
	copy(defaults, declared.Defaults)
	for _, d := range declared.Formulas { // Such a formula is often only the name of a constant.
		if x := k.codeOf(d.Value).constant; num.Finite(x) {
			defaults[d.Index] = x + 0
		}
	}
	for at, number := range sig.Numbers.All {
		switch {
		case isGiven[at]:
		case sig.Closed || number.Optional:
			c.preset(at, defaults[at])
		default:
			return false
		}
	}
	return true
}

func (c *call) placeParam(param compile.ParamArgument, position int, value operand) {
	c.args = append(c.args, Arg{Name: param.Name, Number: value.constant + 0})
	switch {
	case !value.isConstant() || !num.Finite(value.constant) || c.hasBeforeTriggers():
		c.params = append(c.params, paramArgument{len(c.args) - 1, position, value.asVariableOrCall(), param.Value})
	case position >= 0:
		c.preset(position, value.constant+0)
	}
}

func (c *call) preset(position int, value float64) {
	if c.presets == nil {
		c.presets = make([]float64, len(c.sig.Numbers.All))
	}
	c.presets[position] = value
}

// hasBeforeTriggers reports whether anything may change the arguments in the call's frame.
func (c *call) hasBeforeTriggers() bool {
	switch l := c.line; l.Verb {
	case line.Do:
		return len(l.Instant.Hook(compile.Before).Roles) > 0
	case line.Apply:
		return l.Effect.Rule().Hooks != nil
	}
	return false
}

// withFrame returns the hop that makes the call in full.
//
//go:noinline
func (c *call) withFrame() hop {
	return func(f *Frame) hop {
		x := f.x
		inner := x.callFrames[c.place]
		if inner == nil || inner.call != c {
			inner = x.frameFor(c)
		}
		on := f.Self
		if who := c.line.Who; who.Role >= 0 {
			on = f.given(who)
			if on == 0 {
				on = f.whom(who)
			}
			if !x.Alive(on) {
				return c.byName
			}
		}
		if inner.isCalled {
			return c.byName
		}
		inner.reset(on)
		inner.isBound = true
		if c.presets != nil {
			copy(inner.numbers, c.presets)
		}
		if c.hasArguments && !c.passArguments(f, inner) {
			return nil
		}
		f.spend()
		inner.isCalled = true
		if c.onlyLines != nil && inner.isBound { // This is all that is left of setOff and Do then.
			x.progress++
			progress := x.progress
			inner.Query = f.queryFor(c.line)
			err := inner.run(c.onlyLines, nil)
			inner.isCalled = false
			if err == nil {
				return f.goOn(c.next.ifTrue)
			}
			inner.reportFailure(c.onlyLines, err)
			return f.goOn(c.next.take(x.progress != progress))
		}
		happened := f.setOff(c.line, inner)
		inner.isCalled = false
		if inner.in != nil { // An application has held its instance, which has the same signature but numbers of its own.
			inner.letGo()
			inner.numbers = inner.ownNumbers
		}
		if happened {
			return f.goOn(c.next.ifTrue)
		}
		return f.goOn(c.next.ifFalse)
	}
}

// frameFor returns the frame in the place of a call. Unless that is in use, it is made ready for this one.
func (x *Executor) frameFor(c *call) *Frame {
	if x.callFrames[c.place] == nil {
		x.callFrames[c.place] = x.newFrame()
	}
	f := x.callFrames[c.place]
	if f.isCalled {
		return f
	}
	f.call = c
	f.sig = c.sig
	f.ownNumbers = arena.Sized(&f.ownNumbers, len(c.sig.Numbers.All))
	f.numbers = f.ownNumbers
	f.roles = arena.Sized(&f.roles, len(c.sig.Roles))
	refill(&f.args, c.args)
	return f
}

// passArguments works out the roles and the parameters in one frame and gives them to another, and reports whether it could.
func (c *call) passArguments(f, inner *Frame) bool {
	for i, role := range c.roles {
		entity := f.given(role.who)
		if entity == 0 {
			entity = f.whom(role.who)
		}
		inner.args[i].Entity = entity
		if role.position >= 0 {
			inner.roles[role.position] = entity
		}
	}
	if len(c.missing) > 0 {
		c.leaveToAliases(inner)
	}
	params := c.params
	for i := range params {
		param := &params[i]
		value := param.value.of(f) + 0
		if !num.Finite(value) {
			f.stop(f.failLine(c.line, f.failed(param.formula, value)))
			return false
		}
		inner.args[param.arg].Number = value
		if param.position >= 0 {
			inner.numbers[param.position] = value
		}
	}
	return true
}

// leaveToAliases clears the roles that the line does not give.
func (c *call) leaveToAliases(inner *Frame) {
	for _, at := range c.missing {
		inner.roles[at] = 0
	}
	if !c.findsAliases(inner) {
		inner.isBound = false // The rule tells the error in its turn.
	}
}

// findsAliases reports whether the entity of a frame has all the aliases that the call relies on.
func (c *call) findsAliases(f *Frame) bool {
	for _, role := range c.aliases {
		if name := c.sig.Roles[role]; f.markedSource(name) == 0 && f.onlySource(name) == 0 && !f.hasAlias(name) {
			return false
		}
	}
	return true
}
