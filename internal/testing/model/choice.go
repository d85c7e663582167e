package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// An action is a line that has been worked out for one entity.
type action struct {
	*line.Line
	who   Entity // it may be a role that is dead
	x     float64
	count int // of oldest, newest or random
	args  Args
}

// actions works a line out for each source that it keeps, or once if it has no subject. The first has the given $index.
func (r *Reading) actions(l *line.Line, sc scope, index int) (actions []action, ok bool) {
	kept, ok := r.choose(l, sc)
	if !ok {
		return nil, false
	}
	for i, one := range kept {
		// A rule's own $index goes on top, and so hides this one.
		one.params = overlaid(map[string]float64{"index": float64(index + i)}, one.params)
		a, ok := r.action(l, one)
		if !ok {
			return nil, false
		}
		actions = append(actions, a)
	}
	return actions, true
}

// isAlias reports whether WHO is neither self nor a role that was given.
func (sc scope) isAlias(who string) bool {
	_, given := sc.roles[who]
	return who != "" && !given
}

// subject returns the alias whose sources a line goes through one at a time, if there is one.
func (r *rules) subject(l *line.Line, sc scope) string {
	if sc.isAlias(l.Role) {
		return l.Role
	}
	i := slices.IndexFunc(l.Roles, func(arg line.RoleArg) bool { return sc.isAlias(arg.Who) })
	if i < 0 {
		return ""
	}
	alias := l.Roles[i].Who
	if l.By.Text != "" || l.Limit.Text != "" || readsSingly(r.mentions([]string{l.When.Text}, nil), alias) {
		return alias
	}
	return ""
}

// readsSingly reports whether any of the references can mean one source of an alias.
func readsSingly(refs []expr.Ref, alias string) bool {
	return readsAs(refs, alias, expr.Attribute, expr.Base, expr.Stacks, expr.Remaining)
}

// readsAll reports whether any of the references goes over all sources of an alias.
func readsAll(refs []expr.Ref, alias string) bool {
	return readsAs(refs, alias, expr.Count, expr.Highest, expr.Lowest)
}

func readsAs(refs []expr.Ref, alias string, kinds ...expr.RefKind) bool {
	return slices.ContainsFunc(refs, func(ref expr.Ref) bool { return ref.Alias == alias && slices.Contains(kinds, ref.Kind) })
}

// choose goes through a line's when, by and limit, and returns a scope for each source that is kept.
func (r *Reading) choose(l *line.Line, sc scope) (kept []scope, ok bool) {
	all, limit := []scope{sc}, math.MaxInt
	if alias := r.w.subject(l, sc); alias != "" {
		all = nil
		for _, source := range r.w.Sources(sc.self, alias) {
			one := sc
			one.subject, one.source = alias, source
			all = append(all, one)
		}
		if alias != l.Role {
			limit = 1
		}
	}
	keys := map[Entity]float64{}
	for _, one := range all {
		met := truth(r.formula(cmp.Or(l.When.Text, "1"), one))
		if r.panicked {
			return nil, false
		}
		if !met {
			continue
		}
		keys[one.source] = r.formula(cmp.Or(l.By.Text, "0"), one)
		if !finite(keys[one.source]) {
			return nil, false
		}
		kept = append(kept, one)
	}
	slices.SortStableFunc(kept, func(a, b scope) int { return cmp.Compare(keys[a.source], keys[b.source]) })
	if l.Limit.Text != "" {
		limit, ok = r.count(l.Limit.Text, sc)
		if !ok {
			return nil, false
		}
	}
	return kept[:min(limit, len(kept))], true
}

// count evaluates a formula that says how many. It is rounded down, and at least 0.
func (r *Reading) count(formula string, sc scope) (n int, ok bool) {
	x := r.formula(formula, sc)
	if !finite(x) {
		return 0, false
	}
	return int(max(0, min(num.Floor(x), math.MaxInt32))), true
}

// action evaluates a line's amount, its arguments and its count, in that order.
func (r *Reading) action(l *line.Line, sc scope) (a action, ok bool) {
	a = action{Line: l, who: r.w.first(l.Role, sc)}
	a.x = r.formula(cmp.Or(l.Value.Text, "0"), sc)
	mayOverflow := l.Verb == line.Write && math.IsInf(a.x, 1)
	if !finite(a.x) && !mayOverflow || l.Op == line.Divide && a.x == 0 {
		return a, false
	}
	a.args = Args{Roles: map[string]Entity{}, Params: map[string]float64{}, Query: r.w.Mask(l.Tags.Text)}
	if l.PassesQuery {
		a.args.Query |= sc.query
	}
	for _, arg := range l.Roles {
		a.args.Roles[arg.Name] = cmp.Or(r.w.first(arg.Who, sc), sc.roles[arg.Who])
	}
	for _, arg := range l.Params {
		x := r.formula(arg.Value.Text, sc)
		if !finite(x) {
			return a, false
		}
		a.args.Params[arg.Name.Text] = x
	}
	a.count, ok = r.count(cmp.Or(l.Count.Text, "0"), sc)
	return a, ok
}

// asWho returns an argument of same() as a line has its WHO, which is blank for self.
func asWho(name string) string {
	if name == "self" {
		return ""
	}
	return name
}

// meant returns the live entities that WHO means within a line. Its subject means one source.
func (w *World) meant(who string, sc scope) []Entity {
	if who != "" && who == sc.subject {
		return []Entity{sc.source}
	}
	return w.inRole(who, sc)
}

// first returns the first live entity that WHO means, or 0.
func (w *World) first(who string, sc scope) Entity { return cmp.Or(w.meant(who, sc)...) }
