package model_test

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// A pendingInstant was evaluated and is not yet applied.
type pendingInstant struct {
	outcome gauge.Outcome
	naive   model.Outcome
}

// arguments are the same roles, parameters and query for both sides, and as a script writes them.
type arguments struct {
	engine []gauge.Arg
	naive  model.Args
	text   string
}

// args leaves some out, on purpose.
func (r *rig) args(d random.Dice, withParam int, query string) arguments {
	args := arguments{naive: model.Args{Roles: map[string]model.Entity{}, Params: map[string]float64{}}}
	for i, role := range []string{"caster", "Up"} {
		if d.Percent([]int{95, 55 + when(d.Acts, 30)}[i]) {
			e, a := r.entity(d)
			args.naive.Roles[role], args.engine = e, append(args.engine, gauge.Role(r.ids[role], a))
			args.text += fmt.Sprintf(" %s=%v", role, e)
		}
	}
	if d.Percent(withParam) {
		x := float64(d.IntN(5))
		args.naive.Params["p"], args.engine = x, append(args.engine, gauge.Param(r.ids["p"], x))
		args.text += fmt.Sprint(" $p=", x)
	}
	if query != "" {
		mask, modelMask := r.masks(query)
		args.naive.Query, args.engine = modelMask, append(args.engine, gauge.Under(mask))
		args.text += " {" + query + "}"
	}
	return args
}

// do runs an instant. Here and below the model goes first, since it stops a game that runs away.
func (r *rig) do(d random.Dice) {
	e, a := r.entity(d)
	var instant *gauge.Instant
	var spec gauge.InstantSpec
	if d.Acts && d.Percent(65) {
		spec = r.world.Instant(d.Instant())
		instant, _ = r.engine.Instant(spec.Name)
	} else {
		var err error
		spec.Lines = d.Lines()
		instant, err = r.engine.DefineInstant(spec)
		r.Must(err)
	}
	args, what := r.args(d, 95, d.Query()), cmp.Or(spec.Name, strings.Join(spec.Lines, "; ")+";")
	if d.Percent(20) {
		r.Logf("Evaluate %v %s%s", e, what, args.text)
		naive, wantErr := r.world.Evaluate(e, spec, args.naive)
		r.pending = &pendingInstant{naive: naive}
		if !r.agree(a.Evaluate(instant, &r.pending.outcome, args.engine...), wantErr) {
			r.pending = nil
		}
		return
	}
	r.Logf("do %v %s%s", e, what, args.text)
	want, wantErr := r.world.Do(e, spec, args.naive)
	made, err := a.Do(instant, args.engine...)
	if !r.agree(err, wantErr) || r.inSandbox {
		return // a sandbox has entities that the rig does not know
	}
	sameList(r, "writes", r.writesOf(made), want)
	if d.Acts {
		return // what the writes set off may have moved the bases
	}
	for _, write := range made {
		at := spot{entity: r.entityOf(write.Entity), name: r.engine.Name(write.Attribute)}
		r.sameBits("stored base", at, write.After, r.world.Stored(at.entity, at.name))
	}
}

func (r *rig) writesOf(made []gauge.Write) (writes []model.Write) {
	for _, write := range made {
		writes = append(writes, model.Write{Entity: r.entityOf(write.Entity), Attribute: r.engine.Name(write.Attribute), Op: write.Op, Amount: write.Amount})
	}
	return writes
}

func (r *rig) applyPending(random.Dice) {
	if p := r.pending; p != nil {
		r.Logf("Apply the outcome")
		r.pending = nil
		want := r.world.Finish(p.naive)
		r.agree(p.outcome.Apply(), want)
	}
}

func (r *rig) require(d random.Dice) {
	e, a := r.entity(d)
	clauses := []string{d.Condition(d.InInstant()), d.Condition(d.InInstant())}
	requirement, err := r.engine.CompileRequirement(clauses...)
	r.Must(err)
	args := r.args(d, 95, d.Query())
	r.Logf("require of %v %q%s", e, clauses, args.text)
	want, wantErr := r.world.Unmet(e, clauses, args.naive)
	same(r, "Met", requirement.Met(a, args.engine...), wantErr == nil && len(want) == 0)
	failures, err := requirement.Check(a, args.engine...)
	r.agree(err, wantErr)
	var got []string
	for _, f := range failures {
		got = append(got, f.Clause)
	}
	sameList(r, "failed clauses", got, want)
}

func (r *rig) evaluateExpression(d random.Dice) {
	e, a := r.entity(d)
	if !r.world.Alive(e) {
		return
	}
	formula, args := d.Formula(d.InInstant(), 2), r.args(d, 95, d.Query())
	r.Logf("print %v %s  # by an Expression, with%s", e, formula, args.text)
	expression, err := r.engine.CompileExpression(formula)
	r.Must(err)
	want, wantErr := r.world.Expression(e, formula, args.naive)
	if got, err := expression.Eval(a, args.engine...); r.agree(err, wantErr) {
		r.sameBits(formula, spot{entity: e}, got, want)
	}
}

// apply applies an effect, often several times over so that it stacks.
func (r *rig) apply(d random.Dice) {
	e, _ := r.entity(d)
	name := d.Effect()
	for range random.Pick(d, 1, 1, 2, 3) {
		r.applyTo(e, name, r.args(d, 50, d.Query()))
	}
}

func (r *rig) applyTo(e model.Entity, name string, args arguments) {
	r.Logf("apply %v %s%s", e, name, args.text)
	effect, _ := r.engine.Effect(name)
	want, wantErr := r.world.Apply(e, name, args.naive)
	got, err := r.sheets[e].Apply(effect, args.engine...)
	same(r, "whether there is an instance", got != gauge.Instance{}, want != 0)
	if r.agree(err, wantErr) && want != 0 {
		// A sandbox's copy of an instance has two names: its own, and the real one's.
		if h := r.pair(got, want); !r.inSandbox {
			same(r, "the instance", h, want)
		}
	}
}

func (r *rig) use(d random.Dice) {
	e, a := r.entity(d)
	name := d.Ability()
	ability, ok := r.engine.Ability(name)
	if !ok {
		return
	}
	for range random.Pick(d, 1, 1, 2, 3) {
		args := r.args(d, 50, d.Query())
		r.Logf("use %v %s%s", e, name, args.text)
		per := r.world.Ability(name).Per
		if d.Percent(50) && (per == "" || args.naive.Roles[per] != 0) {
			want, wantErr := r.world.Refusal(e, name, args.naive)
			got, err := a.Readiness(ability, args.engine...)
			// Readiness also counts the charges of a use that is refused before it gets to them, and that may fail.
			if (err == nil || want == "") && r.agree(err, wantErr) {
				same(r, "refusal", got.Refusal, want)
			}
		}
		want := r.world.Use(e, name, args.naive)
		r.agree(a.Use(ability, args.engine...), want)
	}
}

func (r *rig) endEffect(d random.Dice) {
	e, a := r.entity(d)
	switch running, label := r.world.Effects(e), d.Label(); {
	case len(running) > 0 && d.Percent(50):
		i := d.IntN(len(running))
		r.Logf("End effect %d of %v, twice", i, e)
		if !r.inSandbox { // there the real instance names its copy
			r.compareEffects(e)
		}
		for range 2 {
			want := r.world.End(e, running[i].Handle)
			same(r, "End", a.End(r.instances[running[i].Handle]), want)
		}
	case d.Acts && d.Percent(30):
		caster, sheet := r.entity(d)
		r.Logf("remove %v %s caster=%v  # by DispelWith", e, label, caster)
		want := r.world.Dispel(e, label, map[string]model.Entity{"caster": caster})
		same(r, "DispelWith", a.DispelWith(label, gauge.Role(r.ids["caster"], sheet)), want)
	default:
		r.Logf("remove %v %s  # by Dispel", e, label)
		want := r.world.Dispel(e, label, nil)
		same(r, "Dispel", a.Dispel(label), want)
	}
}

func (r *rig) seed(d random.Dice) {
	seed := d.Uint64N(3)
	r.Logf("seed %d", seed)
	r.world.Seed(seed)
	r.pending = nil // its rolls are of the old seed
	r.Must(r.engine.Seed(seed))
}

func (r *rig) advance(d random.Dice) {
	e, a := r.entity(d)
	steps := random.Pick(d, 1, 1, 1, 2, 5, 0, -1)
	r.Logf("advance %v turn %d", e, steps)
	want := r.world.Advance(e, "turn", steps)
	r.agree(a.Advance(r.ids["turn"], steps), want)
}

func (r *rig) tick(d random.Dice) {
	r.update(random.Pick[time.Duration](d, 0, 0, 100, 300, 500, 500, 1000, 1000, 2000, 4500, -1) * time.Millisecond)
	if d.Percent(30) {
		r.compareView(d, 6)
	}
}

func (r *rig) update(dt time.Duration) {
	r.Logf("tick %v", dt)
	r.stirBallast()
	want := r.world.Update(dt)
	if _, err := r.engine.Update(dt); r.agree(err, want) {
		same(r, "stale nodes after Update", r.engine.Stats().Stale, 0)
		r.compareEvents()
	}
}
