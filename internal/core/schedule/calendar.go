package schedule

import "slices"

// A calendar is a chain of moments, the earliest first. Most timers are short, so their place
// is only a few steps from its start. Landmarks along the chain keep the way short for the others.
type calendar struct {
	first *moment
	// landmarks has the latest first.
	landmarks []*moment
	// shared has some of the moments with several notes, by a hash of their time. A crowd's timers mostly join one of those.
	shared [64]*moment
	// These chain what is not in use.
	freeMoments *moment
	freePages   *page
}

// longestWalk is how many moments a search may pass before it leaves landmarks behind.
const longestWalk = 12

// A moment has the notes for one time. A note is the id of a timer that is to be looked at then.
type moment struct {
	next *moment
	at   int64
	// note is the first. Most moments have no other, and then no pages.
	note                uint32
	firstPage, lastPage *page
}

// A page has further notes side by side, since a crowd has thousands for one moment. It fills a cache line.
type page struct {
	next  *page
	count uint32
	notes [13]uint32
}

// enter adds a note after all others for its moment.
func (c *calendar) enter(at int64, note uint32) {
	link := &c.first
	if last := len(c.landmarks) - 1; last >= 0 { // The chain is long.
		if m := *c.placeOfShared(at); m != nil && m.at == at {
			c.addToPages(m, note)
			return
		}
		if c.landmarks[last].at < at {
			link = &c.landmarks[c.landmarkBefore(at)].next
		}
	}
	steps := 0
	for ; *link != nil && (*link).at < at; steps++ {
		link = &(*link).next
	}
	wasFar := steps > longestWalk
	if later := *link; later != nil && later.at == at {
		c.addToPages(later, note)
		*c.placeOfShared(at) = later
	} else {
		m := c.freeMoments
		if m == nil {
			m = makeMoments()
		}
		c.freeMoments = m.next
		m.next = later
		m.at = at
		m.note = note
		*link = m
	}
	if wasFar {
		c.markWayTo(at)
	}
}

func (c *calendar) placeOfShared(at int64) **moment {
	return &c.shared[uint64(at)*0x9E3779B97F4A7C15>>58]
}

func (c *calendar) addToPages(m *moment, note uint32) {
	p := m.lastPage
	if p == nil || int(p.count) == len(p.notes) {
		p = c.takePage()
		if m.lastPage == nil {
			m.firstPage = p
		} else {
			m.lastPage.next = p
		}
		m.lastPage = p
	}
	p.notes[p.count] = note
	p.count++
}

// markWayTo sets landmarks between a moment of the chain and the last one before it.
func (c *calendar) markWayTo(at int64) {
	place, m := c.landmarkBefore(at), c.first
	if place < len(c.landmarks) {
		m = c.landmarks[place].next
	}
	for steps := 1; m.at < at; steps++ {
		if steps%longestWalk == 0 {
			c.landmarks = slices.Insert(c.landmarks, place, m)
		}
		m = m.next
	}
}

// landmarkBefore returns the place of the latest landmark before a moment, or their count if there is none.
func (c *calendar) landmarkBefore(at int64) int {
	low, high := 0, len(c.landmarks)
	for low < high {
		if middle := (low + high) / 2; c.landmarks[middle].at < at {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// batchSize is how many moments or pages are made at once, so that they lie side by side.
const batchSize = 16

// makeMoments returns a chain of new ones.
func makeMoments() *moment {
	batch := new([batchSize]moment)
	for i := range batchSize - 1 {
		batch[i].next = &batch[i+1]
	}
	return &batch[0]
}

// takePage returns an empty one.
func (c *calendar) takePage() *page {
	if c.freePages == nil {
		batch := new([batchSize]page)
		for i := range batchSize - 1 {
			batch[i].next = &batch[i+1]
		}
		c.freePages = &batch[0]
	}
	p := c.freePages
	c.freePages = p.next
	p.next = nil
	p.count = 0
	return p
}

// takeFirst takes the earliest moment out of the chain. The caller must free it.
func (c *calendar) takeFirst() *moment {
	first := c.first
	c.first = first.next
	if last := len(c.landmarks) - 1; last >= 0 && c.landmarks[last] == first {
		c.landmarks = c.landmarks[:last]
	}
	return first
}

// free is for a moment that has no pages any more.
func (c *calendar) free(m *moment) {
	m.next = c.freeMoments
	c.freeMoments = m
}

// freePagesOf takes all its pages from a moment that has some.
func (c *calendar) freePagesOf(m *moment) {
	m.lastPage.next = c.freePages
	c.freePages = m.firstPage
	*c.placeOfShared(m.at) = nil
	m.firstPage = nil
	m.lastPage = nil
}

// empty frees all moments.
func (c *calendar) empty() {
	for c.first != nil {
		m := c.takeFirst()
		if m.firstPage != nil {
			c.freePagesOf(m)
		}
		c.free(m)
	}
}
