package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/arena"
	"github.com/archegauge/arche-gauge/internal/core/compile"
)

// A recorder makes the records of the log. Its methods are documented with [act.Log].
type recorder struct {
	engine *Engine
	// log is nil while nobody reads it.
	log *runLog
	// silence is how deep the observers were silenced when that was chosen. A trigger function may silence them further.
	silence int
}

// hear tells the executor what anybody wants to be told. A recorder cannot start or stop in the middle of a run, so that waits for the next call.
func (e *Engine) hear() {
	o := &e.observers
	r := &e.recorder
	e.exec.Effects = len(o.effects) > 0 && o.silent == 0
	e.exec.Abilities = len(o.abilities) > 0 && o.silent == 0
	e.exec.IsOutdated = e.exec.Busy()
	if e.exec.IsOutdated {
		return
	}
	*r = recorder{engine: e, silence: o.silent}
	if e.Previewing() && o.silent == e.previewer.silence {
		r.log = &e.previewer.log
	} else if len(o.runs) > 0 && o.silent == 0 {
		r.log = &o.log
	}
	e.exec.Lines = o.tracesLines && r.log != nil
	e.exec.General = e.exec.Lines || e.takesNoShortcuts
	e.exec.Log = nil
	if r.log != nil {
		e.exec.Log = r
	}
	e.exec.Probe = nil
	if o.hasNewProbe {
		o.hasNewProbe = false
		e.prober = prober{engine: e, probe: o.probe}
		e.exec.ForgetAnswers()
	}
	if o.probe != nil && o.silent == 0 {
		e.exec.Probe = &e.prober
	}
}

// listen is subscribe for the listeners that the executor has to know of.
func listen[T any](e *Engine, list *[]*callback[T], fn func(T)) (cancel func()) {
	unsubscribe := subscribe(list, fn)
	e.hear()
	return func() {
		unsubscribe()
		e.hear()
	}
}

// recordOf returns the record of a run, or nil if it has none.
func (r *recorder) recordOf(f *act.Frame) *Run {
	if r.log == nil || f.Record == 0 {
		return nil
	}
	return &r.log.records[f.Record-1]
}

// open adds a record, or returns nil if the log is full or silenced.
func (r *recorder) open(f *act.Frame, site *Site) *Run {
	l := r.log
	if r.engine.observers.silent > r.silence {
		return nil
	}
	if l.isFull() {
		l.lost++
		return nil
	}
	run := l.next()
	run.Number = len(l.records)
	run.Cause = l.cause
	run.Time = r.engine.Now()
	run.Entity = r.engine.attributesFor(f.Self)
	run.Query = f.Query
	run.Kind = site.Kind
	run.Name = site.Name
	run.Part = site.Part
	run.Trigger = site.Trigger
	if l.cause != 0 {
		run.Depth = l.records[l.cause-1].Depth + 1
	}
	for name, entity := range f.Roles {
		run.Roles = append(run.Roles, NamedEntity{r.engine.Name(name), r.engine.attributesFor(entity)})
	}
	return run
}

func (r *recorder) Began(f *act.Frame) {
	f.Record = 0
	run := r.open(f, &f.Routine().Site)
	if run == nil {
		return
	}
	f.Record = run.Number
	r.log.cause = run.Number
	if len(r.log.refused) > 0 && (run.Part == "on_use" || run.Part == "on_apply") {
		delete(r.log.refused, refusalKey{run.Entity, run.Kind, run.Name, f.Aim()})
	}
}

func (r *recorder) Ended(f *act.Frame, failure error) {
	run := r.recordOf(f)
	if run == nil {
		return
	}
	for name, value := range f.Variables {
		run.Variables = append(run.Variables, NamedValue{r.engine.Name(name), value})
	}
	for _, thrown := range f.Thrown {
		run.Rolls = append(run.Rolls, NamedValue{thrown.Roll.Text, thrown.Value})
	}
	run.Cancelled = failure == ErrCancelled
	if !run.Cancelled {
		run.Err = failure
	}
	r.log.details += len(run.Rolls)
	r.log.cause = run.Cause
}

func (r *recorder) Forget(f *act.Frame) {
	run := r.recordOf(f)
	if run != nil && run.Depth == 0 && run.Number == len(r.log.records) {
		r.log.records = r.log.records[:run.Number-1]
		r.log.cause = 0
		f.Record = 0
	}
}

func (r *recorder) Wrote(f *act.Frame, writes []act.Write) {
	if run := r.recordOf(f); run != nil && r.log.details <= maxRecords {
		run.Writes = r.engine.appendWrites(run.Writes, writes)
		r.log.details += len(writes)
	}
}

func (r *recorder) Looked(f *act.Frame, l *compile.Line) {
	run := r.recordOf(f)
	if run == nil || r.log.details > maxRecords {
		return
	}
	trace := arena.Extend(&run.Lines)
	*trace = LineTrace{Text: l.Text, Values: trace.Values[:0], isOpen: true}
	for name, value := range f.Reads(l) {
		isListed := slices.ContainsFunc(trace.Values, func(v NamedValue) bool { return v.Name == name })
		if !isListed {
			trace.Values = append(trace.Values, NamedValue{name, finiteOrZero(value)})
		}
	}
	r.log.details += 1 + len(trace.Values)
}

func (r *recorder) Happened(f *act.Frame, happened bool) {
	run := r.recordOf(f)
	if run == nil {
		return
	}
	for i := len(run.Lines) - 1; i >= 0 && run.Lines[i].isOpen; i-- {
		run.Lines[i].isOpen = false
		run.Lines[i].Happened = happened
	}
}

// Refused folds a refusal into the last of the same rule, entity and roles, if that had the same query and reason.
// A rotation that is stalled would otherwise fill the log.
func (r *recorder) Refused(f *act.Frame, site *Site, refusal *compile.Refusal) {
	key := refusalKey{r.engine.attributesFor(f.Self), site.Kind, site.Name, f.Aim()}
	if number := r.log.refused[key]; number != 0 && refusal != nil {
		if last := &r.log.records[number-1]; last.Query == f.Query && last.Refusal == refusal.Why {
			last.Repeats++
			return
		}
	}
	run := r.open(f, site)
	if run == nil {
		return
	}
	run.Part = "refused"
	run.Cancelled = refusal == nil
	if refusal != nil {
		run.Refusal = refusal.Why
		r.log.noteRefused(key, run.Number)
	}
}

// skipped notes a Go function that a line did not call.
func (r *recorder) skipped(f *act.Frame, name string) {
	if run := r.recordOf(f); run != nil && r.log.details <= maxRecords {
		run.Skipped = append(run.Skipped, name)
		r.log.details++
	}
}
