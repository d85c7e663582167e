package replica

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

// A candidate is an owner id that the next delta has to look at.
type candidate struct {
	owner string
	// included is set if Include has just said yes to the entity, and need not be asked twice.
	included bool
	// record is the id's, if that is at hand.
	record *record
}

// takeCandidates returns each candidate once. They are sorted, so that the
// bytes do not depend on the order of a tick's writes.
func (s *Sender) takeCandidates() []candidate {
	for _, a := range s.pending {
		s.consider(a, true)
	}
	s.pending = s.pending[:0]

	changes := s.changes.next()
	if s.enterByReconsider && len(changes) > len(s.byIndex) {
		for index := range s.byIndex {
			if c := s.changes.latest(index); c != nil && c.number >= changes[0].number {
				s.consider(c.entity, false)
			}
		}
	} else {
		for len(changes) > 0 {
			changes = s.sift(changes)
		}
	}

	slices.SortFunc(s.candidates, func(a, b candidate) int { return cmp.Compare(a.owner, b.owner) })
	return slices.CompactFunc(s.candidates, func(a, b candidate) bool { return a.owner == b.owner })
}

// consider notes the owner id that was last sent for the entity's index and,
// if the entity may enter or is the one that was sent, the id that it has now.
func (s *Sender) consider(a gauge.Attributes, mayEnter bool) {
	was, is := "", a.Owner()
	if r := s.byIndex[a.Index()]; r != nil {
		was, mayEnter = r.owner, mayEnter || r.entity == a
		s.candidates = append(s.candidates, candidate{owner: was, record: r})
	}
	if is != "" && is != was && mayEnter {
		s.candidates = append(s.candidates, candidate{owner: is})
	}
}

// sift is the one loop that a sender runs over other senders' changes too, so it
// does nothing for them but ask Include. If that panics, it returns the changes that are left.
func (s *Sender) sift(changes []change) (rest []change) {
	var i int
	defer func() {
		if p := recover(); p != nil {
			s.reportPanic(changes[i].entity, p)
			rest = changes[i+1:]
		}
	}()
	include, open := s.include, !s.enterByReconsider
	for i = range changes {
		switch c := &changes[i]; {
		case s.sent.Has(c.entity.Index()):
			if !c.superseded {
				s.consider(c.entity, open)
			}
		case open && c.sendable && include(c.entity):
			s.candidates = append(s.candidates, candidate{owner: c.entity.Owner(), included: true})
		}
	}
	return nil
}

// includes asks the game about an entity. If that panics, the entity stays in or out as it was.
func (s *Sender) includes(a gauge.Attributes, was bool) (include bool) {
	defer func() {
		if p := recover(); p != nil {
			include = was
			s.reportPanic(a, p)
		}
	}()
	return s.include(a)
}

func (s *Sender) reportPanic(a gauge.Attributes, p any) {
	s.engine.Report(gauge.Report{Entity: a, Subject: a.String(), Err: fmt.Errorf("replica's Include: %w: %v", gauge.ErrPanic, p)})
}
