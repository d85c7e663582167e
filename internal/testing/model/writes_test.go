package model_test

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
)

func (r *rig) respawn(d dice) {
	slot := d.IntN(len(r.slots))
	if e := r.slots[slot]; r.world.Alive(e) {
		r.despawn(e)
		if d.percent(40) {
			return
		}
	}
	r.fill(d, slot)
}

func (r *rig) despawn(e model.Entity) {
	r.Logf("#%d.Despawn()", e)
	r.agree(r.sheets[e].Despawn(), r.world.Despawn(e))
}

// fill spawns an entity into a slot, whose number is its owner id.
func (r *rig) fill(d dice, slot int) {
	template := pick(d, "parent", "parent", "parent", "child", "child", "other", "")
	r.slots[slot] = r.spawn(template, "e"+strconv.Itoa(slot))
	r.Logf("#%d = Spawn(%q)", r.slots[slot], template)
}

func (r *rig) setBase(d dice) {
	e, a := r.entity(d)
	name, x := d.name(), d.anyNumber()
	if d.funcs && d.percent(20) {
		name = switchName
	}
	r.Logf("#%d.SetBase(%s, %v)", e, name, x)
	r.agree(a.SetBase(r.ids[name], x), r.world.SetBase(e, name, x))
}

func (r *rig) resetBase(d dice) {
	e, a := r.entity(d)
	name, x := d.name(), d.anyNumber()
	r.Logf("#%d.ResetBase(%s, %v)", e, name, x)
	r.agree(a.ResetBase(r.ids[name], x), r.world.ResetBase(e, name, x))
}

func (r *rig) define(d dice) {
	e, a := r.entity(d)
	row := d.attribute(d.name())
	r.Logf("#%d.Define(%v)", e, describedRow(row))
	r.agree(a.Define(row), r.world.Define(e, row))
}

func (d dice) source() string { return pick(d, "ring", "boots", "curse") }

func (r *rig) add(d dice) {
	e, a := r.entity(d)
	source, m := d.source(), d.anyModifier()
	r.Logf("#%d.Add(%s, %v)", e, source, m)
	got, err := a.Add(source, m)
	if want, wantErr := r.world.Add(e, source, m); r.agree(err, wantErr) {
		r.handles[want] = got
	}
}

func (r *rig) addNumber(d dice) {
	e, a := r.entity(d)
	source, x := d.source(), d.number()
	m := gauge.Modifier{Attribute: d.name(), Op: d.op(), Value: gauge.Number(x)}
	r.Logf("#%d.AddNumber(%s, %v)", e, source, m)
	got, err := a.AddNumber(source, r.ids[m.Attribute], m.Op, x)
	if want, wantErr := r.world.Add(e, source, m); r.agree(err, wantErr) {
		r.handles[want] = got
	}
}

// addSet puts one set on two entities, which may then share a rule.
func (r *rig) addSet(d dice) {
	source, list := d.source(), []gauge.Modifier{d.anyModifier(), d.anyModifier()}
	set, err := r.engine.CompileSet(list...)
	r.must(err)
	for range 2 {
		e, a := r.entity(d)
		r.Logf("#%d.AddSet(%s, %q)", e, source, list)
		_, wantErr := r.world.Add(e, source, list...)
		r.agree(a.AddSet(source, set), wantErr)
	}
}

// handle picks a modifier of e, or now and then one that is gone or another entity's.
func (r *rig) handle(d dice, e model.Entity) (gauge.Handle, func(model.Modifier) bool) {
	h := pick(d, append(slices.Sorted(maps.Keys(r.handles)), -1)...)
	if own := r.added(e); len(own) > 0 && d.percent(85) {
		h = pick(d, own...).Handle
	}
	handle, known := r.handles[h]
	return handle, func(m model.Modifier) bool {
		if !known || m.Handle != h {
			return false
		}
		r.Logf("  the handle is that of %v", m.Modifier)
		return true
	}
}

func fromSource(source string) func(model.Modifier) bool {
	return func(m model.Modifier) bool { return m.Source == source }
}

func (r *rig) remove(d dice) {
	e, a := r.entity(d)
	switch source := d.source(); {
	case d.percent(50):
		r.Logf("#%d.Remove(handle)", e)
		h, match := r.handle(d, e)
		same(r, "Remove", a.Remove(h), r.world.Remove(e, match) > 0)
	case d.percent(85):
		r.Logf("#%d.RemoveSource(%s)", e, source)
		same(r, "RemoveSource", a.RemoveSource(source), r.world.Remove(e, fromSource(source)))
	default:
		r.Logf("#%d.RemoveAll()", e)
		same(r, "RemoveAll", a.RemoveAll(), r.world.Remove(e, func(model.Modifier) bool { return true }))
	}
}

func (r *rig) removeEqual(d dice) {
	e, a := r.entity(d)
	like := pick(d, append(r.world.Modifiers(e), model.Modifier{Modifier: d.anyModifier()})...).Modifier
	r.Logf("#%d.RemoveEqual(%v)", e, like)
	equal := slices.DeleteFunc(r.added(e), func(m model.Modifier) bool { return !r.world.Equal(m.Modifier, like) })
	var first model.Modifier // the template's, unless one was added
	if len(equal) > 0 {
		first = slices.MinFunc(equal, func(a, b model.Modifier) int { return cmp.Compare(a.Source, b.Source) })
	}
	if slices.ContainsFunc(equal, func(m model.Modifier) bool { return m.Handle != first.Handle && m.Source == first.Source }) {
		return // either may go
	}
	found := false
	r.world.Remove(e, func(m model.Modifier) bool {
		hit := !found && m.Handle == first.Handle && r.world.Equal(m.Modifier, like)
		found = found || hit
		return hit
	})
	same(r, "RemoveEqual", a.RemoveEqual(like), found)
}

func (r *rig) setEnabled(d dice) {
	e, a := r.entity(d)
	on := d.percent(45)
	if source := d.source(); d.percent(50) {
		r.Logf("#%d.SetSourceEnabled(%s, %v)", e, source, on)
		same(r, "SetSourceEnabled", a.SetSourceEnabled(source, on), r.world.SetEnabled(e, fromSource(source), on))
		return
	}
	r.Logf("#%d.SetEnabled(handle, %v)", e, on)
	h, match := r.handle(d, e)
	same(r, "SetEnabled", a.SetEnabled(h, on), r.world.SetEnabled(e, match, on) > 0)
}

func (r *rig) link(d dice) {
	e, a := r.entity(d)
	alias := d.alias()
	var sources []model.Entity
	var sheets []gauge.Attributes
	for range pick(d, 0, 1, 1, 1, 1, 2, 3) {
		source, sheet := r.entity(d)
		sources, sheets = append(sources, source), append(sheets, sheet)
	}
	r.Logf("#%d.Link(%s, %v)", e, alias, sources)
	if err := r.world.Link(e, alias, sources...); len(sources) == 0 {
		a.Unlink(r.ids[alias])
	} else {
		r.agree(a.Link(r.ids[alias], sheets...), err)
	}
}

// changeOutside changes what Go functions read behind the engine's back, and tells it.
func (r *rig) changeOutside(d dice) {
	r.outside = d.number()
	r.Logf("outside = %v, and Invalidate", r.outside)
	r.invalidateOutside()
}

func (r *rig) invalidateOutside() {
	for _, e := range r.world.Entities() {
		for _, m := range r.sheets[e].Modifiers() {
			if isOutsideFunc(m.Value) {
				r.sheets[e].Invalidate(r.ids[m.Attribute])
			}
		}
	}
}

func (r *rig) reload(d dice) {
	old := r.rules
	if r.memory != nil {
		r.memory.world = nil // the model cannot bring an old state to new rules
	}
	r.rules = d.revise(old)
	if len(r.instances) > 0 {
		r.rules.Effects = withLivesOf(old.Effects, r.rules.Effects)
	}
	changed := changedRules(old, r.rules)
	r.Logf("Load %v", describedRules(changed))
	if d.percent(30) {
		changed = r.rules
	}
	absent := slices.DeleteFunc(slices.Collect(maps.Keys(r.seen)), func(at spot) bool { return r.seen[at].Exists || r.world.Has(at.entity, at.name) })
	r.agree(r.engine.LoadRules(changed), r.world.Load(changed))
	for _, at := range absent {
		if r.world.InTemplate(at.entity, at.name) { // it came with the rules, not by a write
			delete(r.seen, at)
		}
	}
	r.seen = r.survey(r.seen)
}
