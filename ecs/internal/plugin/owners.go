package plugin

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

// owners pairs entities with their attributes, both ways. Entity id 0 is nobody in both ECSs.
//
// A pair lasts until the entity or its component is removed, even if the
// attributes die first: a rollback may bring them back.
type owners[E Entity] struct {
	byID    []pair[E]
	byIndex []uint32 // by Attributes.Index: the entity's id
	// displaced holds the pairs whose index was taken by others while they
	// were dead. It is empty unless the game despawns or rewinds through the engine.
	displaced map[gauge.Attributes]E
	bound     int
}

type pair[E Entity] struct {
	entity     E
	attributes gauge.Attributes
}

// at returns the address of s[i], and lengthens s if it must.
func at[T any](s *[]T, i int) *T {
	var zero T
	for i >= len(*s) {
		*s = append(*s, zero)
	}
	return &(*s)[i]
}

// reserve makes room for n more pairs, if the ids they will have are new.
func (o *owners[E]) reserve(n int) {
	room := o.bound + n + 1
	o.byID = slices.Grow(o.byID, max(room-len(o.byID), 0))
	o.byIndex = slices.Grow(o.byIndex, max(room-len(o.byIndex), 0))
}

func (o *owners[E]) bind(id uint32, entity E, a gauge.Attributes) {
	if at(&o.byID, int(id)).attributes.Engine() != nil {
		o.unbind(id)
	}
	owner := at(&o.byIndex, a.Index())
	if *owner != 0 {
		if o.displaced == nil {
			o.displaced = map[gauge.Attributes]E{}
		}
		o.displaced[o.byID[*owner].attributes] = o.byID[*owner].entity
	}
	*owner, o.byID[id] = id, pair[E]{entity, a}
	o.bound++
}

func (o *owners[E]) unbind(id uint32) {
	if a := o.byID[id].attributes; a.Index() < len(o.byIndex) && o.byIndex[a.Index()] == id {
		o.byIndex[a.Index()] = 0
	} else {
		delete(o.displaced, a)
	}
	o.byID[id] = pair[E]{}
	o.bound--
}

func (o *owners[E]) compact() {
	o.byID, o.byIndex = trimmed(o.byID), trimmed(o.byIndex)
}

// trimmed returns a copy of s without the zero values at its end.
func trimmed[T comparable](s []T) []T {
	var zero T
	for len(s) > 0 && s[len(s)-1] == zero {
		s = s[:len(s)-1]
	}
	return append([]T(nil), s...)
}

// ownerOf returns the id of the entity that owns a, or 0.
func (o *owners[E]) ownerOf(a gauge.Attributes) uint32 {
	if i := a.Index(); i < len(o.byIndex) {
		if id := o.byIndex[i]; o.byID[id].attributes == a {
			return id
		}
	}
	if len(o.displaced) == 0 {
		return 0
	}
	return o.displaced[a].ID()
}

// ownedBy returns what the entity owns, or the zero value.
func (o *owners[E]) ownedBy(entity E) gauge.Attributes {
	if id := entity.ID(); uint(id) < uint(len(o.byID)) && o.byID[id].entity == entity {
		return o.byID[id].attributes
	}
	return gauge.Attributes{}
}
