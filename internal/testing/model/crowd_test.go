package model_test

import (
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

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
