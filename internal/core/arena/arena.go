// Package arena keeps records in pages, addressed by index and reused after
// they are freed. State built from it is quick to copy, and allocates nothing
// once it has reached its working size.
package arena

import (
	"cmp"
	"slices"
)

// pageSize is small enough that a sandbox with one record wastes little.
const pageSize = 32

// A Pool holds records by index, and reuses them after they are freed. It grows
// a page at a time, so growing copies no record and a pointer to one stays good.
//
// Index 0 is never handed out, so it can mean "none". Records are not cleared:
// a freed one keeps its slices, whose room the next user takes over.
type Pool[T any] struct {
	pages []*[pageSize]T
	free  []uint32
	end   uint32
	// vacant lists the pages that Compact has let go, which are nil.
	vacant []uint32
}

// At returns a record.
func (p *Pool[T]) At(i uint32) *T { return &p.pages[i/pageSize][i%pageSize] }

// New returns the index of a record that is zero, or as some earlier user left it.
func (p *Pool[T]) New() uint32 {
	if n := len(p.free); n > 0 {
		i := p.free[n-1]
		p.free = p.free[:n-1]
		return i
	}
	if n := len(p.vacant); n > 0 {
		page := p.vacant[n-1]
		p.pages[page], p.vacant = new([pageSize]T), p.vacant[:n-1]
		for i := uint32(pageSize); i > 0; i-- {
			p.free = append(p.free, page*pageSize+i-1)
		}
		return p.New()
	}
	p.end = max(p.end, 1) + 1
	if page := int(p.end-1) / pageSize; page == len(p.pages) {
		p.pages = append(p.pages, new([pageSize]T))
	} else if p.pages[page] == nil {
		p.pages[page] = new([pageSize]T)
	}
	return p.end - 1
}

// Upcoming returns the freed record that New will hand out after n others, or 0.
func (p *Pool[T]) Upcoming(n int) uint32 {
	if n >= len(p.free) {
		return 0
	}
	return p.free[len(p.free)-1-n]
}

// Free makes record i available again.
func (p *Pool[T]) Free(i uint32) { p.free = append(p.free, i) }

// Has reports whether At can be asked for an index. The record may be a freed one.
func (p *Pool[T]) Has(i uint32) bool { return i < p.end && p.pages[i/pageSize] != nil }

// All yields every record that At can be asked for.
func (p *Pool[T]) All(yield func(uint32, *T) bool) {
	for i := uint32(1); i < p.end; i++ {
		if p.Has(i) && !yield(i, p.At(i)) {
			return
		}
	}
}

// End returns a number above every index in use.
func (p *Pool[T]) End() uint32 { return p.end }

// Len returns the number of records in use.
func (p *Pool[T]) Len() int { return max(int(p.end)-1, 0) - len(p.free) - len(p.vacant)*pageSize }

// CopyFrom makes p equal to src, reusing p's memory. Records that own slices
// need a function to copy one; for others it is nil.
func (p *Pool[T]) CopyFrom(src *Pool[T], copyRecord func(dst, src *T)) {
	used := (int(src.end) + pageSize - 1) / pageSize
	for len(p.pages) < used {
		p.pages = append(p.pages, nil)
	}
	for n, from := range src.pages[:used] {
		if from == nil {
			p.pages[n] = nil
			continue
		}
		if p.pages[n] == nil {
			p.pages[n] = new([pageSize]T)
		}
		if copyRecord == nil {
			*p.pages[n] = *from
			continue
		}
		for i := range min(pageSize, int(src.end)-n*pageSize) {
			copyRecord(&p.pages[n][i], &from[i])
		}
	}
	p.free, p.vacant, p.end = append(p.free[:0], src.free...), append(p.vacant[:0], src.vacant...), src.end
}

// Compact lets go of the pages with no record in use, and of what freed records
// hold. From then on the lowest indexes are handed out first.
func (p *Pool[T]) Compact() {
	var zero T
	unused := make([]int, (p.end+pageSize-1)/pageSize)
	for _, i := range p.free {
		*p.At(i) = zero
		unused[i/pageSize]++
	}
	p.pages, p.vacant = p.pages[:len(unused)], nil
	for n := len(unused) - 1; n > 0; n-- {
		switch inPage := min(int(p.end)-n*pageSize, pageSize); {
		case p.pages[n] != nil && unused[n] < inPage:
		case n == len(p.pages)-1:
			p.pages, p.end = p.pages[:n], uint32(n*pageSize)
		default:
			p.pages[n], p.vacant = nil, append(p.vacant, uint32(n))
		}
	}
	p.pages, p.free = slices.Clone(p.pages), slices.Clone(slices.DeleteFunc(p.free, func(i uint32) bool { return !p.Has(i) }))
	slices.SortFunc(p.free, func(a, b uint32) int { return cmp.Compare(b, a) })
}
