package replica

import "time"

// A client lives a little in the server's future: far enough that an input,
// stamped with the client's present, reaches the server before that moment
// comes. The server measures how far that is, and the client steers towards it.

const (
	// maxLead is how far a client may run ahead of the newest state that it has. It bounds the work of a replay.
	maxLead = 3 * time.Second
	// maxWait is the longest that the server plans to hold an input back. Beyond that, coming late is the lesser harm.
	maxWait = 500 * time.Millisecond
	// assumedJitter stands in for the measurements that a new connection does not have yet.
	assumedJitter = 150 * time.Millisecond
	// delayPeriod is how long a measurement counts at least. It counts for twice that at most.
	delayPeriod = 5 * time.Second
	// easing is how long a client takes to give up a lead that it no longer needs, at its first rate of slowing.
	easing = 2 * time.Second
)

// A delayMeter finds the offset to add to a client's clock. Each figure in it is a
// server time less a client time, so it includes the difference between the two clocks.
type delayMeter struct {
	started bool
	// clock is the newest client time that has arrived, and latest its delay.
	clock, latest time.Duration
	// The current period began at the server time since.
	since             time.Duration
	current, previous delayRange
}

type delayRange struct{ best, worst time.Duration }

// note measures a message that was sent at a client time and has arrived now.
func (m *delayMeter) note(clock, now time.Duration) {
	if !m.started {
		first := delayRange{now - clock, now - clock + assumedJitter}
		*m = delayMeter{started: true, clock: clock, latest: now - clock, since: now, current: first, previous: first}
		return
	}
	if clock < m.clock {
		return // it was overtaken by one that had all of its inputs
	}
	// The unluckiest input in this message was made just after the last one that arrived.
	// So its delay takes in loss and the pause between messages, as well as jitter.
	sample := delayRange{best: now - clock, worst: now - m.clock}
	m.clock, m.latest = clock, sample.best
	if (now - m.since).Abs() >= delayPeriod {
		m.since = now
		m.previous = m.current
		m.current = sample
	}
	m.current = m.current.join(sample)
}

func (r delayRange) join(other delayRange) delayRange {
	return delayRange{min(r.best, other.best), max(r.worst, other.worst)}
}

// offset returns the worst recent delay, with half the spread on top for a worse one to come.
func (m *delayMeter) offset() time.Duration {
	recent := m.current.join(m.previous)
	return min(recent.worst+(recent.worst-recent.best)/2, m.latest+maxWait)
}

// paced returns how much game time to let pass in a frame of dt, after which the client would be ahead of where it should be by so much.
// It catches up at once, since its inputs are late until then. It never goes back, which would repeat events.
func paced(dt, ahead time.Duration) time.Duration {
	if ahead <= 0 {
		return dt - ahead
	}
	share := min(float64(dt)/float64(easing), 1)
	return max(dt-time.Duration(float64(ahead)*share), 0)
}
