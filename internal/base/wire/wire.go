// Package wire is the binary encoding of snapshots: varints, floats by their
// bits, strings that are spelt out once, and a frame with a version and a checksum.
package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
)

// A Writer builds a payload. The zero value is ready to use.
type Writer struct {
	Bytes   []byte
	strings map[string]uint64
}

// Uint writes an unsigned varint.
func (w *Writer) Uint(x uint64) { w.Bytes = binary.AppendUvarint(w.Bytes, x) }

// Int writes a signed varint.
func (w *Writer) Int(x int64) { w.Bytes = binary.AppendVarint(w.Bytes, x) }

// Count writes the length of a list.
func (w *Writer) Count(n int) { w.Uint(uint64(n)) }

// Bool writes 1 or 0.
func (w *Writer) Bool(b bool) {
	if b {
		w.Uint(1)
	} else {
		w.Uint(0)
	}
}

// Float writes eight bytes. All NaNs are written alike, since CPUs make different ones.
func (w *Writer) Float(x float64) {
	if math.IsNaN(x) {
		x = math.NaN()
	}
	w.Bytes = binary.LittleEndian.AppendUint64(w.Bytes, math.Float64bits(x))
}

// String writes 0, a length and the bytes the first time, and after that the string's number, from 1.
func (w *Writer) String(s string) {
	n, seen := w.strings[s]
	if w.Uint(n); seen {
		return
	}
	if w.strings == nil {
		w.strings = map[string]uint64{}
	}
	w.strings[s] = uint64(len(w.strings)) + 1
	w.Count(len(s))
	w.Bytes = append(w.Bytes, s...)
}

// A Reader takes a payload apart. After the first error every read gives zero, so callers check once.
type Reader struct {
	rest    []byte
	strings []string
	err     error
}

// NewReader reads the given payload.
func NewReader(payload []byte) *Reader { return &Reader{rest: payload} }

// Fail stops the reader with an error, unless that is nil or it has one already.
func (r *Reader) Fail(err error) {
	if r.err == nil && err != nil {
		r.err, r.rest = err, nil
	}
}

// Failed reports whether there was an error.
func (r *Reader) Failed() bool { return r.err != nil }

// Close returns the first error, or one for bytes that were not read.
func (r *Reader) Close() error {
	if len(r.rest) > 0 {
		r.Fail(fmt.Errorf("%d bytes are left over", len(r.rest)))
	}
	return r.err
}

func (r *Reader) take(n int) []byte {
	if n <= 0 || n > len(r.rest) {
		r.Fail(errors.New("the data ends in the middle of a value"))
		return nil
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

// Uint reads an unsigned varint.
func (r *Reader) Uint() uint64 {
	x, n := binary.Uvarint(r.rest)
	r.take(n)
	return x
}

// UpTo reads an unsigned varint that may not be above a limit.
func (r *Reader) UpTo(limit uint64, what string) uint64 {
	x := r.Uint()
	if x > limit {
		r.Fail(fmt.Errorf("%s is %d, and can be at most %d", what, x, limit))
		return 0
	}
	return x
}

// Int reads a signed varint.
func (r *Reader) Int() int64 {
	x, n := binary.Varint(r.rest)
	r.take(n)
	return x
}

// Count reads the length of a list. Each item takes a byte at least, so it cannot be above what is left.
func (r *Reader) Count() int { return int(r.UpTo(uint64(len(r.rest)), "a count")) }

// Each reads a count and calls item that many times, or until there is an error.
func (r *Reader) Each(item func()) {
	for n := r.Count(); n > 0 && r.err == nil; n-- {
		item()
	}
}

// Bool reads 1 or 0.
func (r *Reader) Bool() bool { return r.UpTo(1, "a flag") == 1 }

// Float reads eight bytes.
func (r *Reader) Float() float64 {
	if b := r.take(8); b != nil {
		return math.Float64frombits(binary.LittleEndian.Uint64(b))
	}
	return 0
}

// String reads a string.
func (r *Reader) String() (s string) {
	if n := r.UpTo(uint64(len(r.strings)), "the number of a string"); n > 0 {
		return r.strings[n-1]
	}
	if n := r.Count(); n > 0 {
		s = string(r.take(n))
	}
	r.strings = append(r.strings, s)
	return s
}

// A Format is a kind of frame: eight bytes of magic, the version and the
// payload's length as little-endian uint32, the payload, and the CRC-32 of all that.
type Format struct {
	Name    string // for errors
	Magic   string
	Version uint32
	MaxSize int
}

const headerSize = 16

// Write writes one frame.
func (f Format) Write(w io.Writer, payload []byte) error {
	if len(payload) > f.MaxSize {
		return fmt.Errorf("the %s would take %d bytes, and the limit is %d", f.Name, len(payload), f.MaxSize)
	}
	frame := append(make([]byte, 0, headerSize+len(payload)+crc32.Size), f.Magic...)
	frame = binary.LittleEndian.AppendUint32(frame, f.Version)
	frame = binary.LittleEndian.AppendUint32(frame, uint32(len(payload)))
	frame = append(frame, payload...)
	_, err := w.Write(binary.LittleEndian.AppendUint32(frame, crc32.ChecksumIEEE(frame)))
	return err
}

// Read reads exactly one frame and returns its payload. It allocates for the
// bytes that arrive, not for the length that the header claims.
func (f Format) Read(r io.Reader) ([]byte, error) {
	var frame bytes.Buffer
	if err := f.fill(&frame, r, headerSize); err != nil {
		return nil, err
	}
	header := frame.Bytes()
	version, size := binary.LittleEndian.Uint32(header[8:]), int64(binary.LittleEndian.Uint32(header[12:]))
	switch {
	case string(header[:8]) != f.Magic:
		return nil, fmt.Errorf("this is no %s", f.Name)
	case version == 0 || version > f.Version:
		return nil, fmt.Errorf("the %s has version %d, and this release reads up to version %d", f.Name, version, f.Version)
	case size > int64(f.MaxSize):
		return nil, fmt.Errorf("the %s claims %d bytes, and the limit is %d", f.Name, size, f.MaxSize)
	}
	if err := f.fill(&frame, r, size+crc32.Size); err != nil {
		return nil, err
	}
	body, sum := frame.Bytes()[:headerSize+size], frame.Bytes()[headerSize+size:]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum) {
		return nil, fmt.Errorf("the %s is damaged: its checksum does not match", f.Name)
	}
	return body[headerSize:], nil
}

func (f Format) fill(frame *bytes.Buffer, r io.Reader, n int64) error {
	_, err := io.CopyN(frame, r, n)
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("the %s is cut off after %d bytes", f.Name, frame.Len())
	}
	return err
}
