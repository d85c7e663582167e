package inspector

import (
	"slices"
	"strconv"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

const (
	// maxJournals is how many entities are logged at once, one for each open page.
	maxJournals = 8
	// maxRecords is how many records a journal holds, and how many it takes from one Update.
	maxRecords = 200
	// maxDetails is the most roles, variables, rolls and writes that a record has of each.
	maxDetails = 12
	// journalLife is how long a journal goes on after it was last read.
	journalLife = 5 * time.Second
)

// A recorder keeps the log of the entities on show. While there are none it
// does not listen, so the engine makes no records.
type recorder struct {
	journals []*journal
	cancel   func()
	// numbered is the last number that was given out.
	numbered uint64
}

// A journal is the latest runs that one entity had a part in.
type journal struct {
	entity  gauge.Attributes
	records []record
	// start is the number before its first record, and count how many runs it has seen.
	start, count uint64
	taken        int // in this Update
	expires      time.Time
	// causes holds the depths of the runs under way that the entity has a part in.
	causes []int
}

type record struct {
	// Number rises from record to record, and Place counts this journal's runs, recorded or not.
	Number uint64  `json:"number"`
	Place  uint64  `json:"place"`
	Time   float64 `json:"time"`
	// Depth counts only the causes that are listed, or a run would seem to stem from the one above it.
	Depth     int          `json:"depth"`
	Kind      string       `json:"kind"`
	Name      string       `json:"name"`
	Part      string       `json:"part"`
	Entity    ref          `json:"entity"`
	Tags      string       `json:"tags"`
	Roles     []link       `json:"roles"`
	Variables []namedValue `json:"variables"`
	Rolls     []namedValue `json:"rolls"`
	Writes    []logWrite   `json:"writes"`
	More      int          `json:"more"`
	Error     string       `json:"error,omitempty"`
}

type namedValue struct {
	Name string `json:"name"`
	// Value is nil if it is not finite, as in a run that failed.
	Value *float64 `json:"value"`
}

type logWrite struct {
	Entity    ref     `json:"entity"`
	Attribute string  `json:"attribute"`
	Before    float64 `json:"before"`
	Wanted    float64 `json:"wanted"`
	After     float64 `json:"after"`
}

// A logPage is the records that the page does not have yet.
type logPage struct {
	// Start changes when the log was broken off and begun again.
	Start   uint64   `json:"start"`
	Records []record `json:"records"`
}

// readLog keeps an entity's journal going. A dead entity's can still be read, since it tells how it died.
func (in *Inspector) readLog(a gauge.Attributes, after string) *logPage {
	r := &in.log
	i := slices.IndexFunc(r.journals, func(j *journal) bool { return j.entity == a })
	if i < 0 && !a.Alive() {
		return nil
	}
	if i < 0 {
		if len(r.journals) == 0 {
			r.cancel = in.engine.OnRun(in.record)
		}
		r.numbered++
		i, r.journals = len(r.journals), append(r.journals, &journal{entity: a, start: r.numbered})
	}
	// The one read last goes to the end, so the one that nobody has read for longest gives way.
	j := r.journals[i]
	r.journals = append(slices.Delete(r.journals, i, i+1), j)
	r.journals = slices.Delete(r.journals, 0, max(len(r.journals)-maxJournals, 0))
	j.expires = in.queue.now().Add(journalLife)

	last, _ := strconv.ParseUint(after, 10, 64) // anything else asks for all
	first := len(j.records)
	for first > 0 && j.records[first-1].Number > last {
		first--
	}
	return &logPage{j.start, slices.Clone(j.records[first:])}
}

func (in *Inspector) record(run gauge.Run) {
	for _, j := range in.log.journals {
		for len(j.causes) > 0 && j.causes[len(j.causes)-1] >= run.Depth {
			j.causes = j.causes[:len(j.causes)-1]
		}
		if !hasPart(j.entity, &run) {
			continue
		}
		if j.count++; j.taken < maxRecords {
			j.taken++
			in.log.numbered++
			j.records = append(j.records[max(len(j.records)+1-maxRecords, 0):], in.newRecord(&run, j))
		}
		j.causes = append(j.causes, run.Depth)
	}
}

func hasPart(a gauge.Attributes, run *gauge.Run) bool {
	return run.Entity == a ||
		slices.ContainsFunc(run.Roles, func(role gauge.NamedEntity) bool { return role.Entity == a }) ||
		slices.ContainsFunc(run.Writes, func(w gauge.Write) bool { return w.Entity == a })
}

func (in *Inspector) newRecord(run *gauge.Run, j *journal) record {
	out := record{
		Number: in.log.numbered, Place: j.count, Time: run.Time.Seconds(), Depth: len(j.causes), Kind: string(run.Kind), Name: run.Name, Part: run.Part,
		Entity: in.ids.ref(run.Entity), Tags: in.queryText(run.Query),
	}
	if run.Err != nil {
		out.Error = run.Err.Error()
	}
	for _, role := range details(&out, run.Roles) {
		out.Roles = append(out.Roles, in.link(role.Name, role.Entity))
	}
	out.Variables, out.Rolls = namedValues(details(&out, run.Variables)), namedValues(details(&out, run.Rolls))
	for _, w := range details(&out, run.Writes) {
		// All of a run's writes to one base carry the same numbers.
		shown := logWrite{in.ids.ref(w.Entity), in.engine.Name(w.Attribute), w.Before, w.Wanted, w.After}
		if run.Err == nil && !slices.Contains(out.Writes, shown) {
			out.Writes = append(out.Writes, shown)
		}
	}
	return out
}

// details returns as many as a record holds, and counts the rest in it.
func details[T any](r *record, all []T) []T {
	kept, more := capped(all, maxDetails)
	r.More += more
	return kept
}

func namedValues(all []gauge.NamedValue) (out []namedValue) {
	for _, v := range all {
		shown := namedValue{Name: v.Name}
		if num.Finite(v.Value) {
			shown.Value = &v.Value
		}
		out = append(out, shown)
	}
	return out
}

// endUpdate ends the journals that nobody reads.
func (r *recorder) endUpdate(now time.Time) {
	r.journals = slices.DeleteFunc(r.journals, func(j *journal) bool {
		j.taken = 0
		return now.After(j.expires)
	})
	if len(r.journals) == 0 {
		r.stop()
	}
}

func (r *recorder) stop() {
	if r.cancel != nil {
		r.cancel()
	}
	r.journals, r.cancel = nil, nil
}
