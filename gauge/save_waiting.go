package gauge

import (
	"cmp"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/save"
	"github.com/archegauge/arche-gauge/tags"
)

// What waits for the next Update goes into a save, or a level-up just before it would never reach its listener.

// addWaiting gives the world of a save the changes and events of its group. With isWhole, it has those of dead entities too.
func (w *encoder) addWaiting(world *save.World, isWhole bool) {
	e := w.engine
	if e.observers.silent > 0 {
		return
	}
	for i := range e.journal.entries {
		entry := &e.journal.entries[i]
		if e.isLive(entry) && w.numberOf(entry.entity()) != 0 {
			world.Changes = w.appendChange(world.Changes, entry)
		}
	}
	slices.SortFunc(world.Changes, func(a, b save.Change) int {
		return cmp.Or(cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Attribute, b.Attribute), cmp.Compare(a.Query, b.Query), cmp.Compare(a.QueryBits, b.QueryBits))
	})
	for _, event := range e.observers.effectEvents {
		r := event.Effect.core().Rule()
		saved := save.Event{
			Entity: w.numberOf(event.Entity.entity()), Name: r.OnExpire.Name, Part: save.EffectKind(r.Part), Kind: string(event.Kind), Reason: string(event.Reason),
			Stacks: event.Stacks, Periods: event.Periods, Age: max(int64(e.Now()-event.Time), 0),
		}
		if running, isRunning := e.exec.Info(event.Instance.ref); isRunning {
			saved.Order = w.rankOf(running.Order)
		}
		if isWhole || saved.Entity != 0 {
			world.Events = append(world.Events, saved)
		}
	}
	for _, event := range e.observers.abilityEvents {
		saved := save.Event{Entity: w.numberOf(event.Entity.entity()), Name: event.Ability.Name(), OfUse: true, Kind: string(event.Kind), Age: max(int64(e.Now()-event.Time), 0)}
		if isWhole || saved.Entity != 0 {
			world.Events = append(world.Events, saved)
		}
	}
}

// appendChange leaves out a value that has come back to what it was, so that equal states give equal bytes.
func (w *encoder) appendChange(changes []save.Change, entry *journalEntry) []save.Change {
	e := w.engine
	run := e.journal.runs[entry.run]
	change := save.Change{Entity: w.numberOf(entry.entity()), Attribute: e.Name(run.Attribute), Created: run.created}
	change.Query, change.QueryBits = savedQuery(&e.rules, run.Query)
	if run.created {
		return append(changes, change)
	}
	change.Old = entry.old
	change.OldBase = entry.oldBase
	if e.exists(entry.slot, run.Attribute) && entry.old == e.valueOf(entry.slot, key{attr: run.Attribute, query: run.Query}) && entry.oldBase == e.presentBaseForEvents(entry.slot, run.Attribute) {
		return changes
	}
	return append(changes, change)
}

// resumeChanges has the changes of a save wait again. slots has the slot of each of its entities, or 0.
func (e *Engine) resumeChanges(changes []save.Change, slots []uint32) {
	for _, change := range changes {
		name := save.Modifier{Attribute: change.Attribute}
		if change.Entity == 0 || slots[change.Entity-1] == 0 || !e.rules.Patches.Empty() && !e.rules.Patches.Modifier(&name) {
			continue
		}
		slot := slots[change.Entity-1]
		attr := e.rules.Intern(name.Attribute)
		query, err := e.rules.Tags.Parse(change.Query)
		if err != nil || attr == 0 { // The attribute need not exist, since its going is a change too.
			continue
		}
		n := e.materialise(slot, key{attr: attr, query: query | tags.Mask(change.QueryBits)})
		b := e.blockOf(n)
		isArmed := b.Peek(n.Row).Armed&n.Mask() != 0
		if !e.startWatching(n) && !isArmed {
			continue // The save has it twice.
		}
		b.Disarm(n.Row, n.Mask())
		e.journalAs(n, change.Created, change.Old, change.OldBase)
	}
}

// resumeEvents has the events of a save wait again, but for those of rules that are gone.
func (e *Engine) resumeEvents(events []save.Event, entities []Attributes, images []entityImage) {
	instances := map[uint64]act.Ref{}
	for i := 0; i < len(images) && len(events) > 0; i++ {
		for _, fx := range images[i].Effects {
			instances[fx.Order] = fx.Ref
		}
	}
	for _, saved := range events {
		entity := e.attributesFor(act.Nobody(0))
		if saved.Entity != 0 {
			entity = cmp.Or(entities[saved.Entity-1], entity)
		}
		at := e.Now() - time.Duration(saved.Age)
		if saved.OfUse {
			if ab := e.rules.Abilities[e.presentName(save.KindAbility, saved.Name)]; ab != nil {
				e.observers.queueAbilityEvent(AbilityEvent{AbilityEventKind(saved.Kind), entity, (*Ability)(ab), at})
			}
			continue
		}
		kind := save.KindAbility
		if saved.Part == save.Plain {
			kind = save.KindEffect
		}
		if fx := findSavedEffect(e.rules.Catalog, e.presentName(kind, saved.Name), saved.Part); fx != nil {
			e.observers.queueEffectEvent(EffectEvent{
				Kind: EffectEventKind(saved.Kind), Entity: entity, Effect: (*Effect)(fx), Instance: Instance{e.issuer(), instances[saved.Order]},
				Stacks: saved.Stacks, Periods: saved.Periods, Reason: EndReason(saved.Reason), Time: at,
			})
		}
	}
}

// presentName returns what a saved rule is called now.
func (e *Engine) presentName(kind, name string) string {
	if !e.rules.Patches.Empty() {
		name, _ = e.rules.Patches.Resolve(kind, name)
	}
	return name
}
