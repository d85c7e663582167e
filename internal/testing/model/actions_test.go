package model_test

import (
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
)

// A pendingInstant was evaluated and is not yet applied.
type pendingInstant struct {
	outcome gauge.Outcome
	writes  []model.Write
}

// args returns the same roles and parameters for both sides. Some are left out, on purpose.
func (r *rig) args(d dice, withParam int, query string) (engine []gauge.Arg, naive model.Args) {
	naive = model.Args{Roles: map[string]model.Entity{}, Params: map[string]float64{}}
	for i, role := range []string{"caster", "Up"} {
		if d.percent([]int{95, 55}[i]) {
			e, a := r.entity(d)
			naive.Roles[role], engine = e, append(engine, gauge.Role(r.ids[role], a))
		}
	}
	if d.percent(withParam) {
		x := float64(d.IntN(5))
		naive.Params["p"], engine = x, append(engine, gauge.Param(r.ids["p"], x))
	}
	if query != "" {
		mask, modelMask := r.masks(query)
		naive.Query, engine = modelMask, append(engine, gauge.Under(mask))
	}
	return engine, naive
}

func (d dice) inInstant() vocabulary {
	v := d.inputsOf("")
	v.extras, v.aliases = []string{"$p"}, []string{"caster", "caster", "Up"}
	return v
}

func (r *rig) do(d dice) {
	e, a := r.entity(d)
	lines := d.lines(d.inInstant())
	instant, err := r.engine.DefineInstant(gauge.InstantSpec{Lines: lines})
	r.must(err)
	args, naive := r.args(d, 95, d.query())
	writes, wantErr := r.world.Evaluate(e, lines, naive)
	if d.percent(20) {
		r.Logf("#%d.Evaluate(%q, %v)", e, lines, naive)
		r.pending = &pendingInstant{writes: writes}
		if !r.agree(a.Evaluate(instant, &r.pending.outcome, args...), wantErr) {
			r.pending = nil
		}
		return
	}
	r.Logf("#%d.Do(%q, %v)", e, lines, naive)
	if wantErr == nil {
		wantErr = r.world.Commit(writes)
	}
	made, err := a.Do(instant, args...)
	if r.agree(err, wantErr) {
		for _, write := range made {
			at := spot{entity: r.entityOf(write.Entity), name: r.engine.Name(write.Attribute)}
			r.sameBits("stored base", at, write.After, r.world.Stored(at.entity, at.name))
		}
	}
}

func (r *rig) applyPending(dice) {
	if p := r.pending; p != nil {
		r.Logf("Apply the outcome")
		r.pending = nil
		r.agree(p.outcome.Apply(), r.world.Commit(p.writes))
	}
}

func (r *rig) require(d dice) {
	e, a := r.entity(d)
	clauses := []string{d.condition(d.inInstant()), d.condition(d.inInstant())}
	requirement, err := r.engine.CompileRequirement(clauses...)
	r.must(err)
	args, naive := r.args(d, 95, d.query())
	r.Logf("#%d: Check(%q, %v)", e, clauses, naive)
	want, wantErr := r.world.Unmet(e, clauses, naive)
	same(r, "Met", requirement.Met(a, args...), wantErr == nil && len(want) == 0)
	failures, err := requirement.Check(a, args...)
	r.agree(err, wantErr)
	var got []string
	for _, f := range failures {
		got = append(got, f.Clause)
	}
	sameList(r, "failed clauses", got, want)
}

// apply applies an effect, often several times over so that it stacks.
func (r *rig) apply(d dice) {
	e, a := r.entity(d)
	name := pick(d, "burn", "burn", "burn", "ward", "ward", "hex")
	effect, _ := r.engine.Effect(name)
	for range pick(d, 1, 1, 2, 3) {
		args, naive := r.args(d, 50, "")
		r.Logf("#%d.Apply(%s, %v)", e, name, naive)
		got, err := a.Apply(effect, args...)
		want, wantErr := r.world.Apply(e, name, naive)
		if !r.agree(err, wantErr) {
			continue
		}
		if known, met := r.instances[want]; met {
			same(r, "the instance stacked with", got, known)
		}
		r.instances[want] = got
	}
}

func (r *rig) endEffect(d dice) {
	e, a := r.entity(d)
	if running := r.world.Effects(e); len(running) > 0 && d.percent(50) {
		h := pick(d, running...).Handle
		r.Logf("#%d.End(%d), twice", e, h)
		for range 2 {
			same(r, "End", a.End(r.instances[h]), r.world.End(e, h))
		}
		return
	}
	label := pick(d, append(effectNames(), "magic")...)
	r.Logf("#%d.Dispel(%s)", e, label)
	same(r, "Dispel", a.Dispel(label), r.world.Dispel(e, label))
}

func (r *rig) advance(d dice) {
	e, a := r.entity(d)
	steps := pick(d, 1, 1, 1, 2, 5, 0, -1)
	r.Logf("#%d.Advance(turn, %d)", e, steps)
	r.agree(a.Advance(r.ids["turn"], steps), r.world.Advance(e, "turn", steps))
}

func (r *rig) tick(d dice) {
	r.update(pick[time.Duration](d, 0, 0, 100, 300, 500, 500, 1000, 1000, 2000, 4500, -1) * time.Millisecond)
	if d.percent(30) {
		r.compareView(d, 6)
	}
}

func (r *rig) update(dt time.Duration) {
	r.Logf("Update(%v)", dt)
	r.stirBallast()
	_, err := r.engine.Update(dt)
	if r.agree(err, r.world.Update(dt)) {
		same(r, "stale nodes after Update", r.engine.Stats().Stale, 0)
		r.compareEvents()
	}
}
