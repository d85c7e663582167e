package inspector

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// maxEdits is how many bases are remembered. The oldest give way.
const maxEdits = 200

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
	// offset is set if the attribute had a formula.
	offset bool
}

// A freshStart tells why the world was replaced. Frames share it, so it never changes.
type freshStart struct {
	Why   string `json:"why"`
	Bases []edit `json:"bases"`
	// Actions counts the effects that were applied and the abilities that were used.
	Actions int `json:"actions"`
}

func (all *edits) note(latest edit) {
	all.bases = slices.DeleteFunc(all.bases, func(e edit) bool { return e.Entity == latest.Entity && e.Attribute == latest.Attribute })
	all.bases = append(all.bases[max(len(all.bases)+1-maxEdits, 0):], latest)
}

func (all *edits) drop(why string) {
	// Two saves in a row must not lose the offer that the first one made.
	if all.dropped != nil && len(all.bases) == 0 {
		all.bases = all.dropped.Bases
	}
	start := &freshStart{why, all.bases, all.actions}
	if *all = (edits{}); why != "" {
		all.dropped = start
	}
}

func (in *Inspector) serveRestart(_ http.ResponseWriter, r *http.Request) error {
	if in.restart == nil {
		return refusal{http.StatusNotFound, "there is no script to run again"}
	}
	return in.queue.do(r.Context(), func() error {
		in.restart()
		return nil
	})
}

// serveRedo sets each dropped base again, where it still means the same, and names the others.
func (in *Inspector) serveRedo(_ http.ResponseWriter, r *http.Request) error {
	return in.queue.do(r.Context(), func() error {
		start := in.edits.dropped
		if start == nil {
			return refusal{http.StatusNotFound, "no edit was dropped"}
		}
		in.edits.dropped = nil
		var lost []string
		for _, e := range start.Bases {
			if !in.redo(e) {
				lost = append(lost, fmt.Sprintf("%s of %s", e.Attribute, e.Entity))
			}
		}
		if len(lost) > 0 {
			return refusal{http.StatusConflict, "not put back, as it is gone or has gained or lost a formula: " + strings.Join(lost, ", ")}
		}
		return nil
	})
}

func (in *Inspector) redo(e edit) bool {
	a, _ := in.engine.ByOwner(e.Entity)
	id, _ := in.engine.FindID(e.Attribute)
	if MakeupOf(a, id).Formula != e.offset {
		return false
	}
	_, err := in.setBase(a, e.Attribute, e.Base)
	return err == nil
}
