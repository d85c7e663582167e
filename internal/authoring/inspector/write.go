package inspector

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

const maxBody = 16 << 10

// decode reads what the page sent.
func decode[Body baseWrite | action | ending | advance | arguments | paceWrite](r io.Reader, body *Body) error {
	if err := json.NewDecoder(io.LimitReader(r, maxBody)).Decode(body); err != nil {
		return refusal{http.StatusBadRequest, fmt.Sprintf("cannot read the request, which must be JSON of at most %d bytes: %v", maxBody, err)}
	}
	return nil
}

// alive returns the entity that a write is for. That is never an heir to its owner id.
func (in *Inspector) alive(id string) (gauge.Attributes, error) {
	a := in.ids.entity(id)
	if !a.Alive() {
		return a, refusal{http.StatusNotFound, "the entity is not alive"}
	}
	return a, nil
}

// refused gives an error of the engine its status.
func refused(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.As(err, new(refusal)):
		return err
	case errors.Is(err, gauge.ErrRefused), errors.Is(err, gauge.ErrCancelled):
		return refusal{http.StatusConflict, err.Error()}
	}
	return refusal{http.StatusBadRequest, err.Error()}
}

// An action is an effect to apply, an instant to run or an ability to use.
type action struct {
	Entity string            `json:"entity"`
	Name   string            `json:"name"`
	Tags   string            `json:"tags"`
	Roles  map[string]string `json:"roles"` // by id
	Params map[string]typed  `json:"params"`
}

func (in *Inspector) serveApply(_ http.ResponseWriter, r *http.Request) error {
	return in.serveAction(r, "effect", func(name string) (signature, perform, bool) {
		fx, ok := in.engine.Effect(name)
		if !ok {
			return signature{}, nil, false
		}
		return effectSignature(fx), func(a gauge.Attributes, args []gauge.Arg) error {
			_, err := a.Apply(fx, args...)
			return err
		}, true
	})
}

func (in *Inspector) serveDo(_ http.ResponseWriter, r *http.Request) error {
	return in.serveAction(r, "instant", func(name string) (signature, perform, bool) {
		instant, ok := in.engine.Instant(name)
		if !ok {
			return signature{}, nil, false
		}
		return instantSignature(instant), func(a gauge.Attributes, args []gauge.Arg) error {
			_, err := a.Do(instant, args...)
			return err
		}, true
	})
}

func (in *Inspector) serveUse(_ http.ResponseWriter, r *http.Request) error {
	return in.serveAction(r, "ability", func(name string) (signature, perform, bool) {
		ab, ok := in.engine.Ability(name)
		if !ok {
			return signature{}, nil, false
		}
		return abilitySignature(ab), func(a gauge.Attributes, args []gauge.Arg) error { return use(a, ab, args) }, true
	})
}

// An ending names a running effect to end.
type ending struct {
	Entity   string `json:"entity"`
	Instance string `json:"instance"`
}

func (in *Inspector) serveEnd(_ http.ResponseWriter, r *http.Request) error {
	var write ending
	if err := decode(r.Body, &write); err != nil {
		return err
	}
	return in.queue.do(r.Context(), func() error {
		a, err := in.alive(write.Entity)
		if err != nil {
			return err
		}
		for info := range a.EachEffect {
			if in.ids.instance(info.Instance) == write.Instance {
				a.End(info.Instance)
				in.edits.actions++
				return nil
			}
		}
		return refusal{http.StatusNotFound, "the effect has ended already"}
	})
}

type perform func(gauge.Attributes, []gauge.Arg) error

func (in *Inspector) serveAction(r *http.Request, kind string, find func(name string) (signature, perform, bool)) error {
	var act action
	if err := decode(r.Body, &act); err != nil {
		return err
	}
	return in.queue.do(r.Context(), func() error {
		a, err := in.alive(act.Entity)
		if err != nil {
			return err
		}
		takes, do, ok := find(act.Name)
		if !ok {
			return refusal{http.StatusNotFound, fmt.Sprintf("there is no %s %.80q", kind, act.Name)}
		}
		query, err := in.query(act.Tags)
		if err != nil {
			return err
		}
		args, err := in.args(takes, act.Roles, act.Params)
		if err != nil {
			return err
		}
		if err := do(a, append(args, gauge.Under(query))); err != nil {
			return refused(err)
		}
		in.edits.actions++
		return nil
	})
}

// args takes only the names in a rule's signature, so that no request adds a name to the engine.
func (in *Inspector) args(takes signature, roles map[string]string, params map[string]typed) (args []gauge.Arg, err error) {
	for _, name := range slices.Sorted(maps.Keys(roles)) {
		who := in.ids.entity(roles[name])
		switch {
		case !slices.Contains(takes.Roles, name):
			return nil, refusal{http.StatusBadRequest, fmt.Sprintf("%s has no role %.80q", takes.Name, name)}
		case !who.Alive():
			return nil, refusal{http.StatusNotFound, fmt.Sprintf("the entity chosen as %s is not alive", name)}
		}
		args = append(args, gauge.Role(in.engine.ID(name), who))
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if _, ok := takes.Params[name]; !ok {
			return nil, refusal{http.StatusBadRequest, fmt.Sprintf("%s has no parameter %.80q", takes.Name, name)}
		}
		x, err := in.number(params[name])
		if err != nil {
			return nil, err
		}
		args = append(args, gauge.Param(in.engine.ID(name), x))
	}
	return args, nil
}
