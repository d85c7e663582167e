package gauge

import (
	"fmt"
	"time"

	"github.com/archegauge/arche-gauge/tags"
)

// A Run is one record of the combat log: a list of lines that ran, or an effect
// that was applied or ended. Its slices are valid during the listener's call.
type Run struct {
	// Number counts the records of one delivery from 1, in the order they began. Cause
	// is the number of the run that set this one off, or 0 for the game or the clock.
	Number, Cause int
	// Depth is 0 for a run without a cause, and otherwise one more than its cause's.
	Depth int
	Time  time.Duration
	Kind  RunKind
	// Name is of the instant, effect or ability; for a trigger, of its template or effect.
	Name string
	// Part is the key whose lines ran: "on_apply", "do", "on_end", "on_expire" or
	// "on_use"; for a trigger, such as "after take" or "becomes Health <= 0". It is blank for an instant.
	// An application has an "on_apply" record and a use an "on_use", lines or not. So has the end of an
	// effect an "on_end", unless its entity was despawned.
	Part   string
	Entity Attributes
	Query  tags.Mask
	// Roles are those that were given, and Variables are as the lines left them.
	Roles     []NamedEntity
	Variables []NamedValue
	// Rolls are named as the formula wrote them.
	Rolls []NamedValue
	// Writes include an ability's costs.
	Writes []Write
	// Err is set if the run failed and wrote nothing.
	Err error
}

// A NamedEntity is a role and who had it.
type NamedEntity struct {
	Name   string
	Entity Attributes
}

// A RunKind says what kind of rule ran.
type RunKind string

// The kinds of run.
const (
	RunInstant RunKind = "instant"
	RunEffect  RunKind = "effect"
	RunTrigger RunKind = "trigger"
	RunAbility RunKind = "ability"
)

// OnRun calls fn at the end of each Update, after the other listeners, with
// the runs since the last one, in order. While nobody listens, nothing is recorded.
func (e *Engine) OnRun(fn func(Run)) (cancel func()) { return subscribe(&e.observers.runs, fn) }

// DeliverRuns calls the listeners of [Engine.OnRun] now, and does nothing
// else. A turn-based game can have its log this way without an Update.
func (e *Engine) DeliverRuns() {
	o := &e.observers
	if e.inGameCode() || e.call.depth > 0 || o.delivering {
		return
	}
	records, lost := o.log.records, o.log.lost
	o.log, o.delivering = runLog{records: o.spareRuns[:0]}, true
	defer func() { o.spareRuns, o.delivering = records, false }()
	for i := range records {
		// This is tell, without the copies that it would make of so large a record.
		for _, c := range o.runs {
			if c.cancelled || c.fn == nil {
				continue
			}
			if err := guard(func(r *Run) { c.fn(*r) }, &records[i]); err != nil {
				e.reportListener(err, records[i].Entity, 0)
			}
		}
	}
	if lost > 0 {
		e.Report(Report{Err: &kindError{ErrLimit, fmt.Sprintf("the log holds %d runs, or writes and rolls, at a time, and %d more runs were left out", maxRecords, lost)}})
	}
}

// maxRecords is how many records may wait, and how many writes and rolls in them.
const maxRecords = 1_000_000

// A runLog holds the records that wait for their listeners. Those past its length keep their slices for reuse.
type runLog struct {
	records []Run
	cause   int // the number of the innermost run
	lost    int
	details int // writes and rolls
}

func (l *runLog) next() *Run {
	if len(l.records) == cap(l.records) {
		l.records = append(l.records, Run{})
	} else {
		l.records = l.records[:len(l.records)+1]
	}
	r := &l.records[len(l.records)-1]
	*r = Run{Roles: r.Roles[:0], Variables: r.Variables[:0], Rolls: r.Rolls[:0], Writes: r.Writes[:0]}
	return r
}

func (l *runLog) copyFrom(src *runLog) {
	l.records, l.cause, l.lost, l.details = l.records[:0], 0, src.lost, src.details
	for _, from := range src.records {
		r := l.next()
		from.Roles, from.Variables = append(r.Roles, from.Roles...), append(r.Variables, from.Variables...)
		from.Rolls, from.Writes = append(r.Rolls, from.Rolls...), append(r.Writes, from.Writes...)
		*r = from
	}
}

func (e *Engine) openRecord(f *frame, routine *routine) {
	l := &e.observers.log
	if len(l.records) == maxRecords || l.details > maxRecords {
		l.lost++
		return
	}
	r := l.next()
	r.Number, r.Cause, r.Time, r.Entity, r.Query = len(l.records), l.cause, e.Now(), Attributes{e, f.self}, f.query
	if r.Kind, r.Name, r.Part = routine.kind, routine.name, routine.part; l.cause != 0 {
		r.Depth = l.records[l.cause-1].Depth + 1
	}
	if f.record, f.cause, l.cause = r.Number, l.cause, r.Number; routine.kind == RunInstant {
		f.rolls = f.rolls[:0]
	}
}

func (e *Engine) closeRecord(f *frame) { e.observers.log.cause, f.record = f.cause, 0 }

// dropRecord takes back the newest record.
func (e *Engine) dropRecord(f *frame) {
	e.observers.log.records = e.observers.log.records[:f.record-1]
}

// recordOnly notes a part that has no lines, such as the application of an effect without on_apply.
func (e *Engine) recordOnly(f *frame, r *routine) {
	if f.record = 0; len(e.observers.runs) > 0 {
		e.openRecord(f, r)
	}
	if f.record != 0 {
		f.routine, f.writes = r, f.writes[:0]
		e.fillRecord(f, nil)
		f.routine = nil
		e.closeRecord(f)
	}
}

// fillRecord notes what a run's lines came to.
func (e *Engine) fillRecord(f *frame, err error) {
	r := &e.observers.log.records[f.record-1]
	if r.Kind == RunInstant {
		e.noteArguments(r, f)
	} else {
		for i, h := range f.roles {
			if h != (handle{}) {
				r.Roles = append(r.Roles, NamedEntity{e.Name(f.sig.roles[i]), Attributes{e, h}})
			}
		}
	}
	for i, n := range f.sig.numbers.all {
		// $stacks is only worth a mention where it can be other than 1.
		if n.snapshot == nil && (!f.sig.closed || i != stacksNumber || f.maxStacks > 1) {
			r.Variables = append(r.Variables, NamedValue{e.Name(n.name), f.numbers[i]})
		}
	}
	for i, n := range f.routine.locals.all {
		r.Variables = append(r.Variables, NamedValue{e.Name(n.name), f.locals[i]})
	}
	r.Rolls, r.Writes, r.Err = append(append(r.Rolls, f.carried...), f.rolls...), append(r.Writes, f.paid...), err
	if err == nil {
		r.Writes = append(r.Writes, f.writes...)
	}
	e.observers.log.details += len(r.Writes) + len(r.Rolls)
}

// noteArguments notes an instant's roles, and the parameters that its lines do not use.
func (e *Engine) noteArguments(r *Run, f *frame) {
	for i := range f.args {
		switch arg := &f.args[i]; {
		case arg.kind == roleArg:
			r.Roles = append(r.Roles, NamedEntity{e.Name(arg.name), Attributes{e, arg.handle()}})
		case arg.kind == paramArg && f.sig.numbers.find(arg.name) < 0:
			r.Variables = append(r.Variables, NamedValue{e.Name(arg.name), arg.number()})
		}
	}
}
