package standin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// The lines that stand in for a trigger function are loaded as an instant. The
// registered function runs it with what its Firing sees, so the lines can do just
// what Go code could. If they set variables, the instant's last line calls a second
// function, which hands those back to the first one's Firing.

const suffix = " (stand-in)"

// IsInstant reports whether an instant holds the lines of a stand-in.
func IsInstant(name string) bool { return strings.HasSuffix(name, suffix) }

// WithLines returns the set as [Load] loads it, with an instant for each stand-in that has lines.
func WithLines(set *rulefile.Set) *rulefile.Set {
	var instants []rulefile.ExtraInstant
	for _, s := range set.StandIns {
		if kindOf(s) != triggerFunction || len(s.Lines) == 0 {
			continue
		}
		instant := rulefile.ExtraInstant{Name: s.Name + suffix, At: s.At, Lines: s.Lines}
		if len(variablesSetBy(s)) > 0 {
			handBack := document.Typed(s.At.Position().File, s.At.Position().Line, expr.QuoteName(instant.Name))
			instant.Lines = append(slices.Clip(s.Lines), handBack)
		}
		instants = append(instants, instant)
	}
	return set.WithInstants(instants)
}

func variablesSetBy(s rulefile.StandIn) (names []string) {
	for _, text := range s.Lines {
		if l, err := line.Parse(text.Value); err == nil && l.Verb == line.Set {
			names = append(names, l.Name.Text)
		}
	}
	return names
}

// A script is what a trigger function's stand-in does.
type script struct {
	instant   string   // blank if it has no lines
	variables []string // those that the lines set
}

// callers are the firings whose stand-ins are running on an engine, the innermost last.
type callers struct{ firings []*gauge.Firing }

func (t *table) addTriggerFunction(e *gauge.Engine, s rulefile.StandIn) {
	var lines script
	if len(s.Lines) > 0 {
		lines = script{s.Name + suffix, variablesSetBy(s)}
	}
	t.scripts[s.Name] = lines
	// The only error is that the name is taken, by the game or by an earlier load.
	_ = e.DefineSafeTriggerFunc(s.Name, func(f *gauge.Firing) { t.scripts[s.Name].run(f) })
	_ = e.DefineSafeTriggerFunc(s.Name+suffix, func(f *gauge.Firing) { t.scripts[s.Name].handBack(f) })
}

func (s script) run(f *gauge.Firing) {
	holder := f.Entity()
	if s.instant == "" || !holder.Alive() {
		return
	}
	e := holder.Engine()
	instant, _ := e.Instant(s.instant)
	args := []gauge.Arg{gauge.Under(f.Query())}
	for _, name := range instant.Roles() {
		id := e.ID(name)
		// A Firing gives an alias's first source, but a line that goes to an alias means them all.
		sources := holder.Sources(id)
		if entity := f.Role(id); len(sources) == 0 || sources[0] != entity {
			args = append(args, gauge.Role(id, entity))
		}
	}
	for _, name := range slices.Concat(instant.Params(), s.variables) {
		args = append(args, gauge.Param(e.ID(name), f.Param(e.ID(name))))
	}
	waiting := gauge.Local[callers](e)
	waiting.firings = append(waiting.firings, f)
	_, err := holder.Do(instant, args...)
	waiting.firings = waiting.firings[:len(waiting.firings)-1]
	if err != nil {
		e.Report(gauge.Report{Entity: holder, Subject: holder.String(), Err: fmt.Errorf("a stand-in failed: %w", err)})
	}
}

func (s script) handBack(f *gauge.Firing) {
	e := f.Entity().Engine()
	waiting := gauge.Local[callers](e).firings
	if len(waiting) == 0 {
		return // a script has run the instant itself
	}
	caller := waiting[len(waiting)-1]
	for _, name := range s.variables {
		id := e.ID(name)
		if x := f.Param(id); x != caller.Param(id) {
			_ = caller.SetParam(id, x) // one that it refuses is the lines' own variable
		}
	}
}
