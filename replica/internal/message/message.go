// Package message is the wire format between a sender and its mirrors, as
// docs/formats.md lays it out.
package message

import (
	"encoding/binary"
	"hash/crc32"
	"math"

	"github.com/archegauge/arche-gauge/internal/base/wire"
)

// The formats that this release writes and reads. A message is of the first that can hold it.
const (
	Version            = 1
	VersionWithEffects = 2
)

// A Message is a delta, or a full state.
type Message struct {
	Full bool
	// Sequence counts deltas. A full state has that of the last delta it includes.
	Sequence uint64
	// Link is the checksum of the last delta before this message. Each delta
	// thereby vouches for all before it, which tells two senders apart.
	Link uint32
	// Keys take the next free key numbers, from 0 in a full state.
	Keys []Key
	// Entities are in ascending order of number.
	Entities []Entity
	// Effects is nil in version 1.
	Effects *Effects
}

// A Key names an attribute under a query.
type Key struct{ Attribute, Query string }

// An Action is what a message does to an entity.
type Action uint8

// The actions.
const (
	Change Action = iota
	Add
	Remove
)

// An Entity is what a message says of one entity.
type Entity struct {
	Number uint64
	Action Action
	Owner  string // for Add
	// Values are in ascending order of key.
	Values []Value
}

// A Value is the new number under a key, or its removal.
type Value struct {
	Key     uint64
	X       float64
	Removed bool
}

// A value's form shares a varint with its key. The forms below formBits are
// decimals with that many places, which is what designers' numbers mostly are.
const (
	formBits = 6 + iota
	formRemoved

	formWidth   = 3
	actionWidth = 2
	// maxDigits keeps a decimal's varint shorter than the float's eight bytes.
	maxDigits = 1 << 48
	// headerSize covers the version, the kind and the link.
	headerSize = 6
)

func powerOfTen(places uint64) float64 { return [formBits]float64{1, 10, 100, 1e3, 1e4, 1e5}[places] }

// decimal is one correctly rounded division, so every platform gets the same bits.
func decimal(digits int64, places uint64) float64 { return float64(digits) / powerOfTen(places) }

// form picks the shortest form that gives back exactly v.
func (v Value) form() (form uint64, digits int64) {
	if v.Removed {
		return formRemoved, 0
	}
	for places := range uint64(formBits) {
		scaled := math.Round(float64(v.X * powerOfTen(places)))
		if math.Abs(scaled) < maxDigits && decimal(int64(scaled), places) == v.X {
			return places, int64(scaled)
		}
	}
	return formBits, 0
}

// An Encoder keeps its buffers from one message to the next. The zero value is ready to use.
type Encoder struct {
	body wire.Writer
	text []byte
}

// Encode returns the message in a new slice.
func (e *Encoder) Encode(m *Message) []byte {
	e.body.Bytes, e.text = e.body.Bytes[:0], e.text[:0]
	e.body.Uint(m.Sequence)
	e.body.Count(len(m.Keys))
	for _, k := range m.Keys {
		e.name(k.Attribute)
		e.name(k.Query)
	}
	e.body.Count(len(m.Entities))
	var next uint64
	for _, entity := range m.Entities {
		e.body.Uint(entity.Number - next)
		next = entity.Number + 1
		e.body.Uint(uint64(len(entity.Values))<<actionWidth | uint64(entity.Action))
		if entity.Action == Add {
			e.name(entity.Owner)
		}
		e.values(entity.Values)
	}
	version := byte(Version)
	if m.Effects != nil {
		version = VersionWithEffects
		e.effects(m.Effects)
	}

	data := make([]byte, 2, headerSize+binary.MaxVarintLen64+len(e.text)+len(e.body.Bytes)+crc32.Size)
	if data[0] = version; m.Full {
		data[1] = 1
	}
	data = binary.LittleEndian.AppendUint32(data, m.Link)
	data = binary.AppendUvarint(data, uint64(len(e.text)))
	return Seal(append(append(data, e.text...), e.body.Bytes...))
}

// name never refers back to an earlier name, so that a short message cannot stand for much text.
func (e *Encoder) name(s string) {
	e.body.Count(len(s))
	e.text = append(e.text, s...)
}

func (e *Encoder) values(values []Value) {
	var next uint64
	for _, v := range values {
		form, digits := v.form()
		e.body.Uint((v.Key-next)<<formWidth | form)
		next = v.Key + 1
		switch {
		case form < formBits:
			e.body.Int(digits)
		case form == formBits:
			e.body.Float(v.X)
		}
	}
}

// Seal appends the checksum.
func Seal(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// Checksum returns the checksum that a sealed message ends with.
func Checksum(data []byte) uint32 { return binary.LittleEndian.Uint32(data[len(data)-crc32.Size:]) }
