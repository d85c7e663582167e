package gauge

import (
	"fmt"
	"log/slog"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A Report tells of something wrong that the engine worked around, such as a
// cycle, a modifier that is not finite, or game code that panicked.
type Report struct {
	// Entity is the zero value for a report about a rule.
	Entity Attributes
	// Subject names the entity, or else the template or effect.
	Subject string
	// Attribute is blank if no single one is at fault.
	Attribute string
	Err       error
}

// String returns the report as "subject: attribute: cause".
func (r Report) String() string {
	var b strings.Builder
	for _, part := range []string{r.Subject, r.Attribute} {
		if part != "" {
			b.WriteString(part + ": ")
		}
	}
	return b.String() + fmt.Sprint(r.Err)
}

// SetReportHandler sets the one handler for reports. It runs before the call that
// caused the report returns, at a point where it may use the engine. With
// nil, the default, reports go to [slog.Warn].
func (e *Engine) SetReportHandler(handler func(Report)) { e.reporter.handler = handler }

// Report passes a report to the handler, for plugins that run game code of their own.
func (e *Engine) Report(r Report) {
	e.queueReport(r)
	e.deliverReports()
}

// queueReport keeps a report for the end of the public call in progress. In a trial it is dropped.
func (e *Engine) queueReport(r Report) {
	if !e.isTrial() {
		e.reporter.queue = append(e.reporter.queue, r)
	}
}

// reportMisses reports, once each, the keys that lookups were asked for and do not have.
func (e *Engine) reportMisses() {
	if e.isSandbox() {
		return // It shares the lookups, and must not take what the real engine has yet to report.
	}
	r := &e.reporter
	for _, miss := range e.rules.Env.TakeMisses() {
		call := e.spellOut(miss)
		if r.missed[call] || e.withholdsReport() {
			continue
		}
		if r.missed == nil || len(r.missed) == maxSeen {
			r.missed = map[string]bool{}
		}
		r.missed[call] = true
		e.queueReport(Report{Subject: miss.Lookup, Err: fault.Invalidf("%s has no row, so it is 0; give the lookup that row, or a default", call)})
	}
}

// spellOut returns a call of a lookup as a formula would write it, with the names of enums.
func (e *Engine) spellOut(miss expr.Miss) string {
	keys := make([]string, len(miss.Keys))
	for i, x := range miss.Keys {
		keys[i] = e.format(x)
	}
	return expr.QuoteName(miss.Lookup) + "(" + strings.Join(keys, ", ") + ")"
}

type reporter struct {
	handler func(Report)
	queue   []Report
	// seen holds, by slot, the faults that were already reported.
	seen map[uint32]seenFaults
	// held is positive while handing out a report would be unsafe.
	held int
	// isMuted is set while values are evaluated that nobody has asked for. withheld counts the new faults that were not reported.
	isMuted  bool
	withheld int
	// hasLookups is set once any is loaded. missed has the misses that have been reported.
	hasLookups bool
	missed     map[string]bool
}

// The faults that are not those of one evaluation.
const (
	functionLoops = calc.Faults + iota
	cycle
	actingFault
)

// seenFaults is what has been reported of one entity.
type seenFaults struct {
	stamp  uint32
	faults map[faultKey]struct{}
}

// maxSeen is how many faults are remembered of one entity, whose formulas may be ever new.
const maxSeen = 1 << 12

type faultKey struct {
	attr     ID
	kind     calc.FaultKind
	text     string
	identity uint64
}

func faultError(f calc.Fault) error {
	switch f.Kind {
	case calc.TermNotFinite:
		return fmt.Errorf("%s is %w, so it is left out", f.Text, ErrNotFinite)
	case calc.TermPanicked:
		return fmt.Errorf("%s is left out after a %w: %v", f.Text, ErrPanic, f.Cause)
	case calc.DivisionByZero:
		return fault.New(ErrNotFinite, strings.TrimSpace("/= "+f.Text)+" divides by 0, so it is left out")
	case calc.ResultNotFinite:
		return fmt.Errorf("the result is %w, so the clamped base is served", ErrNotFinite)
	case calc.ReducerPanicked:
		return fmt.Errorf("the clamped base is served after a %w in the reducer: %v", ErrPanic, f.Cause)
	case calc.CrossedBounds:
		return fault.New(ErrBounds, "min is above max, so both are ignored")
	}
	return fault.New(ErrCycle, "a Go function's reads loop back to it, and bottom out on the clamped base")
}

// reportFaults reports and clears the faults of the node just evaluated.
func (e *Engine) reportFaults(at address) {
	for _, f := range e.evaluator.calc.Faults {
		if e.firstTime(at, faultKey{kind: f.Kind, text: f.Text}) {
			e.report(at.slot, at.attr, faultError(f))
		}
	}
	e.evaluator.calc.Faults = e.evaluator.calc.Faults[:0]
}

// firstTime reports whether an attribute has this fault for the first time, and remembers it.
func (e *Engine) firstTime(at address, k faultKey) bool {
	r := &e.reporter
	stamp := e.places[at.slot].stamp
	seen := r.seen[at.slot]
	k.attr = at.attr
	if _, known := seen.faults[k]; known && seen.stamp == stamp || e.withholdsReport() {
		return false
	}
	if seen.stamp != stamp || len(seen.faults) == maxSeen { // A rollback gives the slot to another entity without a despawn.
		if r.seen == nil {
			r.seen = map[uint32]seenFaults{}
		}
		seen = seenFaults{stamp, map[faultKey]struct{}{}}
		r.seen[at.slot] = seen
	}
	seen.faults[k] = struct{}{}
	return true
}

// withholdsReport is for a new fault. It reports whether that is to be neither told nor remembered, so that it is still news when it really happens.
func (e *Engine) withholdsReport() bool {
	if !e.reporter.isMuted && !e.isTrial() {
		return false
	}
	e.reporter.withheld++
	return true
}

// wouldReport calls evaluate with its reports withheld, and tells whether there were any.
func (e *Engine) wouldReport(evaluate func()) bool {
	r := &e.reporter
	e.reportMisses() // These are from before.
	before := r.withheld
	r.isMuted = true
	evaluate()
	e.reportMisses()
	r.isMuted = false
	return r.withheld > before
}

// report queues a report. The public call in progress delivers it as it ends.
func (e *Engine) report(slot uint32, attr ID, err error) {
	a := e.attributes(slot)
	e.queueReport(Report{a, a.String(), e.Name(attr), err})
}

func (e *Engine) deliverReports() {
	if len(e.reporter.queue) > 0 || e.reporter.hasLookups {
		e.drainReports()
	}
}

// reportRounds stops a report handler whose calls keep causing reports. What is left is delivered by a later call.
const reportRounds = 8

func (e *Engine) drainReports() {
	r := &e.reporter
	if r.held > 0 || e.inGameCode() || e.isRunningLines() {
		return
	}
	if r.hasLookups {
		e.reportMisses()
	}
	r.held++
	for round := 0; len(r.queue) > 0 && round < reportRounds; round++ {
		reports := r.queue
		r.queue = nil
		for _, report := range reports {
			r.handle(report)
		}
	}
	r.held--
}

func (r *reporter) handle(report Report) {
	log := func(err error) {
		slog.Warn("gauge: "+fmt.Sprint(err), "entity", report.Subject, "attribute", report.Attribute)
	}
	if r.handler == nil {
		log(report.Err)
	} else if err := guard(r.handler, report); err != nil {
		log(fmt.Errorf("the handler of %q: %w", report.Err, err))
	}
}

// guard calls game code and turns its panic into an error.
func guard[T any](fn func(T), arg T) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%w: %v", ErrPanic, p)
		}
	}()
	fn(arg)
	return nil
}
