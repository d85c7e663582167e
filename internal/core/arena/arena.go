// Package arena keeps records in pages, addressed by index and reused after they are freed.
// State built from it allocates nothing once it has reached its working size, and a copy
// of it can be brought up to date, or restored, at the cost of what has changed.
package arena

import "slices"

// pageSize is small enough that a sandbox with one record wastes little.
const pageSize = 32

// A Pool holds records by index, and reuses them after they are freed. It grows
// a page at a time, so growing copies no record and a pointer to one stays good.
//
// Index 0 is never handed out, so it can mean "none". Records are not cleared:
// a freed one keeps its slices, whose room the next user takes over.
type Pool[T any] struct {
	pages []*[pageSize]T
	// direct has a pointer to each record of those pages, if [Pool.KeepPointers] has asked for that.
	direct        []*T
	keepsPointers bool
	// nextFree chains the freed records. It is by index, and reaches as far as any has been freed.
	nextFree []uint32
	census

	changes Changes
	// In a copy, synced is when it was last equal to the original.
	synced    Moment
	differing []uint32
}

// A census is the counts of a pool.
type census struct{ end, used, firstFree uint32 }

// At returns a record, to be read.
func (p *Pool[T]) At(i uint32) *T { return &p.pages[i/pageSize][i%pageSize] }

// KeepPointers readies an empty pool for [Pool.Direct], at the price of a word for each record.
func (p *Pool[T]) KeepPointers() { p.keepsPointers = true }

// Direct is At in half the instructions.
func (p *Pool[T]) Direct(i uint32) *T { return p.direct[i] }

// Edit returns a record, to be written. A write through a pointer that At gave would be missed by [Pool.Sync].
func (p *Pool[T]) Edit(i uint32) *T {
	p.changes.Note(i)
	return &p.pages[i/pageSize][i%pageSize]
}

// Note says that a record has been written, or is about to be.
func (p *Pool[T]) Note(i uint32) { p.changes.Note(i) }

// New returns the index of a record that is zero, or as some earlier user left it. It counts as an edit.
func (p *Pool[T]) New() uint32 {
	i := p.firstFree
	if i != 0 {
		p.firstFree = p.nextFree[i]
	} else {
		i = max(p.end, 1)
		p.end = i + 1
	}
	if !p.hasPage(i) {
		p.makePage(i)
	}
	p.used++
	p.changes.Note(i)
	return i
}

// makePage makes sure that a record has memory.
func (p *Pool[T]) makePage(i uint32) {
	page := int(i / pageSize)
	for page >= len(p.pages) {
		p.pages = append(p.pages, nil)
	}
	if p.pages[page] == nil {
		p.pages[page] = new([pageSize]T)
		p.notePointers(page)
	}
}

func (p *Pool[T]) notePointers(page int) {
	if !p.keepsPointers || p.pages[page] == nil {
		return
	}
	for len(p.direct) < (page+1)*pageSize {
		p.direct = append(p.direct, nil)
	}
	for i := range pageSize {
		p.direct[page*pageSize+i] = &p.pages[page][i]
	}
}

// Reserve makes room for n more records than are in use.
func (p *Pool[T]) Reserve(n int) {
	for i := uint32(0); i <= p.used+uint32(n); i += pageSize {
		p.makePage(i)
	}
}

// Upcoming returns the freed record that New will hand out next but one, or 0.
func (p *Pool[T]) Upcoming() uint32 {
	if p.firstFree == 0 || !p.Has(p.nextFree[p.firstFree]) {
		return 0
	}
	return p.nextFree[p.firstFree]
}

// Free makes record i available again. It counts as an edit.
func (p *Pool[T]) Free(i uint32) {
	p.setNextFree(i, p.firstFree)
	p.firstFree = i
	p.used--
	p.changes.Note(i)
}

func (p *Pool[T]) setNextFree(i, next uint32) {
	if int(i) >= len(p.nextFree) {
		p.nextFree = append(p.nextFree, make([]uint32, int(max(p.end, i+1))-len(p.nextFree))...)
	}
	p.nextFree[i] = next
}

// Has reports whether At can be asked for an index. The record may be a freed one.
func (p *Pool[T]) Has(i uint32) bool {
	return i < p.end && p.hasPage(i)
}

func (p *Pool[T]) hasPage(i uint32) bool {
	return int(i/pageSize) < len(p.pages) && p.pages[i/pageSize] != nil
}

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
func (p *Pool[T]) Len() int { return int(p.used) }

// Sync makes the pool and a copy of it equal, in one direction. Records that own slices need a
// function to copy one; for others it is nil. It returns the indexes that may have differed, in a
// list that is valid until the next Sync.
func (p *Pool[T]) Sync(d Direction, copied *Pool[T], copyRecord func(dst, src *T)) []uint32 {
	if p.changes.NoneSince(copied.synced) {
		return nil
	}
	return p.sync(d, copied, copyRecord)
}

// IsSynced reports whether it is known that a copy is equal to the pool.
func (p *Pool[T]) IsSynced(copied *Pool[T]) bool { return p.changes.NoneSince(copied.synced) }

func (p *Pool[T]) sync(d Direction, copied *Pool[T], copyRecord func(dst, src *T)) []uint32 {
	p.differing = p.changes.Differing(d, &copied.synced, max(p.end, copied.end), p.differing[:0])
	dst, src := Ends(d, p, copied)
	dst.census = src.census
	for _, i := range p.differing {
		if int(i) < len(src.nextFree) {
			dst.setNextFree(i, src.nextFree[i])
		}
		if !src.Has(i) {
			dst.blank(i, copyRecord)
			continue
		}
		if !dst.hasPage(i) {
			dst.makePage(i)
		}
		if copyRecord == nil {
			*dst.At(i) = *src.At(i)
		} else {
			copyRecord(dst.At(i), src.At(i))
		}
	}
	return p.differing
}

// blank makes a record look as if it had never been used, if it has memory.
func (p *Pool[T]) blank(i uint32, copyRecord func(dst, src *T)) {
	if !p.hasPage(i) {
		return
	}
	if copyRecord == nil {
		var zero T
		*p.At(i) = zero
		return
	}
	p.makePage(0)
	copyRecord(p.At(i), p.At(0)) // Record 0 is never used, and copying it keeps the slices of the other.
}

// Compact lets go of the pages with no record in use, and of what freed records
// hold. From then on the lowest indexes are handed out first.
func (p *Pool[T]) Compact() {
	var zero T
	isFree := make([]bool, p.end)
	for i := p.firstFree; i != 0; i = p.nextFree[i] {
		isFree[i] = true
		if p.Has(i) {
			*p.At(i) = zero
		}
	}
	for p.end > 1 && isFree[p.end-1] {
		p.end--
	}
	pages := int(p.end+pageSize-1) / pageSize
	p.pages = slices.Clone(p.pages[:min(pages, len(p.pages))])
	for page := 1; page < len(p.pages)-1; page++ {
		if !slices.Contains(isFree[page*pageSize:][:pageSize], false) {
			p.pages[page] = nil
		}
	}
	p.direct = nil
	for page := range p.pages {
		p.notePointers(page)
	}
	p.firstFree = 0
	p.nextFree = nil
	for i := int(p.end) - 1; i > 0; i-- {
		if isFree[i] {
			p.setNextFree(uint32(i), p.firstFree)
			p.firstFree = uint32(i)
		}
	}
	p.differing = nil
	p.changes.Forget()
}

// Sized returns n items of a buffer, which it grows if need be. They are as the buffer's last use left them.
func Sized[T any](buffer *[]T, n int) []T {
	if cap(*buffer) < n {
		*buffer = make([]T, n)
	}
	return (*buffer)[:n]
}

// Extend makes a list one longer, and returns the new item as the list's last use left it.
func Extend[T any](list *[]T) *T {
	n := len(*list)
	if n == cap(*list) {
		*list = append(*list, *new(T))
	}
	*list = (*list)[:n+1]
	return &(*list)[n]
}

// CopyList makes a list equal to another, in the memory that it has. Most of those that a checkpoint meets are empty.
func CopyList[T any](dst *[]T, src []T) {
	if len(*dst)+len(src) > 0 {
		*dst = append((*dst)[:0], src...)
	}
}
