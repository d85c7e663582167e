package replica

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica/internal/exchange"
	"github.com/archegauge/arche-gauge/replica/internal/patch"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

// A Predictor is the client's side of prediction. It keeps a player's own
// entities in the client's engine, where an input acts at once, and puts them
// right when the server's [Authority] disagrees. It belongs to the goroutine that uses the engine.
type Predictor struct {
	engine *gauge.Engine
	act    func([]byte) error
	// owners are the ids of the predicted entities. The engine's others are left alone.
	owners []string

	// applied counts the inputs that the server has applied, and pending has those that follow them.
	applied uint64
	pending []exchange.Input

	// newest is the last state that was taken in, without its patch. Its Sequence is 0 before the first.
	newest   exchange.State
	received history

	// clock adds up the game's frames. shift turns the engine's Now into the server's time.
	clock, shift time.Duration
	beforeReplay gauge.Checkpoint
}

// NewPredictor returns a Predictor for one connection. The engine needs the
// server's rules. The player's entities appear in it with the first state, under their owner ids.
//
// act carries out one input, as the server's function does. It is called again
// for each replay of the input, so it must change nothing but the engine. Sounds
// and animations belong in listeners, which hear no replay.
func NewPredictor(engine *gauge.Engine, act func(input []byte) error) *Predictor {
	return &Predictor{engine: engine, act: act}
}

func (p *Predictor) started() bool { return p.newest.Sequence > 0 }

// present returns the server time that the engine's state stands for.
func (p *Predictor) present() time.Duration { return p.engine.Now() + p.shift }

// Input carries out an input now, lets the listeners hear of it, and keeps it for the server.
// It returns act's error. The server gets the input all the same, since it may know better.
//
// The input is dropped with a [gauge.ErrRefused] before the first state has
// arrived, or while 256 inputs wait for the server. One of more than 256 bytes is a [gauge.ErrLimit].
func (p *Predictor) Input(input []byte) error {
	switch {
	case len(input) > exchange.MaxInputSize:
		return fmt.Errorf("%w: the input has %d bytes, and can have at most %d", gauge.ErrLimit, len(input), exchange.MaxInputSize)
	case !p.started():
		return fmt.Errorf("the input is %w: no state has come from the server yet", gauge.ErrRefused)
	case len(p.pending) == exchange.MaxInputs:
		return fmt.Errorf("the input is %w: %d others still wait for the server", gauge.ErrRefused, len(p.pending))
	}
	p.pending = append(p.pending, exchange.Input{Time: max(p.present(), 0), Data: slices.Clone(input)})
	spawned, refusal := p.carryOut(input)
	p.owners = append(p.owners, spawned...)

	// The engine is busy if a listener made the input, and that Update then does the rest.
	err := update(p.engine, 0)
	if err != nil && !errors.Is(err, gauge.ErrBusy) {
		return err
	}
	return refusal
}

// Update takes the place of [gauge.Engine.Update], with the time of a frame. It
// lets a little more or less than that pass, to stay just far enough ahead of
// the server. Three seconds past the newest state, time stands still until the next.
func (p *Predictor) Update(dt time.Duration) error {
	step := dt
	if p.started() && dt >= 0 {
		ahead := p.present() - (p.clock + p.newest.Offset)
		room := p.newest.Time + maxLead - p.present()
		step = max(min(paced(dt, ahead), room), 0)
	}
	if err := update(p.engine, step); err != nil {
		return err
	}
	p.clock += dt
	return nil
}

// Message returns what to send to [Player.Receive]: all the inputs that the
// server has yet to apply, so that a lost message needs no repair. Send one every
// frame or few frames from the start, inputs or not. The slice is the caller's to keep.
func (p *Predictor) Message() []byte {
	return exchange.Inputs{Heard: p.newest.Sequence, Clock: p.clock, Applied: p.applied, List: p.pending}.Encode()
}

// Receive takes in a message from [Player.Message], and replays the inputs that
// the server had not applied by then. If that leads to the state that the engine
// has, nothing changes. Otherwise the entities take the new state in place, and corrected is true.
//
// A message that is empty, repeated or overtaken is passed over. On an error
// nothing changes, and later messages still work. Receive does not keep data.
func (p *Predictor) Receive(data []byte) (corrected bool, err error) {
	if len(data) == 0 {
		return false, nil
	}
	m, err := exchange.DecodeState(data)
	if err != nil || m.Sequence <= p.newest.Sequence {
		return false, err
	}
	state, err := p.unpack(m)
	if err != nil {
		return false, err
	}
	pending := p.pending[m.Applied-p.applied:]
	present, jumps := p.presentAfter(m)
	outcome, err := p.replay(state, pending, m.Time, present)
	if err != nil {
		return false, fmt.Errorf("the server's state: %w", err)
	}

	m.Patch = nil
	p.newest = m
	p.applied, p.pending = m.Applied, pending
	p.received.add(m.Sequence, state)
	p.received.dropBefore(m.Base)
	if jumps {
		p.shift = present - p.engine.Now()
	}
	return p.show(outcome, present)
}

// unpack checks a message against what has gone before, and returns the export that it stands for.
func (p *Predictor) unpack(m exchange.State) ([]byte, error) {
	made := p.applied + uint64(len(p.pending))
	if m.Applied < p.applied || m.Applied > made {
		return nil, exchange.Damaged(fmt.Errorf("it includes %d inputs, and should include from %d to %d; each connection needs a new Player and a new Predictor",
			m.Applied, p.applied, made))
	}
	base, kept := p.received.find(m.Base)
	if m.Base != 0 && !kept {
		return nil, fmt.Errorf("%w: it builds on state %d, which this predictor does not have", mirror.ErrMissed, m.Base)
	}
	state, err := patch.Apply(base, m.Patch, exchange.MaxStateSize)
	return state, exchange.Damaged(err)
}

// presentAfter returns the server time to predict once a state is taken in.
// jumps is set if that has nothing to do with the client's present, as at the start or after a long silence.
func (p *Predictor) presentAfter(m exchange.State) (present time.Duration, jumps bool) {
	if p.started() && (p.present()-m.Time).Abs() <= maxLead {
		return max(p.present(), m.Time), false
	}
	return min(max(p.clock+m.Offset, m.Time), m.Time+maxLead), true
}
