package save

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"io"

	"github.com/archegauge/arche-gauge/internal/base/wire"
)

// Version is the version of the snapshot format that an [Encoder] writes.
const Version = 3

func snapshotFormat() wire.Format {
	return wire.Format{Name: "snapshot", Magic: "GAUGESNP", Version: Version, MaxSize: MaxSize}
}

// An Encoder writes a snapshot one entity at a time, so that the caller can fill
// the same record again and again. It keeps its memory from one snapshot to the
// next, and then allocates nothing. Start each with [Encoder.Reset].
type Encoder struct {
	sections     [lastSection + 1]codec
	headers      [lastSection + 1][2 * binary.MaxVarintLen64]byte
	added, count int
	frame        []byte
}

// Reset starts a snapshot of that many entities, and a zero [World].
func (enc *Encoder) Reset(count int) {
	for s := range enc.sections {
		enc.sections[s].out.Reset()
	}
	enc.added = 0
	enc.count = count
	enc.sections[entitiesSection].out.Count(count)
}

// Add writes the next entity. It neither changes nor keeps the record.
func (enc *Encoder) Add(e *Entity) {
	enc.added++
	enc.sections[entitiesSection].entity(e)
	for s, has := range e.additions() {
		if has {
			enc.sections[s].out.Count(enc.added)
			enc.sections[s].addition(section(s), e)
		}
	}
}

// SetWorld may be called at any point after Reset.
func (enc *Encoder) SetWorld(w World) {
	for s := entitiesSection; s <= lastSection; s++ {
		if !s.isOfWorld() {
			continue
		}
		enc.sections[s].out.Reset()
		if w.has(s) {
			enc.sections[s].world(s, &w)
		}
	}
}

// section returns a section's tag and length, and its body; nothing if it is empty.
func (enc *Encoder) section(s section) (header, body []byte) {
	body = enc.sections[s].out.Bytes
	if len(body) > 0 {
		header = binary.AppendUvarint(enc.headers[s][:0], uint64(s))
		header = binary.AppendUvarint(header, uint64(len(body)))
	}
	return header, body
}

// Write writes the snapshot in one call of w, or not at all.
func (enc *Encoder) Write(w io.Writer) (err error) {
	if enc.added != enc.count {
		return fmt.Errorf("the snapshot was given %d of its %d entities", enc.added, enc.count)
	}
	var parts [2 * (lastSection + 1)][]byte
	for s := entitiesSection; s <= lastSection; s++ {
		parts[2*s], parts[2*s+1] = enc.section(s)
	}
	enc.frame, err = snapshotFormat().Frame(enc.frame, parts[:]...)
	if err == nil {
		_, err = w.Write(enc.frame)
	}
	return err
}

// Checksum hashes the snapshot, but for [Attribute.Default] and all of the [World] other than its seed.
func (enc *Encoder) Checksum() uint64 {
	hash := fnv.New64a()
	hash.Write(enc.sections[entitiesSection].out.Bytes)
	for s := entitiesSection + 1; s <= lastSection; s++ {
		if header, body := enc.section(s); s.inChecksum() {
			hash.Write(header)
			hash.Write(body)
		}
	}
	return hash.Sum64()
}
