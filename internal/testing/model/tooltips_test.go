package model_test

import (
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
