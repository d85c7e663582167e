package tally

import "github.com/archegauge/arche-gauge/gauge"

// A counter adds up one run. When that ends, a counter with a key adds itself to
// its total, and one without adds itself to the counters that it feeds.
type counter struct {
	gauge.Counter
	feeds []*counter
	// countsRuns is set if its amount is how often it has counted.
	countsRuns bool
	// stretch is only used by an uptime.
	stretch gauge.Uptime

	key   Key
	total Count
}

// A ledger holds the counters, and knows which have moved, so that a run costs only what it touched.
type ledger struct {
	// all is by the index of each.
	all   []*counter
	byKey map[Key]*counter
	// moved are those that have counted in this run, in the order in which they first did.
	moved []*counter
	// filled are those whose total is not empty.
	filled []*counter
}

func (l *ledger) newCounter() *counter {
	c := &counter{Counter: gauge.Counter{Index: len(l.all)}}
	l.all = append(l.all, c)
	return c
}

func (l *ledger) counter(key Key) *counter {
	c := l.byKey[key]
	if c == nil {
		c = l.newCounter()
		c.key = key
		l.byKey[key] = c
	}
	return c
}

// feeding returns a counter that counts towards several keys at the price of one.
func (l *ledger) feeding(keys ...Key) *counter {
	c := l.newCounter()
	for _, key := range keys {
		c.feeds = append(c.feeds, l.counter(key))
	}
	return c
}

// Counts notes that the engine is about to move a counter for the first time in this run.
func (l *ledger) Counts(c *gauge.Counter) { l.moved = append(l.moved, l.all[c.Index]) }

func (l *ledger) add(c *counter, times int64, amount float64) {
	if c.Times == 0 {
		l.moved = append(l.moved, c)
	}
	c.Times += times
	c.Amount += amount
}

// Counted is what a run had counted at some point. Its zero value is nothing.
type Counted struct{ readings []reading }

type reading struct {
	gauge.Counter
	stretch gauge.Uptime
}

// SoFar returns what the present run has counted.
func (l *ledger) SoFar() Counted {
	readings := make([]reading, len(l.moved))
	for i, c := range l.moved {
		readings[i] = reading{c.Counter, c.stretch}
	}
	return Counted{readings}
}

// countAgain is for a run that has counted nothing yet.
func (l *ledger) countAgain(earlier Counted) {
	for _, r := range earlier.readings {
		c := l.all[r.Index]
		c.Counter = r.Counter
		c.stretch = r.stretch
		l.moved = append(l.moved, c)
	}
}

// closeRun moves what a run of some length counted into the totals.
func (l *ledger) closeRun(nanoseconds float64) {
	for _, c := range l.moved {
		if c.countsRuns {
			c.Amount = float64(c.Times)
		}
		for _, fed := range c.feeds {
			l.add(fed, c.Times, c.Amount)
			fed.Excess += c.Excess
		}
	}
	for _, c := range l.moved {
		if c.feeds != nil {
			continue
		}
		if c.total.Times == 0 {
			l.filled = append(l.filled, c)
		}
		c.total.Times += c.Times
		c.total.Amount.Add(c.Amount)
		c.total.Squares.AddSquare(c.Amount)
		c.total.Timed.Add(float64(c.Amount * nanoseconds))
		c.total.Excess.Add(c.Excess)
	}
	l.dropRun()
}

func (l *ledger) dropRun() {
	for _, c := range l.moved {
		c.Times = 0
		c.Amount = 0
		c.Excess = 0
	}
	l.moved = l.moved[:0]
}

// MoveTo adds the runs that have ended to some totals, and forgets them.
func (l *ledger) MoveTo(totals Totals) {
	for _, c := range l.filled {
		totals.add(c.key, &c.total)
		c.total.Times = 0
		c.total.Amount.Reset()
		c.total.Squares.Reset()
		c.total.Timed.Reset()
		c.total.Excess.Reset()
	}
	l.filled = l.filled[:0]
}
