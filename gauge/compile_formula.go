package gauge

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/simple"
	"github.com/archegauge/arche-gauge/tags"
)

// A formula is a compiled program with its references interned.
type formula struct {
	calc.Formula
	refs []reference // one per input of the program
	// needs is the least setting in which the formula works.
	needs setting
	// simple is set if its Form gives its value from its one reference.
	simple bool
}

// A setting is a kind of place for a formula. Each allows all that the ones before it do.
type setting uint8

const (
	live    setting = iota // it is kept current
	asked                  // it is evaluated on demand, so it may read a time left
	running                // it is evaluated once, so it may roll
)

func (f *formula) text() string {
	if f == nil {
		return ""
	}
	return f.Program.Source()
}

func (f *formula) core() *calc.Formula {
	if f == nil {
		return nil
	}
	return &f.Formula
}

func (f *formula) inputs() int {
	if f == nil {
		return 0
	}
	return len(f.refs)
}

// followsQuery reports whether the formula depends on the query being evaluated.
func (f *formula) followsQuery() bool {
	return f != nil && slices.ContainsFunc(f.refs, func(r reference) bool { return r.current })
}

// A reference is one input of a formula.
type reference struct {
	key
	current bool // the query being evaluated is added to key.query
	from    holder
	// index is a position in the scope: of the number for a literal, and of
	// the role for an alias that may be one. Otherwise it is -1.
	index int
	roll  *roll
}

// A holder is where the value of a reference is found.
type holder uint8

const (
	inNumbers holder = iota
	inLocals
	inRemaining
	inDice
	inBlank // the number of the clause
	// The others are no literals. The first two are for a value under the empty query.
	onTarget
	onRole
	elsewhere
)

func (r *reference) under(query tags.Mask) key {
	k := r.key
	if r.current {
		k.query |= query
	}
	return k
}

// compile turns text into a formula for some setting. sig is nil for one that takes no roles or parameters.
func (c *compiler) compile(text string, sig *signature, allowed setting) (*formula, error) {
	if f := c.formulas[text]; f != nil && sig == nil && f.needs <= allowed {
		return f, nil
	}
	program, err := c.program(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	f, err := (&binder{c, program.Source(), sig}).bind(program, allowed)
	if err == nil && sig == nil {
		c.formulas.put(text, f)
	}
	return f, err
}

// program compiles a text once for all the rules of a load, since heirs repeat what their parents say.
func (c *compiler) program(text string) (p *expr.Program, err error) {
	if c.staged == nil || c.staged.programs == nil {
		return expr.Compile(text, c.env)
	}
	if p = c.staged.programs[text]; p == nil {
		p, err = expr.Compile(text, c.env)
		c.staged.programs[text] = p
	}
	return p, err
}

// compileOptional is compile for text that may be left blank.
func (c *compiler) compileOptional(text string, sig *signature, allowed setting) (*formula, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	return c.compile(text, sig, allowed)
}

// A binder gives the references of one formula their meaning.
type binder struct {
	*compiler
	source string
	sig    *signature
}

func (b *binder) bind(program *expr.Program, allowed setting) (*formula, error) {
	refs := program.Refs()
	f := &formula{Formula: calc.NewFormula(program), refs: make([]reference, len(refs))}
	f.simple = len(refs) == 1 && (f.Form.Kind == simple.Affine || f.Form.Kind == simple.Range)
	for i := range refs {
		r, ref := &f.refs[i], &refs[i]
		r.kind, r.index = literal, -1
		var err error
		switch ref.Kind {
		case expr.Param:
			err = b.bindParameter(r, ref)
		case expr.Snapshot:
			err = b.bindSnapshot(r, ref)
		case expr.Roll:
			f.needs = running
			err = b.bindRoll(r, ref, allowed)
		default:
			b.bindName(r, ref)
		}
		if err != nil {
			return nil, err
		}
		if r.kind == timeLeft || r.from == inRemaining {
			if f.needs = max(f.needs, asked); allowed < asked {
				return nil, b.refuse(ref, ref.Text+" changes all the time, so it works only where a formula is evaluated once; in an effect, use snapshot()")
			}
		}
	}
	return f, nil
}

func (b *binder) refuse(ref *expr.Ref, message string) error {
	return &expr.Error{Source: b.source, Column: ref.Column, Message: message}
}

func (b *binder) bindParameter(r *reference, ref *expr.Ref) error {
	if b.sig == nil {
		return b.refuse(ref, "$"+ref.Name+": only instants, requirements and effects have parameters")
	}
	var known bool
	if r.from, r.index, known = b.sig.variable(b.intern(ref.Name), ref.Name, false); !known {
		return b.refuse(ref, b.unknownParameter(ref.Name, b.sig).Error()+"; declare it under params")
	}
	return nil
}

func (b *binder) bindSnapshot(r *reference, ref *expr.Ref) error {
	sig := b.sig
	if sig == nil || !sig.closed {
		return b.refuse(ref, "only effects can take a snapshot")
	}
	if r.index = sig.snapshot(ref.Inner.Source()); r.index >= 0 {
		return nil
	}
	locals := sig.locals
	sig.locals = nil // a snapshot is taken before any line runs
	inner, err := b.bind(ref.Inner, running)
	if sig.locals = locals; err == nil {
		r.index = sig.numbers.add(number{snapshot: inner})
	}
	return err
}

func (b *binder) bindRoll(r *reference, ref *expr.Ref, allowed setting) (err error) {
	if allowed < running {
		return b.refuse(ref, ref.Name+"() works only where a formula is evaluated once; in an effect, use snapshot()")
	}
	r.from, r.roll = inDice, &roll{kind: rollKindOf(ref.Name), text: ref.Text}
	for i, argument := range [...]*expr.Program{ref.Inner, ref.Second} {
		if argument != nil && err == nil {
			r.roll.arguments[i], err = b.bind(argument, running)
		}
	}
	return err
}

func (b *binder) bindName(r *reference, ref *expr.Ref) {
	r.key, r.current = key{query: ref.Tags, attr: b.intern(ref.Name), alias: b.intern(ref.Alias)}, ref.Current
	switch ref.Kind {
	case expr.Base:
		r.kind, r.query, r.current = baseNode, 0, false
	case expr.Stacks:
		r.kind = stacksNode
	case expr.Remaining:
		r.kind = timeLeft
	case expr.Count:
		r.kind = aliveNode
	case expr.Highest:
		r.kind = highestNode
	case expr.Lowest:
		r.kind = lowestNode
	}
	if r.alias != 0 && b.sig != nil {
		use := asValue
		if r.kind == stacksNode || r.kind == timeLeft {
			use = asParty
		} else if r.kind == aliveNode || r.kind >= highestNode {
			use = asCrowd
		}
		r.index = b.sig.role(r.alias, use)
	}
	switch plain := ref.Kind == expr.Attribute && !ref.Tagged; {
	case plain && r.alias == 0:
		r.from = onTarget
	case plain && b.sig != nil:
		r.from = onRole
	default:
		r.from = elsewhere
	}
}

// overParts returns f with the short names of a composite's parts spelt out.
func (c *compiler) overParts(f *formula, composite string, parts []Part) *formula {
	short := make(map[string]bool, len(parts))
	for _, part := range parts {
		short[strings.TrimSpace(part.Name)] = true
	}
	out := *f
	out.refs = slices.Clone(f.refs)
	for i, ref := range f.Program.Refs() {
		if r := &out.refs[i]; short[ref.Name] && r.alias == 0 && r.kind <= baseNode {
			r.attr = c.intern(composite + "." + ref.Name)
			r.current, r.from = r.current || r.from == onTarget, elsewhere
		}
	}
	return &out
}

// references yields the references of a formula, which may be nil, and of its rolls' arguments.
func (f *formula) references(yield func(*reference) bool) { f.visit(yield) }

func (f *formula) visit(yield func(*reference) bool) (more bool) {
	for i := range f.inputs() {
		r := &f.refs[i]
		if !yield(r) || r.roll != nil && !(r.roll.arguments[0].visit(yield) && r.roll.arguments[1].visit(yield)) {
			return false
		}
	}
	return true
}
