// Package wire is the binary encoding of snapshots: varints, floats by their
// bits, strings that are spelt out once, and a frame with a version and a checksum.
package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// A Writer builds a payload. The zero value is ready to use.
type Writer struct {
	Bytes   []byte
	numbers map[string]int // of the strings that were spelt out, from 1
	// Records of one kind name the same things in the same order, so the string
	// that followed the last one before is tried first, and most need no hashing.
	// The empty string stands between all sorts of others, and is kept out of that.
	strings     []spelt // by number, less 1
	last, empty int
}

type spelt struct {
	text string
	next int // the number of the string that last came after this one
}

// Reset starts another payload in the same memory.
func (w *Writer) Reset() {
	clear(w.numbers)
	clear(w.strings)
	*w = Writer{Bytes: w.Bytes[:0], numbers: w.numbers, strings: w.strings[:0]}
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
	if s == "" {
		w.empty = w.refer(s, w.empty)
		return
	}
	n := 0
	if w.last != 0 {
		n = w.strings[w.last-1].next
	}
	if n == 0 || w.strings[n-1].text != s {
		n = w.numbers[s]
	}
	if n = w.refer(s, n); w.last != 0 {
		w.strings[w.last-1].next = n
	}
	w.last = n
}

// refer writes the string whose number is n, or 0 if it has none yet, and returns its number.
func (w *Writer) refer(s string, n int) int {
	if w.Count(n); n != 0 {
		return n
	}
	if w.numbers == nil {
		w.numbers = map[string]int{}
	}
	w.strings = append(w.strings, spelt{text: s})
	w.numbers[s] = len(w.strings)
	w.Count(len(s))
	w.Bytes = append(w.Bytes, s...)
	return len(w.strings)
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

// More reports whether there are bytes left to read.
func (r *Reader) More() bool { return len(r.rest) > 0 }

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

// Bytes reads a length and that many bytes, which are not copied.
func (r *Reader) Bytes() []byte {
	if n := r.Count(); n > 0 {
		return r.take(n)
	}
	return nil
}

// String reads a string.
func (r *Reader) String() (s string) {
	if n := r.UpTo(uint64(len(r.strings)), "the number of a string"); n > 0 {
		return r.strings[n-1]
	}
	s = string(r.Bytes())
	r.strings = append(r.strings, s)
	return s
}
