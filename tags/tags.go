// Package tags names the bits of a 64-bit mask.
//
// A modifier carries a [Mask], and counts for a query when its tags are a
// subset of the query's ([Mask.Within]). A [Registry] gives each tag a name and
// a bit. A tag may imply others: when FIRE implies ELEMENTAL, the mask of FIRE
// has both bits, so an ELEMENTAL modifier counts for a FIRE query.
package tags

import (
	"errors"
	"fmt"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// Mask is a set of tags, one bit each. Combine masks with |.
type Mask uint64

// All is the query for which every modifier counts.
const All = ^Mask(0)

const maxTags = 64

// Within reports whether every tag of m is in query, which is when a modifier
// tagged m counts for that query. The empty mask is within every query.
func (m Mask) Within(query Mask) bool { return m&^query == 0 }

// Registry holds up to 64 tag names. The zero value is empty and ready to use.
// Any number of goroutines may read it while none calls Define.
type Registry struct {
	names []string        // as first written, by bit
	masks []Mask          // by bit: that bit and all it implies
	byKey map[string]Mask // by case-folded name
}

// Define gives a tag the next free bit and returns its mask, which includes the
// tags it implies. Those must already be defined. Names are trimmed and ignore
// case. Defining a tag again changes nothing, and is an error if it would imply
// other tags than before.
func (r *Registry) Define(name string, implies ...string) (Mask, error) {
	name = strings.TrimSpace(name)
	if err := checkName(name); err != nil {
		return 0, err
	}
	var implied Mask
	for _, other := range implies {
		mask, err := r.lookup(other)
		if err != nil {
			return 0, fmt.Errorf("tag %q implies %w", name, err)
		}
		implied |= mask
	}
	if old, ok := r.byKey[key(name)]; ok {
		// A tag implies only earlier ones, so its own bit is its highest.
		if own := Mask(1) << (bits.Len64(uint64(old)) - 1); own|implied != old {
			return 0, fmt.Errorf("tag %q is already defined, and implies other tags than these", name)
		}
		return old, nil
	}
	if len(r.names) == maxTags {
		return 0, fmt.Errorf("no room for tag %q: there can be at most %d tags", name, maxTags)
	}
	mask := Mask(1)<<len(r.names) | implied
	if r.byKey == nil {
		r.byKey = make(map[string]Mask)
	}
	r.byKey[key(name)] = mask
	r.names = append(r.names, name)
	r.masks = append(r.masks, mask)
	return mask, nil
}

// Parse returns the mask of tag names joined by |, such as "FIRE|MELEE". Blank
// text is the empty mask.
func (r *Registry) Parse(text string) (Mask, error) {
	if strings.TrimSpace(text) == "" {
		return 0, nil
	}
	var all Mask
	for name := range strings.SplitSeq(text, "|") {
		if strings.TrimSpace(name) == "" {
			return 0, errors.New("a tag name is missing beside |")
		}
		mask, err := r.lookup(name)
		if err != nil {
			return 0, err
		}
		all |= mask
	}
	return all, nil
}

// Format returns the names in m, in alphabetical order and joined by |. It
// leaves out tags implied by another in m, and bits that have no name.
func (r *Registry) Format(m Mask) string {
	shown := m
	for bit, mask := range r.masks {
		if own := Mask(1) << bit; own.Within(m) {
			shown &^= mask &^ own
		}
	}
	var names []string
	for bit, name := range r.names {
		if shown>>bit&1 != 0 {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return strings.Compare(key(a), key(b)) })
	return strings.Join(names, "|")
}

// Names returns the defined tags in the order of their bits.
func (r *Registry) Names() []string { return slices.Clone(r.names) }

// Clone returns a registry with the same tags that shares nothing with r.
func (r *Registry) Clone() *Registry {
	return &Registry{slices.Clone(r.names), slices.Clone(r.masks), maps.Clone(r.byKey)}
}

func (r *Registry) lookup(name string) (Mask, error) {
	name = strings.TrimSpace(name)
	if mask, ok := r.byKey[key(name)]; ok {
		return mask, nil
	}
	if strings.ContainsAny(name, ",&+") {
		return 0, fmt.Errorf("unknown tag %.80q; write | between tags", name)
	}
	return 0, fmt.Errorf("unknown tag %.80q%s", name, suggest.Hint(name, r.names))
}

// key folds case. Going through lower case first unites letters that have two
// capitals, and costs nothing for a name already in ASCII capitals.
func key(name string) string {
	return strings.Map(func(r rune) rune { return unicode.ToUpper(unicode.ToLower(r)) }, name)
}

// checkName refuses names that could not be written between a formula's braces.
func checkName(name string) error {
	switch {
	case name == "":
		return errors.New("a tag name cannot be blank")
	case strings.ContainsAny(name, "|{}*"):
		return fmt.Errorf("tag name %q cannot contain |, {, } or *", name)
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl):
		return fmt.Errorf("tag name %q is not printable text", name)
	}
	return nil
}
