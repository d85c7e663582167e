package inspector

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

const (
	// maxEdits is how many bases are remembered. The oldest give way.
	maxEdits = 200
	// redoPasses is how long a chain of bounds, each reading the next one's base, can be put back.
	redoPasses = 8
)

// edits is what the page has changed, kept so that a fresh start can say what it dropped.
type edits struct {
	bases   []edit
	actions int
	dropped *freshStart
}

type edit struct {
	// Entity is a name, since ids mean nothing after a fresh start.
	Entity    string  `json:"entity"`
	Attribute string  `json:"attribute"`
	Base      float64 `json:"base"`
	// offset is set if the attribute had a formula, and added if it had no base before the page gave it one.
	offset, added bool
}

func (e edit) sameBase(other edit) bool {
	return e.Entity == other.Entity && e.Attribute == other.Attribute
}

// A freshStart tells why the world was replaced. Frames share it, so it never changes.
type freshStart struct {
	Why string `json:"why"`
	// Bases are on offer to be put back.
	Bases []edit `json:"bases"`
	// Actions counts the other things that were done from the page.
	Actions int `json:"actions"`
}

// added reports whether the page gave an attribute the base that it has.
func (all *edits) added(a gauge.Attributes, attribute string) bool {
	i := slices.IndexFunc(all.bases, func(e edit) bool { return e.Attribute == attribute && e.Entity == a.String() })
	return i >= 0 && all.bases[i].added
}

func (all *edits) note(latest edit) {
	all.forget(latest)
	all.bases = newest(append(all.bases, latest), maxEdits)
}

// forget drops what was typed into one base, also from the offer, which would undo a later decision.
func (all *edits) forget(e edit) {
	all.bases = slices.DeleteFunc(all.bases, e.sameBase)
	if all.dropped != nil {
		offer := *all.dropped
		offer.Bases = slices.DeleteFunc(slices.Clone(offer.Bases), e.sameBase)
		all.dropped = &offer
	}
}

// drop moves the edits to the offer, where they join those of earlier fresh starts.
func (all *edits) drop(why string) {
	start := &freshStart{Why: why, Bases: all.bases, Actions: all.actions}
	if all.dropped != nil {
		start.Bases = newest(slices.Concat(all.dropped.Bases, all.bases), maxEdits)
	}
	*all = edits{}
	if why != "" {
		all.dropped = start
	}
}

func (in *Inspector) serveDismiss(_ http.ResponseWriter, r *http.Request) error {
	return in.queue.do(r.Context(), func() error {
		in.edits.dropped = nil
		return nil
	})
}

func (in *Inspector) serveRedo(_ http.ResponseWriter, r *http.Request) error {
	return in.queue.do(r.Context(), in.redo)
}

// redo sets each dropped base again where it still means the same. Its error names
// each that did not come back as it was typed. Those of an entity that is not there
// stay on offer, since the script may yet spawn it.
func (in *Inspector) redo() error {
	offer := in.edits.dropped
	if offer == nil {
		return refusal{http.StatusNotFound, "no edit was dropped"}
	}
	in.edits.dropped = nil

	// A bound may read a base that comes later in the list, so the list is gone through until it holds.
	var complaints []string
	for range redoPasses {
		complaints = nil
		before := in.storedBases(offer.Bases)
		for _, e := range offer.Bases {
			err := in.putBack(e)
			if err != nil {
				complaints = append(complaints, fmt.Sprintf("%s of %s %v", e.Attribute, e.Entity, err))
			}
		}
		if slices.Equal(before, in.storedBases(offer.Bases)) {
			break
		}
	}

	waiting := slices.DeleteFunc(slices.Clone(offer.Bases), func(e edit) bool {
		_, present := in.engine.ByOwner(e.Entity)
		return present
	})
	if len(waiting) > 0 {
		in.edits.dropped = &freshStart{Why: offer.Why, Bases: waiting}
	}
	if len(complaints) > 0 {
		return refusal{http.StatusConflict, strings.Join(complaints, "; ")}
	}
	return nil
}

func (in *Inspector) storedBases(list []edit) (bases []float64) {
	for _, e := range list {
		a, _ := in.engine.ByOwner(e.Entity)
		id, _ := in.engine.FindID(e.Attribute)
		bases = append(bases, in.engine.View().Base(a, id))
	}
	return bases
}

// putBack makes an edit again. Its error continues a sentence about the base.
func (in *Inspector) putBack(e edit) error {
	a, present := in.engine.ByOwner(e.Entity)
	id, _ := in.engine.FindID(e.Attribute)
	switch {
	case !present:
		return errors.New("was not put back, since no entity has that owner id now")
	case !a.Has(id):
		return errors.New("was not put back, since it is gone")
	case MakeupOf(a, id).Formula != e.offset:
		return errors.New("was not put back, since it has gained or lost a formula")
	}
	stored, err := in.setBase(a, e.Attribute, e.Base)
	if err != nil {
		return fmt.Errorf("was not put back: %w", err)
	}
	if stored.Base != e.Base {
		return fmt.Errorf("cannot be %s: its bounds made it %s", num.Format(e.Base), num.Format(stored.Base))
	}
	return nil
}
