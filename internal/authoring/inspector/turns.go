package inspector

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

// maxAdvanced is the most entities whose clocks one request moves.
const maxAdvanced = 1000

// An advance moves a named clock on by one step.
type advance struct {
	Entity string `json:"entity"`
	Clock  string `json:"clock"`
	// Everyone moves the clock of each entity in turn, in the order of [gauge.Engine.Entities].
	Everyone bool `json:"everyone"`
}

func (in *Inspector) serveAdvance(_ http.ResponseWriter, r *http.Request) error {
	var write advance
	if err := decode(r.Body, &write); err != nil {
		return err
	}
	return in.queue.do(r.Context(), func() error { return in.advance(write) })
}

func (in *Inspector) advance(write advance) error {
	if !slices.Contains(in.rules().clocks, write.Clock) {
		return refusal{http.StatusNotFound, fmt.Sprintf("no rule has the clock %.80q", write.Clock)}
	}
	entities, err := in.advanced(write)
	if err != nil {
		return err
	}
	for _, a := range entities {
		if !a.Alive() { // an earlier one's turn was its end
			continue
		}
		if err := a.Advance(in.engine.ID(write.Clock), 1); err != nil {
			return refused(err)
		}
	}
	in.edits.actions++
	return nil
}

// advanced returns the entities that an advance is for.
func (in *Inspector) advanced(write advance) ([]gauge.Attributes, error) {
	if !write.Everyone {
		a, err := in.alive(write.Entity)
		return []gauge.Attributes{a}, err
	}
	if in.engine.Stats().Entities > maxAdvanced {
		return nil, refusal{http.StatusConflict, fmt.Sprintf("there are more than %d entities; advance one at a time", maxAdvanced)}
	}
	return in.engine.Entities(), nil
}
