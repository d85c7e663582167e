package gauge

import (
	"slices"
	"weak"
)

// An edition stands for the rules from one hot reload to the next. A checkpoint
// or a sandbox holds the one it began under, and through it all later ones, for
// its blocks may be laid out by any of them.
type edition struct{ next *edition }

// retired is the pages of an edition that a reload replaced.
type retired struct {
	edition weak.Pointer[edition]
	pages   []uint32
}

// nextEdition starts a new edition after a reload, and lets go of the pages of those that nothing holds any more.
func (c *compiler) nextEdition(replaced []*layout) {
	c.retired = slices.DeleteFunc(c.retired, func(r retired) bool {
		unused := r.edition.Value() == nil
		for i := 0; unused && i < len(r.pages); i++ {
			c.pages[r.pages[i]], c.shapes.All[r.pages[i]] = nil, nil
		}
		return unused
	})
	old := retired{edition: weak.Make(c.edition)}
	for _, l := range replaced {
		for _, p := range l.pages {
			old.pages = append(old.pages, p.number)
		}
	}
	c.edition.next = &edition{}
	c.edition, c.retired = c.edition.next, append(c.retired, old)
}
