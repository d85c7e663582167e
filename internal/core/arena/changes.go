package arena

// Changes remembers in which order some numbered things last changed. With it, bringing a
// copy up to date costs what differs, however many copies there are and however old each is.
//
// The things are kept in a list with the latest first, and each has the moment of its last
// change. A copy has the moment at which it was last equal to the original, so the things that
// may differ are a front part of the list. Until the first copy is made, nothing is noted.
type Changes struct {
	links []change // by number + 1; the first is the head of the list
	// now is 0 until there is a copy. A copy from before the moment known has to be made whole.
	now, known Moment
	// latest is the moment of the last change.
	latest Moment
}

// A Moment is when a copy was last equal to its original. The zero Moment is never.
type Moment uint64

type change struct {
	at           Moment
	newer, older uint32
}

// Note says that a thing has changed, or is about to.
func (c *Changes) Note(i uint32) {
	if c.now != 0 {
		c.moveToFront(i + 1)
	}
}

func (c *Changes) moveToFront(i uint32) {
	links := c.links
	if int(i) >= len(links) {
		c.addLinks(i)
		return
	}
	link := &links[i]
	if link.at == c.now {
		return
	}
	if link.at != 0 {
		links[link.newer].older = link.older
		links[link.older].newer = link.newer
	}
	c.latest = c.now
	*link = change{at: c.now, older: links[0].older}
	links[link.older].newer = i
	links[0].older = i
}

// addLinks is moveToFront for a thing that has no link yet.
func (c *Changes) addLinks(i uint32) {
	c.links = append(c.links, make([]change, int(i)+1-len(c.links))...)
	c.moveToFront(i)
}

// Knows reports whether Since can be asked about a moment.
func (c *Changes) Knows(m Moment) bool { return m != 0 && m >= c.known }

// NoneSince reports whether it is known that nothing has changed after a moment.
func (c *Changes) NoneSince(m Moment) bool { return m >= c.latest && m != 0 }

// Since returns the things that changed after a moment, appended to a list.
func (c *Changes) Since(m Moment, list []uint32) []uint32 {
	for i := c.links[0].older; i != 0 && c.links[i].at > m; i = c.links[i].older {
		list = append(list, i-1)
	}
	return list
}

// Mark returns the present moment, for a copy that has just been made equal. Later changes come after it.
func (c *Changes) Mark() Moment {
	if c.now == 0 {
		c.now = 1
		c.links = make([]change, 1)
	}
	c.now++
	return c.now - 1
}

// Forget is for when anything may have changed. Every copy then has to be made whole.
func (c *Changes) Forget() {
	if c.now != 0 {
		c.known = c.now
		c.latest = c.now
		c.links = make([]change, 1)
	}
}

// A Direction says which way a checkpoint is copied.
type Direction bool

// The directions.
const (
	Save    Direction = false // from the original to its copy
	Restore Direction = true  // from the copy to the original
)

// Ends returns the destination and the source of a copying.
func Ends[T any](d Direction, original, copied *T) (dst, src *T) {
	if d == Restore {
		return original, copied
	}
	return copied, original
}

// Differing returns, appended to a list, the things that may differ between the original and a
// copy, and takes that copy to be equal from now on. The caller must make it so. If the copy is
// too old to tell, it returns every number below all.
func (c *Changes) Differing(d Direction, copied *Moment, all uint32, list []uint32) []uint32 {
	// To the other copies, a restore is a change like any other.
	if !c.Knows(*copied) {
		for i := range all {
			list = append(list, i)
			if d == Restore {
				c.Note(i)
			}
		}
		*copied = c.Mark()
		return list
	}
	links := c.links
	for i := links[0].older; i != 0 && links[i].at > *copied; i = links[i].older {
		list = append(list, i-1)
		if d == Restore { // They are the front of the list already.
			links[i].at = c.now
			c.latest = c.now
		}
	}
	*copied = c.Mark()
	return list
}
