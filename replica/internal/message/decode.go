package message

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/base/wire"
)

// ErrVersion is for an intact message in another format.
var ErrVersion = errors.New("unknown message version")

// maxNumber keeps sums of gaps from overflowing.
const maxNumber = 1 << 60

// Decode reads a message. It allocates for the items that it finds, never for
// the number that a count claims.
func Decode(data []byte) (Message, error) {
	if len(data) < headerSize+crc32.Size {
		return Message{}, fmt.Errorf("it is cut off after %d bytes", len(data))
	}
	content := data[:len(data)-crc32.Size]
	if crc32.ChecksumIEEE(content) != Checksum(data) {
		return Message{}, errors.New("its checksum does not match, so it was cut off or altered")
	}
	if content[0] != Version && content[0] != VersionWithEffects {
		return Message{}, fmt.Errorf("%w %d: this release reads versions %d and %d", ErrVersion, content[0], Version, VersionWithEffects)
	}
	if content[1] > 1 {
		return Message{}, fmt.Errorf("its kind is %d, which is neither delta nor full state", content[1])
	}
	rest := content[headerSize:]
	size, n := binary.Uvarint(rest)
	if n <= 0 || size > uint64(len(rest)-n) {
		return Message{}, errors.New("its names run past its end")
	}
	d := decoder{Reader: wire.NewReader(rest[n:][size:]), text: rest[n:][:size]}
	m := Message{Full: content[1] == 1, Link: binary.LittleEndian.Uint32(content[2:])}
	if d.body(&m); content[0] == VersionWithEffects {
		m.Effects = d.effects()
	}
	if len(d.text) > 0 {
		d.Fail(fmt.Errorf("%d bytes of names are left over", len(d.text)))
	}
	return m, d.Close()
}

type decoder struct {
	*wire.Reader
	text []byte
	// values backs the values of all entities.
	values []Value
}

func (d *decoder) body(m *Message) {
	m.Sequence = d.UpTo(maxNumber, "the sequence number")
	d.Each(func() { m.Keys = append(m.Keys, Key{d.name("an attribute name"), d.nextText()}) })
	var next uint64
	d.Each(func() {
		entity := Entity{Number: d.number(&next, d.Uint())}
		d.entity(&entity)
		m.Entities = append(m.Entities, entity)
	})
}

// number returns the number that lies a gap beyond next, and moves next past it.
func (d *decoder) number(next *uint64, gap uint64) uint64 {
	if gap >= maxNumber-*next {
		d.Fail(errors.New("the number of an entity or key is 2^60 or more"))
		return 0
	}
	*next += gap + 1
	return *next - 1
}

func (d *decoder) entity(entity *Entity) {
	head := d.Uint()
	count := head >> actionWidth
	switch entity.Action = Action(head % (1 << actionWidth)); {
	case entity.Action == Add:
		entity.Owner = d.name("an owner id")
	case entity.Action > Remove, entity.Action == Remove && count > 0:
		d.Fail(fmt.Errorf("entity %d has action %d with %d values", entity.Number, entity.Action, count))
	}
	first := len(d.values)
	for next := uint64(0); count > 0 && !d.Failed(); count-- {
		d.values = append(d.values, d.value(&next))
	}
	entity.Values = d.values[first:]
}

func (d *decoder) value(next *uint64) Value {
	head := d.Uint()
	v := Value{Key: d.number(next, head>>formWidth)}
	switch form := head % (1 << formWidth); form {
	case formRemoved:
		v.Removed = true
	case formBits:
		if v.X = d.Float(); !num.Finite(v.X) || v.X == 0 && math.Signbit(v.X) {
			d.Fail(fmt.Errorf("%v is no attribute's value", v.X))
		}
	default:
		v.X = decimal(d.Int(), form)
	}
	return v
}

// nextText takes the next name, which may be empty, and has no spaces around it.
func (d *decoder) nextText() string {
	size := d.UpTo(uint64(len(d.text)), "the length of a name")
	s := string(d.text[:size])
	if d.text = d.text[size:]; s != strings.TrimSpace(s) {
		d.Fail(fmt.Errorf("the name %.80q has spaces around it", s))
	}
	return s
}

func (d *decoder) name(what string) string {
	s := d.nextText()
	if s == "" {
		d.Fail(fmt.Errorf("%s is blank", what))
	}
	return s
}
