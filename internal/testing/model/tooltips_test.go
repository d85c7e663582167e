package model_test

import (
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

func (r *rig) explain(d random.Dice) {
	at := r.randomSpot(d)
	r.Logf("explain %v", at)
	engineMask, modelMask := r.masks(at.query)
	x, want := r.sheets[at.entity].Explain(r.ids[at.name], engineMask, d.IntN(4)-1), r.world.Read().Value(at.entity, at.name, modelMask)
	r.sameBits("explained value", at, x.Value, want)
	if len(x.Steps) > 0 {
		r.sameBits("last running total", at, x.Steps[len(x.Steps)-1].Total, want)
	}
}

// whatIf changes an entity in a sandbox and in a copy of the model. The real engine must not notice.
// The sandbox is given that one entity, and has to fetch whatever else a question touches.
func (r *rig) whatIf(d random.Dice) {
	e, real := r.entity(d)
	if !r.world.Alive(e) {
		return
	}
	r.compareEffects(e)
	before, inside := r.engine.Checksum(), *r
	inside.world, inside.cast, inside.inSandbox = r.world.Clone(), r.cast.clone(), true
	inside.slots, inside.sheets[e] = []model.Entity{e}, r.engine.Sandbox().Of(real)
	steps := []func(*rig, random.Dice){(*rig).add, (*rig).remove, (*rig).setBase, (*rig).setEnabled, (*rig).define, (*rig).compareOne}
	if !d.Acts { // else the model would also fire the triggers of entities that the sandbox never copies
		steps = append(steps, (*rig).do, (*rig).apply, (*rig).endEffect)
	}
	r.Logf("# in a sandbox:")
	for range d.IntN(4) {
		random.Pick(d, steps...)(&inside, d)
	}
	naive := inside.world.Read()
	for _, name := range d.Names {
		inside.compareValue(naive, spot{e, name, d.Query()})
	}
	r.Logf("# out of the sandbox")
	same(r, "checksum after a sandbox, and before", r.engine.Checksum(), before)
}

// preview takes some steps in a preview and in a copy of the model. The forecast must have the
// model's runs and every value that moved, and afterwards the engine must be as it was.
func (r *rig) preview(d random.Dice) {
	checksum, inside := r.engine.Checksum(), *r
	inside.world, inside.cast, inside.pending = r.world.Clone(), r.cast.clone(), nil
	inside.world.TakeEvents()
	steps := []func(*rig, random.Dice){
		(*rig).do, (*rig).do, (*rig).apply, (*rig).apply, (*rig).use, (*rig).endEffect, (*rig).advance,
		(*rig).add, (*rig).remove, (*rig).setBase, (*rig).link, (*rig).relink, (*rig).define, (*rig).evaluateExpression,
	}
	r.Logf("# in a preview:")
	forecast, err := r.engine.Preview(func() error {
		for range 1 + d.IntN(3) {
			random.Pick(d, steps...)(&inside, d)
		}
		if d.Percent(30) {
			inside.compareAll(d)
		}
		return nil
	})
	r.Logf("# out of the preview")
	r.Must(err)
	_, _, records := inside.world.TakeEvents()
	sameList(r, "the runs of a forecast", r.describeRuns(forecast.Runs...), describeRecords(records...))
	r.compareForecast(forecast.Changes, inside.world)
	same(r, "checksum after a preview, and before", r.engine.Checksum(), checksum)
}

// compareForecast checks that the changes of a forecast lead from the present values to those of the future.
func (r *rig) compareForecast(changes []gauge.Change, future *model.World) {
	forecast := map[spot]gauge.Change{}
	for _, c := range changes {
		if c.Query == 0 {
			forecast[spot{entity: r.entityOf(c.Entity), name: r.engine.Name(c.Attribute)}] = c
		}
	}
	now, then := r.world.Read(), future.Read()
	for _, e := range r.world.Entities() {
		for _, name := range r.style.Names {
			at := spot{entity: e, name: name}
			before, after := now.See(e, name, 0), then.See(e, name, 0)
			c, listed := forecast[at]
			if !listed {
				c = gauge.Change{Old: before.Value, New: before.Value, OldBase: before.Base, Base: before.Base}
			}
			r.sameBits("old value in a forecast", at, c.Old, before.Value)
			r.sameBits("new value in a forecast", at, c.New, after.Value)
			if !before.Unsettled && !after.Unsettled {
				r.sameBits("old base in a forecast", at, c.OldBase, before.Base)
				r.sameBits("new base in a forecast", at, c.Base, after.Base)
			}
		}
	}
}
