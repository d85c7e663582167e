package mirror

import (
	"fmt"
	"math"
	"time"

	"github.com/archegauge/arche-gauge/replica/internal/message"
)

// An Effect is a running effect, a cooldown or a cast.
type Effect struct {
	Name string
	// Ability is set for the wait of an ability, whose Stacks are the charges spent, and for its cast, whose Name is "casting".
	Ability string
	Stacks  int
	// Outranked is set if a stronger instance acts in its place.
	Outranked bool
	// Endless is set if it has no duration. Otherwise it has Left to run or, if it is on a named Clock, StepsLeft.
	Endless   bool
	Left      time.Duration
	Clock     string
	StepsLeft int64
	// Rate is how fast Left runs down.
	Rate float64
}

// Effects lists an entity's running effects in order of application, if the
// sender's options ask for them. One that has counted down to 0 stays until the sender says that it ended.
func (m *Mirror) Effects(owner string) (list []Effect) {
	e := m.entity(owner)
	if e == nil {
		return nil
	}
	for _, fx := range e.bar.Effects {
		fx = fx.After(m.now - e.bar.At)
		shown := Effect{
			Name: m.name(fx.Name), Ability: m.name(fx.Ability), Clock: m.name(fx.Clock),
			Stacks: int(min(fx.Stacks, math.MaxInt)), Outranked: fx.Outranked, Endless: fx.Endless, Rate: fx.Rate,
		}
		if fx.Clock != 0 {
			shown.StepsLeft = fx.Left
		} else {
			shown.Left = time.Duration(fx.Left)
		}
		list = append(list, shown)
	}
	return list
}

// Advance counts the effects down by the game time that has passed, since no
// message comes for that alone. Each message sets the mirror's time to the sender's again.
func (m *Mirror) Advance(dt time.Duration) { m.now += dt }

func (m *Mirror) name(number uint64) string {
	if number == 0 {
		return ""
	}
	return m.names[number-1]
}

func (m *Mirror) checkEffects(msg *message.Message) error {
	if msg.Effects == nil {
		return nil
	}
	actions := map[uint64]message.Action{}
	for _, e := range msg.Entities {
		actions[e.Number] = e.Action
	}
	for _, bar := range msg.Effects.Bars {
		if action := actions[bar.Entity]; action == message.Remove || action != message.Add && m.byNumber[bar.Entity] == nil {
			return fmt.Errorf("entity %d has effects, and is not there", bar.Entity)
		}
		for _, fx := range bar.Effects {
			if number := max(fx.Name, fx.Ability, fx.Clock); number > uint64(len(m.names)+len(msg.Effects.Names)) {
				return fmt.Errorf("entity %d has an effect with name %d, which was never given", bar.Entity, number)
			}
		}
	}
	return nil
}

// commitEffects adds to changed the entities of which the message has nothing else.
func (m *Mirror) commitEffects(msg *message.Message, changed []string) []string {
	m.now, m.names = msg.Effects.Now, append(m.names, msg.Effects.Names...)
	others := msg.Entities
	for _, bar := range msg.Effects.Bars {
		held := m.byNumber[bar.Entity]
		held.bar = bar
		for len(others) > 0 && others[0].Number < bar.Entity {
			others = others[1:]
		}
		if len(others) == 0 || others[0].Number != bar.Entity {
			changed = append(changed, held.owner)
		}
	}
	return changed
}
