package compile

import (
	"slices"
	"sync"

	"github.com/archegauge/arche-gauge/gauge/spec"
)

// A Roll is an input of a formula that is drawn at each evaluation.
type Roll struct {
	spec.RollSite
	Kind      RollKind
	Arguments []*Formula
	// Position tells it from the other rolls of its formula, those inside their arguments included.
	Position int
}

// A RollKind says which function a roll is.
type RollKind uint8

// The rolls.
const (
	RandomRoll RollKind = iota
	ChanceRoll
	WholeRoll
	DiceRoll
	PickRoll
)

// IsCounted reports whether the roll has a few outcomes, which a probe is told of.
func (r *Roll) IsCounted() bool { return r.Kind == ChanceRoll || r.Kind == PickRoll }

func (c *Catalog) newRoll(function, text string, site *spec.Site) *Roll {
	kind := RollKind(slices.Index([]string{"random", "chance", "roll", "dice", "pick"}, function))
	index := int(c.rolls.Add(1)) - 1
	return &Roll{RollSite: spec.RollSite{Text: text, Pick: kind == PickRoll, Site: site, Index: index}, Kind: kind}
}

// A Stream names the rolls of one rule. Each entity has its own sequence for each stream.
type Stream struct {
	StreamName
	// Number tells the streams of a catalog apart. It is never 0.
	Number uint32
}

// A StreamName is what goes into the key of a stream, and what saves call it.
type StreamName struct{ Kind, Name, Part string }

type streamTable struct {
	mutex    sync.Mutex
	all      map[StreamName]*Stream
	byNumber []*Stream
}

// Stream returns the one stream that has a name. A rule keeps its stream across a hot reload.
func (c *Catalog) Stream(kind, name, part string) *Stream {
	t := &c.streams
	t.mutex.Lock()
	defer t.mutex.Unlock()
	key := StreamName{kind, name, part}
	stream := t.all[key]
	if stream != nil {
		return stream
	}
	if t.all == nil {
		t.all = map[StreamName]*Stream{}
	}
	stream = &Stream{StreamName: key, Number: uint32(len(t.all) + 1)}
	t.all[key] = stream
	t.byNumber = append(t.byNumber, stream)
	return stream
}

// StreamAt returns a stream by its number.
func (c *Catalog) StreamAt(number uint32) *Stream {
	c.streams.mutex.Lock()
	defer c.streams.mutex.Unlock()
	return c.streams.byNumber[number-1]
}
