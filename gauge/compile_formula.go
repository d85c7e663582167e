package gauge

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/tags"
)

// A formula is a compiled program with its references interned.
type formula struct {
	program *expr.Program
	refs    []reference // one per input of the program
	pure    bool
}

func (f *formula) text() string {
	if f == nil {
		return ""
	}
	return f.program.Source()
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
	// plain is set for a value under the empty query, of the entity itself or of a role.
	plain bool
	// index is a position in the scope: of the number for a literal, and of
	// the role for an alias that may be one. Otherwise it is -1.
	index int
}

func (r *reference) under(query tags.Mask) key {
	k := r.key
	if r.current {
		k.query |= query
	}
	return k
}

// A signature lists the roles and numbers that a group of formulas takes
// from whoever runs them. Ordinary modifiers have none.
type signature struct {
	roles   []ID
	numbers []number
	// closed is set for effects, which declare their parameters and may take snapshots.
	closed bool
}

// A number is a parameter or a snapshot.
type number struct {
	name     ID
	snapshot *formula
}

func (s *signature) role(id ID) int {
	i := slices.Index(s.roles, id)
	if i < 0 {
		i, s.roles = len(s.roles), append(s.roles, id)
	}
	return i
}

func (s *signature) parameter(id ID) int {
	return slices.IndexFunc(s.numbers, func(n number) bool { return n.snapshot == nil && n.name == id })
}

func (s *signature) snapshot(text string) int {
	return slices.IndexFunc(s.numbers, func(n number) bool { return n.snapshot != nil && n.snapshot.text() == text })
}

func (s *signature) add(n number) int {
	s.numbers = append(s.numbers, n)
	return len(s.numbers) - 1
}

// formulaCacheSize bounds the cache, since a game may make up formulas as it runs.
const formulaCacheSize = 4096

// compile turns text into a formula. sig is nil for one that takes no roles or parameters.
func (c *catalog) compile(text string, sig *signature) (*formula, error) {
	if f := c.formulas[text]; f != nil && sig == nil {
		return f, nil
	}
	program, err := expr.Compile(strings.TrimSpace(text), c.env)
	if err != nil {
		return nil, err
	}
	f, err := c.bindProgram(program, program.Source(), sig)
	if err == nil && sig == nil {
		if len(c.formulas) >= formulaCacheSize {
			clear(c.formulas)
		}
		c.formulas[text] = f
	}
	return f, err
}

// compileOptional is compile for text that may be left blank.
func (c *catalog) compileOptional(text string, sig *signature) (*formula, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	return c.compile(text, sig)
}

func (c *catalog) bindProgram(program *expr.Program, source string, sig *signature) (*formula, error) {
	refs := program.Refs()
	f := &formula{program: program, pure: program.Pure(), refs: make([]reference, len(refs))}
	for i, ref := range refs {
		r := reference{key: key{kind: literal}, index: -1}
		refuse := func(message string) (*formula, error) {
			return nil, &expr.Error{Source: source, Column: ref.Column, Message: message}
		}
		switch ref.Kind {
		case expr.Param:
			if sig == nil {
				return refuse("$" + ref.Name + ": only instants, requirements and effects have parameters")
			}
			id := c.intern(ref.Name)
			if r.index = sig.parameter(id); r.index < 0 && sig.closed {
				return refuse(unknown("parameter", ref.Name, c.parameterNames(sig)).Error() + "; declare it under params")
			} else if r.index < 0 {
				r.index = sig.add(number{name: id})
			}
		case expr.Snapshot:
			if sig == nil || !sig.closed {
				return refuse("only effects can take a snapshot")
			}
			if r.index = sig.snapshot(ref.Inner.Source()); r.index < 0 {
				inner, err := c.bindProgram(ref.Inner, source, sig)
				if err != nil {
					return nil, err
				}
				r.index = sig.add(number{snapshot: inner})
			}
		default:
			r.key, r.current = key{query: ref.Tags, attr: c.intern(ref.Name), alias: c.intern(ref.Alias)}, ref.Current
			if ref.Kind == expr.Base {
				r.kind, r.query, r.current = baseNode, 0, false
			}
			if r.alias != 0 && sig != nil {
				r.index = sig.role(r.alias)
			}
			r.plain = ref.Kind == expr.Attribute && !ref.Tagged && (r.alias == 0 || sig != nil)
		}
		f.refs[i] = r
	}
	return f, nil
}

func (c *catalog) parameterNames(sig *signature) (names []string) {
	for _, n := range sig.numbers {
		if n.snapshot == nil {
			names = append(names, c.names[n.name])
		}
	}
	return names
}

// overParts returns f with the short names of a composite's parts spelt out.
func (c *catalog) overParts(f *formula, composite string, parts []Part) *formula {
	short := make(map[string]bool, len(parts))
	for _, part := range parts {
		short[strings.TrimSpace(part.Name)] = true
	}
	out := *f
	out.refs = slices.Clone(f.refs)
	for i, ref := range f.program.Refs() {
		if r := &out.refs[i]; short[ref.Name] && r.alias == 0 {
			r.attr = c.intern(composite + "." + ref.Name)
			r.current, r.plain = r.current || r.plain, false
		}
	}
	return &out
}
