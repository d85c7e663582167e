package model

import "slices"

// visit returns the node of a place, having built every node it reads,
// grouped them (Tarjan's algorithm) and cut their cycles.
func (r *Reading) visit(p place) *node {
	if n := r.nodes[p]; n != nil {
		return n
	}
	n := r.newNode(p)
	r.nodes[p] = n
	r.visited++
	n.index, n.low = r.visited, r.visited
	depth := len(r.stack)
	r.stack = append(r.stack, n)
	for _, t := range n.terms {
		r.follow(n, t.reads)
		for _, call := range t.calls {
			if r.follow(n, []place{call}) {
				r.follow(n, r.readsOfBounds(call)) // The function gets a clamped base, so it depends on the bounds.
			}
		}
	}
	if n.low == n.index {
		members := r.stack[depth:]
		for _, m := range members {
			m.group = n
		}
		r.regroup(members)
		r.cut(members)
		r.stack = r.stack[:depth]
	}
	return n
}

// follow visits some places that a node reads, and reports whether any leads back to it.
func (r *Reading) follow(n *node, reads []place) (loops bool) {
	for _, read := range reads {
		if input := r.visit(read); input.group == nil {
			n.low = min(n.low, input.low)
			loops = true
		}
	}
	return loops
}

// readsOfBounds returns what the bounds of an attribute read under the empty query.
func (r *Reading) readsOfBounds(p place) (reads []place) {
	for _, t := range r.newNode(place{entity: p.entity, name: p.name}).terms {
		if t.use == asMin || t.use == asMax {
			reads = append(reads, t.reads...)
		}
	}
	return reads
}

// regroup splits a group into the circles that remain without the reads of Go
// functions, which break their own loops.
func (r *Reading) regroup(members []*node) {
	calls := slices.ContainsFunc(members, func(n *node) bool {
		return slices.ContainsFunc(n.terms, func(t *term) bool { return len(t.calls) > 0 })
	})
	for _, first := range members {
		if first.circle != nil {
			continue
		}
		for _, n := range members {
			if n == first || !calls || r.reaches(first, n, map[*node]bool{}) && r.reaches(n, first, map[*node]bool{}) {
				n.circle = first
			}
		}
	}
}

func (r *Reading) reaches(from, goal *node, seen map[*node]bool) bool {
	return slices.ContainsFunc(from.terms, func(t *term) bool { return r.leadsTo(t, goal, seen) })
}

// cut holds, round by round, every term of the round's kind that is still on a cycle.
func (r *Reading) cut(members []*node) {
	for at := range rounds {
		var hold []*term
		for _, n := range members {
			for _, t := range n.terms {
				if t.round == at && r.leadsTo(t, n, map[*node]bool{}) {
					hold = append(hold, t)
				}
			}
		}
		for _, t := range hold {
			t.held = true
		}
	}
}

// leadsTo reports whether a path of terms that are not held runs from t to goal.
func (r *Reading) leadsTo(t *term, goal *node, seen map[*node]bool) bool {
	return !t.held && slices.ContainsFunc(t.reads, func(p place) bool {
		n := r.nodes[p]
		if n.group != goal.group || seen[n] {
			return false
		}
		seen[n] = true
		return n == goal || r.reaches(n, goal, seen)
	})
}
