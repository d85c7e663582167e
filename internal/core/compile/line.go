package compile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/tags"
)

// A Line is one compiled line.
type Line struct {
	Verb line.Verb
	Op   spec.Op
	Else bool
	// MayChoose is set if the line has by or limit, or its when reads one of the roles that it gives.
	MayChoose bool
	// SetsState is set if it sets a variable of the effect or the ability itself.
	SetsState bool
	// Value is the amount. For a remove line it is how many effects Which chooses.
	Value, When, By, Limit, Times *Formula
	Who                           Party
	// Name is the attribute that is written, or the name or label of some effects.
	Name ID
	// From and Index say which variable is set.
	From  Holder
	Index int

	// The rest is for lines that act.
	Instant     *Instant
	Effect      *Effect
	Ability     *Ability
	Call        *TriggerFunc
	Query       tags.Mask
	PassesQuery bool
	Roles       []RoleArgument
	Params      []ParamArgument
	Which       string

	Text string
	then bool
}

// A Party is a WHO: a role or an alias, with its position in the signature. Role is -1 for self.
type Party struct {
	Name ID
	Role int
}

// A RoleArgument is name=WHO.
type RoleArgument struct {
	Name ID
	Who  Party
	// Chosen is set if the line chooses among the sources of WHO, should that be the first alias that it gives.
	Chosen bool
}

// A ParamArgument is $name=FORMULA.
type ParamArgument struct {
	Name  ID
	Value *Formula
}

// Formulas yields the formulas that a line has, in the order they are evaluated.
func (l *Line) Formulas(yield func(*Formula) bool) {
	for _, f := range [...]*Formula{l.Times, l.When, l.By, l.Limit, l.Value} {
		if f != nil && !yield(f) {
			return
		}
	}
	for _, param := range l.Params {
		if !yield(param.Value) {
			return
		}
	}
}

// A lineCompiler compiles one line of a routine.
type lineCompiler struct {
	*Compiler
	sig     *Signature
	allowed context
	parsed  *line.Line
}

func (c *lineCompiler) compileLine(l *Line, text string, isFirst bool) (err error) {
	c.parsed, err = c.parseLine(text)
	if err != nil {
		return err
	}
	p := c.parsed
	*l = Line{
		Verb: p.Verb, Op: spec.Op(p.Op), Else: p.Else, then: p.Then, Name: c.Intern(p.Name.Text),
		Who: c.party(p.Role), Text: p.Text, PassesQuery: p.PassesQuery, Which: p.Which,
	}
	if p.Else && isFirst {
		return p.ErrorAt(0, "else needs a line above it")
	}
	if err = c.findName(l); err != nil {
		return p.ErrorAt(p.Name.Start, "%v", err)
	}
	l.Query, err = c.Tags.Parse(p.Tags.Text)
	if err != nil {
		return p.ErrorAt(p.Tags.Start, "%v", err)
	}
	if err = c.compileArguments(l); err != nil {
		return err
	}
	if err = c.compileFormulas(l); err != nil {
		return err
	}
	return c.findChoices(l)
}

// parseLine takes a text apart once for all the rules of a load, since heirs repeat what their parents say.
func (c *Compiler) parseLine(text string) (*line.Line, error) {
	if c.staged == nil {
		return line.Parse(text)
	}
	if parsed := c.staged.lines[text]; parsed != nil {
		return parsed, nil
	}
	parsed, err := line.Parse(text)
	c.staged.lines[text] = parsed
	return parsed, err
}

func (c *lineCompiler) compileArguments(l *Line) error {
	for _, arg := range c.parsed.Roles {
		l.Roles = append(l.Roles, RoleArgument{Name: c.Intern(arg.Name), Who: c.party(arg.Who)})
	}
	for _, arg := range c.parsed.Params {
		if err := c.checkParameter(l, arg.Name.Text); err != nil {
			return c.parsed.ErrorAt(arg.Name.Start, "%v", err)
		}
		value, err := c.formula(arg.Value, counted)
		if err != nil {
			return err
		}
		l.Params = append(l.Params, ParamArgument{Name: c.Intern(arg.Name.Text), Value: value})
	}
	return nil
}

func (c *lineCompiler) compileFormulas(l *Line) error {
	p := c.parsed
	pieces := [...]struct {
		text    line.Piece
		formula **Formula
		allowed setting
	}{
		{cmp.Or(p.Value, p.Count), &l.Value, counted},
		{p.When, &l.When, running},
		{p.By, &l.By, running},
		{p.Limit, &l.Limit, running},
		{p.Times, &l.Times, running},
	}
	for _, piece := range pieces {
		f, err := c.formula(piece.text, piece.allowed)
		if err != nil {
			return err
		}
		*piece.formula = f
	}
	return nil
}

// findChoices works out among which sources the line may have to choose. Whether
// a name is a role or an alias is only known when the line runs.
func (c *lineCompiler) findChoices(l *Line) error {
	ranks := l.By != nil || l.Limit != nil
	hasSubject := l.Who.Role >= 0
	l.MayChoose = ranks
	for i := range l.Roles {
		arg := &l.Roles[i]
		if arg.Who.Role < 0 {
			continue
		}
		hasSubject = true
		arg.Chosen = ranks || l.When.has(func(r *Reference) bool { return r.readsSingly(arg.Who.Role) })
		l.MayChoose = l.MayChoose || arg.Chosen
	}
	if ranks && !hasSubject {
		return c.parsed.ErrorAt(cmp.Or(c.parsed.By, c.parsed.Limit).Start,
			"by and limit choose among the sources of an alias, and this line neither goes to one nor gives one as a role")
	}
	return nil
}

func (c *lineCompiler) formula(piece line.Piece, allowed setting) (*Formula, error) {
	f, err := c.compileOptional(piece.Text, c.sig, allowed)
	if err != nil {
		return nil, c.parsed.Relocate(piece, err)
	}
	return f, nil
}

func (c *lineCompiler) party(name string) Party {
	id := c.Intern(name)
	if id == 0 {
		return Party{Role: -1}
	}
	use := asParty
	if c.parsed.Verb == line.Write {
		use = asValue
	}
	return Party{Name: id, Role: c.sig.role(id, use)}
}

// findName looks up what a line is about.
func (c *lineCompiler) findName(l *Line) (err error) {
	name := c.parsed.Name.Text
	if l.Verb == line.Refuse && c.triggerFuncs[name] != nil {
		l.Verb = line.Call // The game's own function hides the built-in word.
	}
	switch l.Verb {
	case line.Write:
		if l.Who.Role < 0 && c.isConstant(l.Name) {
			return fmt.Errorf("%s is a constant, so it cannot be written", name)
		}
	case line.Set:
		var known bool
		l.From, l.Index, known = c.sig.variable(l.Name, name, l.Op == spec.Override)
		if !known {
			return fmt.Errorf("%w; declare it under params, or first set it with =", c.UnknownParameter(name, c.sig))
		}
	case line.Do:
		l.Instant, err = findRule("instant", name, c.Instants, c.staging().newInstants)
	case line.Apply:
		l.Effect, err = findRule("effect", name, c.Effects, c.staging().newEffects)
	case line.Use:
		l.Ability, err = findRule("ability", name, c.Abilities, c.staging().newAbilities)
	case line.Stacks, line.Remaining:
		if message := c.slips().aboutEffect(l.Name, c.Compiler); message != "" {
			return errors.New(message)
		}
	case line.End:
		if !c.allowed.mayEnd {
			return errors.New("end ends the effect that its line belongs to, and this line belongs to none")
		}
	case line.Refuse:
		if !c.allowed.mayRefuse {
			return errors.New("refuse cancels what is about to happen, so it goes in a before trigger")
		}
	case line.Call:
		l.Call, err = findRule("trigger function", name, c.triggerFuncs, nil)
		if err != nil && !c.sig.inTrigger {
			return fmt.Errorf("expected one of = += -= *= /= after %s, or else: %w", expr.QuoteName(name), err)
		}
	}
	return err
}

// checkParameter returns an error if a line passes a parameter to an effect or ability that lacks it.
func (c *lineCompiler) checkParameter(l *Line, name string) error {
	if l.Verb == line.Do {
		return nil
	}
	known, isStaged := c.staging().parameters[l.Name]
	var declared *Signature
	switch {
	case isStaged:
		if _, found := slices.BinarySearch(known, name); found {
			return nil
		}
		return fmt.Errorf("%s: %w", c.Name(l.Name), fault.Unknown("parameter", name, known))
	case l.Effect != nil:
		declared = l.Effect.rule.Signature
	default:
		declared = l.Ability.rule.Signature
	}
	if declared.Numbers.Find(c.Intern(name)) > StacksNumber {
		return nil
	}
	return fmt.Errorf("%s: %w", c.Name(l.Name), c.UnknownParameter(name, declared))
}

// findRule looks a name up among the rules that are loaded, and those that are being loaded.
func findRule[T any](what, name string, loaded, staged map[string]*T) (*T, error) {
	if rule := cmp.Or(loaded[name], staged[name]); rule != nil {
		return rule, nil
	}
	known := append(sortedKeys(loaded), sortedKeys(staged)...)
	return nil, fault.Unknown(what, name, known)
}
