package gauge

import (
	"fmt"
	"math"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A definition is a compiled [Attribute], without its base. It is never changed.
type definition struct {
	spec Attribute // what it was compiled from

	reducer  reducer
	reduce   func([]float64) float64
	formula  *clause
	limits   bounds   // the constant bounds
	min, max *formula // the others
	round    func(float64) float64
	pool     policy
}

type reducer uint8

const (
	reduceSum reducer = iota
	reduceProduct
	reduceMin
	reduceMax
	reduceFunc
)

func newDefinition() *definition { return &definition{limits: unbounded()} }

// fixedBounds reports whether a base can be written without reading anything.
func (d *definition) fixedBounds() bool { return d.min == nil && d.max == nil && d.pool == noPool }

// clampBase applies bounds to a base, unless the base is only an offset to a formula.
func (d *definition) clampBase(x float64, b bounds) float64 {
	if d.formula != nil && d.pool == noPool {
		return x
	}
	return b.clamp(x)
}

// finish takes a value through the last two steps.
func (d *definition) finish(x float64, b bounds) float64 {
	x = b.clamp(x)
	if d.round != nil {
		x = d.round(x)
	}
	return positiveZero(x)
}

// bounds has ∓Inf for a bound that is absent.
type bounds struct{ min, max float64 }

func unbounded() bounds { return bounds{math.Inf(-1), math.Inf(1)} }

func (b bounds) clamp(x float64) float64 {
	switch {
	case b.min > b.max:
		return x
	case x < b.min:
		return b.min
	case x > b.max:
		return b.max
	}
	return x
}

// A row is one attribute as a template or Define gives it.
type row struct {
	attr ID
	def  *definition
	base float64
}

// compileAttribute returns the attribute's row and those of its parts, or
// nothing if it has a problem. Things that were adjusted go to warn.
func (c *compiler) compileAttribute(a Attribute, at place, warn func(ID, error)) []row {
	a.Name = strings.TrimSpace(a.Name)
	if a.Name == "" {
		at.ok(invalid("an attribute needs a name"))
		return nil
	}
	at, before := at.named(a.Name), len(*at.problems)
	r := row{attr: c.intern(a.Name), def: newDefinition(), base: none()}
	d := r.def
	at.at("reduce").ok(c.setReducer(d, a.Reduce, a.ReduceFunc))
	at.at("round").ok(d.setRounding(a.Round))
	c.setBound(&d.limits.min, &d.min, a.Min, at.at("min").named("min"), func(err error) { warn(r.attr, err) })
	c.setBound(&d.limits.max, &d.max, a.Max, at.at("max").named("max"), func(err error) { warn(r.attr, err) })
	if at.at("pool").ok(d.setPool(a.Pool)) && d.pool != noPool && len(*at.problems) == before && d.max == nil && !num.Finite(d.limits.max) {
		at.at("pool").ok(invalid("a pool needs a max"))
	}
	if strings.TrimSpace(a.Formula) != "" {
		d.formula = &clause{attr: r.attr}
		var err error
		d.formula.number, d.formula.value, err = c.compileValue(Formula(a.Formula), nil, live)
		if at.at("formula").ok(err) && d.formula.value != nil && len(a.Parts) > 0 {
			d.formula.value = c.overParts(d.formula.value, a.Name, a.Parts)
		}
	} else if len(a.Parts) > 0 {
		at.at("parts").ok(invalid("a composite needs a formula over its parts"))
	}
	if a.Base.given() && a.Base.kind != numberValue {
		at.at("base").ok(invalid("a base must be a number; use a formula for anything else"))
	} else if a.Base.given() && at.at("base").named("base").ok(checkFinite(a.Base.number)) {
		r.base = positiveZero(d.clampBase(a.Base.number, d.limits))
	}
	rows := append([]row{r}, c.compileParts(a, at.at("parts"))...)
	if len(*at.problems) > before {
		return nil
	}
	if a.Base.given() && r.base != a.Base.number {
		warn(r.attr, &kindError{ErrBounds, fmt.Sprintf("base %s is outside its bounds, so it is %s", a.Base, num.Format(r.base))})
	}
	a.Base, a.Parts = Value{}, append([]Part(nil), a.Parts...)
	d.spec = a
	return rows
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
		r := row{attr: c.intern(a.Name + "." + name), def: newDefinition(), base: none()}
		r.def.spec = Attribute{Name: c.name(r.attr), Reduce: part.Reduce}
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
		d.reducer = reduceProduct
	case ReduceMin:
		d.reducer = reduceMin
	case ReduceMax:
		d.reducer = reduceMax
	default:
		if fn = c.reducers[string(name)]; fn == nil {
			return unknown("reducer", string(name), c.reducerNames())
		}
	}
	if fn != nil {
		d.reducer, d.reduce = reduceFunc, fn
	}
	return nil
}

func (d *definition) setRounding(r Rounding) error {
	switch r {
	case RoundFloor:
		d.round = num.Floor
	case RoundCeil:
		d.round = num.Ceil
	case RoundNearest:
		d.round = num.Round
	case RoundTrunc:
		d.round = num.Trunc
	}
	return oneOf("rounding", r, RoundNone, RoundFloor, RoundCeil, RoundNearest, RoundTrunc)
}

func (d *definition) setPool(p Pool) error {
	switch p {
	case PoolClamp:
		d.pool = keepBase
	case PoolRatio:
		d.pool = keepRatio
	case PoolMissing:
		d.pool = keepMissing
	}
	return oneOf("pool policy", p, PoolClamp, PoolRatio, PoolMissing)
}
