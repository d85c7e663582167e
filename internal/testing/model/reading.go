package model

import (
	"math"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// A Reading evaluates a world from scratch. It is good until the next write.
type Reading struct {
	w        *World
	vm       expr.VM
	panicked bool // the last formula called a function that did, or had an impossible roll
	nodes    map[place]*node
	visited  int
	stack    []*node
}

// Read starts a reading of the present state.
func (w *World) Read() *Reading { return &Reading{w: w, nodes: map[place]*node{}} }

// A place is something that a formula can refer to.
type place struct {
	entity Entity
	name   string
	query  tags.Mask
	base   bool         // base(name), not its value
	alias  string       // the sum over this alias of the entity
	best   expr.RefKind // Highest or Lowest, in place of that sum
}

// A scope gives the names in a formula their meaning.
type scope struct {
	self      Entity
	query     tags.Mask
	roles     map[string]Entity
	params    map[string]float64
	snapshots map[string]float64 // by their text; nil while they are being taken
	stream    *stream            // what its rolls draw from
	composite gauge.Attribute    // whose parts go by their short names
	subject   string             // an alias that means only source, within one line
	source    Entity
}

// Value returns an attribute under a query.
func (r *Reading) Value(e Entity, name string, query tags.Mask) float64 {
	return r.at(place{entity: e, name: name, query: query}).value
}

// Base returns what base(name) reads.
func (r *Reading) Base(e Entity, name string) float64 {
	return r.at(place{entity: e, name: name, base: true}).value
}

// Bounds returns the bounds in force, and the largest numbers for those that are not.
func (r *Reading) Bounds(e Entity, name string) (lo, hi float64) {
	b := r.bounds(e, name)
	return b.clamp(-math.MaxFloat64), b.clamp(math.MaxFloat64)
}

// Eval returns the value of a formula on e.
func (r *Reading) Eval(e Entity, formula string) (float64, error) {
	x := r.formula(formula, scope{self: e})
	if !finite(x) {
		return 0, ErrRefused
	}
	return plain(x), nil
}

// bounds returns the bounds that a base is stored by. They are no terms of
// the attribute's value, so on a cycle they read full values.
func (r *Reading) bounds(e Entity, name string) bounds {
	def := r.w.definition(e, name)
	limit := func(v gauge.Value) optional {
		if !given(v) {
			return optional{}
		}
		return ifFinite(r.formula(v.String(), scope{self: e}))
	}
	return resolveBounds(def, limit(def.Min), limit(def.Max))
}

// at returns the full result of a place.
func (r *Reading) at(p place) result { return r.result(r.visit(p), fullPass) }

// formula evaluates a formula that is no term of any node.
func (r *Reading) formula(text string, sc scope) float64 {
	return r.run(r.w.program(text), sc, func(p place) float64 { return r.at(p).value })
}

// run evaluates a program, getting what it refers to from read.
func (r *Reading) run(p *expr.Program, sc scope, read func(place) float64) float64 {
	var in []float64
	for _, ref := range p.Refs() {
		x := r.input(ref, sc, read)
		if ref.Kind == expr.Roll && !finite(x) {
			r.panicked = true
			return x
		}
		in = append(in, x)
	}
	x := r.vm.Eval(p, in)
	r.panicked = r.vm.TakePanic() != nil
	return x
}

// input returns the value of one reference.
func (r *Reading) input(ref expr.Ref, sc scope, read func(place) float64) float64 {
	switch ref.Kind {
	case expr.Param:
		return sc.params[ref.Name]
	case expr.Snapshot:
		if sc.snapshots == nil {
			return r.run(ref.Inner, sc, read)
		}
		return sc.snapshots[ref.Text]
	case expr.Roll:
		var args []float64
		for _, arg := range ref.Arguments() {
			args = append(args, r.run(arg, sc, read))
		}
		return sc.stream.roll(ref.Name, args)
	case expr.Count:
		return float64(len(r.w.inRole(ref.Alias, sc)))
	case expr.Same:
		one, other := r.w.first(asWho(ref.Name), sc), r.w.first(asWho(ref.Alias), sc)
		if one != 0 && one == other {
			return 1
		}
		return 0
	case expr.Stacks, expr.Remaining:
		stacks, longest := 0, 0.0
		for _, in := range r.w.named(ref.Name, r.w.meant(ref.Alias, sc)...) {
			stacks, longest = stacks+in.stacks, max(longest, r.w.remaining(in))
		}
		if ref.Kind == expr.Stacks {
			return float64(stacks)
		}
		return longest
	}
	if r.w.isConstant(ref) {
		return r.formula(r.w.constants[ref.Name].String(), scope{})
	}
	return read(sc.locate(ref))
}

// locate returns the place that an attribute or base reference means.
func (sc scope) locate(ref expr.Ref) place {
	p := place{entity: sc.self, name: ref.Name, query: ref.Tags, base: ref.Kind == expr.Base, alias: ref.Alias}
	if ref.Current {
		p.query |= sc.query
	}
	if role, ok := sc.roles[ref.Alias]; ok {
		p.entity, p.alias = role, ""
	} else if ref.Kind == expr.Highest || ref.Kind == expr.Lowest {
		p.best = ref.Kind
	} else if ref.Alias != "" && ref.Alias == sc.subject {
		p.entity, p.alias = sc.source, ""
	}
	for _, part := range sc.composite.Parts {
		if part.Name == ref.Name && ref.Alias == "" {
			p.name = sc.composite.Name + "." + part.Name
			if !ref.Tagged && !p.base {
				p.query = sc.query
			}
		}
	}
	return p
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

func truth(x float64) bool { return x != 0 && !math.IsNaN(x) }

// plain turns −0 into 0.
func plain(x float64) float64 {
	if x == 0 {
		return 0
	}
	return x
}
