package inspector

import (
	"fmt"
	"net/http"

	"github.com/archegauge/arche-gauge/gauge"
)

// A baseWrite sets a base, or without Base clears it.
type baseWrite struct {
	Entity    string `json:"entity"`
	Attribute string `json:"attribute"`
	Base      *typed `json:"base"`
}

// A storedBase is what the bounds left of a base that was set.
type storedBase struct {
	Base float64 `json:"base"`
}

func (in *Inspector) serveBase(w http.ResponseWriter, r *http.Request) error {
	var write baseWrite
	if err := decode(r.Body, &write); err != nil {
		return err
	}
	if write.Base == nil {
		return refusal{http.StatusBadRequest, "the base must be a finite number"}
	}
	return consult(in, w, r, func() (storedBase, error) {
		a, err := in.alive(write.Entity)
		if err != nil {
			return storedBase{}, err
		}
		x, err := in.number(*write.Base)
		if err != nil {
			return storedBase{}, err
		}
		return in.setBase(a, write.Attribute, x)
	})
}

// attributeOf finds only what exists: a typing slip must not create an attribute in the game.
func (in *Inspector) attributeOf(a gauge.Attributes, name string) (gauge.ID, error) {
	id, ok := in.engine.FindID(name)
	if !ok || !a.Has(id) {
		return 0, refusal{http.StatusNotFound, fmt.Sprintf("%s has no attribute %.80q", a, name)}
	}
	return id, nil
}

func (in *Inspector) setBase(a gauge.Attributes, attribute string, base float64) (storedBase, error) {
	id, err := in.attributeOf(a, attribute)
	if err != nil {
		return storedBase{}, err
	}
	before := MakeupOf(a, id)
	if err := a.SetBase(id, base); err != nil {
		return storedBase{}, refused(err)
	}
	stored := in.engine.View().Base(a, id)
	added := !before.Base || in.edits.added(a, attribute)
	in.edits.note(edit{Entity: a.String(), Attribute: attribute, Base: stored, offset: before.Formula, added: added})
	return storedBase{stored}, nil
}

// serveClear takes a base off a formula, or off an attribute that had none before the page gave it one.
func (in *Inspector) serveClear(_ http.ResponseWriter, r *http.Request) error {
	var write baseWrite
	if err := decode(r.Body, &write); err != nil {
		return err
	}
	return in.queue.do(r.Context(), func() error {
		a, err := in.alive(write.Entity)
		if err != nil {
			return err
		}
		id, err := in.attributeOf(a, write.Attribute)
		if err != nil {
			return err
		}
		makeup := MakeupOf(a, id)
		if makeup.Base && !makeup.Formula && !in.edits.added(a, write.Attribute) {
			return refusal{http.StatusConflict, fmt.Sprintf("%s has no formula to fall back on; type a number", write.Attribute)}
		}
		if err := a.ClearBase(id); err != nil {
			return refused(err)
		}
		in.edits.forget(edit{Entity: a.String(), Attribute: write.Attribute})
		return nil
	})
}
