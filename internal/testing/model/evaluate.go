package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A pass is one of the two evaluations of a strongly connected group.
type pass int

const (
	shortPass pass = iota // without the held terms
	fullPass
)

// A result is the value of a node and the bounds it was clamped by.
type result struct {
	value  float64
	bounds bounds
}

// An operand is a modifier that counts, with its value.
type operand struct {
	*term
	x float64
}

func (r *Reading) result(n *node, in pass) result {
	if n.results[in] == nil {
		res := r.evaluate(n, in)
		res.value = plain(res.value)
		n.results[in] = &res
	}
	return *n.results[in]
}

func (r *Reading) evaluate(n *node, in pass) result {
	var operands []operand
	var sources []float64
	var limit [asSource]optional
	for _, t := range n.terms {
		if t.held && in == shortPass {
			continue
		}
		switch x := r.termValue(n, t, in); {
		case !finite(x) && !(t.use == asModifier && math.IsInf(x, 1)):
		case t.use == asSource:
			sources = append(sources, x)
		case t.use != asModifier:
			limit[t.use] = optional{x, true}
		case t.op == gauge.Subtract:
			operands = append(operands, operand{t, -x})
		case t.op != gauge.Divide || x != 0:
			operands = append(operands, operand{t, x})
		}
	}
	switch {
	case n.best == expr.Highest && len(sources) > 0:
		return result{value: slices.Max(sources)}
	case n.best == expr.Lowest && len(sources) > 0:
		return result{value: slices.Min(sources)}
	case n.alias != "":
		return result{value: aliasSum(sources)}
	}
	base := currentBase(n.def, n.stored, resolveBounds(n.def, limit[asBaseMin], limit[asBaseMax]))
	if n.base {
		return result{value: base.x}
	}
	b := resolveBounds(n.def, limit[asMin], limit[asMax])
	// A modifier of +Inf only counts if it takes the value to a bound, and a Go reducer is never given one.
	x := math.NaN()
	if r.w.reducerFunc(n.def) == nil {
		x = r.pipeline(n.def, base, r.w.weighed(operands))
	}
	if !b.stops(x) {
		operands = slices.DeleteFunc(operands, func(o operand) bool { return !finite(o.x) })
		x = r.pipeline(n.def, base, r.w.weighed(operands))
	}
	if !finite(x) && !b.stops(x) {
		x = base.x
	}
	return result{value: rounded(n.def.Round, b.clamp(x)), bounds: b}
}

// termValue returns the value of a term, or NaN if it does not count.
func (r *Reading) termValue(n *node, t *term, in pass) float64 {
	read := func(p place) float64 {
		input := r.nodes[p]
		if input.circle == n.circle && (in == shortPass || t.held) {
			return r.result(input, shortPass).value
		}
		return r.result(input, fullPass).value
	}
	switch {
	case t.use == asSource:
		return read(t.reads[0])
	case t.when != nil && !truth(r.run(t.when, t.scope, read)):
		return math.NaN()
	case t.fn != nil:
		return r.call(t, func(p place) float64 {
			if input := r.nodes[p]; input.group == n.group {
				return r.loopedBase(input)
			}
			return read(p)
		})
	}
	return r.run(t.value, t.scope, read)
}

// weighed returns the operands with those of each group scaled by their rank in it, or left out.
func (r *rules) weighed(all []operand) (kept []operand) {
	type ranking struct {
		group string
		step  gauge.Op
		bonus bool
	}
	rankings := map[ranking][]operand{}
	for _, o := range all {
		step := o.op
		if step == gauge.Subtract {
			step = gauge.Add
		}
		if o.group == "" {
			kept = append(kept, o)
		} else if o.size() != 0 {
			key := ranking{o.group, step, o.size() > 0}
			rankings[key] = append(rankings[key], o)
		}
	}
	for key, members := range rankings {
		slices.SortFunc(members, func(a, b operand) int { return cmp.Compare(a.x, b.x) })
		if key.bonus {
			slices.Reverse(members)
		}
		weights, declared := r.groups[key.group]
		if !declared {
			weights = []float64{1}
		}
		for i, o := range members[:min(len(members), len(weights))] {
			if scaled := float64(o.size() * weights[i]); o.op != gauge.Multiply {
				o.x = scaled
			} else if weights[i] != 1 {
				o.x = 1 + scaled
			}
			kept = append(kept, o)
		}
	}
	return kept
}

// size is above 0 for a bonus, and below for a penalty.
func (o operand) size() float64 {
	if o.op == gauge.Multiply {
		return o.x - 1
	}
	return o.x
}

// pipeline runs the steps up to and including the override.
func (r *Reading) pipeline(def gauge.Attribute, base optional, all []operand) float64 {
	var winner *operand
	for _, o := range all {
		if o.op == gauge.Override && (winner == nil || o.priority > winner.priority || o.priority == winner.priority && o.x < winner.x) {
			winner = &o
		}
	}
	if winner != nil {
		return winner.x
	}
	x := r.reduce(def, inFoldOrder(all, base, gauge.Add, gauge.Subtract))
	x = float64(x * (1 + sum(inFoldOrder(all, optional{}, gauge.Increased))))
	x = float64(x * product(1, inFoldOrder(all, optional{}, gauge.More)))
	x = float64(x * product(0, inFoldOrder(all, optional{}, gauge.Multiply)))
	return x / product(0, inFoldOrder(all, optional{}, gauge.Divide))
}

// inFoldOrder returns the values of one step: constants ascending, the base, the rest ascending.
func inFoldOrder(all []operand, base optional, ops ...gauge.Op) []float64 {
	var constants, others []float64
	for _, o := range all {
		switch {
		case !slices.Contains(ops, o.op):
		case o.constant():
			constants = append(constants, o.x)
		default:
			others = append(others, o.x)
		}
	}
	slices.Sort(constants)
	slices.Sort(others)
	if base.ok {
		constants = append(constants, base.x)
	}
	return append(constants, others...)
}

// reducerFunc returns an attribute's reducer if that is a Go function.
func (r *rules) reducerFunc(def gauge.Attribute) func([]float64) float64 {
	if def.ReduceFunc != nil {
		return def.ReduceFunc
	}
	return r.reducers[def.Reduce]
}

func (r *Reading) reduce(def gauge.Attribute, values []float64) float64 {
	switch fn := r.w.reducerFunc(def); {
	case fn != nil:
		slices.Sort(values)
		return guarded(func() float64 { return fn(values) })
	case def.Reduce == gauge.ReduceProduct:
		return product(1, values)
	case def.Reduce == gauge.ReduceMin && len(values) > 0:
		return slices.Min(values)
	case def.Reduce == gauge.ReduceMax && len(values) > 0:
		return slices.Max(values)
	}
	return sum(values)
}

func sum(values []float64) float64 {
	total := 0.0
	for _, x := range values {
		total += x
	}
	return total
}

// product returns Π(offset + x).
func product(offset float64, values []float64) float64 {
	total := 1.0
	for _, x := range values {
		total = float64(total * (offset + x))
	}
	return total
}

func aliasSum(values []float64) float64 {
	slices.Sort(values)
	if total := sum(values); finite(total) {
		return total
	}
	return 0
}

func rounded(how gauge.Rounding, x float64) float64 {
	switch how {
	case gauge.RoundFloor:
		return num.Floor(x)
	case gauge.RoundCeil:
		return num.Ceil(x)
	case gauge.RoundNearest:
		return num.Round(x)
	case gauge.RoundTrunc:
		return num.Trunc(x)
	}
	return x
}

// guarded returns what fn does, or NaN if it panics.
func guarded(fn func() float64) (x float64) {
	defer func() {
		if recover() != nil {
			x = math.NaN()
		}
	}()
	return fn()
}
