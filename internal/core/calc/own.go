package calc

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/vector"
)

// Own is what the entities of one block add to one kernel. It is only numbers, and
// those of all lanes lie together, so rolled gear costs no code and runs in the same loops as the kernel.
type Own struct {
	// Lanes add anything. Of those, Termed have terms, Looping have some that read the node
	// itself, scaled have constants other than +=, and odd have constants that fit no column.
	Lanes, Termed, Looping, scaled, odd uint64
	// fixed has, by step, each lane's constants folded with the kernel's. But for Add's, a column is empty until it is needed.
	fixed [Multiply + 1][]float64
	// totals has the constants of the odd lanes, by lane.
	totals []Totals
	// terms has those of each lane together, where its span says. Among them are some dead ones, which go nowhere.
	terms []OwnTerm
	spans []span
	dead  int32
	// depth is, by step, at least as many terms as any lane has.
	depth [Multiply + 1]int32
}

type span struct{ start, count int32 }

// foldedSteps are those whose constants have a column.
func foldedSteps() [4]Step { return [...]Step{Add, Increased, More, Multiply} }

// Reset makes o add nothing, and keeps its memory.
func (o *Own) Reset() { o.CopyFrom(&Own{}) }

// CopyFrom makes o equal to src, in the memory that it has.
func (o *Own) CopyFrom(src *Own) {
	o.Lanes = src.Lanes
	o.Termed = src.Termed
	o.Looping = src.Looping
	o.scaled = src.scaled
	o.odd = src.odd
	o.dead = src.dead
	o.depth = src.depth
	for step := range o.fixed {
		arena.CopyList(&o.fixed[step], src.fixed[step])
	}
	arena.CopyList(&o.totals, src.totals)
	arena.CopyList(&o.terms, src.terms)
	arena.CopyList(&o.spans, src.spans)
}

// Widen gives the columns as many lanes as the block has.
func (o *Own) Widen(k *Kernel, width int) {
	for _, step := range foldedSteps() {
		if step == Add || len(o.fixed[step]) > 0 {
			o.fixed[step] = padded(o.fixed[step], width, *k.Fixed.of(step))
		}
	}
}

func padded[T any](list []T, length int, item T) []T {
	for list = slices.Grow(list, max(length-len(list), 0)); len(list) < length; {
		list = append(list, item)
	}
	return list
}

// Sum returns a lane's constants if all it adds is += of a number, and otherwise None.
func (o *Own) Sum(lane uint) float64 {
	if (o.Termed|o.scaled)>>(lane&63)&1 != 0 {
		return None()
	}
	return o.fixed[Add][lane]
}

// Set gives a lane its constants, which include the kernel's, and its terms, which it reorders.
func (o *Own) Set(k *Kernel, lane uint, fixed *Totals, terms []OwnTerm) {
	bit := uint64(1) << (lane & 63)
	usual := &k.Fixed
	scales := o.scaled&bit != 0 || fixed.increased != usual.increased || fixed.more != usual.more || fixed.times != usual.times
	o.Lanes |= bit
	o.odd &^= bit
	o.fixed[Add][lane] = fixed.Reduced
	if fixed.unusual != usual.unusual {
		o.totals = padded(o.totals, int(lane)+1, Totals{})
		o.totals[lane] = *fixed
		o.odd |= bit
		scales = true
	}
	for step := Increased; scales && step <= Multiply; step++ {
		o.setScale(k, lane, step, *fixed.of(step))
	}
	if o.Termed&bit != 0 || len(terms) > 0 {
		o.setTerms(k, lane, terms)
	}
}

// Refolds reports whether Refold can be used for a step of a lane. o may be nil.
func (o *Own) Refolds(k *Kernel, lane uint, step Step) bool {
	return step <= Multiply && k.Def.Reducer <= Product && (o == nil || o.odd>>(lane&63)&1 == 0)
}

// Refold replaces one step of a lane's constants by the fold of some values, which include the kernel's, and
// which it reorders. It reports whether that has changed anything, and whether the lane still adds anything.
func (o *Own) Refold(k *Kernel, lane uint, step Step, values []float64) (changed, adds bool) {
	if len(values) > 1 {
		sortAscending(values)
	}
	x := 0.0
	bit := uint64(1) << (lane & 63)
	if step == Increased || step == Add && k.Def.Reducer == Sum {
		for _, value := range values {
			x += value
		}
	} else {
		x = 1
		for _, value := range values {
			x = float64(x * (1 - step.neutral() + value))
		}
	}
	if sum := &o.fixed[Add][lane]; step == Add {
		changed = *sum != x
		*sum = x
	} else {
		changed = o.setScale(k, lane, step, x)
	}
	o.Lanes &^= bit
	if (o.Termed|o.scaled)&bit != 0 || o.fixed[Add][lane] != k.Fixed.Reduced {
		o.Lanes |= bit
	}
	return changed, o.Lanes&bit != 0
}

// Drop has a lane add nothing.
func (o *Own) Drop(k *Kernel, lane uint) {
	o.Set(k, lane, &k.Fixed, nil)
	o.Lanes &^= 1 << (lane & 63)
}

// setScale reports whether the number is a new one.
func (o *Own) setScale(k *Kernel, lane uint, step Step, x float64) (changed bool) {
	if usual := *k.Fixed.of(step); len(o.fixed[step]) == 0 && x != usual {
		o.fixed[step] = padded(o.fixed[step], len(o.fixed[Add]), usual)
	}
	if column := o.fixed[step]; len(column) > 0 {
		changed = column[lane] != x
		column[lane] = x
	}
	bit := uint64(1) << (lane & 63)
	o.scaled = o.scaled&^bit | o.odd&bit
	for step := Increased; step <= Multiply; step++ {
		if column := o.fixed[step]; len(column) > 0 && column[lane] != *k.Fixed.of(step) {
			o.scaled |= bit
		}
	}
	return changed
}

// totalsOf sets t to a lane's constants.
func (o *Own) totalsOf(k *Kernel, lane uint, t *Totals) {
	if o.odd>>lane&1 != 0 {
		*t = o.totals[lane]
		return
	}
	*t = k.Fixed
	for step := Increased; step <= Multiply && o.scaled>>lane&1 != 0; step++ {
		if column := o.fixed[step]; len(column) > 0 {
			*t.of(step) = column[lane]
		}
	}
	t.Reduced = o.fixed[Add][lane]
}

// Prefetch asks for the memory that running all lanes will read.
func (o *Own) Prefetch() {
	const cellsPerLine, termsPerLine, mostLines = 8, 2, 32
	for _, column := range &o.fixed {
		if len(column) > 0 {
			vector.Prefetch(&column[0], len(column)/cellsPerLine)
		}
	}
	if len(o.terms) > 0 {
		vector.Prefetch(&o.terms[0], min(len(o.terms)/termsPerLine+1, mostLines))
	}
}
