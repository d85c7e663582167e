package gauge

import (
	"fmt"
	"iter"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// A Change is the net change of one attribute between two Updates.
type Change struct {
	Entity    Attributes
	Attribute ID
	Query     tags.Mask
	// OldBase and Base are the base as stored, or 0 where there is none.
	OldBase, Base float64
	Old, New      float64
	// Created is set if a write created the attribute. Old then equals New.
	Created bool
}

// observers are the game's subscriptions. They are not state: a load or a rollback leaves them as they are.
type observers struct {
	world    []*subscription
	byEntity map[handle][]*subscription
	// byEntityVersion changes whenever byEntity does, so that a checkpoint need not copy it each time.
	byEntityVersion uint64
	watches         []*Watch
	// count numbers subscriptions, and so tells whether any was added since a checkpoint.
	count uint64
	// unarmed is set if a subscription was made when nothing could be armed.
	unarmed bool

	updates   []*callback[struct{}]
	loads     []*callback[[]Attributes]
	effects   []*callback[EffectEvent]
	abilities []*callback[AbilityEvent]
	runs      []*callback[Run]
	probe     Probe
	// hasNewProbe is set until the executor is given it, which may have to wait for the end of a run.
	hasNewProbe bool
	tracesLines bool
	// silent counts the calls of Silently and Preview that are in progress.
	silent int

	waitingEvents
	// The spare lists take new events while the listeners hear of the old.
	spareEffects   []EffectEvent
	spareAbilities []AbilityEvent
	spareRuns      []Run
	delivering     bool

	changes changeList
	loaded  []Attributes
	// rebuilding is set while entities are built anew, whose attributes are no news.
	rebuilding bool
}

// A callback is a listener. The lists that hold them are replaced rather than
// edited, so listeners may subscribe and cancel while they are being called.
type callback[T any] struct {
	fn        func(T)
	cancelled bool
}

func without[T comparable](list []T, item T) []T {
	return slices.DeleteFunc(slices.Clone(list), func(x T) bool { return x == item })
}

func subscribe[T any](list *[]*callback[T], fn func(T)) (cancel func()) {
	c := &callback[T]{fn: fn}
	*list = append(*list, c)
	return func() {
		*list = without(*list, c)
		c.cancelled = true
	}
}

// call runs a listener, and reports its panic.
func (c *callback[T]) call(e *Engine, arg T, about Attributes, attr ID) {
	if c.cancelled || c.fn == nil {
		return
	}
	if err := guard(c.fn, arg); err != nil {
		e.reportListener(err, about, attr)
	}
}

func (e *Engine) reportListener(err error, about Attributes, attr ID) {
	report := Report{Entity: about, Attribute: e.Name(attr), Err: fmt.Errorf("a listener: %w", err)}
	if about.engine != nil {
		report.Subject = about.String()
	}
	e.Report(report)
}

// A subscription is a change listener, with the keys it is about.
type subscription struct {
	callback[Change]
	keys   []Key // none means every attribute under the empty query
	number uint64
}

func (o *observers) newSubscription(fn func(Change), keys []Key) *subscription {
	o.count++
	return &subscription{callback[Change]{fn: fn}, slices.Clone(keys), o.count}
}

func (s *subscription) covers(k Key) bool {
	if len(s.keys) == 0 {
		return k.Query == 0
	}
	return slices.Contains(s.keys, k)
}

// listens reports whether there is any listener for changes.
func (o *observers) listens() bool { return len(o.world)+len(o.byEntity) > 0 }

func (o *observers) any() bool { return o.listens() || len(o.watches) > 0 }

// covers reports whether some subscription is about a key of an entity.
func (o *observers) covers(h handle, k Key) bool {
	for s := range o.of(h) {
		if s.covers(k) {
			return true
		}
	}
	return false
}

// of yields the subscriptions that are about an entity, in the order they were made.
func (o *observers) of(h handle) iter.Seq[*subscription] {
	return func(yield func(*subscription) bool) {
		world := o.world
		own := []*subscription(nil)
		if len(o.byEntity) > 0 {
			own = o.byEntity[h]
		}
		for len(world)+len(own) > 0 {
			var next *subscription
			if len(own) == 0 || len(world) > 0 && world[0].number < own[0].number {
				next = world[0]
				world = world[1:]
			} else {
				next = own[0]
				own = own[1:]
			}
			if !yield(next) {
				return
			}
		}
	}
}

// list tells every Watch of an entity.
func (o *observers) list(h handle) {
	for _, w := range o.watches {
		w.add(h)
	}
}

// forget tells the observers that an entity is about to be gone.
func (e *Engine) forget(slot uint32) {
	o := &e.observers
	h := e.handleOf(slot)
	for _, w := range o.watches {
		w.addLeaving(h)
	}
	if len(o.byEntity) > 0 && o.byEntity[h] != nil {
		delete(o.byEntity, h)
		o.byEntityVersion++
	}
}

// OnChange calls fn at the end of each Update, once for each of the given
// attributes that changed on any entity. With no keys, that is every
// attribute under the empty query. Listeners run in the order they
// subscribed, and may read and write; their writes are reported by the next
// Update. Spawning and loading raise no changes. Changes come by entity as in
// [Engine.Entities], then by attribute name, then by query.
//
// Only what some listener, [Tracker] or [Watch] covers costs anything.
func (e *Engine) OnChange(fn func(Change), keys ...Key) (cancel func()) {
	o := &e.observers
	s := o.newSubscription(fn, keys)
	o.world = append(o.world, s)
	e.armEntities(e.slots()...)
	return func() {
		o.world = without(o.world, s)
		s.cancelled = true
	}
}

// OnChange is [Engine.OnChange] for this entity alone. It lasts until the entity is despawned.
func (a Attributes) OnChange(fn func(Change), keys ...Key) (cancel func()) {
	if !a.Alive() {
		return func() {}
	}
	o := &a.engine.observers
	s := o.newSubscription(fn, keys)
	if o.byEntity == nil {
		o.byEntity = map[handle][]*subscription{}
	}
	o.byEntity[a.handle] = append(o.byEntity[a.handle], s)
	o.byEntityVersion++
	a.engine.armEntities(a.slot)
	return func() {
		s.cancelled = true
		o.byEntityVersion++
		o.byEntity[a.handle] = without(o.byEntity[a.handle], s)
		if len(o.byEntity[a.handle]) == 0 {
			delete(o.byEntity, a.handle)
		}
	}
}

// OnLoad calls fn after each load of a save, restore and import, with the
// entities whose values it may have replaced. The list is valid during the call.
func (e *Engine) OnLoad(fn func([]Attributes)) (cancel func()) {
	return subscribe(&e.observers.loads, fn)
}

// notifyLoad gives the one notice of a load.
func (e *Engine) notifyLoad(slots []uint32) {
	if len(e.observers.loads) > 0 && e.observers.silent == 0 {
		entities := e.appendHandles(e.observers.loaded[:0], slots)
		e.observers.loaded = nil // A listener may load again.
		for _, c := range e.observers.loads {
			c.call(e, entities, Attributes{}, 0)
		}
		e.observers.loaded = entities
	}
	e.deliverReports()
}

// announce calls the listeners, at the end of an Update.
func (e *Engine) announce() {
	o := &e.observers
	events := o.effectEvents
	uses := o.abilityEvents
	newest := o.count
	lost := o.lost
	o.lost = 0
	o.effectEvents = o.spareEffects[:0]
	o.spareEffects = events
	o.abilityEvents = o.spareAbilities[:0]
	o.spareAbilities = uses
	e.tellChanges(e.collectChanges(), newest)
	for _, event := range events {
		tell(e, o.effects, event, event.Entity)
	}
	for _, event := range uses {
		tell(e, o.abilities, event, event.Entity)
	}
	if lost > 0 {
		e.Report(Report{Err: fault.New(ErrLimit, fmt.Sprintf("an Update tells of %d events of effects and as many of abilities, and %d more were left out", maxRecords, lost))})
	}
	e.DeliverRuns()
}

func tell[T any](e *Engine, listeners []*callback[T], event T, about Attributes) {
	for _, c := range listeners {
		c.call(e, event, about, 0)
	}
}
