package gauge

import (
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/graph"
)

// SetBase writes an attribute's base, clamped by its bounds, and leaves its
// modifiers alone. It creates the attribute unless the template is strict.
func (a Attributes) SetBase(attr ID, x float64) error {
	if e := a.engine; e != nil && e.calling == 0 {
		if ref := e.quickBase(a.handle, attr); ref != 0 && num.Finite(x) {
			if *e.graph.Cell(ref) != x {
				e.graph.Set(ref, positiveZero(x))
			}
			return nil
		}
	}
	e, err := a.writable()
	if err != nil {
		return err
	}
	writes := [1]Write{{Entity: a, Attribute: attr, Op: Override, Amount: x}}
	err = e.commit(writes[:])
	e.deliverReports()
	return err
}

// quickBase returns the stored base of a live entity if writing it needs no checks, or else 0.
func (e *Engine) quickBase(h handle, attr ID) graph.Ref {
	if uint(h.slot) < uint(len(e.graph.Blocks)) {
		if b := &e.graph.Blocks[h.slot]; b.Stamp == h.stamp && b.Flags&redefined == 0 {
			if quick := e.rules.pages[b.Shape].quick; uint(attr) < uint(len(quick)) && quick[attr].base != offPage {
				return graph.Ref(h.slot<<6 | uint32(quick[attr].base))
			}
		}
	}
	return 0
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
	rows := e.rules.compileAttribute(attribute, place{problems: &problems}, func(_ ID, err error) { warnings = append(warnings, err) })
	if problems != nil {
		return a.fail(problems)
	}
	for _, r := range rows {
		if err := e.admit(a.slot, r.attr); err != nil {
			return a.fail(err)
		}
	}
	main := rows[0]
	wasPool := e.definitionOf(a.slot, main.attr).pool != noPool
	for _, r := range rows {
		e.define(a.slot, r.attr, r.def)
	}
	if main.def.pool != noPool {
		if e.queuePool(a.slot, main.attr); !wasPool {
			e.startPools(len(e.unsettled) - 1)
		}
	}
	for _, warning := range warnings {
		e.report(a.slot, main.attr, warning)
	}
	if !isNone(main.base) {
		return a.SetBase(main.attr, main.base)
	}
	e.deliverReports()
	return nil
}

func (e *Engine) define(slot uint32, attr ID, d *definition) {
	e.create(slot, attr)
	own := e.ensurePrivate(slot, key{attr: attr})
	e.invalidateDefinition(slot, attr) // first, so that the journal notes the old state under the old definition
	e.privates.Items[own].def = d
	e.graph.Blocks[slot].Flags |= redefined
	if d.pool == noPool {
		e.setStored(slot, attr, lastMaxNode, none())
	}
}

// storeBase writes a base as it is, creating the attribute. NaN takes the base away.
func (e *Engine) storeBase(slot uint32, attr ID, x float64) {
	if en := e.layoutOf(slot).entry(attr); en == nil || en.def == nil {
		e.create(slot, attr)
	} else if !en.based && !isNone(x) {
		if own := e.ensurePrivate(slot, key{attr: attr}); !e.privates.Items[own].based {
			e.privates.Items[own].based = true
			e.invalidateDefinition(slot, attr)
		}
	}
	e.setStored(slot, attr, storedNode, positiveZero(x))
}

func (e *Engine) setStored(slot uint32, attr ID, k kind, x float64) {
	ref := e.locate(slot, key{attr: attr, kind: k})
	if ref == 0 && isNone(x) {
		return
	} else if ref == 0 {
		ref = e.materialise(slot, key{attr: attr, kind: k})
	}
	if old := *e.graph.Cell(ref); old != x && !(isNone(old) && isNone(x)) {
		e.graph.Set(ref, x)
	}
}
