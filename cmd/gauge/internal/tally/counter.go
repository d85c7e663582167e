package tally

// A counter adds up one run. When that ends, a counter with a key adds itself to
// its total, and one without adds itself to the counters that it feeds.
type counter struct {
	times          int64
	amount, excess float64
	feeds          []*counter

	key   Key
	total Count
}

// A ledger holds the counters, and knows which have moved, so that a run costs only what it touched.
type ledger struct {
	byKey map[Key]*counter
	// moved are those that have counted in this run, in the order in which they first did.
	moved []*counter
	// filled are those whose total is not empty.
	filled []*counter
}

func (l *ledger) counter(key Key) *counter {
	c := l.byKey[key]
	if c == nil {
		c = &counter{key: key}
		l.byKey[key] = c
	}
	return c
}

// feeding returns a counter that counts towards several keys at the price of one.
func (l *ledger) feeding(keys ...Key) *counter {
	c := &counter{}
	for _, key := range keys {
		c.feeds = append(c.feeds, l.counter(key))
	}
	return c
}

func (l *ledger) add(c *counter, times int64, amount float64) {
	if c.times == 0 {
		l.moved = append(l.moved, c)
	}
	c.times += times
	c.amount += amount
}

// closeRun moves what a run of some length counted into the totals.
func (l *ledger) closeRun(nanoseconds float64) {
	for _, c := range l.moved {
		for _, fed := range c.feeds {
			l.add(fed, c.times, c.amount)
			fed.excess += c.excess
		}
	}
	for _, c := range l.moved {
		if c.feeds != nil {
			continue
		}
		if c.total.Times == 0 {
			l.filled = append(l.filled, c)
		}
		c.total.Times += c.times
		c.total.Amount.Add(c.amount)
		c.total.Squares.AddSquare(c.amount)
		c.total.Timed.Add(float64(c.amount * nanoseconds))
		c.total.Excess.Add(c.excess)
	}
	l.dropRun()
}

func (l *ledger) dropRun() {
	for _, c := range l.moved {
		c.times = 0
		c.amount = 0
		c.excess = 0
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
