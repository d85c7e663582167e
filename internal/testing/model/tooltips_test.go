package model_test

import "github.com/archegauge/arche-gauge/internal/testing/random"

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
func (r *rig) whatIf(d random.Dice) {
	e, real := r.entity(d)
	if !r.world.Alive(e) {
		return
	}
	before, naive := r.engine.Checksum(), r.world.Clone()
	a, m, source := r.engine.Sandbox().Of(real), d.AnyModifier(), d.Source()
	r.Logf("what if %v had %v and no %s", e, m, source)
	same(r, "RemoveSource in a sandbox", a.RemoveSource(source), naive.Remove(e, fromSource(source)))
	_, err := a.Add("item", m)
	_, wantErr := naive.Add(e, "item", m)
	r.agree(err, wantErr)
	reading := naive.Read()
	for _, name := range d.Names {
		at := spot{e, name, d.Query()}
		engineMask, modelMask := r.masks(at.query)
		r.sameBits("value in a sandbox", at, a.Query(r.ids[name], engineMask), reading.Value(e, name, modelMask))
	}
	same(r, "checksum after a sandbox, and before", r.engine.Checksum(), before)
}
