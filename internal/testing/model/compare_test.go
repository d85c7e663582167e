package model_test

import (
	"fmt"
	"slices"
	"sync"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

func (r *rig) compareValue(naive *model.Reading, at spot) {
	engineMask, modelMask := r.masks(at.query)
	r.sameBits("value", at, r.sheets[at.entity].Query(r.ids[at.name], engineMask), naive.Value(at.entity, at.name, modelMask))
}

func (r *rig) compareBase(naive *model.Reading, at spot) {
	r.sameBits("base", at, r.sheets[at.entity].Base(r.ids[at.name]), naive.Base(at.entity, at.name))
}

func (r *rig) compareBounds(naive *model.Reading, at spot) {
	lo, hi := r.sheets[at.entity].Bounds(r.ids[at.name])
	wantLo, wantHi := naive.Bounds(at.entity, at.name)
	r.sameBits("min", at, lo, wantLo)
	r.sameBits("max", at, hi, wantHi)
}

func (r *rig) randomSpot(d random.Dice) spot {
	e, _ := r.entity(d)
	return spot{e, d.Name(), d.Query()}
}

// compareOne makes a single read, which leaves most of what is stale as it is.
func (r *rig) compareOne(d random.Dice) {
	at, naive := r.randomSpot(d), r.world.Read()
	a := r.sheets[at.entity]
	switch d.IntN(8) {
	case 0:
		r.Logf("read the base of %v", at)
		r.compareBase(naive, at)
	case 1:
		r.Logf("read the bounds of %v", at)
		r.compareBounds(naive, at)
	case 2:
		formula := d.Formula(d.InputsOf(""), 2)
		r.Logf("print %v %s", at.entity, formula)
		got, err := a.Eval(formula)
		want, wantErr := naive.Eval(at.entity, formula)
		if r.agree(err, wantErr) {
			r.sameBits(formula, at, got, want)
		}
	case 3:
		r.Logf("look up %v", at)
		engineMask, modelMask := r.masks(at.query)
		got, exists := a.Lookup(at.name, engineMask)
		r.sameBits("value", at, got, naive.Value(at.entity, at.name, modelMask))
		same(r, "existence", exists, r.world.Has(at.entity, at.name))
	default:
		r.Logf("read %v", at)
		r.compareValue(naive, at)
	}
}

// compareAll reads every attribute of every entity, in a random order.
func (r *rig) compareAll(d random.Dice) {
	queries := slices.Compact([]string{"", d.Query(), d.Query()})
	r.Logf("read everything under %q", queries)
	naive := r.world.Read()
	for _, i := range d.Perm(len(r.slots)) {
		e := r.slots[i]
		r.compareStructure(e)
		for _, j := range d.Perm(len(d.Names)) {
			for _, query := range queries {
				r.compareValue(naive, spot{e, d.Names[j], query})
			}
			r.compareBase(naive, spot{e, d.Names[j], ""})
			r.compareBounds(naive, spot{e, d.Names[j], ""})
		}
	}
}

// compareManyQueries asks enough different queries to outgrow an entity's first block of nodes.
func (r *rig) compareManyQueries(d random.Dice) {
	at, naive := r.randomSpot(d), r.world.Read()
	r.Logf("read %v under many queries", at)
	for range 40 {
		at.query = d.TagList()
		for _, tag := range []string{"|X", "|Y", "|Z", "|CRIT"} {
			if d.Percent(50) {
				at.query += tag
			}
		}
		r.compareValue(naive, at)
	}
}

// compareView reads through the view from several goroutines at once.
func (r *rig) compareView(d random.Dice, reads int) {
	type probe struct {
		spot
		sheet gauge.Attributes
		key   gauge.Key
	}
	var probes []probe
	for range reads {
		at := r.randomSpot(d)
		mask, _ := r.masks(at.query)
		probes = append(probes, probe{at, r.sheets[at.entity], gauge.Key{Attribute: r.ids[at.name], Query: mask}})
	}
	r.Logf("view %v", probes)
	var got [3][]model.Sight
	var readers sync.WaitGroup
	view, before := r.engine.View(), r.engine.Stats()
	for i := range got {
		readers.Add(1)
		go func() {
			defer readers.Done()
			for _, p := range probes {
				_, exists := view.Lookup(p.sheet, p.name, p.key.Query)
				got[i] = append(got[i], model.Sight{
					Exists: exists, Base: view.Base(p.sheet, p.key.Attribute), Value: view.Query(p.sheet, p.key.Attribute, p.key.Query),
				})
			}
		}()
	}
	readers.Wait()
	same(r, "counts after viewing, and before", r.engine.Stats(), before)
	naive := r.world.Read()
	for i, p := range probes {
		want := r.see(naive, p.spot)
		for _, sights := range got {
			r.sameBits("viewed value", p.spot, sights[i].Value, want.Value)
			r.sameBits("viewed base", p.spot, sights[i].Base, naive.Base(p.entity, p.name))
			same(r, "viewed existence", sights[i].Exists, want.Exists)
		}
	}
}

func (r *rig) see(naive *model.Reading, at spot) model.Sight {
	_, mask := r.masks(at.query)
	return naive.See(at.entity, at.name, mask)
}

// compareStructure compares all of an entity that is not a number.
func (r *rig) compareStructure(e model.Entity) {
	a, of := r.sheets[e], fmt.Sprintf("%v: ", e)
	same(r, of+"alive", a.Alive(), r.world.Alive(e))
	same(r, of+"owner", a.Owner(), r.world.Owner(e))
	same(r, of+"dropped", a.Dropped(), r.world.Dropped(e))
	sameList(r, of+"names", a.Names(), r.world.Names(e))
	sameList(r, of+"aliases", a.Aliases(), r.world.Aliases(e))
	for _, alias := range a.Aliases() {
		var sources []model.Entity
		for _, source := range a.Sources(r.ids[alias]) {
			sources = append(sources, r.entityOf(source))
		}
		sameList(r, of+alias, sources, r.world.Sources(e, alias))
	}
	r.compareAddedModifiers(e)
	r.compareEffects(e)
	r.compareTriggers(e)
}

func (r *rig) compareAddedModifiers(e model.Entity) {
	type entry struct {
		handle            gauge.Handle
		source, attribute string
		op                gauge.Op
		disabled          bool
	}
	listed := map[entry]bool{}
	for _, m := range r.sheets[e].Modifiers() {
		if m.Handle != (gauge.Handle{}) {
			listed[entry{m.Handle, m.Source, m.Attribute, m.Op, m.Disabled}] = true
		}
	}
	added := r.added(e)
	same(r, fmt.Sprintf("%v: added modifiers", e), len(listed), len(added))
	for _, m := range added {
		if h, known := r.handles[m.Handle]; known && !listed[entry{h, m.Source, m.Attribute, m.Op, m.Disabled}] {
			r.Fatalf("%v does not list %v under %q", e, m.Modifier, m.Source)
		}
	}
}

// added returns the modifiers of e that are not its template's.
func (r *rig) added(e model.Entity) []model.Modifier {
	return slices.DeleteFunc(r.world.Modifiers(e), func(m model.Modifier) bool { return m.Handle == 0 })
}

func (r *rig) compareEffects(e model.Entity) {
	want := r.world.Effects(e)
	var got []model.EffectInfo
	for i, fx := range r.sheets[e].Effects() {
		info := model.EffectInfo{Name: fx.Name, Stacks: fx.Stacks, Active: !fx.Outranked, Left: int64(fx.Left), Rate: fx.Rate, P: fx.Params["p"]}
		if i < len(want) {
			info.Handle = r.pair(fx.Instance, want[i].Handle)
		}
		if fx.Endless {
			info.Left = -1
		} else if fx.Clock != "" {
			info.Left = fx.StepsLeft
		}
		got = append(got, info)
	}
	sameList(r, fmt.Sprintf("%v: effects", e), got, want)
}

func (r *rig) compareTriggers(e model.Entity) {
	var got []model.TriggerInfo
	for _, t := range r.sheets[e].Triggers() {
		got = append(got, model.TriggerInfo{Source: t.Source, Wait: int64(t.Wait) + t.Steps, True: t.True})
	}
	sameList(r, fmt.Sprintf("%v: triggers", e), got, r.world.Triggers(e))
}

// pair returns the model's handle for an effect instance of the engine. One that
// is met for the first time becomes the expected one, unless that is taken.
func (r *rig) pair(in gauge.Instance, expected model.Handle) model.Handle {
	if known, taken := r.instances[expected]; taken && known == in {
		return expected
	} else if taken {
		expected = 0
	}
	for h, known := range r.instances {
		if known == in {
			return h
		}
	}
	if expected != 0 {
		r.instances[expected] = in
	}
	return expected
}
