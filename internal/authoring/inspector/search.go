package inspector

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
)

const (
	maxListed = 200
	// scanPerStep is how many entities one job looks at.
	scanPerStep = 10_000
)

// A listing is the answer to a search: the best matches, best first.
type listing struct {
	Entities []ref `json:"entities"`
	Matches  int   `json:"matches"`
	Scanned  int   `json:"scanned"`
	// Partial is set if the Updates stopped before the search was through.
	Partial bool `json:"partial"`
}

// A search goes through the world in steps, one to an Update.
type search struct {
	matcher
	// numbered is set if the text could match the number in the name of an
	// entity that has no owner id. Only then is it worth making those names.
	numbered bool

	ids  *ids
	from int // the index at which the next step starts

	// hits are the best so far. Once the list is full, only one better than worst can enter it.
	hits  []hit
	worst *hit
	found listing
}

type hit struct {
	entity gauge.Attributes
	fit    fit
	owner  string
	index  int
}

// compareHits puts those with an owner id before others that fit as well, so that a crowd cannot push them off the list.
func compareHits(a, b hit) int {
	switch {
	case a.fit != b.fit:
		return cmp.Compare(a.fit, b.fit)
	case a.owner == "" && b.owner == "":
		return a.index - b.index
	case a.owner == "":
		return 1
	case b.owner == "":
		return -1
	}
	return byName(a.owner, b.owner)
}

func newSearch(text string) *search {
	return &search{matcher: newMatcher(text), numbered: strings.ContainsAny(text, "#0123456789"), found: listing{Partial: true}}
}

func (in *Inspector) serveSearch(w http.ResponseWriter, r *http.Request) error {
	s := newSearch(r.URL.Query().Get("text"))
	for s.found.Partial {
		err := in.queue.do(r.Context(), func() error {
			s.step(in.engine, in.ids)
			return nil
		})
		if errors.Is(err, errPaused) && s.found.Scanned > 0 {
			break
		} else if err != nil {
			return err
		}
	}
	return reply(w, s.found)
}

func (s *search) step(e *gauge.Engine, ids *ids) {
	if s.ids != ids { // the first step, or the first in a new engine
		*s = *newSearch(s.text)
		s.ids = ids
	}
	s.found.Partial = s.scan(e)
	s.keepBest()
	s.found.Entities = slices.Grow(s.found.Entities[:0], len(s.hits))
	for _, h := range s.hits {
		if h.entity.Alive() {
			s.found.Entities = append(s.found.Entities, ids.ref(h.entity))
		}
	}
}

// scan looks at the next entities, and reports whether there are more.
func (s *search) scan(e *gauge.Engine) (more bool) {
	templates := map[*gauge.Template]fit{}
	stop := s.found.Scanned + scanPerStep
	for a := range e.Each {
		if a.Index() < s.from {
			continue
		}
		if s.found.Scanned == stop {
			s.from = a.Index()
			return true
		}
		s.found.Scanned++
		h := hit{entity: a, fit: s.fitOf(a, templates), owner: a.Owner(), index: a.Index()}
		if h.fit != noFit {
			s.add(h)
		}
	}
	return false
}

// fitOf looks for the text in the entity's name, and else in its template's.
func (s *search) fitOf(a gauge.Attributes, templates map[*gauge.Template]fit) fit {
	t := a.Template()
	ofTemplate, known := templates[t]
	if !known {
		ofTemplate = max(s.fit(t.Name()), fitByTemplate)
		templates[t] = ofTemplate
	}
	if a.Owner() != "" || s.numbered || t == nil && s.text != "" {
		return min(s.fit(a.String()), ofTemplate)
	}
	return ofTemplate
}

func (s *search) add(h hit) {
	s.found.Matches++
	if s.worst != nil && compareHits(h, *s.worst) > 0 {
		return
	}
	s.hits = append(s.hits, h)
	if len(s.hits) == 2*maxListed {
		s.keepBest()
	}
}

func (s *search) keepBest() {
	slices.SortFunc(s.hits, compareHits)
	if len(s.hits) >= maxListed {
		s.hits = s.hits[:maxListed]
		worst := s.hits[maxListed-1]
		s.worst = &worst
	}
}
