package gauge

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/save"
)

// A definition is a compiled [Attribute], without its base. It is never changed.
type definition struct {
	calc.Definition
	formula  *clause
	min, max *formula // the bounds that are not constants

	spec  Attribute // what it was compiled from
	parts []row
	// key is equal for definitions that were written alike. It is zero if that cannot be told.
	key definitionKey
}

type definitionKey struct {
	name, formula, parts string
	reduce               Reducer
	round                Rounding
	pool                 Pool
	min, max             save.Value
}

func (a *Attribute) key() definitionKey {
	if a.ReduceFunc != nil {
		return definitionKey{}
	}
	k := definitionKey{a.Name, a.Formula, "", a.Reduce, a.Round, a.Pool, savedValue(a.Min), savedValue(a.Max)}
	for _, part := range a.Parts {
		k.parts += strconv.Quote(part.Name) + string(part.Reduce)
	}
	return k
}

func (d *definition) sameAs(o *definition) bool {
	return d == o || d.key == o.key && d.key.name != "" && d.Reducer == o.Reducer && d.Reducer != calc.ByFunc
}

func newDefinition() *definition {
	return &definition{Definition: calc.Definition{Limits: calc.Unbounded()}}
}

// fixedBounds reports whether a base can be written without reading anything.
func (d *definition) fixedBounds() bool { return d.min == nil && d.max == nil && d.Pool == calc.NoPool }

// boundsOfBase returns those of some bounds that apply to a base: none if it is only an offset to a formula.
func (d *definition) boundsOfBase(b calc.Bounds) calc.Bounds {
	if d.formula != nil && d.Pool == calc.NoPool {
		return calc.Unbounded()
	}
	return b
}

func (d *definition) clampBase(x float64, b calc.Bounds) float64 { return d.boundsOfBase(b).Clamp(x) }

// A row is one attribute of a template, but for its default base.
type row struct {
	attr  ID
	based bool // it has a default
	def   *definition
}

// compileAttribute returns an attribute's row and its default base or NaN. If it has a
// problem, the row has no definition. Things that were adjusted go to warn.
func (c *compiler) compileAttribute(a Attribute, at lazyPlace, warn func(ID, error)) (r row, base float64) {
	a.Name = strings.TrimSpace(a.Name)
	if a.Name == "" {
		at.here().ok(invalid("an attribute needs a name"))
		return row{}, none()
	}
	r = row{attr: c.intern(a.Name), def: c.definitions[a.key()]}
	ok := true
	if r.def == nil {
		r.def, ok = c.compileDefinition(a, r.attr, at.here().named(a.Name), warn)
	}
	switch base = none(); {
	case !a.Base.given():
	case a.Base.kind != numberValue:
		ok = at.here().named(a.Name).at("base").ok(invalid("a base must be a number; use a formula for anything else"))
	case !num.Finite(a.Base.number):
		ok = at.here().named(a.Name).field("base").ok(checkFinite(a.Base.number))
	case ok:
		r.based, base = true, r.clampDefault(a.Base.number, warn)
	}
	if !ok {
		return row{}, none()
	}
	return r, base
}

func (r *row) clampDefault(x float64, warn func(ID, error)) float64 {
	base := positiveZero(r.def.clampBase(x, r.def.Limits))
	if base != x {
		warn(r.attr, &kindError{ErrBounds, fmt.Sprintf("base %s is outside its bounds, so it is %s", num.Format(x), num.Format(base))})
	}
	return base
}

func (c *compiler) compileDefinition(a Attribute, attr ID, at place, warn func(ID, error)) (d *definition, ok bool) {
	d, before, adjusted := newDefinition(), len(*at.problems), false
	adjust := func(err error) {
		adjusted = true
		warn(attr, err)
	}
	at.at("reduce").ok(c.setReducer(d, a.Reduce, a.ReduceFunc))
	at.at("round").ok(d.setRounding(a.Round))
	c.setBound(&d.Limits.Min, &d.min, a.Min, at.field("min"), adjust)
	c.setBound(&d.Limits.Max, &d.max, a.Max, at.field("max"), adjust)
	if at.at("pool").ok(d.setPool(a.Pool)) && d.Pool != calc.NoPool && len(*at.problems) == before && d.max == nil && !num.Finite(d.Limits.Max) {
		at.at("pool").ok(invalid("a pool needs a max"))
	}
	var value *formula
	if strings.TrimSpace(a.Formula) != "" {
		d.formula = &clause{attr: attr}
		var err error
		d.formula.number, value, err = c.compileValue(Formula(a.Formula), nil, live)
		if at.at("formula").ok(err) && value != nil && len(a.Parts) > 0 {
			value = c.overParts(value, a.Name, a.Parts)
		}
		d.formula.value = value
	} else if len(a.Parts) > 0 {
		at.at("parts").ok(invalid("a composite needs a formula over its parts"))
	}
	d.parts = c.compileParts(a, at.at("parts"))
	if len(*at.problems) > before || !at.ok(c.noteFollows(attr, value, d.min, d.max)) {
		return d, false
	}
	a.Base, a.Parts = Value{}, slices.Clone(a.Parts)
	if d.spec, d.key = a, a.key(); d.key.name != "" && !adjusted {
		c.definitions.put(d.key, d)
	}
	return d, true
}

func (c *compiler) compileParts(a Attribute, at place) (rows []row) {
	seen := make(map[string]bool, len(a.Parts))
	for _, part := range a.Parts {
		name := strings.TrimSpace(part.Name)
		if name == "" || seen[name] {
			at.ok(invalid(fmt.Sprintf("part %q is blank or repeated", name)))
			continue
		}
		seen[name] = true
		r := row{attr: c.intern(a.Name + "." + name), def: newDefinition()}
		r.def.spec = Attribute{Name: c.name(r.attr), Reduce: part.Reduce}
		r.def.key = r.def.spec.key()
		at.named("part " + name).ok(c.setReducer(r.def, part.Reduce, nil))
		rows = append(rows, r)
	}
	return rows
}

func (c *compiler) setBound(limit *float64, computed **formula, v Value, at place, warn func(error)) {
	switch {
	case !v.given():
	case v.kind == numberValue && !num.Finite(v.number):
		warn(fmt.Errorf("a bound of %w, so it is dropped", checkFinite(v.number)))
	default:
		x, f, err := c.compileValue(v, nil, live)
		if *computed = f; at.ok(err) && f == nil {
			*limit = x
		}
	}
}

func (c *compiler) setReducer(d *definition, name Reducer, fn func([]float64) float64) error {
	if fn != nil && name != "" {
		return invalid("give Reduce or ReduceFunc, not both")
	}
	switch name {
	case "", ReduceSum:
	case ReduceProduct:
		d.Reducer = calc.Product
	case ReduceMin:
		d.Reducer = calc.Least
	case ReduceMax:
		d.Reducer = calc.Greatest
	default:
		if fn = c.reducers[string(name)]; fn == nil {
			return unknown("reducer", string(name), c.reducerNames())
		}
	}
	if fn != nil {
		d.Reducer, d.Reduce = calc.ByFunc, fn
	}
	return nil
}

func (d *definition) setRounding(r Rounding) error {
	switch r {
	case RoundFloor:
		d.Round = calc.Floor
	case RoundCeil:
		d.Round = calc.Ceil
	case RoundNearest:
		d.Round = calc.Nearest
	case RoundTrunc:
		d.Round = calc.Trunc
	}
	return oneOf("rounding", r, RoundNone, RoundFloor, RoundCeil, RoundNearest, RoundTrunc)
}

func (d *definition) setPool(p Pool) error {
	switch p {
	case PoolClamp:
		d.Pool = calc.KeepBase
	case PoolRatio:
		d.Pool = calc.KeepRatio
	case PoolMissing:
		d.Pool = calc.KeepMissing
	}
	return oneOf("pool policy", p, PoolClamp, PoolRatio, PoolMissing)
}
