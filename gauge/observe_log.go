package gauge

import (
	"time"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// A Run is one record of the combat log: a list of lines that ran, an effect that was applied or
// ended, or an application or use that was refused. Its slices are valid during the listener's call.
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
	// effect an "on_end", unless its entity was despawned. One that did not happen has a "refused".
	Part string
	// Trigger is the name of a trigger that has one.
	Trigger string
	Entity  Attributes
	Query   tags.Mask
	// Roles are those that were given, and Variables are as the lines left them.
	Roles     []NamedEntity
	Variables []NamedValue
	// Rolls are named as the formula wrote them.
	Rolls []NamedValue
	// Writes include an ability's costs.
	Writes []Write
	// Err is set if a part of the list failed. That part and those below it did nothing.
	Err error
	// Cancelled is set if a before trigger refused the run or the application.
	Cancelled bool
	// Refusal is why the rules turned an application or a use down. Repeats counts the further ones
	// with the same roles and query that were turned down for the same reason, before the next that was not.
	Refusal string
	Repeats int
	// Skipped names the Go functions that a sandbox or a preview did not call.
	Skipped []string
	// Lines is filled while [Engine.TraceLines] is on.
	Lines []LineTrace
}

// A LineTrace is a line that was looked at. One that goes through an alias has a trace for each source.
type LineTrace struct {
	Text string
	// Values are what its formulas read, as they wrote it.
	Values []NamedValue
	// Happened is what an else below the line would ask.
	Happened bool
	isOpen   bool
}

// A NamedEntity is a role and who had it.
type NamedEntity struct {
	Name   string
	Entity Attributes
}

// A RunKind says what kind of rule ran.
type RunKind = spec.RunKind

// The kinds of run.
const (
	RunInstant = spec.RunInstant
	RunEffect  = spec.RunEffect
	RunTrigger = spec.RunTrigger
	RunAbility = spec.RunAbility
)

// OnRun calls fn at the end of each Update, after the other listeners, with
// the runs since the last one, in order. While nobody listens, nothing is recorded.
func (e *Engine) OnRun(fn func(Run)) (cancel func()) { return listen(e, &e.observers.runs, fn) }

// TraceLines has the log tell what each line read, which makes it slower. It returns the setting that held before.
func (e *Engine) TraceLines(on bool) (was bool) {
	was = e.observers.tracesLines
	e.observers.tracesLines = on
	e.hear()
	return was
}

// DeliverRuns calls the listeners of [Engine.OnRun] now, and does nothing
// else. A turn-based game can have its log this way without an Update.
func (e *Engine) DeliverRuns() {
	o := &e.observers
	if e.inGameCode() || e.exec.Busy() || o.delivering || o.silent > 0 {
		return
	}
	records := o.log.records
	lost := o.log.lost
	o.log.restart(o.spareRuns)
	o.delivering = true
	defer func() {
		o.spareRuns = records
		o.delivering = false
	}()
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
		e.Report(Report{Err: fault.Limitf("the log holds %d runs, or writes and rolls, at a time, and %d more runs were left out", maxRecords, lost)})
	}
}

// maxRecords is how many records may wait, and how many writes, rolls and traces in them.
const maxRecords = 1_000_000

// A runLog holds the records that wait for their listeners. Those past its length keep their slices for reuse.
type runLog struct {
	records []Run
	cause   int // the number of the innermost run
	lost    int
	details int // writes, rolls and traces
	// refused has the number of the record that a further refusal can be folded into.
	refused map[refusalKey]int
}

type refusalKey struct {
	entity Attributes
	kind   RunKind
	name   string
	aim    uint64 // the roles, as [act.Frame.Aim] gives them
}

// restart empties the log, and has it use the memory of some records.
func (l *runLog) restart(records []Run) {
	clear(l.refused)
	*l = runLog{records: records[:0], refused: l.refused}
}

func (l *runLog) isFull() bool { return len(l.records) == maxRecords || l.details > maxRecords }

// next adds an empty record.
func (l *runLog) next() *Run {
	r := arena.Extend(&l.records)
	*r = Run{Roles: r.Roles[:0], Variables: r.Variables[:0], Rolls: r.Rolls[:0], Writes: r.Writes[:0], Skipped: r.Skipped[:0], Lines: r.Lines[:0]}
	return r
}

func (l *runLog) copyFrom(src *runLog) {
	if len(l.records)+len(src.records)+l.lost == 0 {
		return
	}
	l.restart(l.records)
	l.lost = src.lost
	l.details = src.details
	for key, number := range src.refused {
		l.noteRefused(key, number)
	}
	for _, from := range src.records {
		r := l.next()
		from.Roles = append(r.Roles, from.Roles...)
		from.Variables = append(r.Variables, from.Variables...)
		from.Rolls = append(r.Rolls, from.Rolls...)
		from.Writes = append(r.Writes, from.Writes...)
		from.Skipped = append(r.Skipped, from.Skipped...)
		for _, trace := range from.Lines {
			to := arena.Extend(&r.Lines)
			trace.Values = append(to.Values[:0], trace.Values...)
			*to = trace
		}
		from.Lines = r.Lines
		*r = from
	}
}

func (l *runLog) noteRefused(key refusalKey, number int) {
	if l.refused == nil {
		l.refused = map[refusalKey]int{}
	}
	l.refused[key] = number
}
