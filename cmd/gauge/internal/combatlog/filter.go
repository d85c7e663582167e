package combatlog

import (
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
)

// WithoutIdlePeriods passes records on, except for a period that changed nothing, and all that it set off.
// A trigger that fires on a formula counts as a period, since it may do so again and again.
func WithoutIdlePeriods(take func(Record)) func(Record) {
	// held is a period and what it has set off, for as long as none of that has done anything.
	var held []Record
	return func(r Record) {
		if r.Depth == 0 {
			held = held[:0]
		}
		if r.isIdle() && (len(held) > 0 || r.isPeriod()) {
			held = append(held, r)
			return
		}
		for _, earlier := range held {
			take(earlier)
		}
		held = held[:0]
		take(r)
	}
}

func (r Record) isPeriod() bool {
	ticks := r.Kind == gauge.RunEffect && r.Part == "do"
	return r.Depth == 0 && (ticks || strings.HasPrefix(r.Part, "becomes "))
}

func (r Record) isIdle() bool {
	onlyRunsLines := r.Kind == gauge.RunInstant || r.Kind == gauge.RunTrigger || r.isPeriod()
	moves := slices.ContainsFunc(r.Writes, func(w Write) bool { return w.After != w.Before })
	return onlyRunsLines && !moves && !r.Cancelled && r.Failure == ""
}

// A Filter narrows a log. An empty list lets everything through.
type Filter struct {
	Entities, Rules []string
	// From and To are in seconds, and both belong to the span.
	From, To float64
}

// Narrow passes on the records that match, each with what led to it and what it set off.
func (f Filter) Narrow(take func(Record)) func(Record) {
	// causes holds those that led to the record at hand and have not been passed on.
	var causes []Record
	// matched is the depth of the match that the record at hand is under, or else -1.
	matched := -1
	return func(r Record) {
		if r.Depth <= matched {
			matched = -1
		}
		causes = slices.DeleteFunc(causes, func(cause Record) bool { return cause.Depth >= r.Depth })
		causes = append(causes, r)
		if matched < 0 && f.matches(r) {
			matched = r.Depth
		}
		if matched >= 0 {
			for _, waiting := range causes {
				take(waiting)
			}
			causes = causes[:0]
		}
	}
}

func (f Filter) matches(r Record) bool {
	isRule := func(name string) bool { return name == r.Rule || name == r.Trigger }
	return f.From <= r.Time && r.Time <= f.To &&
		(len(f.Rules) == 0 || slices.ContainsFunc(f.Rules, isRule)) &&
		(len(f.Entities) == 0 || slices.ContainsFunc(f.Entities, r.involves))
}

func (r Record) involves(entity string) bool {
	return r.Entity == entity ||
		slices.ContainsFunc(r.Roles, func(role Role) bool { return role.Entity == entity }) ||
		slices.ContainsFunc(r.Writes, func(w Write) bool { return w.Of == entity })
}
