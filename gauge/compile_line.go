package gauge

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/tags"
)

// ParseModifier reads "TARGET[{TAGS}] OP FORMULA [when FORMULA] [priority N] [group NAME]",
// with OP one of += -= increased more *= /= =. The formulas are compiled by the
// call that receives the modifier. An error is an *[expr.Error].
func ParseModifier(text string) (Modifier, error) {
	l, err := line.ParseModifier(text)
	if err != nil {
		return Modifier{}, err
	}
	m := Modifier{
		Attribute: l.Name.Text, Tags: l.Tags.Text, Op: Op(l.Op), Value: Formula(l.Value.Text),
		When: l.When.Text, Priority: l.Priority, Group: l.Group,
	}
	if strings.Trim(l.Value.Text, "-.0123456789") == "" {
		if x, err := strconv.ParseFloat(l.Value.Text, 64); err == nil {
			m.Value = Number(x)
		}
	}
	return m, nil
}

// A routine is a compiled list of lines: an instant, a part of an effect or an ability, or a trigger's do.
type routine struct {
	statements []statement
	locals     numberList
	// writesState is set if a line sets a variable of the effect itself.
	writesState bool
	shape       shape
	// kind, name and part say what it is, as in a [Run].
	kind       RunKind
	name, part string
	stream     stream
}

// A statement is one compiled line.
type statement struct {
	value, when *formula
	verb        line.Verb
	op          Op
	// name is the attribute that is written, or the name or label of some effects.
	name ID
	who  party
	// from and index say which variable is set.
	from  holder
	index int

	// The rest is for lines that act.
	text         string
	instant      *Instant
	effect       *Effect
	ability      *Ability
	call         func(*Firing)
	query        tags.Mask
	passesQuery  bool
	hasArguments bool // any of these four
	roles        []roleArgument
	params       []paramArgument
}

// A party is a WHO: a role or an alias by its position in the signature, or with -1, the entity itself.
type party struct {
	name ID
	role int
}

type roleArgument struct {
	name ID
	who  party
}

type paramArgument struct {
	name  ID
	value *formula
}

// compileRoutine fills in a routine whose kind, name and part are set. ends says whether it may have an end line.
func (c *compiler) compileRoutine(r *routine, lines []string, sig *signature, ends bool, at place) {
	if sig.closed && !sig.inTrigger {
		sig.locals = &r.locals
		defer func() { sig.locals = nil }()
	}
	r.statements = make([]statement, len(lines))
	for i, text := range lines {
		if at.full() {
			return
		}
		s := &r.statements[i]
		l, err := line.Parse(text)
		if err == nil {
			err = (&lineCompiler{c, l, sig}).fill(s, ends)
		}
		at.at(strconv.Itoa(i)).ok(err)
		r.writesState = r.writesState || s.verb == line.Set && sig.closed && s.from != inLocals
	}
	r.shape = shapeOf(r.statements)
}

type lineCompiler struct {
	*compiler
	line *line.Line
	sig  *signature
}

func (c *lineCompiler) fill(s *statement, ends bool) (err error) {
	l := c.line
	*s = statement{verb: l.Verb, op: Op(l.Op), name: c.intern(l.Name.Text), who: c.party(l.Role), text: l.Text, passesQuery: l.PassesQuery}
	if err = c.fillName(s, ends); err != nil {
		return l.ErrorAt(l.Name.Start, "%v", err)
	}
	if s.query, err = c.tags.Parse(l.Tags.Text); err != nil {
		return l.ErrorAt(l.Tags.Start, "%v", err)
	}
	for _, arg := range l.Roles {
		s.roles = append(s.roles, roleArgument{c.intern(arg.Name), c.party(arg.Who)})
	}
	for _, arg := range l.Params {
		p := paramArgument{name: c.intern(arg.Name.Text)}
		if err = c.checkParameter(s, arg.Name.Text); err != nil {
			return l.ErrorAt(arg.Name.Start, "%v", err)
		}
		if p.value, err = c.formula(arg.Value); err != nil {
			return err
		}
		s.params = append(s.params, p)
	}
	s.hasArguments = len(s.roles)+len(s.params) > 0 || s.query != 0 || s.passesQuery
	if s.value, err = c.formula(l.Value); err != nil {
		return err
	}
	s.when, err = c.formula(l.When)
	return err
}

func (c *lineCompiler) formula(p line.Piece) (*formula, error) {
	f, err := c.compileOptional(p.Text, c.sig, running)
	if err != nil {
		return nil, c.line.Relocate(p, err)
	}
	return f, nil
}

func (c *lineCompiler) party(name string) party {
	use := asParty
	if c.line.Verb == line.Write {
		use = asValue
	}
	if id := c.intern(name); id != 0 {
		return party{id, c.sig.role(id, use)}
	}
	return party{role: -1}
}

// fillName looks up what a line is about.
func (c *lineCompiler) fillName(s *statement, ends bool) (err error) {
	switch name := c.line.Name.Text; s.verb {
	case line.Write:
		if s.who.role < 0 && c.isConstant(s.name) {
			return fmt.Errorf("%s is a constant, so it cannot be written", name)
		}
	case line.Set:
		var known bool
		if s.from, s.index, known = c.sig.variable(s.name, name, s.op == Override); !known {
			return fmt.Errorf("%w; declare it under params, or first set it with =", c.unknownParameter(name, c.sig))
		}
	case line.Do:
		s.instant, err = c.findInstant(name)
	case line.Apply:
		s.effect, err = findRule("effect", name, c.effects, c.staging().newEffects)
	case line.Use:
		s.ability, err = findRule("ability", name, c.abilities, c.staging().newAbilities)
	case line.End:
		if !ends {
			return errors.New("end ends the effect that its line belongs to, and this line belongs to none")
		}
	case line.Call:
		if !c.sig.inTrigger {
			return fmt.Errorf("expected one of = += -= *= /= after %s", expr.QuoteName(name))
		}
		s.call, err = findRule("trigger function", name, c.triggerFuncs, nil)
	}
	return err
}

// checkParameter returns an error if a line passes a parameter to an effect or ability that lacks it.
func (c *lineCompiler) checkParameter(s *statement, name string) error {
	if s.verb == line.Do {
		return nil
	}
	known, staged := c.staging().parameters[s.name]
	if !staged {
		known, staged = c.staging().loadedParameters[s.name]
	}
	switch {
	case staged:
	case s.effect != nil && s.effect.rule != nil:
		known = parameterNames(s.effect.rule.spec.Params, s.effect.rule.spec.ParamFormulas)
	case s.ability != nil && s.ability.rule != nil:
		known = parameterNames(s.ability.rule.spec.Params, s.ability.rule.spec.ParamFormulas)
	}
	if staging := c.staging(); !staged && staging.parameters != nil {
		staging.loadedParameters[s.name] = known
	}
	if _, found := slices.BinarySearch(known, name); !found {
		return fmt.Errorf("%s: %w", c.name(s.name), unknown("parameter", name, known))
	}
	return nil
}

func (c *compiler) findInstant(name string) (*Instant, error) {
	return findRule("instant", strings.TrimSpace(name), c.instants, c.staging().newInstants)
}

// findRule looks a name up among the rules that are loaded, and those that are being loaded.
func findRule[T any](what, name string, loaded, staged map[string]T) (T, error) {
	rule, ok := loaded[name]
	if !ok {
		if rule, ok = staged[name]; !ok {
			return rule, unknown(what, name, append(sortedKeys(loaded), sortedKeys(staged)...))
		}
	}
	return rule, nil
}
