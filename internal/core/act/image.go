package act

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/save"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
	"github.com/archegauge/arche-gauge/tags"
)

// An EffectImage is a running effect by names and relative times, so that it fits any version
// of the effect, in any engine. The embedded record has no roles or query: those are beside it, compiled.
type EffectImage struct {
	save.Effect
	Handle     *compile.Effect
	Mask       tags.Mask
	GivenRoles []Arg // by name
	// On is the entity that it is on, or is to go on.
	On Entity
	// A sandbox keeps the serial, and a hot reload the index too, so that the game's handles still work.
	Ref
}

// An Image is all that the executor has of one entity.
type Image struct {
	Effects []EffectImage
	// Triggers are the template's, and Streams are by name.
	Triggers []save.Trigger
	Streams  []save.Stream
	states   []triggerState // scratch space
}

// savedTicks writes Never as 0, and loadedTicks undoes that.
func savedTicks(ticks int64) int64 {
	if ticks == schedule.Never {
		return 0
	}
	return ticks
}

func loadedTicks(ticks int64) int64 { return cmp.Or(ticks, schedule.Never) }

// Capture fills an image, reusing its memory. It changes nothing.
func (x *Executor) Capture(slot uint32, image *Image) {
	image.Effects = image.Effects[:0]
	for in := range x.instancesOn(slot) {
		x.captureEffect(in, arena.Extend(&image.Effects))
	}
	image.states = x.templateStates(slot, image.states)
	image.Triggers = captureTriggers(image.Triggers[:0], x.seats[slot].blueprint.Triggers, image.states, x.now)
	image.Streams = image.Streams[:0]
	a := x.actorAt(slot)
	if a == nil {
		return
	}
	for number, state := range a.streams.all {
		name := x.rules.StreamAt(number)
		image.Streams = append(image.Streams, save.Stream{Kind: name.Kind, Name: name.Name, Part: name.Part, Key: state.key, Count: state.count})
	}
	slices.SortFunc(image.Streams, func(a, b save.Stream) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Part, b.Part))
	})
}

func (x *Executor) captureEffect(in *instance, image *EffectImage) {
	r, now, fx := in.rule, x.nowOn(in.rule), &image.Effect
	*fx = save.Effect{
		Name: r.OnExpire.Name, Kind: save.EffectKind(r.Part), Order: in.order, Clock: x.rules.Name(r.Clock),
		Ends: savedTicks(in.ends.wait(now)), Beat: savedTicks(in.beat.wait(now)), Every: savedTicks(in.every),
		Rank: in.rank, Stacks: uint64(in.stacks()), Roles: fx.Roles[:0], Params: fx.Params[:0], Snapshots: fx.Snapshots[:0],
		Triggers: captureTriggers(fx.Triggers[:0], r.Triggers, in.triggers, now),
	}
	if in.ends.rate != 1 || in.beat.rate != 1 {
		fx.Rated = true
		fx.DurationRate = in.ends.rate
		fx.PeriodRate = in.beat.rate
		fx.HeldEnds = in.ends.held
		fx.HeldBeat = in.beat.held
	}
	if r.MaxStacks.Formula != nil && r.Stacking == compile.Stack && r.Part == compile.NoPart {
		fx.MaxStacks = uint64(in.maxStacks)
	}
	if in.untilSpent {
		fx.Triggers = append(fx.Triggers, save.Trigger{On: compile.OnRise.String(), What: "until", Index: save.UntilIndex, True: true})
	}
	for n := compile.StacksNumber + 1; n < len(in.numbers); n++ {
		number, value := &r.Numbers.All[n], in.numbers[n]+0
		if number.Snapshot != nil {
			fx.Snapshots = append(fx.Snapshots, save.Number{Name: number.Snapshot.Text(), Value: value})
		} else {
			fx.Params = append(fx.Params, save.Number{Name: x.rules.Name(number.Name), Value: value})
		}
	}

	image.Handle = r.Effect
	image.Mask = in.query
	image.On = in.target
	image.Ref = in.ref()
	image.GivenRoles = append(image.GivenRoles[:0], in.otherRoles...)
	slices.Reverse(image.GivenRoles) // Of two with one name, the later is kept below.
	for role, e := range in.roles {
		if e != 0 {
			image.GivenRoles = append(image.GivenRoles, Arg{Name: r.Roles[role], IsRole: true, Entity: e})
		}
	}
	slices.SortStableFunc(image.GivenRoles, func(a, b Arg) int { return x.rules.CompareNames(a.Name, b.Name) })
	image.GivenRoles = slices.CompactFunc(image.GivenRoles, func(a, b Arg) bool { return a.Name == b.Name })
}

// captureTriggers appends the states that are not as they start.
func captureTriggers(saved []save.Trigger, triggers []*compile.Trigger, states []triggerState, now int64) []save.Trigger {
	for i, state := range states {
		if !state.truth && state.ready <= now {
			continue
		}
		s := identify(triggers[i])
		s.Wait = max(state.ready-now, 0)
		s.True = state.truth
		if state.repeats {
			s.Again = max(state.again-now, 1)
		}
		saved = append(saved, s)
	}
	return saved
}

// identify returns what saves know a trigger by.
func identify(t *compile.Trigger) save.Trigger {
	s := save.Trigger{On: t.Moment.String(), What: t.What, Index: t.Ordinal}
	if t.Trigger != "" {
		s.What = t.Trigger
		s.Index = save.NamedIndex
	}
	if !t.Signature.Closed {
		s.Template = t.Name
	}
	return s
}

// LastReady returns the moment at which the last cooldown, or repetition, of an entity's triggers ends or has ended.
func (x *Executor) LastReady(slot uint32) (last int64) {
	note := func(states []triggerState) {
		for _, state := range states {
			last = max(last, state.ready, state.again)
		}
	}
	if a := x.actorAt(slot); a != nil {
		note(a.triggers)
	}
	for in := range x.instancesOn(slot) {
		note(in.triggers)
	}
	return last
}
