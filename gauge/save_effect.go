package gauge

import (
	"cmp"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/save"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
	"github.com/archegauge/arche-gauge/tags"
)

// An effectImage is a running effect by names and relative times, so that it
// fits any version of the effect, in any engine. Its Roles and Query are in roles and query.
type effectImage struct {
	save.Effect
	effect *Effect
	query  tags.Mask
	roles  []roleImage
	// A sandbox keeps the serial, and a hot reload the index too, so that handles still work.
	serial, index uint32
	slot, boundTo uint32
}

type roleImage struct {
	name   ID
	entity handle
}

// savedUntil stands among an effect's triggers for an until that is true and has been noted.
func savedUntil() save.Trigger {
	return save.Trigger{On: onRise.String(), What: "until", Index: math.MaxInt32, True: true}
}

// savedTicks writes Never as 0, and loadedTicks undoes that.
func savedTicks(ticks int64) int64 {
	if ticks == schedule.Never {
		return 0
	}
	return ticks
}

func loadedTicks(ticks int64) int64 { return cmp.Or(ticks, schedule.Never) }

func (e *Engine) captureEffect(i uint32, in *instance, image *effectImage) {
	r, now, fx := in.rule, e.now(in), &image.Effect
	*fx = save.Effect{
		Name: r.onExpire.name, Kind: save.EffectKind(r.part), Order: in.order, Clock: e.Name(r.clock),
		Ends: savedTicks(in.ends.wait(now)), Beat: savedTicks(in.beat.wait(now)), Every: savedTicks(in.every),
		Rank: in.rank, Stacks: uint64(in.numbers[stacksNumber]), Roles: fx.Roles[:0], Params: fx.Params[:0], Snapshots: fx.Snapshots[:0],
		Triggers: captureTriggers(fx.Triggers[:0], r.triggers, in.triggers, now, false),
	}
	if fx.Rated = in.ends.rate != 1 || in.beat.rate != 1; fx.Rated {
		fx.DurationRate, fx.PeriodRate, fx.HeldEnds, fx.HeldBeat = in.ends.rate, in.beat.rate, in.ends.held, in.beat.held
	}
	if in.untilSpent {
		fx.Triggers = append(fx.Triggers, savedUntil())
	}
	image.effect, image.query, image.roles = r.effect, in.query, image.roles[:0]
	image.serial, image.index, image.slot, image.boundTo = in.serial, i, in.target, in.boundTo
	for role, h := range in.roles {
		if h != (handle{}) {
			image.roles = append(image.roles, roleImage{r.roles[role], h})
		}
	}
	slices.SortFunc(image.roles, func(a, b roleImage) int { return e.rules.compareNames(a.name, b.name) })
	for n := stacksNumber + 1; n < len(in.numbers); n++ {
		if number := &r.numbers.all[n]; number.snapshot != nil {
			fx.Snapshots = append(fx.Snapshots, save.Number{Name: number.snapshot.text(), Value: positiveZero(in.numbers[n])})
		} else {
			fx.Params = append(fx.Params, save.Number{Name: e.Name(number.name), Value: positiveZero(in.numbers[n])})
		}
	}
}

// resume sets inactive instances, oldest first, running from their images
// under the current version of their effects. What that version has and the
// image has not is taken now, before any of the modifiers are back on.
func (e *Engine) resume(images []*effectImage) {
	for _, image := range images {
		e.fit(image)
	}
	for _, image := range images {
		e.activate(image.index, e.instances.At(image.index))
	}
	type contest struct {
		target uint32
		effect *Effect
		per    handle
	}
	decided := map[contest]bool{}
	for _, image := range images {
		in := e.instances.At(image.index)
		if c := (contest{in.target, in.rule.effect, in.per}); in.dormant && !decided[c] {
			decided[c] = true
			e.crown(c.target, c.effect, c.per)
		}
	}
}

func (e *Engine) fit(image *effectImage) {
	in, r := e.instances.At(image.index), image.effect.rule
	s := &scope{names: names{in.target, image.query, make([]handle, len(r.roles)), make([]float64, len(r.numbers.all))}, sig: r.signature}
	s.dice.stream = r.onExpire.stream
	for _, role := range image.roles {
		if at := slices.Index(r.roles, role.name); at >= 0 {
			s.roles[at] = role.entity
		}
	}
	e.fitNumbers(image, s)
	e.countStacks(in, 0) // under the names that it has had so far
	in.rule, in.rank, in.dormant, in.per = r, image.Rank, r.spec.Stacking == StackingStrongest, handle{}
	if r.per >= 0 {
		in.per = s.roles[r.per]
	}
	e.fitTimers(image, in, s)
	in.triggers = append(in.triggers[:0], make([]triggerState, len(r.triggers))...)
	saved := image.Triggers
	last := len(saved) - 1
	if in.untilSpent = last >= 0 && saved[last].Index == savedUntil().Index; in.untilSpent {
		saved, in.untilSpent = saved[:last], r.until != nil
	}
	if len(saved) > 0 {
		fitTriggers(in.triggers, r.triggers, saved, e.now(in))
	}
	e.spend(in.target, &s.dice)
	e.setScope(image.index, in, s)
	e.countStacks(in, in.numbers[stacksNumber])
}

func (e *Engine) fitNumbers(image *effectImage, s *scope) {
	r := image.effect.rule
	copy(s.numbers, r.defaults)
	if r.spec.Stacking == StackingStack {
		s.numbers[stacksNumber] = float64(image.Stacks)
	}
	if r.part == waitPart { // the ability may have fewer charges now than are spent
		s.numbers[stacksNumber] = min(s.numbers[stacksNumber], float64(r.spec.MaxStacks))
	}
	for _, saved := range image.Params {
		if id, _ := e.FindID(saved.Name); r.numbers.find(id) > stacksNumber {
			s.numbers[r.numbers.find(id)] = saved.Value
		}
	}
	for _, d := range r.formulas {
		if isNone(s.numbers[d.index]) {
			s.numbers[d.index], _ = e.evalFinite(d.value, s, e.buffer()) // 0 if it fails, since a load cannot
		}
	}
	for n := len(r.defaults); n < len(s.numbers); n++ {
		f := r.numbers.all[n].snapshot
		if at := slices.IndexFunc(image.Snapshots, func(saved save.Number) bool { return saved.Name == f.text() }); at >= 0 {
			s.numbers[n] = image.Snapshots[at].Value
		} else {
			s.numbers[n], _ = e.eval(f, s, e.buffer())
		}
	}
}

// fitTimers keeps a time unless it is of another clock, or only one version has it.
func (e *Engine) fitTimers(image *effectImage, in *instance, s *scope) {
	r, now := in.rule, e.now(in)
	in.ends, in.beat, in.every = timer{after(now, loadedTicks(image.Ends)), 0, 1}, timer{after(now, loadedTicks(image.Beat)), 0, 1}, loadedTicks(image.Every)
	if image.Rated {
		in.ends.rate, in.beat.rate, in.ends.held, in.beat.held = image.DurationRate, image.PeriodRate, image.HeldEnds, image.HeldBeat
	}
	retake := func(a *amount) int64 {
		ticks, err := e.takeTime("", a, r.clock, s)
		if err != nil && r.part != noPart {
			return 1 // a cooldown or a cast that is now none must not last for ever
		} else if err != nil {
			return schedule.Never
		}
		return ticks
	}
	otherClock := (r.clock == 0) != (image.Clock == "")
	if otherClock {
		in.ends = timer{after(now, retake(&r.duration)), 0, 1}
	}
	if otherClock || r.every.given != (in.every != schedule.Never) {
		// One that cannot be used gets the longest there is, or each later load would try again.
		if in.every = retake(&r.every); r.every.given && in.every == schedule.Never {
			in.every = maxTicks
		}
		in.beat = timer{after(now, in.every), 0, 1}
	}
	if r.durationRate == nil {
		in.ends.setRate(now, 1)
	}
	if r.periodRate == nil {
		in.beat.setRate(now, 1)
	}
}
