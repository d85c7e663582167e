package inspector

import (
	"crypto/rand"
	"hash/maphash"
	"strconv"

	"github.com/archegauge/arche-gauge/gauge"
)

// generationSize is how many ids are handed out or used before idle ones start to be forgotten.
const generationSize = 16384

// ids names entities for the browser. An id stands for a handle, which never
// comes to mean another entity. No id is made twice, not even by another run
// of the game, so a forgotten one means nothing rather than something else.
type ids struct {
	session string
	seed    maphash.Seed
	made    uint64
	// Each use moves an id to young. When that is full, old is dropped.
	young, old generation
}

type generation struct {
	entities map[string]gauge.Attributes
	ids      map[gauge.Attributes]string
}

func newIDs() *ids { return &ids{session: rand.Text()[:12], seed: maphash.MakeSeed()} }

// instance names a running effect. The page only compares such names, so a hash will do.
func (t *ids) instance(i gauge.Instance) string {
	return strconv.FormatUint(maphash.Comparable(t.seed, i), 36)
}

// A ref is how the page knows an entity. It is blank for a dead one.
type ref struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Owner    string `json:"owner,omitempty"`
	Template string `json:"template,omitempty"`
}

func (t *ids) ref(a gauge.Attributes) ref {
	if !a.Alive() {
		return ref{}
	}
	id, ok := t.young.ids[a]
	if !ok {
		if id, ok = t.old.ids[a]; !ok {
			t.made++
			id = t.session + "-" + strconv.FormatUint(t.made, 10)
		}
		t.keep(id, a)
	}
	return ref{id, a.String(), a.Owner(), a.Template().Name()}
}

// entity returns the zero value for an id that is unknown or forgotten.
func (t *ids) entity(id string) gauge.Attributes {
	if a, ok := t.young.entities[id]; ok {
		return a
	}
	return t.old.entities[id]
}

func (t *ids) keep(id string, a gauge.Attributes) {
	if t.young.ids == nil || len(t.young.ids) >= generationSize {
		t.old, t.young = t.young, generation{map[string]gauge.Attributes{}, map[gauge.Attributes]string{}}
	}
	t.young.entities[id], t.young.ids[a] = a, id
}
