package gauge

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// SetBase writes an attribute's base, clamped by its bounds, and leaves its
// modifiers alone. It creates the attribute unless the template is strict.
func (a Attributes) SetBase(attr ID, x float64) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	b, lane := e.home(a.slot)
	if q := &b.quick[int(attr)&(len(b.quick)-1)]; q.attr == attr && q.base != 0 && b.redefined>>lane&1 == 0 && num.Finite(x) {
		e.setCell(b, q.base, lane, x+0)
		return nil
	}
	writes := [1]Write{{Entity: a, Attribute: attr, Op: Override, Amount: x}}
	err = e.commit(writes[:])
	e.deliverReports()
	return err
}

// SetBaseByName is [Attributes.SetBase] by name.
func (a Attributes) SetBaseByName(name string, x float64) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	return a.SetBase(e.ID(name), x)
}

// ResetBase is [Attributes.SetBase], after dropping the attribute's untagged,
// unconditional += modifiers that are plain numbers. Those of effects stay.
func (a Attributes) ResetBase(attr ID, x float64) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	if err = e.admit(a.slot, attr); err == nil {
		err = checkFinite(x)
	}
	if err != nil {
		return a.fail(err)
	}
	e.removeFrom(a.slot, attr, func(c *clause) bool { return c.op == Add && c.tags == 0 && c.constant() })
	return a.SetBase(attr, x)
}

// Define gives this one entity its own definition of an attribute, and of its
// parts, in place of the template's. Modifiers stay. So does the base, unless one is given.
func (a Attributes) Define(attribute Attribute) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	var problems Problems
	var warnings []error
	compile := func() (row, float64) {
		problems, warnings = nil, nil
		return e.rules.compileAttribute(attribute, lazyPlace{list: &place{problems: &problems}}, func(_ ID, err error) { warnings = append(warnings, err) })
	}
	main, base := compile()
	if problems != nil && e.mayFitNow(problems) {
		main, base = compile()
	}
	if problems != nil {
		return a.fail(problems)
	}
	rows := append([]row{main}, main.def.parts...)
	for _, r := range rows {
		if err := e.admit(a.slot, r.attr); err != nil {
			return a.fail(err)
		}
	}
	wasPool := e.definitionOf(a.slot, main.attr).Pool != calc.NoPool
	for _, r := range rows {
		e.define(a.slot, r.attr, r.def)
	}
	if main.def.Pool != calc.NoPool {
		if e.queuePool(a.slot, main.attr); !wasPool {
			e.writer.starting = append(e.writer.starting, startingPool{baseKey: baseKey{a.slot, main.attr}})
			e.startPools()
		}
	}
	for _, warning := range warnings {
		e.report(a.slot, main.attr, warning)
	}
	if !isNone(base) {
		return a.SetBase(main.attr, base)
	}
	e.deliverReports()
	return nil
}

func (e *Engine) define(slot uint32, attr ID, d *definition) {
	own, _ := e.ensurePrivate(slot, e.create(slot, attr))
	e.invalidateDefinition(slot, attr) // first, so that the journal notes the old state under the old definition
	b, lane := e.home(slot)
	if own.def, b.redefined = d, b.redefined|1<<lane; d.Pool == calc.NoPool {
		e.setStored(slot, attr, lastMaxNode, none())
	}
}

// storeBase writes a base as it is, creating the attribute. NaN takes the base away.
func (e *Engine) storeBase(slot uint32, attr ID, x float64) {
	value := e.create(slot, attr)
	if en := e.layoutOf(slot).entry(attr); en != nil && !en.based && !isNone(x) {
		if own, _ := e.ensurePrivate(slot, value); !own.based {
			own.based = true
			e.invalidateDefinition(slot, attr)
		}
	}
	e.setStored(slot, attr, storedNode, positiveZero(x))
}

func (e *Engine) setStored(slot uint32, attr ID, k kind, x float64) {
	n := e.locate(slot, key{attr: attr, kind: k})
	if n.Row == 0 && isNone(x) {
		return
	} else if n.Row == 0 {
		n = e.materialise(slot, key{attr: attr, kind: k})
	}
	e.setCell(e.blockOf(n), n.Row, n.Lane(), x)
}
