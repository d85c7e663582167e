package model

import (
	"slices"

	"github.com/archegauge/arche-gauge/tags"
)

// A Reader is what a Go-function modifier reads through: [gauge.Reader], by name.
type Reader interface {
	Query(name string, query tags.Mask) float64
	Base(name string) float64
	Via(alias, name string, query tags.Mask) float64
	CurrentQuery() tags.Mask
}

type reader struct {
	w     *World
	scope scope
	read  func(place) float64
}

func (r reader) CurrentQuery() tags.Mask { return r.scope.query }

func (r reader) Query(name string, query tags.Mask) float64 {
	return r.read(place{entity: r.scope.self, name: name, query: query})
}

func (r reader) Base(name string) float64 {
	return r.read(place{entity: r.scope.self, name: name, base: true})
}

func (r reader) Via(alias, name string, query tags.Mask) float64 {
	var values []float64
	for _, source := range r.w.Sources(r.scope.self, alias) {
		values = append(values, r.read(place{entity: source, name: name, query: query}))
	}
	return aliasSum(values)
}

// call runs the Go function of a term.
func (r *Reading) call(t *term, read func(place) float64) float64 {
	return guarded(func() float64 { return t.fn(reader{r.w, t.scope, read}) })
}

// loopedBase is what a Go function reads from a node of its own group: the
// base, clamped by those bounds under the empty query that do not depend on the group.
func (r *Reading) loopedBase(n *node) float64 {
	var limit [asSource]optional
	group, plain := n.group, n.place
	plain.query = 0
	n = r.visit(plain)
	for _, t := range n.terms {
		if t.use != asModifier && !r.dependsOn(t, group, map[*node]bool{}) {
			x := r.run(t.value, t.scope, func(p place) float64 { return r.at(p).value })
			limit[t.use] = ifFinite(x)
		}
	}
	base := currentBase(n.def, n.stored, resolveBounds(n.def, limit[asBaseMin], limit[asBaseMax]))
	if n.base {
		limit[asMin], limit[asMax] = limit[asBaseMin], limit[asBaseMax]
	}
	return resolveBounds(n.def, limit[asMin], limit[asMax]).clamp(base.x)
}

// dependsOn reports whether any path, through formulas or Go functions, runs from a term to a group.
func (r *Reading) dependsOn(t *term, group *node, seen map[*node]bool) bool {
	return slices.ContainsFunc(slices.Concat(t.reads, t.calls), func(p place) bool {
		n := r.nodes[p]
		if seen[n] {
			return false
		}
		seen[n] = true
		return n.group == group || slices.ContainsFunc(n.terms, func(t *term) bool { return r.dependsOn(t, group, seen) })
	})
}

// A Firing is what a Go function that is a line works through: a little of [gauge.Firing], by name.
type Firing interface {
	Base(name string) float64
	SetBase(name string, x float64)
	Param(name string) float64
	// ValueOf reads an attribute of the entity in a role, under the run's query.
	ValueOf(role, name string) float64
}

type firing struct {
	w   *World
	run *run
}

func (f firing) Base(name string) float64 { return f.w.Read().Base(f.run.self, name) }

func (f firing) SetBase(name string, x float64) {
	_ = f.w.SetBase(f.run.self, name, x) // the values show whether it worked
}

func (f firing) Param(name string) float64 { return f.run.params[name] }

func (f firing) ValueOf(role, name string) float64 {
	return f.w.Read().Value(f.w.first(role, f.run.scope), name, f.run.query)
}
