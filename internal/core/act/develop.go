package act

import (
	"cmp"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/save"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// This file is the way back from images: for loads, sandboxes and hot reloads. None of it can fail.

// ForgetActor forgets the rolls of an entity, and the state of its template's triggers.
func (x *Executor) ForgetActor(e Entity) {
	if !x.HasActor(e.Slot()) {
		return
	}
	a := x.editActor(e)
	a.streams.empty()
	a.triggers = a.triggers[:0]
	x.actorTimers.Set(x.seats[e.Slot()].index, schedule.Never)
}

// Discard takes all of an entity's effects off, and nobody hears of it.
func (x *Executor) Discard(slot uint32) {
	for a := x.actorAt(slot); a != nil && a.first != 0; {
		in := x.instances.Direct(a.first)
		x.detach(in)
		x.release(in)
	}
}

// DevelopActor gives an entity that was just built the rolls of an image, and the state of its template's triggers.
func (x *Executor) DevelopActor(e Entity, image *Image) {
	if len(image.Triggers)+len(image.Streams) == 0 {
		return
	}
	a, blueprint := x.editActor(e), x.seats[e.Slot()].blueprint
	a.triggers = arena.Sized(&a.triggers, len(blueprint.Triggers))
	clear(a.triggers)
	fitTriggers(a.triggers, blueprint.Triggers, image.Triggers, x.now)
	for condition, position := range blueprint.Rising {
		x.values.SetTruth(e.Slot(), condition, a.triggers[position].truth)
		a.triggers[position].truth = false
	}
	x.scheduleActor(e)
	for _, s := range image.Streams {
		number := x.rules.Stream(s.Kind, s.Name, s.Part).Number
		if a.streams.find(number) == nil {
			*a.streams.ensure(number) = streamState{s.Key, s.Count}
		}
	}
}

// fitTriggers gives each saved state to the trigger that it was taken from. Rules may have been edited
// since, so an unnamed becomes is known by its formula, and only failing that by its place.
func fitTriggers(states []triggerState, triggers []*compile.Trigger, saved []save.Trigger, now int64) {
	if len(saved) == 0 {
		return
	}
	taken := make([]bool, len(saved))
	given := make([]bool, len(triggers))
	for _, needs := range [...]match{{text: true, place: true}, {text: true}, {place: true}} {
		for s := range saved {
			for i, t := range triggers {
				if !taken[s] && !given[i] && needs.isMet(&saved[s], t) {
					taken[s] = true
					given[i] = true
					states[i] = loadedState(&saved[s], t, now)
				}
			}
		}
	}
}

// A match says in what a saved trigger must agree with a present one.
type match struct{ text, place bool }

func (needs match) isMet(saved *save.Trigger, t *compile.Trigger) bool {
	if saved.On != t.Moment.String() || saved.Template != "" && saved.Template != t.Name {
		return false
	}
	if saved.Index == save.NamedIndex {
		return saved.What == t.Trigger
	}
	// A trigger that has been given a name since keeps its state, if its event or formula is the same.
	samePlace := saved.Index == t.Ordinal && t.Trigger == ""
	return (saved.What == t.What || !needs.text && t.Moment == compile.OnRise) && (samePlace || !needs.place)
}

func loadedState(saved *save.Trigger, t *compile.Trigger, now int64) triggerState {
	state := triggerState{ready: min(after(now, saved.Wait), schedule.Never-1), truth: saved.True && t.Moment == compile.OnRise}
	wait := saved.Again
	if wait == 0 { // It may have been given its every since.
		wait = t.Every.Ticks
	}
	if state.truth && t.Every.Given && wait > 0 {
		state.repeats = true
		state.again = min(after(now, wait), schedule.Never-1)
	}
	return state
}

// Develop starts new instances from images. Those with a serial are copies for a sandbox, and keep that and their age.
func (x *Executor) Develop(images []*EffectImage) {
	slices.SortStableFunc(images, compareAges)
	if x.origin != nil {
		x.applied = max(x.applied, x.origin.applied)
	}
	for _, image := range images {
		in := x.newInstance(image.Handle.Rule(), x.editActor(image.On))
		image.Index = in.index
		if image.Serial != 0 {
			in.serial = image.Serial
			in.order = image.Order
		}
		image.Serial = in.serial
		in.rule = nil // It is in no list yet.
	}
	x.Resume(images)
}

func compareAges(a, b *EffectImage) int { return cmp.Compare(a.Order, b.Order) }

// Suspend switches off the instances that have to be refitted after a reload, and returns their images, oldest first.
// Those are the ones whose effect has changed, and the ones on entities that are to be rebuilt. An instance whose effect is retired ends.
//
// patch is given each image, and may rename what it holds.
func (x *Executor) Suspend(isRebuilt func(slot uint32) bool, patch func(image *EffectImage, isOutdated bool)) (images []*EffectImage) {
	suspend := func(in *instance) {
		image := &EffectImage{}
		x.captureEffect(in, image)
		x.edit(in)
		x.switchOff(in)
		image.Handle = in.rule.Effect.Rule().Effect
		patch(image, in.rule.Outdated())
		images = append(images, image)
	}
	var others []*instance
	retakes := false
	for _, in := range x.instances.All {
		switch {
		case in.rule == nil:
		case in.rule.Retired():
			x.drop(in, Removed)
		case in.rule.Outdated() || isRebuilt(in.target.Slot()):
			suspend(in)
			retakes = retakes || mustEvaluate(in.rule, in.rule.Effect.Rule())
		default:
			others = append(others, in)
		}
	}
	// What a new version takes anew, it takes from the state with no effects on, whichever entities are rebuilt.
	if retakes {
		for _, in := range others {
			suspend(in)
		}
	}
	slices.SortFunc(images, compareAges)
	return images
}

// mustEvaluate reports whether an instance of one version of an effect may have to evaluate something to fit another.
func mustEvaluate(old, now *compile.EffectRule) bool {
	hasFormulas := len(now.Formulas) > 0 || len(now.Numbers.All) > len(now.Defaults)
	hasOtherTimes := now.Clock != old.Clock || now.Every.Given != old.Every.Given
	return now != old && (hasFormulas || hasOtherTimes)
}

// Resume sets instances that are switched off running from their images, oldest first, under the present version
// of their effects. What that version has and the image has not is taken now, before any of the modifiers are back on.
func (x *Executor) Resume(images []*EffectImage) {
	for _, image := range images {
		x.fit(image)
	}
	for _, image := range images {
		x.switchOn(x.instances.Direct(image.Index), false)
	}
	type contest struct {
		target, per Entity
		effect      *compile.Effect
	}
	decided := map[contest]bool{}
	for _, image := range images {
		in := x.instances.Direct(image.Index)
		if c := (contest{in.target, in.per(), in.rule.Effect}); in.dormant && !decided[c] {
			decided[c] = true
			x.crown(in)
		}
	}
}

func (x *Executor) fit(image *EffectImage) {
	in, r := x.instances.Edit(image.Index), image.Handle.Rule()
	f := x.push(in.target)
	defer x.Close()
	refill(&f.args, image.GivenRoles)
	f.Query = image.Mask
	f.dice.stream = r.OnExpire.Stream
	f.remaining = 0
	_ = f.match(r.Signature, r.Defaults, nil) // Only a parameter could be refused, and there is none among the args.
	f.fitNumbers(image)
	if in.rule != nil {
		x.leaveLists(in, x.editActor(in.target))
		x.moveUptime(in, r)
	}

	in.rule = r
	in.rank = image.Rank
	in.dormant = r.Stacking == compile.Strongest
	f.fitTimers(image, in)
	saved := image.Triggers
	in.untilSpent = false
	if last := len(saved) - 1; last >= 0 && saved[last].Index == save.UntilIndex {
		saved = saved[:last]
		in.untilSpent = r.Until != nil
	}
	in.resetTriggers()
	fitTriggers(in.triggers, r.Triggers, saved, x.nowOn(r))
	in.again = nextRepeat(in.triggers)
	f.spend()
	in.takeScope(f)
	x.joinLists(in, x.editActor(in.target))
}

func (f *Frame) fitNumbers(image *EffectImage) {
	r := image.Handle.Rule()
	f.maxStacks = mostStacks(r)
	if r.Stacking == compile.Stack {
		f.numbers[compile.StacksNumber] = min(float64(image.Stacks), compile.MostStacks)
	}
	if r.Stacking == compile.Stack && r.MaxStacks.Formula != nil && image.MaxStacks > 0 {
		f.maxStacks = float64(image.MaxStacks)
	}
	if r.Part == compile.WaitPart { // The ability may have fewer charges now than are spent.
		f.numbers[compile.StacksNumber] = min(f.numbers[compile.StacksNumber], f.maxStacks)
	}
	for _, saved := range image.Params {
		id, _ := f.x.rules.Find(saved.Name)
		if at := r.Numbers.Find(id); at > compile.StacksNumber {
			f.numbers[at] = saved.Value
		}
	}
	for _, d := range r.Formulas {
		if math.IsNaN(f.numbers[d.Index]) {
			f.numbers[d.Index], _ = f.evalFinite(d.Value) // It is 0 if it fails, since a load cannot.
		}
	}
	isSaved := make([]bool, len(f.numbers))
	for _, saved := range slices.Backward(image.Snapshots) {
		if at := r.FindSnapshot(saved.Name); at >= 0 {
			f.numbers[at] = saved.Value
			isSaved[at] = true
		}
	}
	for n := len(r.Defaults); n < len(f.numbers); n++ {
		if !isSaved[n] {
			f.numbers[n] = f.evalOrNone(r.Numbers.All[n].Snapshot)
		}
	}
}

// fitTimers keeps a time unless it is of another clock, or only one version has it.
func (f *Frame) fitTimers(image *EffectImage, in *instance) {
	r, now := in.rule, f.x.nowOn(in.rule)
	in.ends = timer{at: after(now, loadedTicks(image.Ends)), rate: 1}
	in.beat = timer{at: after(now, loadedTicks(image.Beat)), rate: 1}
	in.every = loadedTicks(image.Every)
	if image.Rated {
		in.ends.rate = image.DurationRate
		in.ends.held = image.HeldEnds
		in.beat.rate = image.PeriodRate
		in.beat.held = image.HeldBeat
	}
	otherClock := (r.Clock == 0) != (image.Clock == "")
	if otherClock {
		in.ends = timer{at: after(now, f.retake(&r.Duration, r)), rate: 1}
	}
	if otherClock || r.Every.Given != (in.every != schedule.Never) {
		in.every = f.retake(&r.Every, r)
		// One that cannot be used gets the longest there is, or each later load would try again.
		if r.Every.Given && in.every == schedule.Never {
			in.every = compile.MaxTicks
		}
		in.beat = timer{at: after(now, in.every), rate: 1}
	}
	if r.DurationRate == nil {
		in.ends.setRate(now, 1)
	}
	if r.PeriodRate == nil {
		in.beat.setRate(now, 1)
	}
}

func (f *Frame) retake(a *compile.Amount, r *compile.EffectRule) int64 {
	if a.Formula == nil {
		return ticksOrNever(a)
	}
	ticks, err := f.takeTicks("", a.Formula, r.Clock, compile.ToTicks)
	switch {
	case err == nil:
		return ticks
	case r.Part != compile.NoPart:
		return 1 // A cooldown or a cast that is now none must not last for ever.
	}
	return schedule.Never
}

// RefitModifiers puts the modifiers of an entity's effects on anew. A strict template may have dropped some that now fit.
func (x *Executor) RefitModifiers(slot uint32) {
	for in := range x.instancesOn(slot) {
		if len(in.rule.Clauses) > 0 {
			x.values.RemoveModifiers(in.modifiers)
			x.instances.Edit(in.index).modifiers = x.values.AddModifiers(slot, in.index, in.rule, !in.dormant, false)
		}
	}
}
