package main

import "time"

// A link stands in for one direction of a network. It takes 100 ms, loses every
// fifth message, and holds every third back until the next has overtaken it.
type link struct {
	sent     int
	arriving map[time.Duration][][]byte
}

func (l *link) send(now time.Duration, message []byte) {
	l.sent++
	if message == nil || l.sent%5 == 0 {
		return
	}
	arrival := now + 2*tick
	if l.sent%3 == 0 {
		arrival += 2 * tick
	}
	if l.arriving == nil {
		l.arriving = map[time.Duration][][]byte{}
	}
	l.arriving[arrival] = append(l.arriving[arrival], message)
}

func (l *link) arrivals(now time.Duration) [][]byte {
	messages := l.arriving[now]
	delete(l.arriving, now)
	return messages
}
