package inspector

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

// A journal is the latest runs that one entity had a part in, with all that they set off.
type journal struct {
	entity  gauge.Attributes
	records []record
	// start is the number before its first record, and read that of its last reading.
	start, read uint64
	// count is how many runs it has seen, listed or missed.
	count uint64
	taken int // in this Update
	// idle counts the last records while they are a period or a trigger that has done nothing so far.
	idle int
	// refused holds, by rule, the last refusal that was listed, until the rule succeeds.
	refused map[string]refusedOn
}

type refusedOn struct {
	entity ref
	reason string
}

func (j *journal) add(r record) {
	if r.Depth == 0 {
		j.close()
	}
	if j.repeats(r) {
		return
	}
	switch {
	case r.idle && r.Depth == 0:
		j.idle = 1
	case r.Refusal != "" && j.idle > 0:
		j.idle++
	default:
		j.idle = 0
	}
	j.count++
	j.taken++
	r.Place = j.count
	j.records = append(j.records, r)
}

// repeats reports whether a line was refused just as it was last time. A list of
// priorities is refused several times a second, which would push all else out of the log.
func (j *journal) repeats(r record) bool {
	if r.Refusal == "" {
		delete(j.refused, r.Name)
		return false
	}
	if !r.caused || r.Cancelled || j.idle > 0 {
		return false
	}
	before := j.refused[r.Name]
	j.refused[r.Name] = refusedOn{r.Entity, r.Refusal}
	return before == j.refused[r.Name]
}

// miss counts a run that there was no time to list.
func (j *journal) miss() {
	j.count++
	j.idle = 0
}

// close is called when a run and all that it set off are in. It takes back a period or a
// trigger that did nothing or was only refused: a rule that polls would fill the log with those.
func (j *journal) close() {
	j.records = newest(j.records[:len(j.records)-j.idle], maxRecords)
	j.count -= uint64(j.idle)
	j.idle = 0
}

// after returns a copy of the records that follow a number.
func (j *journal) after(number uint64) []record {
	first := len(j.records)
	for first > 0 && j.records[first-1].Number > number {
		first--
	}
	return slices.Clone(j.records[first:])
}
