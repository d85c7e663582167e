// Package patch says one string of bytes in terms of another that is much like it.
//
// A patch is a row of steps. Each gives some new bytes, and then a stretch to
// copy from the base. Two exports of an entity differ in a few numbers, so a step
// costs two bytes beside the number that changed. The package knows nothing of
// what the bytes mean, so it needs no change when exports come to hold more.
package patch

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/wire"
)

const (
	// shortestCopy is the least that pays for the step that it takes.
	shortestCopy = 3
	// drift is how far a number that grew or shrank may have moved what follows it.
	drift = 2
	// window is how many bytes must agree for a stretch to be found anywhere else in the base.
	window = 8
	// patience is how many new bytes in a row make it worth looking there.
	patience = 12
	// tableBits gives the size of the table of windows.
	tableBits = 14
)

// A Maker keeps its memory from one patch to the next. The zero value is ready to use.
type Maker struct {
	base, target []byte
	fresh        []byte
	steps        wire.Writer
	// places has, by the hash of a window, where in the base it starts. Most patches never need it filled.
	places []int32
	filled bool
}

// A match is a stretch of the target that the base has too.
type match struct{ target, base, length int }

// Make returns a patch that turns base into target.
//
// The new bytes of all steps come first, so that a step needs only their count,
// and can share its byte with a flag for the rare shift.
func (m *Maker) Make(base, target []byte) []byte {
	m.base, m.target, m.filled = base, target, false
	m.fresh, m.steps.Bytes = m.fresh[:0], m.steps.Bytes[:0]
	var last match
	for last.target+last.length < len(target) {
		targetEnd, baseEnd := last.target+last.length, last.base+last.length
		next := m.nextMatch(targetEnd, baseEnd)
		count := next.target - targetEnd
		m.fresh = append(m.fresh, target[targetEnd:next.target]...)
		if shift := next.base - baseEnd - count; shift == 0 {
			m.steps.Count(count << 1)
		} else {
			m.steps.Count(count<<1 | 1)
			m.steps.Int(int64(shift))
		}
		m.steps.Count(next.length)
		last = next
	}
	m.base, m.target = nil, nil
	return slices.Concat(binary.AppendUvarint(nil, uint64(len(m.fresh))), m.fresh, m.steps.Bytes)
}

// nextMatch returns the first match after the one that ended at the given places, or else an empty one at the target's end.
func (m *Maker) nextMatch(targetEnd, baseEnd int) match {
	for at := targetEnd; at < len(m.target); at++ {
		aligned := baseEnd + at - targetEnd
		best := m.matchAt(at, aligned)
		for from := aligned - drift; from <= aligned+drift; from++ {
			if from != aligned {
				best = longer(best, m.matchAt(at, from))
			}
		}
		// Exports are full of short runs of zeros, so a short match nearby does not show that this is the right place.
		if at-targetEnd >= patience || best.length >= shortestCopy && best.length < 2*window {
			best = longer(best, m.matchAnywhere(at))
		}
		if best.length >= shortestCopy {
			return m.extendBack(best, targetEnd)
		}
	}
	return match{target: len(m.target)}
}

func longer(a, b match) match {
	if b.length > a.length {
		return b
	}
	return a
}

func (m *Maker) matchAt(at, from int) match {
	found := match{target: at, base: from}
	if from < 0 {
		return found
	}
	most := min(len(m.target)-at, len(m.base)-from)
	for found.length < most && m.target[at+found.length] == m.base[from+found.length] {
		found.length++
	}
	return found
}

func (m *Maker) matchAnywhere(at int) match {
	if at+window > len(m.target) || len(m.base) < window {
		return match{}
	}
	if !m.filled {
		m.fill()
	}
	return m.matchAt(at, int(m.places[hash(m.target[at:])]))
}

func (m *Maker) fill() {
	if m.places == nil {
		m.places = make([]int32, 1<<tableBits)
	}
	clear(m.places)
	for from := len(m.base) - window; from >= 0; from-- {
		m.places[hash(m.base[from:])] = int32(from)
	}
	m.filled = true
}

// hash multiplies a window by 2⁶⁴ over the golden ratio, which mixes all of it into the top bits.
func hash(data []byte) uint64 {
	return binary.LittleEndian.Uint64(data) * 0x9E3779B97F4A7C15 >> (64 - tableBits)
}

// extendBack starts a match as early as it can, since one may be found some way in.
func (m *Maker) extendBack(found match, earliest int) match {
	for found.target > earliest && found.base > 0 && m.target[found.target-1] == m.base[found.base-1] {
		found = match{found.target - 1, found.base - 1, found.length + 1}
	}
	return found
}

// Apply returns what a patch makes of base. A short patch can stand for many bytes, so there is a limit.
func Apply(base, patch []byte, limit int) ([]byte, error) {
	in := wire.NewReader(patch)
	fresh := in.Bytes()
	target := make([]byte, 0, len(base))
	from := 0
	for in.More() {
		head := in.UpTo(uint64(len(fresh))<<1|1, "twice the count of new bytes")
		count := int(head >> 1)
		start := int64(from + count)
		if head&1 != 0 {
			start += in.Int() // an overflow gives a number below 0
		}
		length := in.Uint()
		switch {
		case in.Failed():
			return nil, in.Close()
		case start < 0 || start > int64(len(base)) || length > uint64(len(base))-uint64(start):
			return nil, fmt.Errorf("it copies %d bytes from place %d of a state that has %d", length, start, len(base))
		case len(target)+count+int(length) > limit:
			return nil, fmt.Errorf("it makes a state of more than %d bytes", limit)
		}
		from = int(start) + int(length)
		target = append(target, fresh[:count]...)
		target = append(target, base[start:from]...)
		fresh = fresh[count:]
	}
	if len(fresh) > 0 {
		return nil, fmt.Errorf("%d new bytes are left over", len(fresh))
	}
	return target, in.Close()
}
