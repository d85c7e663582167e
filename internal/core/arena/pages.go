package arena

// pageSize is small enough that a sandbox with one record wastes little.
const pageSize = 32

// Pages holds records by index, and reuses them after they are freed. It grows
// a page at a time, so growing copies no record and a pointer to one stays good.
//
// Index 0 is never handed out, so it can mean "none". Records are not cleared:
// a freed one keeps its slices, whose room the next user takes over.
type Pages[T any] struct {
	pages []*[pageSize]T
	free  []uint32
	end   uint32
}

// At returns a record.
func (p *Pages[T]) At(i uint32) *T { return &p.pages[i/pageSize][i%pageSize] }

// New returns the index of a record that is either zero or as it was when it was freed.
func (p *Pages[T]) New() uint32 {
	if n := len(p.free); n > 0 {
		i := p.free[n-1]
		p.free = p.free[:n-1]
		return i
	}
	p.end = max(p.end, 1) + 1
	if int(p.end) > len(p.pages)*pageSize {
		p.pages = append(p.pages, new([pageSize]T))
	}
	return p.end - 1
}

// Free makes record i available again.
func (p *Pages[T]) Free(i uint32) { p.free = append(p.free, i) }

// End returns a number above every index that was handed out.
func (p *Pages[T]) End() uint32 { return p.end }

// Len returns the number of records in use.
func (p *Pages[T]) Len() int { return max(int(p.end)-1, 0) - len(p.free) }

// CopyFrom makes p equal to src, reusing p's memory. Records that own slices
// need a function to copy one; for others it is nil. Records beyond src's end
// are overwritten with the zero value in the same way.
func (p *Pages[T]) CopyFrom(src *Pages[T], copyRecord func(dst, src *T)) {
	for len(p.pages) < len(src.pages) {
		p.pages = append(p.pages, new([pageSize]T))
	}
	for n := range (int(max(p.end, src.end)) + pageSize - 1) / pageSize {
		to := p.pages[n]
		switch {
		case n >= len(src.pages):
			clear(to[:])
		case copyRecord == nil:
			*to = *src.pages[n]
		default:
			for i := range min(pageSize, int(max(p.end, src.end))-n*pageSize) {
				copyRecord(&to[i], &src.pages[n][i])
			}
		}
	}
	p.free, p.end = append(p.free[:0], src.free...), src.end
}
