package inspector

import (
	"slices"
	"strconv"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

const (
	// maxJournals is how many entities are logged at once.
	maxJournals = 32
	// maxRecords is how many records a journal holds.
	maxRecords = 500
	// maxTaken is how many records a journal takes from one Update of a game.
	maxTaken = 200
	// logLife is how long a game is logged after a page last looked.
	logLife = 5 * time.Second
	// busyRuns is the number of runs in one Update that makes a game busy for logLife.
	busyRuns = 2000
)

// A recorder keeps a journal for each entity that a page has shown and, while there
// is room, for each other that takes part in a run. So a page that turns to another
// entity finds its past. While no page looks at a game, the recorder does not
// listen, and the engine makes no records.
type recorder struct {
	// thorough is set for a world that exists to be watched. It is logged from its start, whatever that costs.
	thorough bool
	journals map[gauge.Attributes]*journal
	// cancels end the listening. They are nil while there is none.
	cancels []func()
	// untrace is nil while the recorder does not ask for lines.
	untrace func()
	expires time.Time
	// A busy game pays only for the entities that were shown, and not for their lines.
	busy      bool
	busyUntil time.Time
	runs      int // in this Update

	// chain holds, for each run under way by its depth, the journals that list it.
	chain [][]mention
	// broken holds the casts that were broken in this Update, until their place among its runs comes.
	broken []gauge.AbilityEvent
	// numbered is the last number that was given out, to a record, a journal or a reading.
	numbered uint64
}

// A mention is a journal that lists a run, and how deep.
type mention struct {
	journal *journal
	depth   int
}

// A logPage is the records that the page does not have yet.
type logPage struct {
	// Start changes when the log was broken off and begun again.
	Start   uint64   `json:"start"`
	Records []record `json:"records"`
}

func (r *recorder) nextNumber() uint64 {
	r.numbered++
	return r.numbered
}

// listen starts the log, unless it is going.
func (in *Inspector) listen() {
	r := &in.log
	if r.cancels != nil {
		return
	}
	r.journals = map[gauge.Attributes]*journal{}
	r.cancels = []func(){in.engine.OnRun(in.record), in.engine.OnAbility(r.noteBrokenCast)}
	r.trace(in.engine, true)
}

// trace has the engine trace lines, or puts back what the game had chosen.
func (r *recorder) trace(e *gauge.Engine, on bool) {
	switch {
	case on && r.untrace == nil:
		was := e.TraceLines(true)
		r.untrace = func() { e.TraceLines(was) }
	case !on && r.untrace != nil:
		r.untrace()
		r.untrace = nil
	}
}

func (r *recorder) stop() {
	for _, cancel := range r.cancels {
		cancel()
	}
	if r.untrace != nil {
		r.untrace()
	}
	*r = recorder{thorough: r.thorough, numbered: r.numbered}
}

// readLog keeps the log going, and returns an entity's records after a number.
// A dead entity's can still be read, since they tell how it died.
func (in *Inspector) readLog(a gauge.Attributes, after string) *logPage {
	r := &in.log
	in.listen()
	r.expires = in.queue.now().Add(logLife)
	j := r.journals[a]
	if j == nil && !a.Alive() {
		return nil
	}
	if j == nil {
		r.makeRoom()
		j = r.open(a)
	}
	j.read = r.nextNumber()
	last, _ := strconv.ParseUint(after, 10, 64) // anything else asks for all
	return &logPage{Start: j.start, Records: j.after(last)}
}

func (r *recorder) open(a gauge.Attributes) *journal {
	j := &journal{entity: a, start: r.nextNumber(), refused: map[string]refusedOn{}}
	r.journals[a] = j
	return j
}

// makeRoom ends the journal that nobody has read for longest, if no more can be opened.
func (r *recorder) makeRoom() {
	if len(r.journals) < maxJournals {
		return
	}
	var idlest *journal
	for _, j := range r.journals {
		if idlest == nil || j.read < idlest.read {
			idlest = j
		}
	}
	delete(r.journals, idlest.entity)
}

// record lists a run in the journals of those that have a part in it, and in all that list its cause.
func (in *Inspector) record(run gauge.Run) {
	r := &in.log
	r.runs++
	if run.Depth == 0 {
		in.recordBrokenCasts(run.Time - 1)
	}
	for len(r.chain) <= run.Depth {
		r.chain = append(r.chain, nil)
	}
	mentions := r.chain[run.Depth][:0]
	if run.Depth > 0 {
		for _, cause := range r.chain[run.Depth-1] {
			mentions = append(mentions, mention{cause.journal, cause.depth + 1})
		}
	}
	mentions = r.mention(mentions, run.Entity)
	for _, role := range run.Roles {
		mentions = r.mention(mentions, role.Entity)
	}
	for _, write := range run.Writes {
		mentions = r.mention(mentions, write.Entity)
	}
	r.chain[run.Depth] = mentions
	if len(mentions) > 0 {
		in.enter(run, mentions)
	}
}

// mention adds an entity's journal to a list, if it has one or can be given one.
func (r *recorder) mention(mentions []mention, a gauge.Attributes) []mention {
	j := r.journals[a]
	if j == nil && !r.busy && len(r.journals) < maxJournals && a.Alive() {
		j = r.open(a)
	}
	if j == nil || slices.ContainsFunc(mentions, func(m mention) bool { return m.journal == j }) {
		return mentions
	}
	return append(mentions, mention{journal: j})
}

// enter makes the record of a run, once, for the journals that have room for it.
func (in *Inspector) enter(run gauge.Run, mentions []mention) {
	var made record
	for _, m := range mentions {
		j := m.journal
		if j.taken >= maxTaken && !in.log.thorough {
			j.miss()
			continue
		}
		if made.Number == 0 {
			made = in.newRecord(&run)
		}
		made.Depth = m.depth
		j.add(made)
	}
}

func (r *recorder) noteBrokenCast(event gauge.AbilityEvent) {
	if event.Kind == gauge.AbilityBroken {
		r.broken = append(r.broken, event)
	}
}

// recordBrokenCasts lists those up to a time. The engine has no run for them, since no lines ran.
func (in *Inspector) recordBrokenCasts(until time.Duration) {
	r := &in.log
	for len(r.broken) > 0 && r.broken[0].Time <= until {
		event := r.broken[0]
		r.broken = r.broken[1:]
		run := gauge.Run{Time: event.Time, Kind: gauge.RunAbility, Name: event.Ability.Name(), Part: "broken", Entity: event.Entity}
		in.enter(run, r.mention(nil, event.Entity))
	}
}

// closeLog completes the journals after the runs of an Update, and ends a log that nobody reads.
func (in *Inspector) closeLog() {
	r, now := &in.log, in.queue.now()
	in.recordBrokenCasts(in.engine.Now())
	for a, j := range r.journals {
		j.close()
		j.taken = 0
		if j.read == 0 && !a.Alive() {
			delete(r.journals, a)
		}
	}
	if r.thorough {
		return
	}
	if r.runs > busyRuns {
		r.busyUntil = now.Add(logLife)
	}
	r.runs = 0
	r.busy = now.Before(r.busyUntil)
	r.trace(in.engine, !r.busy)
	// A paused game runs nothing, so its log costs nothing however long the page is away.
	if now.After(r.expires) && !in.pace.paused {
		r.stop()
	}
}
