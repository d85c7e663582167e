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
		r.uses = append(r.uses, model.AbilityEvent{Kind: event.Kind, Entity: r.entityOf(event.Entity), Ability: event.Ability.Name()})
	})
	if r.logged = r.style.Acts && d.Percent(50); r.logged { // without a log, runs take shorter ways
		r.engine.OnRun(func(run gauge.Run) {
			r.log = append(r.log, describeRecord(&model.Record{
				Depth: run.Depth, Kind: run.Kind, Name: run.Name, Part: run.Part, Entity: r.entityOf(run.Entity), Failed: run.Err != nil, Writes: r.writesOf(run.Writes),
			}))
		})
	}
}

func describeRecord(run *model.Record) string {
	text := fmt.Sprintf("depth %d: %s %s %s on %v", run.Depth, run.Kind, run.Name, run.Part, run.Entity)
	if run.Failed {
		return text + " failed"
	}
	for _, write := range run.Writes {
		text += fmt.Sprintf(", %s@%v %v %v", write.Attribute, write.Entity, write.Op, write.Amount+0) // adding 0 turns −0 into 0
	}
	return text
}

// compareHappenings compares them all in order.
func (r *rig) compareHappenings() {
	heard := r.happenings
	r.happenings = happenings{}
	wantEvents, wantUses, records := r.world.TakeEvents()
	if r.logged {
		var want []string
		for _, record := range records {
			want = append(want, describeRecord(record))
		}
		sameList(r, "the log", heard.log, want)
	}
	var got []model.EffectEvent
	for i, event := range heard.effectEvents {
		got = append(got, model.EffectEvent{
			Target: r.entityOf(event.Entity), Effect: event.Effect.Name(), Stacks: event.Stacks, Periods: event.Periods,
			What: model.Happening(cmp.Or(string(event.Reason), string(event.Kind))),
		})
		if i < len(wantEvents) {
			got[i].Instance = r.pair(event.Instance, wantEvents[i].Instance)
		}
	}
	sameList(r, "effect events", got, wantEvents)
	sameList(r, "ability events", heard.uses, wantUses)
}
