package gauge

import (
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/tags"
)

// maxWidened is how many tagged values plain reads may lead to through
// references such as A{*|FIRE}. Each of those can double the number.
const maxWidened = 1 << 16

// widening follows the references that pass their query on. It takes all that an engine has compiled
// as if it were on one entity, so no mix of templates, modifiers, effects and aliases can get past the limit.
// What is no longer in use stays in it until that would refuse a modifier or a definition.
type widening struct {
	edges   map[followEdge]bool
	follows map[ID][]key       // by the attribute that reads
	queries map[ID][]tags.Mask // that each attribute comes to be read under
	reached map[key]bool
	// added lists the edges, and the keys reached (with no from), in order, so that the last can be taken back.
	added []followEdge
	// named counts the keys that formulas spell out. They start a widening, and do not count towards the limit.
	named int
	// inSets has the formulas of modifier sets, which the game may use at any time.
	inSets map[followEdge]*formula
	// recounts is how often it was made anew.
	recounts int
	// borrowed is set in a sandbox until it has a copy of its own.
	borrowed bool
}

type followEdge struct {
	from  ID
	to    key
	named bool
}

func edgeOf(reader ID, r *reference) followEdge {
	to := key{attr: r.attr, query: r.query}
	if !r.current {
		return followEdge{to: to, named: true}
	}
	return followEdge{from: reader, to: to}
}

type tooWide struct{}

func (tooWide) Error() string {
	return fmt.Sprintf("references that add a tag to {*} lead to more than %d different queries", maxWidened)
}

func (tooWide) Unwrap() error { return ErrLimit }

// noteFollows adds the references of some formulas of an attribute, unless they would pass the limit.
func (c *compiler) noteFollows(attr ID, formulas ...*formula) error {
	w := &c.widening
	before := len(w.added)
	for _, f := range formulas {
		for i := range f.inputs() {
			r := &f.refs[i]
			edge := edgeOf(attr, r)
			if isNew := r.current && !w.edges[edge] || !r.current && r.query != 0 && !w.reached[edge.to]; isNew && !w.add(edge) {
				w.undo(before)
				return tooWide{}
			}
		}
	}
	return nil
}

func (w *widening) add(edge followEdge) (ok bool) {
	if w.borrowed || w.edges == nil {
		added := w.added
		*w = widening{inSets: w.inSets, recounts: w.recounts, edges: map[followEdge]bool{}, follows: map[ID][]key{}, queries: map[ID][]tags.Mask{}, reached: map[key]bool{}}
		for _, item := range added {
			w.put(item)
		}
	}
	next := len(w.added)
	if w.put(edge); !edge.named {
		next++
		w.reach(edge.to, 0)
	}
	for _, query := range w.queries[edge.from] {
		w.reach(edge.to, query)
	}
	for ; next < len(w.added) && len(w.reached)-w.named <= maxWidened; next++ {
		at := w.added[next].to
		for _, to := range w.follows[at.attr] {
			w.reach(to, at.query)
		}
	}
	return len(w.reached)-w.named <= maxWidened
}

func (w *widening) reach(k key, query tags.Mask) {
	if k.query |= query; k.query != 0 && !w.reached[k] {
		w.put(followEdge{to: k})
	}
}

func (w *widening) put(item followEdge) {
	if item.named {
		w.named++
	}
	if w.added = append(w.added, item); item.from != 0 {
		w.edges[item], w.follows[item.from] = true, append(w.follows[item.from], item.to)
	} else {
		w.reached[item.to], w.queries[item.to.attr] = true, append(w.queries[item.to.attr], item.to.query)
	}
}

// undo takes back all but the first n items.
func (w *widening) undo(n int) {
	for _, item := range slices.Backward(w.added[n:]) {
		if item.named {
			w.named--
		}
		if item.from != 0 {
			delete(w.edges, item)
			w.follows[item.from] = w.follows[item.from][:len(w.follows[item.from])-1]
		} else {
			delete(w.reached, item.to)
			w.queries[item.to.attr] = w.queries[item.to.attr][:len(w.queries[item.to.attr])-1]
		}
	}
	w.added = w.added[:n]
}
