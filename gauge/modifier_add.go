package gauge

import (
	"cmp"
	"errors"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A Handle names one added modifier. It never comes to mean another.
type Handle struct {
	engine *Engine
	modifierRef
}

type modifierRef struct{ index, serial uint32 }

// A modifier is a clause on one entity. It is in two lists: its attribute's, by prevOn and nextOn,
// and either its entity's or its effect instance's. An instance's has no prev, since it only goes as a whole.
type modifier struct {
	compile.Clause
	source string

	serial         uint32
	private        uint32 // its attribute's record
	instance       uint32
	prev, next     uint32
	prevOn, nextOn uint32
	disabled       bool
}

// Add puts a modifier on the entity, under a source by which it can be
// removed. It creates the attribute unless the template is strict.
func (a Attributes) Add(source string, m Modifier) (Handle, error) {
	e, err := a.writable()
	if err != nil {
		return Handle{}, err
	}
	c, err := e.rules.CompileModifier(m)
	if e.mayFitNow(err) {
		c, err = e.rules.CompileModifier(m)
	}
	if err != nil {
		return Handle{}, a.fail(err)
	}
	return a.add(source, &c)
}

// AddNumber is [Attributes.Add] by id, for an untagged constant.
func (a Attributes) AddNumber(source string, attr ID, op Op, x float64) (Handle, error) {
	if _, err := a.writable(); err != nil {
		return Handle{}, err
	}
	if op > Override {
		return Handle{}, a.fail(fault.Invalid("unknown operation " + op.String()))
	}
	if !num.Finite(x) {
		return Handle{}, a.fail(fault.Prefix(a.engine.Name(attr)+": ", fault.CheckFinite(x)))
	}
	return a.add(source, &compile.Clause{Attr: attr, Op: op, Number: positiveZero(x)})
}

func (a Attributes) add(source string, c *compile.Clause) (Handle, error) {
	e := a.engine
	if b, _ := e.home(a.slot); !b.defines(c.Attr) {
		if err := e.admitModifier(a.slot, c.Attr); err != nil {
			return Handle{}, a.fail(err)
		}
	}
	i := e.addModifier(a.slot, c, source)
	return Handle{e.issuer(), modifierRef{i, e.serial}}, nil
}

// admitModifier is admit, and counts what a strict template drops.
func (e *Engine) admitModifier(slot uint32, attr ID) error {
	err := e.admit(slot, attr)
	if err != nil && errors.Is(err, ErrStrict) {
		e.countDropped(slot)
	}
	return err
}

func (e *Engine) countDropped(slot uint32) {
	e.entityAt(slot).dropped++
	e.touch(slot)
}

// Dropped returns how many modifiers the entity's strict template has refused.
func (a Attributes) Dropped() int {
	if !a.Alive() {
		return 0
	}
	return int(a.engine.entityAt(a.slot).dropped)
}

// A ModifierSet is modifiers compiled once, to be put on many entities as a unit.
type ModifierSet struct {
	catalog *compile.Catalog
	clauses []compile.Clause
}

// CompileSet compiles a set of modifiers, such as those of an item.
func (e *Engine) CompileSet(modifiers ...Modifier) (*ModifierSet, error) {
	set := &ModifierSet{e.rules.Catalog, make([]compile.Clause, len(modifiers))}
	errs := make([]error, len(modifiers))
	compileAll := func() error {
		for i, m := range modifiers {
			set.clauses[i], errs[i] = e.rules.CompileModifier(m)
		}
		return errors.Join(errs...)
	}
	err := compileAll()
	if e.mayFitNow(err) {
		err = compileAll()
	}
	if err != nil {
		return nil, err
	}
	for i := range set.clauses {
		e.rules.Keep(&set.clauses[i])
	}
	return set, nil
}

// AddSet adds all of a set's modifiers under one source, or none of them.
// [Attributes.RemoveSource] takes them off again.
func (a Attributes) AddSet(source string, set *ModifierSet) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	if set == nil || set.catalog != e.rules.Catalog {
		return a.fail(fault.Invalid("the modifier set is not from this engine"))
	}
	b, _ := e.home(a.slot)
	for i := range set.clauses {
		if attr := set.clauses[i].Attr; !b.defines(attr) {
			err = cmp.Or(err, e.admitModifier(a.slot, attr))
		}
	}
	if err != nil {
		return a.fail(err)
	}
	for i := range set.clauses {
		e.addModifier(a.slot, &set.clauses[i], source)
	}
	return nil
}

// Invalidate has the attribute evaluated again, because something that its Go
// functions or reducer depend on has changed outside the engine.
func (a Attributes) Invalidate(attr ID) {
	if e, err := a.writable(); err == nil {
		e.invalidateDefinition(a.slot, attr)
	}
}
