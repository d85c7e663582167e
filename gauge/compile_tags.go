package gauge

import (
	"fmt"
	"math/bits"
	"strings"
)

// defineTags defines each tag after those it implies, in whatever order they are listed.
func (s *staging) defineTags(list []Tag, root place) {
	index := make(map[string]int, len(list))
	for i := len(list) - 1; i >= 0; i-- {
		index[foldTag(list[i].Name)] = i
	}
	const pending, begun, done = 0, 1, 2
	states := make([]uint8, len(list))
	var define func(i int)
	define = func(i int) {
		states[i] = begun
		tag, at := list[i], root.item("tags", i)
		for _, implied := range tag.Implies {
			if j, listed := index[foldTag(implied)]; listed && states[j] == pending {
				define(j)
			} else if listed && states[j] == begun {
				at.ok(invalid(fmt.Sprintf("tag %s implies itself, through %s", tag.Name, implied)))
				tag.Implies = nil
			}
		}
		if _, err := s.tags.Define(tag.Name, tag.Implies...); err != nil {
			at.ok(&kindError{ErrInvalid, err.Error()})
		}
		states[i] = done
	}
	for i := range list {
		if states[i] == pending && !root.full() {
			define(i)
		}
	}
}

func foldTag(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// impliedTags returns the names of the tags that a tag implies, less those that another of them implies.
func (c *catalog) impliedTags(name string) []string {
	if spec, loaded := c.tagSpecs[foldTag(name)]; loaded {
		return spec.Implies
	}
	mask, _ := c.tags.Parse(name)
	// A tag implies only earlier ones, so its own bit is its highest.
	if implied := c.tags.Format(mask &^ (1 << (bits.Len64(uint64(mask)) - 1))); implied != "" {
		return strings.Split(implied, "|")
	}
	return nil
}
