package inspector

import (
	"bytes"
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/gauge"
)

const (
	maxListed = 200
	// scanPerStep is how many entities one job looks at.
	scanPerStep = 10_000
)

// A listing is the answer to a search.
type listing struct {
	Entities []ref `json:"entities"`
	Matches  int   `json:"matches"`
	Scanned  int   `json:"scanned"`
	// Partial is set if the Updates stopped before the search was through.
	Partial bool `json:"partial"`
}

// A search goes through the world in steps, one to an Update.
type search struct {
	text string
	// folded is the text in lower case, and scratch the last name that was compared with it.
	folded, scratch []byte
	// numbered is set if the text could match the number in the name of an
	// entity that has no owner id. Only then is it worth making those names.
	numbered bool

	ids  *ids
	from int // the index at which the next step starts
	done bool

	exact gauge.Attributes
	// Entities with an owner id are kept apart, so that a crowd cannot push them off the list.
	owned, others    []ref
	matches, scanned int
}

func newSearch(text string) *search {
	text = strings.TrimSpace(text)
	return &search{text: text, folded: []byte(strings.ToLower(text)), numbered: strings.ContainsAny(text, "#0123456789")}
}

func (in *Inspector) serveSearch(w http.ResponseWriter, r *http.Request) error {
	s := newSearch(r.URL.Query().Get("text"))
	for !s.done {
		err := in.queue.do(r.Context(), func() error {
			s.step(in.engine, in.ids)
			return nil
		})
		if errors.Is(err, errPaused) && s.scanned > 0 {
			break
		} else if err != nil {
			return err
		}
	}
	return reply(w, s.listing())
}

func (s *search) step(e *gauge.Engine, ids *ids) {
	if s.ids != ids { // the first step, or the first in a new engine
		*s = *newSearch(s.text)
		s.ids = ids
		if a, ok := e.ByOwner(s.text); ok {
			s.exact = a
			s.add(a)
		}
	}
	templates := map[*gauge.Template]bool{}
	stop := s.scanned + scanPerStep
	for a := range e.Each {
		if a.Index() < s.from {
			continue
		}
		if s.scanned == stop {
			s.from = a.Index()
			return
		}
		if s.scanned++; a != s.exact && s.finds(a, templates) {
			s.add(a)
		}
	}
	s.done = true
}

// finds reports whether the text is in the entity's name or its template's.
func (s *search) finds(a gauge.Attributes, templates map[*gauge.Template]bool) bool {
	if s.text == "" {
		return true
	}
	t := a.Template()
	found, known := templates[t]
	if !known {
		found = s.isIn(t.Name())
		templates[t] = found
	}
	if owner := a.Owner(); owner != "" {
		return found || s.isIn(owner)
	}
	return found || (s.numbered || t == nil) && s.isIn(a.String())
}

// isIn folds the name by hand, since strings.ToLower would leave the game garbage for each entity.
func (s *search) isIn(name string) bool {
	s.scratch = s.scratch[:0]
	for _, r := range name {
		s.scratch = utf8.AppendRune(s.scratch, unicode.ToLower(r))
	}
	return bytes.Contains(s.scratch, s.folded)
}

func (s *search) add(a gauge.Attributes) {
	s.matches++
	list := &s.others
	if a.Owner() != "" {
		list = &s.owned
	}
	if len(*list) < maxListed {
		*list = append(*list, s.ids.ref(a))
	}
}

// listing puts an exact match first, then the other owner ids by name, then the rest.
func (s *search) listing() listing {
	inexact := s.owned
	if s.exact != (gauge.Attributes{}) {
		inexact = s.owned[1:]
	}
	slices.SortFunc(inexact, func(a, b ref) int { return byName(a.Name, b.Name) })
	entities, _ := capped(slices.Concat(s.owned, s.others), maxListed)
	return listing{entities, s.matches, s.scanned, !s.done}
}

// byName puts orc2 before orc10.
func byName(a, b string) int {
	stem := func(name string) string { return strings.ToLower(strings.TrimRight(name, "0123456789")) }
	return cmp.Or(cmp.Compare(stem(a), stem(b)), len(a)-len(b), cmp.Compare(a, b))
}
