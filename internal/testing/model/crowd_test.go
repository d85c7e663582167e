package model_test

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// largeCrowd is the size from which a crowd fills several blocks of 64 entities.
const largeCrowd = 200

// setBases writes one base on most entities, some of them twice.
func (r *rig) setBases(d random.Dice) {
	name, share := d.Name(), random.Pick(d, 100, 100, 70)
	var entities []model.Entity
	var sheets []gauge.Attributes
	var values []float64
	for _, e := range append(slices.Clone(r.slots), random.Pick(d, r.slots...)) {
		if r.world.Alive(e) && d.Percent(share) || d.Percent(1) {
			entities, sheets, values = append(entities, e), append(sheets, r.sheets[e]), append(values, d.Number())
		}
	}
	if len(values) > 0 && d.Percent(3) {
		values[d.IntN(len(values))] = math.NaN()
	}
	r.Logf("SetBases(%v, %s, %v)", entities, name, values)
	before := r.world.Clone()
	var wantErr error
	for i := 0; i < len(entities) && wantErr == nil; i++ {
		wantErr = r.world.SetBase(entities[i], name, values[i])
	}
	sheets, values = append(sheets, r.ballast...), append(values, make([]float64, len(r.ballast))...)
	if !r.agree(r.engine.SetBases(sheets, r.ids[name], values), wantErr) {
		r.world.Restore(before)
	}
}

// addBallast gives the engine entities that the model lacks, so many that it uses several cores.
func (r *rig) addBallast(n int) {
	t := r.engine.MustTemplate(gauge.TemplateSpec{Name: "ballast", Attributes: []gauge.Attribute{{Name: "Weight", Base: gauge.Number(0)}}})
	for range n {
		a, err := r.engine.Spawn(t)
		r.Must(err)
		r.ballast = append(r.ballast, a)
	}
}

func (r *rig) stirBallast() {
	if len(r.ballast) > 0 {
		weights := slices.Repeat([]float64{r.ballast[0].GetByName("Weight") + 1}, len(r.ballast))
		r.Must(r.engine.SetBases(r.ballast, r.engine.ID("Weight"), weights))
	}
}

// most returns the live entities, but for a few now and then.
func (r *rig) most(d random.Dice) []model.Entity {
	share := random.Pick(d, 100, 100, 70)
	return slices.DeleteFunc(slices.Clone(r.slots), func(e model.Entity) bool { return !r.world.Alive(e) || !d.Percent(share) })
}

// equipCrowd gives most entities one or two modifiers of one form, each with its own numbers.
func (r *rig) equipCrowd(d random.Dice) {
	source, affix := d.Source(), d.Affix()
	for range random.Pick(d, 1, 1, 2) {
		for _, e := range r.most(d) {
			r.addTo(e, source, affix())
		}
	}
}

func (r *rig) unequipCrowd(d random.Dice) {
	source, entities := d.Source(), r.most(d)
	r.Logf("remove %v %s  # by RemoveSource", entities, source)
	for _, e := range entities {
		same(r, "RemoveSource", r.sheets[e].RemoveSource(source), r.world.Remove(e, fromSource(source)))
	}
}

func (r *rig) applyToCrowd(d random.Dice) {
	name, entities := d.Effect(), r.most(d)
	if d.Crowd >= largeCrowd { // the model looks through all effects at every read
		d.Shuffle(len(entities), func(i, j int) { entities[i], entities[j] = entities[j], entities[i] })
		entities = entities[:min(len(entities), 8)]
	}
	for _, e := range entities {
		r.applyTo(e, name, r.args(d, 80, ""))
	}
}

// linkCrowd makes a chain of the entities, or has one read many.
func (r *rig) linkCrowd(d random.Dice) {
	alias, entities := d.Alias(), r.most(d)
	entities = entities[:min(len(entities), 24)] // the model takes too long over larger cycles
	if len(entities) > 0 && d.Percent(40) {
		r.linkTo(random.Pick(d, entities...), alias, entities...)
		return
	}
	for i := 1; i < len(entities); i++ {
		r.linkTo(entities[i-1], alias, entities[i])
	}
}

func (r *rig) readCrowd(d random.Dice) {
	at, entities, naive := r.randomSpot(d), r.most(d), r.world.Read()
	if d.Crowd >= largeCrowd && d.Percent(50) {
		at.name, at.query = "A", "FIRE" // the same question again, so that what it left behind must have been kept current
	}
	r.Logf("Values of %s{%s} on %v", at.name, at.query, entities)
	var sheets []gauge.Attributes
	for _, e := range entities {
		sheets = append(sheets, r.sheets[e])
	}
	mask, _ := r.masks(at.query)
	for i, got := range r.engine.Values(sheets, r.ids[at.name], mask, nil) {
		at.entity = entities[i]
		r.sameBits("value", at, got, r.see(naive, at).Value)
	}
}

// thinOut despawns most entities, which leaves Compact something to move, or fills all the slots again.
func (r *rig) thinOut(d random.Dice) {
	refill := d.Percent(50)
	for slot, e := range r.slots {
		if alive := r.world.Alive(e); alive && !refill && d.Percent(75) {
			r.despawn(e)
		} else if !alive && refill {
			r.fill(d, slot)
		}
	}
	if d.Percent(50) {
		r.compact(d)
	}
}

func (r *rig) compact(random.Dice) {
	r.Logf("Compact")
	r.Must(r.engine.Compact())
}

// pileUp gives one entity more modifiers, on more attributes, than the engine's short ways are for.
func (r *rig) pileUp(d random.Dice) {
	e, _ := r.entity(d)
	affix, names := d.Affix(), d.AllNames()
	spread := d.Percent(50)
	for range random.Pick(d, 5, 30, 70) {
		m := affix()
		if spread && !d.Acyclic {
			m.Attribute = random.Pick(d, append(names[len(d.Names)+1:], d.Name())...)
		}
		r.addTo(e, d.Source(), m)
	}
}
