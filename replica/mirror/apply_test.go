package mirror_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/replica/internal/message"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

type (
	entities = []message.Entity
	values   = []message.Value
)

func encode(m message.Message) []byte { return new(message.Encoder).Encode(&m) }

// full is a state at sequence number 5, in which ada has 10 Health and bob has nothing.
func full() []byte {
	return encode(message.Message{Full: true, Sequence: 5, Link: 77, Keys: []message.Key{{Attribute: "Health"}}, Entities: entities{
		{Number: 0, Action: message.Add, Owner: "ada", Values: values{{X: 10}}},
		{Number: 3, Action: message.Add, Owner: "bob"},
	}})
}

// next returns a delta that follows on from full.
func next(keys []message.Key, list ...message.Entity) []byte {
	return encode(message.Message{Sequence: 6, Link: 77, Keys: keys, Entities: list})
}

func goodDelta() []byte {
	return next([]message.Key{{Attribute: "Damage", Query: "FIRE"}},
		message.Entity{Number: 0, Values: values{{Removed: true}, {Key: 1, X: math.E}}},
		message.Entity{Number: 3, Action: message.Remove},
		message.Entity{Number: 4, Action: message.Add, Owner: "cy", Values: values{{X: 1.5}}})
}

// raw returns a delta that follows on from full, with no names and the given varints after its sequence number.
func raw(varints ...uint64) []byte {
	data := []byte{message.Version, 0, 77, 0, 0, 0, 0, 6}
	for _, x := range varints {
		data = binary.AppendUvarint(data, x)
	}
	return message.Seal(data)
}

func unsealed(data []byte) []byte { return slices.Clone(data[:len(data)-crc32.Size]) }

func withByte(data []byte, at int, b byte) []byte {
	data = unsealed(data)
	data[at] = b
	return message.Seal(data)
}

func joined(t *testing.T) *mirror.Mirror {
	var m mirror.Mirror
	_, err := m.Apply(full())
	require.NoError(t, err)
	return &m
}

// refused checks that a message is an error that leaves no trace, and returns the error.
func refused(t *testing.T, data []byte) error {
	m := joined(t)
	changed, err := m.Apply(data)
	require.Error(t, err)
	require.Empty(t, changed)
	require.Equal(t, joined(t), m)
	return err
}

func TestADeltaAddsChangesAndRemoves(t *testing.T) {
	m := joined(t)
	changed, err := m.Apply(goodDelta())
	require.NoError(t, err)
	assert.Equal(t, []string{"ada", "bob", "cy"}, changed)
	assert.Equal(t, []string{"ada", "cy"}, m.Owners())
	assert.Equal(t, []mirror.Key{{Attribute: "Damage", Query: "FIRE"}}, m.Keys("ada"))
	assert.Equal(t, 1.5, m.Get("cy", "Health"))
	assert.Zero(t, m.Get("cy", "Mana"))
}

func TestAnEmptyMirrorReadsZeroAndWaitsForAFullState(t *testing.T) {
	var m mirror.Mirror
	_, err := m.Apply(goodDelta())
	assert.ErrorIs(t, err, mirror.ErrMissed)
	assert.Zero(t, m.Get("ada", "Health"))
	assert.Empty(t, m.Owners())
	assert.Empty(t, m.Keys("ada"))
}

func TestMessagesOutOfOrderAreRefused(t *testing.T) {
	assert.ErrorIs(t, refused(t, full()), mirror.ErrRepeated)
	assert.ErrorIs(t, refused(t, encode(message.Message{Sequence: 5, Link: 77})), mirror.ErrRepeated)
	for want, m := range map[string]message.Message{
		"missed a message: got delta 7 in place of 6; ask for a full state":      {Sequence: 7, Link: 77},
		"missed a message: delta 6 is from another sender; ask for a full state": {Sequence: 6, Link: 78},
	} {
		err := refused(t, encode(m))
		assert.ErrorIs(t, err, mirror.ErrMissed)
		assert.EqualError(t, err, want)
	}
}

func TestANewerFullStateReplacesEverything(t *testing.T) {
	m := joined(t)
	changed, err := m.Apply(encode(message.Message{Full: true, Sequence: 9, Entities: entities{
		{Number: 3, Action: message.Add, Owner: "bob"}, {Number: 8, Action: message.Add, Owner: "al"},
	}}))
	require.NoError(t, err)
	assert.Equal(t, []string{"ada", "al", "bob"}, changed)
	assert.Equal(t, []string{"al", "bob"}, m.Owners())
}

func TestEveryCutAndEveryFlippedBitIsRefused(t *testing.T) {
	for _, data := range [][]byte{full(), goodDelta()} {
		for i := range data {
			assert.ErrorIs(t, refused(t, data[:i]), mirror.ErrDamaged)
			if i < len(data)-crc32.Size {
				assert.ErrorIs(t, refused(t, message.Seal(slices.Clone(data[:i]))), mirror.ErrDamaged)
			}
			for bit := range 8 {
				flipped := slices.Clone(data)
				flipped[i] ^= 1 << bit
				assert.ErrorIs(t, refused(t, flipped), mirror.ErrDamaged)
			}
		}
	}
}

func TestANewerVersionIsToldApartFromDamage(t *testing.T) {
	err := refused(t, withByte(goodDelta(), 0, 3))
	assert.ErrorIs(t, err, mirror.ErrVersion)
	assert.EqualError(t, err, "unknown message version 3: this release reads versions 1 and 2")
}

func TestNonsenseUnderAGoodChecksumIsRefusedWhole(t *testing.T) {
	fine := message.Entity{Values: values{{X: 99}}}
	add := func(number uint64, owner string) message.Entity {
		return message.Entity{Number: number, Action: message.Add, Owner: owner}
	}
	for want, data := range map[string][]byte{
		"its kind is 2":                   withByte(goodDelta(), 1, 2),
		"names run past its end":          withByte(goodDelta(), 6, 120),
		"a count is 1099511627776":        raw(1 << 40),
		"a count is 2199023255552":        raw(0, 1<<41),
		"ends in the middle of a value":   raw(0, 1, 0, 1<<50),
		"the length of a name is 9":       raw(1, 9, 0, 0),
		"2^60 or more":                    raw(0, 2, 0, 0, math.MaxUint64, 0),
		"has action 3":                    raw(0, 1, 0, 3),
		"has action 2 with 1 values":      raw(0, 1, 0, 6, 0, 0),
		"1 bytes are left over":           raw(0, 0, 0),
		"entity 1 was never added":        next(nil, fine, message.Entity{Number: 1}),
		`entity 3, "cy", is added twice`:  next(nil, fine, add(3, "cy")),
		`entity 4, "bob", is added twice`: next(nil, fine, add(4, "bob")),
		`entity 5, "cy", is added twice`:  next(nil, fine, add(4, "cy"), add(5, "cy")),
		"an owner id is blank":            next(nil, fine, add(4, "")),
		"has spaces around it":            next(nil, fine, add(4, " cy")),
		"is named twice":                  next([]message.Key{{Attribute: "Mana"}, {Attribute: "Health"}}, fine),
		"key 1, which was never named":    next(nil, message.Entity{Values: values{{X: 1}, {Key: 1}}}),
		"NaN is no attribute's value":     next(nil, message.Entity{Values: values{{X: math.NaN()}}}),
		"+Inf is no attribute's value":    next(nil, message.Entity{Values: values{{X: math.Inf(1)}}}),
	} {
		err := refused(t, data)
		assert.ErrorIs(t, err, mirror.ErrDamaged)
		assert.ErrorContains(t, err, want)
	}
}

func TestEveryValueArrivesWithItsBits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	numbers := []float64{0, 0.1, 0.30000000000000004, 1e-5, 1e-6, 1<<48 - 1, 1 << 48, -(1 << 53), 1 << 63, math.MaxFloat64, -5e-324}
	for range 5000 {
		short := float64(random.Int64()>>random.IntN(63)) / math.Pow10(random.IntN(8))
		numbers = append(numbers, short, -1-short, math.Nextafter(short, 1), math.Float64frombits(random.Uint64N(0x7ff<<52)))
	}
	var list entities
	for i, x := range numbers {
		list = append(list, message.Entity{Number: uint64(4 + i), Action: message.Add, Owner: fmt.Sprint(i), Values: values{{X: x}}})
	}
	m := joined(t)
	_, err := m.Apply(next(nil, list...))
	require.NoError(t, err)
	for i, x := range numbers {
		require.Equal(t, math.Float64bits(x), math.Float64bits(m.Get(fmt.Sprint(i), "Health")), x)
	}
}

// The fuzzer's bytes get a good checksum, or few would reach the decoder.
func FuzzApply(f *testing.F) {
	f.Add(unsealed(goodDelta()))
	f.Add(unsealed(withBars(burning(0))))
	f.Add(unsealed(withByte(full(), 19, 9)))
	f.Fuzz(func(t *testing.T, content []byte) {
		data := message.Seal(slices.Clone(content))
		m := joined(t)
		if _, err := m.Apply(data); err != nil {
			require.Equal(t, joined(t), m)
			return
		}
		for _, owner := range m.Owners() {
			require.Equal(t, strings.TrimSpace(owner), owner)
			for _, fx := range m.Effects(owner) {
				require.True(t, fx.Name != "" && fx.Left >= 0 && fx.Stacks >= 0)
			}
			for _, k := range m.Keys(owner) {
				x, ok := m.Lookup(owner, k)
				require.True(t, ok)
				require.LessOrEqual(t, math.Abs(x), math.MaxFloat64)
				require.False(t, x == 0 && math.Signbit(x))
			}
		}
		_, err := m.Apply(data)
		require.ErrorIs(t, err, mirror.ErrRepeated)

		decoded, err := message.Decode(data)
		require.NoError(t, err)
		again := joined(t)
		_, err = again.Apply(encode(decoded))
		require.NoError(t, err)
		require.Equal(t, m.Owners(), again.Owners())
	})
}
