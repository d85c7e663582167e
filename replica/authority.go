package replica

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica/internal/patch"
)

// An Authority is the server's side of prediction. It applies each player's
// inputs at the moment of game time for which that player's [Predictor] showed
// them, so that both get the same result to the bit. It belongs to the goroutine that uses the engine.
type Authority struct {
	engine  *gauge.Engine
	players []*Player
	patches patch.Maker
}

// NewAuthority returns an Authority with no players.
func NewAuthority(engine *gauge.Engine) *Authority { return &Authority{engine: engine} }

// Join adds a player, for one connection of one new [Predictor].
//
// entities lists what the player predicts, such as a hero and their gear. It is
// asked for each message, and each entity needs an owner id. act carries out one
// input. Its bytes come from the client, so it has to check them. An error means
// that the input was refused, which the client will see from the state; a panic is reported.
func (a *Authority) Join(entities func() []gauge.Attributes, act func(input []byte) error) *Player {
	p := &Player{authority: a, entities: entities, act: act}
	a.players = append(a.players, p)
	return p
}

// A turn is the moment at which a player's next input acts.
type turn struct {
	player *Player
	time   time.Duration
}

// Update takes the place of [gauge.Engine.Update]. It lets dt pass, and stops
// on the way for each input that falls due. An input that came too late acts
// first. Inputs for the same moment go in the order in which the players joined.
func (a *Authority) Update(dt time.Duration) error {
	if dt < 0 {
		return update(a.engine, dt) // the engine's refusal, before any input acts
	}
	start := a.engine.Now()
	for _, next := range a.turnsWithin(start, dt) {
		if err := update(a.engine, max(next.time-a.engine.Now(), 0)); err != nil {
			return err
		}
		next.player.applyNext()
	}
	return update(a.engine, max(dt-(a.engine.Now()-start), 0))
}

// turnsWithin lists the inputs that fall due in a step of time, earliest first.
func (a *Authority) turnsWithin(start, dt time.Duration) []turn {
	var turns []turn
	for _, p := range a.players {
		moment := start
		for _, input := range p.waiting {
			moment = actsAt(input.Time, moment, start+maxLead)
			if moment-start > dt {
				break
			}
			turns = append(turns, turn{p, moment})
		}
	}
	slices.SortStableFunc(turns, func(x, y turn) int { return cmp.Compare(x.time, y.time) })
	return turns
}

// actsAt returns when an input acts: at the time that it asks for, or at the
// earliest if that has passed. A time past the latest is from before the server's clock was set back, or is a lie.
func actsAt(asked, earliest, latest time.Duration) time.Duration {
	if asked < earliest || asked > latest {
		return earliest
	}
	return asked
}

func update(engine *gauge.Engine, dt time.Duration) error {
	_, err := engine.Update(dt)
	return err
}

// carryOut calls the game's function for an input. It reports a panic, so that no input can bring a server down.
func carryOut(engine *gauge.Engine, act func([]byte) error, input []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", gauge.ErrPanic, cause)
			engine.Report(gauge.Report{Subject: fmt.Sprintf("input %.40q", input), Err: err})
		}
	}()
	return act(slices.Clone(input)) // a copy, since a client needs the bytes again
}
