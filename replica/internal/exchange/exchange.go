// Package exchange is the wire format of prediction, as docs/formats.md lays it
// out: states go from the server to a client, and inputs go back.
//
// Each message stands by itself, so any may be lost, repeated or overtaken.
package exchange

import (
	"errors"
	"fmt"
	"hash/crc32"
	"time"

	"github.com/archegauge/arche-gauge/internal/base/wire"
	"github.com/archegauge/arche-gauge/replica/internal/message"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

// The limits of the format.
const (
	// MaxInputs is how many inputs may wait for the server to apply them.
	MaxInputs = 256
	// MaxInputSize is the most bytes in one input.
	MaxInputSize = 256
	// MaxStateSize is the most bytes in the export of one player's entities.
	MaxStateSize = 1 << 20
	// MaxBack is how many messages older than a state its base may be.
	MaxBack = 63
	// maxNumber bounds numbers and times, so that sums of a few cannot overflow. As a time it is 73 years.
	maxNumber = 1 << 61
)

const (
	version = 1
	// The kinds go on from those of a sender's messages, so that neither is taken for the other.
	stateKind  = 2
	inputsKind = 3
)

// A State is a player's entities as the server has them at one moment.
type State struct {
	// Sequence counts a player's states from 1.
	Sequence uint64
	// Base is the sequence number of the state that Patch starts from, or 0 for none.
	Base uint64
	// Time is the server's Now.
	Time time.Duration
	// Applied is how many of the player's inputs the state includes.
	Applied uint64
	// Offset, added to the client's own clock, gives a server time that an input made now will reach the server before.
	Offset time.Duration
	// Patch turns the base into an export of the entities.
	Patch []byte
}

// Inputs are all of a client's inputs that it has not yet seen applied.
type Inputs struct {
	// Heard is the sequence number of the newest state that the client has, or 0.
	Heard uint64
	// Clock is how much time has passed on the client.
	Clock time.Duration
	// Applied is how many inputs came before those in the list.
	Applied uint64
	List    []Input
}

// An Input is the game's own bytes, and the server time at which they are to act.
type Input struct {
	Time time.Duration
	Data []byte
}

// Encode returns the message in a new slice.
func (s State) Encode() []byte {
	out := start(stateKind, len(s.Patch))
	out.Uint(s.Sequence)
	if s.Base == 0 {
		out.Uint(0)
	} else {
		out.Uint(s.Sequence - s.Base)
	}
	out.Uint(uint64(s.Time))
	out.Uint(s.Applied)
	out.Int(int64(s.Offset))
	out.Count(len(s.Patch))
	return message.Seal(append(out.Bytes, s.Patch...))
}

// DecodeState reads a state, whose Patch is part of data.
func DecodeState(data []byte) (State, error) {
	in, err := open(data, stateKind)
	if err != nil {
		return State{}, err
	}
	var s State
	s.Sequence = in.UpTo(maxNumber, "the sequence number")
	back := in.UpTo(MaxBack, "the age of the base")
	if back >= s.Sequence {
		in.Fail(errors.New("it or its base comes before the first state"))
	} else if back > 0 {
		s.Base = s.Sequence - back
	}
	s.Time = readTime(in)
	s.Applied = in.UpTo(maxNumber, "the count of applied inputs")
	s.Offset = time.Duration(in.Int())
	if s.Offset < -maxNumber || s.Offset > maxNumber {
		in.Fail(errors.New("the offset of the clock is out of range"))
	}
	s.Patch = in.Bytes()
	return s, Damaged(in.Close())
}

// Encode returns the message in a new slice.
func (m Inputs) Encode() []byte {
	out := start(inputsKind, 0)
	out.Uint(m.Heard)
	out.Uint(uint64(m.Clock))
	out.Uint(m.Applied)
	out.Count(len(m.List))
	for _, input := range m.List {
		out.Uint(uint64(input.Time))
		out.Count(len(input.Data))
		out.Bytes = append(out.Bytes, input.Data...)
	}
	return message.Seal(out.Bytes)
}

// DecodeInputs reads a client's message. The Data of each input is part of data.
func DecodeInputs(data []byte) (Inputs, error) {
	in, err := open(data, inputsKind)
	if err != nil {
		return Inputs{}, err
	}
	var m Inputs
	m.Heard = in.UpTo(maxNumber, "the sequence number")
	m.Clock = readTime(in)
	m.Applied = in.UpTo(maxNumber, "the count of applied inputs")
	for range in.UpTo(MaxInputs, "the count of inputs") {
		input := Input{Time: readTime(in), Data: in.Bytes()}
		if len(input.Data) > MaxInputSize {
			in.Fail(fmt.Errorf("an input has %d bytes, and can have at most %d", len(input.Data), MaxInputSize))
		}
		m.List = append(m.List, input)
	}
	return m, Damaged(in.Close())
}

func readTime(in *wire.Reader) time.Duration { return time.Duration(in.UpTo(maxNumber, "a time")) }

// start begins a message with room for its fields and for more bytes.
func start(kind byte, more int) wire.Writer {
	return wire.Writer{Bytes: append(make([]byte, 0, 48+more), version, kind)}
}

// open checks a message's checksum, version and kind, and returns a reader of its fields.
func open(data []byte, kind byte) (*wire.Reader, error) {
	if len(data) < 2+crc32.Size {
		return nil, Damaged(fmt.Errorf("it is cut off after %d bytes", len(data)))
	}
	content := data[:len(data)-crc32.Size]
	switch {
	case crc32.ChecksumIEEE(content) != message.Checksum(data):
		return nil, Damaged(errors.New("its checksum does not match, so it was cut off or altered"))
	case content[1] != kind:
		return nil, Damaged(fmt.Errorf("its kind is %d and not %d, so it is meant for another receiver", content[1], kind))
	case content[0] != version:
		return nil, fmt.Errorf("%w %d: this release reads version %d", mirror.ErrVersion, content[0], version)
	}
	return wire.NewReader(content[2:]), nil
}

// Damaged makes a cause into a [mirror.ErrDamaged], and leaves nil as it is.
func Damaged(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", mirror.ErrDamaged, cause)
}
