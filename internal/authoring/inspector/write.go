package inspector

import (
	"encoding/json"
	"fmt"
	"net/http"
)

const maxBody = 16 << 10

type baseWrite struct {
	Entity    string   `json:"entity"`
	Attribute string   `json:"attribute"`
	Base      *float64 `json:"base"`
}

func (in *Inspector) serveBase(w http.ResponseWriter, r *http.Request) error {
	var write baseWrite
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxBody)).Decode(&write); err != nil {
		return refusal{http.StatusBadRequest, "cannot read the write: " + err.Error()}
	}
	if write.Base == nil {
		return refusal{http.StatusBadRequest, "the base must be a finite number"}
	}
	return in.queue.do(r.Context(), func() error {
		a := in.ids.entity(write.Entity)
		if !a.Alive() {
			return refusal{http.StatusNotFound, "the entity is not alive"}
		}
		// Only what exists: a typing slip must not create an attribute in the game.
		id, ok := in.engine.FindID(write.Attribute)
		if !ok || !a.Has(id) {
			return refusal{http.StatusNotFound, fmt.Sprintf("%s has no attribute %.80q", a, write.Attribute)}
		}
		if err := a.SetBase(id, *write.Base); err != nil {
			return refusal{http.StatusBadRequest, err.Error()}
		}
		return nil
	})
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
