package model_test

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

func (r *rig) respawn(d random.Dice) {
	slot := d.IntN(len(r.slots))
	if e := r.slots[slot]; r.world.Alive(e) {
		r.despawn(e)
		if d.Percent(40) {
			return
		}
	}
	r.fill(d, slot)
	r.meetPeers(d, r.slots[slot])
}

// meetPeers gives the lines that choose among sources something to choose from.
func (r *rig) meetPeers(d random.Dice, e model.Entity) {
	if !d.Decides() || !r.world.Alive(e) {
		return
	}
	var peers []model.Entity
	for range 5 {
		if peer := random.Pick(d, r.slots...); r.world.Alive(peer) {
			peers = append(peers, peer)
		}
	}
	r.linkTo(e, "Peers", peers...)
}

func (r *rig) despawn(e model.Entity) {
	r.Logf("despawn %v", e)
	want := r.world.Despawn(e)
	r.agree(r.sheets[e].Despawn(), want)
}

// fill spawns an entity into a slot, which decides its owner id. The ids are not in the order of the slots.
func (r *rig) fill(d random.Dice, slot int) {
	template := d.Template()
	if r.style.Crowd >= largeCrowd && slot >= 8 {
		template = "parent" // only entities of one template share blocks and slabs
	}
	r.slots[slot] = r.spawn(template, "id"+strconv.Itoa((slot*37+59)%10_007))
	r.Logf("spawn %v %s  # owner %s", r.slots[slot], template, r.world.Owner(r.slots[slot]))
}

func (r *rig) setBase(d random.Dice) {
	e, a := r.entity(d)
	name, x := d.Name(), d.AnyNumber()
	if d.Funcs && d.Percent(20) {
		name = random.SwitchName
	}
	r.Logf("base %v %s %v", e, name, x)
	r.agree(a.SetBase(r.ids[name], x), r.world.SetBase(e, name, x))
}

func (r *rig) resetBase(d random.Dice) {
	e, a := r.entity(d)
	name, x := d.Name(), d.AnyNumber()
	r.Logf("ResetBase %v %s %v", e, name, x)
	r.agree(a.ResetBase(r.ids[name], x), r.world.ResetBase(e, name, x))
}

func (r *rig) define(d random.Dice) {
	e, a := r.entity(d)
	row := d.Attribute(d.Name())
	r.Logf("define %v %v", e, random.Row(row))
	r.agree(a.Define(row), r.world.Define(e, row))
}

func (r *rig) add(d random.Dice) {
	e, _ := r.entity(d)
	r.addTo(e, d.Source(), d.AnyModifier())
}

func (r *rig) addTo(e model.Entity, source string, m gauge.Modifier) {
	r.Logf("add %v %s: %v", e, source, m)
	got, err := r.sheets[e].Add(source, m)
	if want, wantErr := r.world.Add(e, source, m); r.agree(err, wantErr) {
		r.handles[want] = got
	}
}

func (r *rig) addNumber(d random.Dice) {
	e, a := r.entity(d)
	source, x := d.Source(), d.Number()
	m := gauge.Modifier{Attribute: d.Name(), Op: d.Op(), Value: gauge.Number(x)}
	r.Logf("add %v %s: %v  # by AddNumber", e, source, m)
	got, err := a.AddNumber(source, r.ids[m.Attribute], m.Op, x)
	if want, wantErr := r.world.Add(e, source, m); r.agree(err, wantErr) {
		r.handles[want] = got
	}
}

// addSet puts one set on two entities, which may then share a rule.
func (r *rig) addSet(d random.Dice) {
	source, list := d.Source(), []gauge.Modifier{d.AnyModifier(), d.AnyModifier()}
	set, err := r.engine.CompileSet(list...)
	r.Must(err)
	for range 2 {
		e, a := r.entity(d)
		r.Logf("AddSet %v %s: %q", e, source, list)
		_, wantErr := r.world.Add(e, source, list...)
		r.agree(a.AddSet(source, set), wantErr)
	}
}

// handle picks a modifier of e, or now and then one that is gone or another entity's.
func (r *rig) handle(d random.Dice, e model.Entity) (gauge.Handle, func(model.Modifier) bool) {
	h := random.Pick(d, append(slices.Sorted(maps.Keys(r.handles)), -1)...)
	if own := r.added(e); len(own) > 0 && d.Percent(85) {
		h = random.Pick(d, own...).Handle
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

func (r *rig) remove(d random.Dice) {
	e, a := r.entity(d)
	switch source := d.Source(); {
	case d.Percent(50):
		r.Logf("Remove from %v by handle", e)
		h, match := r.handle(d, e)
		same(r, "Remove", a.Remove(h), r.world.Remove(e, match) > 0)
	case d.Percent(85):
		r.Logf("remove %v %s  # by RemoveSource", e, source)
		same(r, "RemoveSource", a.RemoveSource(source), r.world.Remove(e, fromSource(source)))
	default:
		r.Logf("RemoveAll %v", e)
		same(r, "RemoveAll", a.RemoveAll(), r.world.Remove(e, func(model.Modifier) bool { return true }))
	}
}

func (r *rig) removeEqual(d random.Dice) {
	e, a := r.entity(d)
	like := random.Pick(d, append(r.world.Modifiers(e), model.Modifier{Modifier: d.AnyModifier()})...).Modifier
	r.Logf("RemoveEqual %v %v", e, like)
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

func (r *rig) setEnabled(d random.Dice) {
	e, a := r.entity(d)
	on := d.Percent(45)
	if source := d.Source(); d.Percent(50) {
		r.Logf("SetSourceEnabled %v %s %v", e, source, on)
		same(r, "SetSourceEnabled", a.SetSourceEnabled(source, on), r.world.SetEnabled(e, fromSource(source), on))
		return
	}
	r.Logf("SetEnabled on %v by handle: %v", e, on)
	h, match := r.handle(d, e)
	same(r, "SetEnabled", a.SetEnabled(h, on), r.world.SetEnabled(e, match, on) > 0)
}

func (r *rig) link(d random.Dice) {
	e, _ := r.entity(d)
	sources := make([]model.Entity, random.Pick(d, 0, 1, 1, 1, 1, 2, 3))
	for i := range sources {
		sources[i], _ = r.entity(d)
	}
	r.linkTo(e, d.Alias(), sources...)
}

// relink adds one source to an alias, or takes one away.
func (r *rig) relink(d random.Dice) {
	e, a := r.entity(d)
	source, sheet := r.entity(d)
	alias := random.Pick(d, "Up", "Peers")
	if d.Percent(60) {
		r.Logf("AddLink %v %s %v", e, alias, source)
		r.agree(a.AddLink(r.ids[alias], sheet), r.world.AddLink(e, alias, source))
		return
	}
	r.Logf("RemoveLink %v %s %v", e, alias, source)
	same(r, "RemoveLink", a.RemoveLink(r.ids[alias], sheet), r.world.RemoveLink(e, alias, source))
}

func (r *rig) linkTo(e model.Entity, alias string, sources ...model.Entity) {
	a, sheets := r.sheets[e], []gauge.Attributes{}
	for _, source := range sources {
		sheets = append(sheets, r.sheets[source])
	}
	r.Logf("link %v %s %v", e, alias, sources)
	if err := r.world.Link(e, alias, sources...); len(sources) == 0 {
		a.Unlink(r.ids[alias])
	} else {
		r.agree(a.Link(r.ids[alias], sheets...), err)
	}
}

// changeOutside changes what Go functions read behind the engine's back, and tells it.
func (r *rig) changeOutside(d random.Dice) {
	r.outside = d.Number()
	r.Logf("outside = %v, and Invalidate", r.outside)
	random.InvalidateOutside(r.engine)
}

func (r *rig) reload(d random.Dice) {
	old := r.rules
	for _, m := range r.memories {
		m.world = nil // the model cannot bring an old state to new rules
	}
	r.rules = d.Revise(old)
	if len(r.instances) > 0 || d.Acts {
		r.rules = random.WithLivesOf(old, r.rules)
	}
	changed := random.ChangedRules(old, r.rules)
	r.Logf("reload with:\n%v\n# end of the reload", random.RuleFile(changed))
	if d.Percent(30) {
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
