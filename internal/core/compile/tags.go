package compile

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// defineTags defines each tag after those it implies, in whatever order they are listed.
func (s *Staging) defineTags(list []spec.Tag, root place) {
	index := make(map[string]int, len(list))
	for i, tag := range slices.Backward(list) {
		index[foldTag(tag.Name)] = i
	}
	states := make([]visitState, len(list))
	var define func(i int)
	define = func(i int) {
		states[i] = begun
		tag, at := list[i], root.item("tags", i)
		for _, implied := range tag.Implies {
			j, listed := index[foldTag(implied)]
			if listed && states[j] == unvisited {
				define(j)
			} else if listed && states[j] == begun {
				at.note(fault.Invalidf("tag %s implies itself, through %s", tag.Name, implied))
				tag.Implies = nil
			}
		}
		_, err := s.Tags.Define(tag.Name, tag.Implies...)
		if err != nil {
			at.note(fault.Invalid(err.Error()))
		}
		states[i] = done
	}
	for i := range list {
		if states[i] == unvisited && !root.full() {
			define(i)
		}
	}
}

func foldTag(name string) string { return strings.ToLower(strings.TrimSpace(name)) }

// impliedTags returns the names of the tags that a tag implies, less those that another of them implies.
func (c *Catalog) impliedTags(name string) []string {
	if tag, loaded := c.tagSpecs[foldTag(name)]; loaded {
		return tag.Implies
	}
	// A tag implies only earlier ones, so its own bit is its highest.
	mask, _ := c.Tags.Parse(name)
	own := tags.Mask(1) << (bits.Len64(uint64(mask)) - 1)
	implied := c.Tags.Format(mask &^ own)
	if implied == "" {
		return nil
	}
	return strings.Split(implied, "|")
}
