package gaugeecs

import (
	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
)

// AddListener passes the world's events on to one more of the game's listeners.
// When an entity is removed, they run while its attributes are still alive.
func (p *Plugin) AddListener(l ecs.Listener) {
	p.events.game.AddListener(l)
	p.events.listeners = append(p.events.listeners, l)
}

// Listener is for a game that calls World.SetListener itself, which takes the
// slot from the plugin. It must pass events on to this, as by listener.Dispatch.
func (p *Plugin) Listener() ecs.Listener {
	// It asks for everything, because a Dispatch keeps its first answer and a later Derive needs more.
	l := listener.NewCallback(p.events.Notify, event.All)
	return &l
}

// events is the world's listener. It asks only for what someone needs, so
// entities without attributes cost nothing.
type events struct {
	plugin *Plugin
	game   listener.Dispatch
	// listeners are those in game. They are asked afresh what they need, since a Dispatch among them may gain more.
	listeners []ecs.Listener
	derived   []addHook
	// subscriptions and components are what the plugin itself needs.
	subscriptions     event.Subscription
	components, union ecs.Mask
}

type addHook struct {
	component ecs.ID
	gained    func(ecs.Entity)
}

func newEvents(p *Plugin) events {
	return events{
		plugin:        p,
		game:          listener.NewDispatch(),
		subscriptions: event.EntityRemoved | event.ComponentRemoved,
		components:    ecs.All(p.host.attributes.ID()),
	}
}

func (l *events) onAdd(component ecs.ID, gained func(ecs.Entity)) {
	l.derived = append(l.derived, addHook{component, gained})
	l.subscriptions |= event.EntityCreated | event.ComponentAdded
	l.components.Set(component, true)
}

func (l *events) Subscriptions() event.Subscription {
	all := l.subscriptions
	for _, game := range l.listeners {
		all |= game.Subscriptions()
	}
	return all
}

// Components returns nil for all.
func (l *events) Components() *ecs.Mask {
	l.union = l.components
	for _, game := range l.listeners {
		components := game.Components()
		if components == nil {
			return nil
		}
		l.union = l.union.Or(components)
	}
	return &l.union
}

// Notify hears of an entity's removal before it happens, and of all else after.
// The game's listeners are called on the side where the attributes agree with the world.
func (l *events) Notify(world *ecs.World, e ecs.EntityEvent) {
	forGame, before := len(l.listeners) > 0, e.Contains(event.EntityRemoved)
	if forGame && before {
		l.game.Notify(world, e)
	}
	// A reset keeps the listener, and new entities may then equal old ones.
	if p := l.plugin; p.host.Installed() {
		for _, d := range l.derived {
			if e.Added.Get(d.component) {
				d.gained(e.Entity)
			}
		}
		if e.Removed.Get(p.host.attributes.ID()) {
			p.core.Release(e.Entity)
		}
	}
	if forGame && !before {
		l.game.Notify(world, e)
	}
}
