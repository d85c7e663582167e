package model_test

import (
	"cmp"
	"fmt"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// happenings are the events of effects and abilities, and the log, as the engine gave them in one Update.
type happenings struct {
	effectEvents []gauge.EffectEvent
	uses         []model.AbilityEvent
	log          []string
}

func (r *rig) followHappenings(d random.Dice) {
	r.engine.OnEffect(func(event gauge.EffectEvent) { r.effectEvents = append(r.effectEvents, event) })
	r.engine.OnAbility(func(event gauge.AbilityEvent) {
		r.uses = append(r.uses, model.AbilityEvent{Kind: event.Kind, Entity: r.subjectOf(event.Entity), Ability: event.Ability.Name()})
	})
	if r.logged = r.style.Acts && d.Percent(50); r.logged { // without a log, runs take shorter ways
		r.engine.OnRun(func(run gauge.Run) { r.log = append(r.log, r.describeRuns(run)...) })
	}
}

// describeRuns leaves out refusals, which the model does not log.
func (r *rig) describeRuns(runs ...gauge.Run) (log []string) {
	for _, run := range runs {
		if run.Part != "refused" {
			log = append(log, describeRecords(&model.Record{
				Depth: run.Depth, Kind: run.Kind, Name: run.Name, Part: run.Part, Entity: r.entityOf(run.Entity),
				Failed: run.Err != nil && !run.Cancelled, Cancelled: run.Cancelled, Writes: r.writesOf(run.Writes),
			})...)
		}
	}
	return log
}

func describeRecords(records ...*model.Record) (log []string) {
	for _, run := range records {
		text := fmt.Sprintf("depth %d: %s %s %s on %v", run.Depth, run.Kind, run.Name, run.Part, run.Entity)
		for _, write := range run.Writes {
			text += fmt.Sprintf(", %s@%v %v %v", write.Attribute, write.Entity, write.Op, write.Amount+0) // adding 0 turns −0 into 0
		}
		if run.Failed {
			text += ", failed"
		}
		if run.Cancelled {
			text += ", cancelled"
		}
		log = append(log, text)
	}
	return log
}

// compareHappenings compares them all in order.
func (r *rig) compareHappenings() {
	heard := r.happenings
	r.happenings = happenings{}
	wantEvents, wantUses, records := r.world.TakeEvents()
	if r.hasLoaded {
		r.forgetWhatALoadCannotName(wantEvents, wantUses)
	}
	if r.logged {
		sameList(r, "the log", heard.log, describeRecords(records...))
	}
	var got []model.EffectEvent
	for i, event := range heard.effectEvents {
		got = append(got, model.EffectEvent{
			Target: r.subjectOf(event.Entity), Effect: event.Effect.Name(), Stacks: event.Stacks, Periods: event.Periods,
			What: model.Happening(cmp.Or(string(event.Reason), string(event.Kind))),
		})
		if i < len(wantEvents) && wantEvents[i].Instance != 0 {
			got[i].Instance = r.pair(event.Instance, wantEvents[i].Instance)
		}
	}
	sameList(r, "effect events", got, wantEvents)
	sameList(r, "ability events", heard.uses, wantUses)
	r.hasLoaded = false
}

// subjectOf returns the entity of an event, or 0 for one that was already dead in a save.
func (r *rig) subjectOf(a gauge.Attributes) model.Entity {
	if r.hasLoaded && !a.Alive() {
		return 0
	}
	return r.entityOf(a)
}

// forgetWhatALoadCannotName takes instances and dead entities out of the expected events.
func (r *rig) forgetWhatALoadCannotName(events []model.EffectEvent, uses []model.AbilityEvent) {
	for i := range events {
		events[i].Instance = 0
		events[i].Target = r.subjectOf(r.sheets[events[i].Target])
	}
	for i := range uses {
		uses[i].Entity = r.subjectOf(r.sheets[uses[i].Entity])
	}
}
