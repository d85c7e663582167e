package gauge

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// SetBase writes an attribute's base, clamped by its bounds, and leaves its
// modifiers alone. It creates the attribute unless the template is strict.
func (a Attributes) SetBase(attr ID, x float64) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	b, lane := e.home(a.slot)
	if q := b.quickEntry(attr); q.attr == attr && q.base != 0 && b.redefined>>lane&1 == 0 && num.Finite(x) && !e.takesNoShortcuts {
		e.setCell(b, q.base, lane, x+0)
		return nil
	}
	if !num.Finite(x) {
		return a.fail(fault.Prefix(e.rules.Name(attr)+": ", fault.CheckFinite(x)))
	}
	writes := [1]act.Write{{Entity: a.entity(), Attr: attr, Op: Override, Amount: x}}
	err = e.commit(writes[:])
	e.deliverReports()
	return err
}

// ClearBase takes an attribute's base away, so that a formula stands alone again, and a pool is full.
func (a Attributes) ClearBase(attr ID) error {
	e, err := a.writable()
	if err != nil || !e.exists(a.slot, attr) {
		return err
	}
	e.storeBase(a.slot, attr, none())
	if e.definitionOf(a.slot, attr).Pool != calc.NoPool {
		e.queuePool(a.slot, attr)
	}
	return nil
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
		err = fault.CheckFinite(x)
	}
	if err != nil {
		return a.fail(err)
	}
	e.removeFrom(a.slot, attr, func(c *compile.Clause) bool { return c.Op == Add && c.Tags == 0 && c.Constant() })
	return a.SetBase(attr, x)
}

// Define gives this one entity its own definition of an attribute, and of its
// parts, in place of the template's. Modifiers stay. So does the base, unless one is given.
func (a Attributes) Define(attribute Attribute) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	main, base, warnings, err := e.rules.CompileOwn(attribute)
	if e.mayFitNow(err) {
		main, base, warnings, err = e.rules.CompileOwn(attribute)
	}
	if err != nil {
		return a.fail(err)
	}
	rows := append([]compile.Row{main}, main.Def.Parts...)
	for _, r := range rows {
		if err := e.admit(a.slot, r.Attr); err != nil {
			return a.fail(err)
		}
	}
	wasPool := e.definitionOf(a.slot, main.Attr).Pool != calc.NoPool
	for _, r := range rows {
		e.define(a.slot, r.Attr, r.Def)
	}
	if main.Def.Pool != calc.NoPool {
		e.queuePool(a.slot, main.Attr)
		if !wasPool {
			e.writer.starting = append(e.writer.starting, startingPool{baseKey: baseKey{a.slot, main.Attr}})
			e.startPools()
		}
	}
	for _, warning := range warnings {
		e.report(a.slot, main.Attr, warning)
	}
	if !isNone(base) {
		return a.SetBase(main.Attr, base)
	}
	e.deliverReports()
	return nil
}

func (e *Engine) define(slot uint32, attr ID, d *compile.Definition) {
	own, _ := e.ensurePrivate(slot, e.create(slot, attr))
	e.invalidateDefinition(slot, attr) // This comes first, so that the journal notes the old state under the old definition.
	b, lane := e.home(slot)
	own.def = d
	b.redefined |= 1 << lane
	if d.Pool == calc.NoPool {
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
	}
	if n.Row == 0 {
		n = e.materialise(slot, key{attr: attr, kind: k})
	}
	e.setCell(e.blockOf(n), n.Row, n.Lane(), x)
}
