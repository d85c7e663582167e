package replica

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica/internal/exchange"
)

// A Player is the server's end of the connection to one [Predictor].
type Player struct {
	authority *Authority // nil once the player has left
	entities  func() []gauge.Attributes
	act       func([]byte) error

	// applied counts the inputs that have acted, and waiting has those that follow them.
	applied uint64
	waiting []exchange.Input
	delay   delayMeter

	// sequence is the number of the last state sent, and heard that of the newest which the client says it has.
	sequence, heard uint64
	sent            history
}

// Receive takes in a message from [Predictor.Message]. Messages may be lost,
// repeated or out of order. On an error nothing changes. Receive does not keep data.
func (p *Player) Receive(data []byte) error {
	if p.authority == nil {
		return nil
	}
	m, err := exchange.DecodeInputs(data)
	if err != nil {
		return err
	}
	// This also bounds the inputs that wait, since a message holds only so many beyond those that were applied.
	if m.Heard > p.sequence || m.Applied > p.applied {
		return exchange.Damaged(fmt.Errorf("it answers state %d and input %d, and the server is at %d and %d; each connection needs a new Player and a new Predictor",
			m.Heard, m.Applied, p.sequence, p.applied))
	}
	known := p.applied + uint64(len(p.waiting)) - m.Applied
	for _, input := range m.List[min(known, uint64(len(m.List))):] {
		p.waiting = append(p.waiting, exchange.Input{Time: input.Time, Data: slices.Clone(input.Data)})
	}
	p.heard = max(p.heard, m.Heard)
	p.delay.note(m.Clock, p.authority.engine.Now())
	return nil
}

func (p *Player) applyNext() {
	if len(p.waiting) == 0 {
		return // the player left during this Update
	}
	input := p.waiting[0]
	p.waiting = p.waiting[1:]
	p.applied++
	_ = carryOut(p.authority.engine, p.act, input.Data) // the state tells the client of a refusal
}

// Message returns the present state of the player's entities, as its
// difference from the newest state that the client is known to have. Send one
// after each Update, or less often, down to once a second. It is nil until the
// client has been heard from. The slice is the caller's to keep.
func (p *Player) Message() ([]byte, error) {
	if p.authority == nil || !p.delay.started {
		return nil, nil
	}
	engine := p.authority.engine
	state, err := exportByOwner(engine, p.entities())
	if err != nil {
		return nil, err
	}
	if len(state) > exchange.MaxStateSize {
		return nil, fmt.Errorf("%w: the player's entities take %d bytes, and can take at most %d", gauge.ErrLimit, len(state), exchange.MaxStateSize)
	}
	p.sequence++
	p.sent.add(p.sequence, state)
	p.sent.dropBefore(p.heard)

	m := exchange.State{Sequence: p.sequence, Time: engine.Now(), Applied: p.applied, Offset: p.delay.offset()}
	base, kept := p.sent.find(p.heard)
	if kept {
		m.Base = p.heard
	}
	m.Patch = p.authority.patches.Make(base, state)
	return m.Encode(), nil
}

// Leave drops the player's waiting inputs, and ends its cost to the [Authority]. The entities stay.
func (p *Player) Leave() {
	if p.authority != nil {
		p.authority.players = slices.DeleteFunc(p.authority.players, func(other *Player) bool { return other == p })
		*p = Player{}
	}
}

// exportByOwner exports those of the entities that are alive, each once and in
// order of owner id, so that equal state gives equal bytes however it is listed.
func exportByOwner(engine *gauge.Engine, entities []gauge.Attributes) ([]byte, error) {
	var group []gauge.Attributes
	for _, a := range entities {
		if !a.Alive() {
			continue
		}
		if a.Owner() == "" {
			return nil, fmt.Errorf("%w entity %s: it needs an owner id to be predicted; give it one with SetOwner", gauge.ErrInvalid, a)
		}
		group = append(group, a)
	}
	slices.SortFunc(group, func(a, b gauge.Attributes) int { return cmp.Compare(a.Owner(), b.Owner()) })
	var export bytes.Buffer
	var err error
	// A silent export leaves out the events that wait for listeners, which are no part of what is predicted.
	engine.Silently(func() { err = engine.Export(&export, slices.Compact(group)...) })
	return export.Bytes(), err
}
