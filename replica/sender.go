// Package replica is the server's side of replication. A [Sender] turns what
// changed in an engine into compact messages, and a [mirror.Mirror] on each
// client applies them without knowing the rules.
//
// Values arrive with the same bits. Entities are named by their owner ids, and
// one without an id is not sent. There is no networking here: the game carries
// each message whole and in order, over whatever it already uses.
package replica

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/replica/internal/message"
	"github.com/archegauge/arche-gauge/replica/mirror"
)

// Options choose what a [Sender] sends.
type Options struct {
	// Keys are the attributes to send, of the entities that have them. With
	// none, that is every attribute under the empty query.
	Keys []mirror.Key
	// Include chooses entities; nil takes all that have an owner id. It is
	// asked again when one of an entity's sent values changes, and after
	// [Sender.Reconsider]. It may read the engine. If it panics, that is
	// reported and the entity stays in or out as it was.
	Include func(gauge.Attributes) bool
}

// A Sender makes one stream of messages, for any number of mirrors. Clients
// that are to see different things need a Sender each. It belongs to the
// goroutine that uses the engine.
type Sender struct {
	engine  *gauge.Engine
	watch   *gauge.Watch
	include func(gauge.Attributes) bool
	keys    keyTable
	closed  bool

	// What the mirrors have.
	sequence   uint64
	link       uint32
	keysSent   int
	nextNumber uint64
	byOwner    map[string]*record
	owners     map[gauge.Attributes]string // the owner id that each entity was sent under

	pending []gauge.Attributes

	// Buffers for Delta.
	names            []string
	entities         []message.Entity
	current, changes []message.Value
	encoder          message.Encoder
}

// A record is an entity as it was last sent. It follows the owner id, which
// may pass from one entity to another, as when a snapshot is loaded.
type record struct {
	entity gauge.Attributes
	number uint64
	values []message.Value
}

// NewSender starts a stream at the engine's present state. It is an error if a
// key is blank, is given twice or names an unknown tag.
func NewSender(engine *gauge.Engine, options Options) (*Sender, error) {
	keys, err := newKeyTable(engine, options.Keys)
	if err != nil {
		return nil, err
	}
	s := &Sender{
		engine: engine, watch: engine.Watch(keys.chosen...), include: options.Include, keys: keys,
		byOwner: map[string]*record{}, owners: map[gauge.Attributes]string{}, pending: engine.Entities(),
	}
	s.Delta() // mirrors get this part from Full
	return s, nil
}

// Delta returns a message with what has changed since the last Delta, or nil
// if nothing has. Call it after an Update, on every tick or less often. Every
// mirror must get every delta; the slice is the caller's to keep.
func (s *Sender) Delta() []byte {
	if s.closed {
		return nil
	}
	s.entities, s.changes = s.entities[:0], s.changes[:0]
	for _, owner := range s.listedOwners() {
		s.compare(owner)
	}
	if len(s.entities) == 0 {
		return nil
	}
	s.sequence++
	data := s.encode(message.Message{Keys: s.keys.named[s.keysSent:], Entities: s.entities})
	s.link, s.keysSent = message.Checksum(data), len(s.keys.named)
	return data
}

// Full returns a message with the whole state as of the last [Sender.Delta], so
// the next delta follows on from it. It is the first message for every mirror,
// and the cure for a missed one. It changes nothing for the other mirrors.
func (s *Sender) Full() []byte {
	entities := make([]message.Entity, 0, len(s.byOwner))
	for owner, r := range s.byOwner {
		entities = append(entities, message.Entity{Number: r.number, Action: message.Add, Owner: owner, Values: r.values})
	}
	return s.encode(message.Message{Full: true, Keys: s.keys.named[:s.keysSent], Entities: entities})
}

// Reconsider has the next [Sender.Delta] ask Options.Include about these
// entities again, such as those that came into a player's sight or left it.
func (s *Sender) Reconsider(entities ...gauge.Attributes) {
	if !s.closed {
		s.pending = append(s.pending, entities...)
	}
}

// Close ends the stream, and its cost to the engine. Delta returns nil from then on.
func (s *Sender) Close() {
	s.watch.Close()
	s.closed = true
}

func (s *Sender) encode(m message.Message) []byte {
	m.Sequence, m.Link = s.sequence, s.link
	slices.SortFunc(m.Entities, func(a, b message.Entity) int { return cmp.Compare(a.Number, b.Number) })
	return s.encoder.Encode(&m)
}

// listedOwners returns the owner ids to look at again. They are sorted, so
// that the bytes do not depend on the order of a tick's writes.
func (s *Sender) listedOwners() []string {
	s.names = s.names[:0]
	s.pending = append(s.pending, s.watch.Take()...)
	for _, a := range s.pending {
		was, is := s.owners[a], a.Owner()
		if was != "" {
			s.names = append(s.names, was)
		}
		if is != "" && is != was {
			s.names = append(s.names, is)
		}
	}
	s.pending = s.pending[:0]
	slices.Sort(s.names)
	return slices.Compact(s.names)
}

// compare notes how the entity with an owner id differs from its record, and brings the record up to date.
func (s *Sender) compare(owner string) {
	r := s.byOwner[owner]
	a, alive := s.engine.ByOwner(owner)
	if !alive || !s.includes(a, r != nil) {
		if r != nil {
			s.release(r, owner)
			delete(s.byOwner, owner)
			s.entities = append(s.entities, message.Entity{Number: r.number, Action: message.Remove})
		}
		return
	}
	action := message.Change
	if r == nil {
		r, action = &record{number: s.nextNumber}, message.Add
		s.byOwner[owner] = r
		s.nextNumber++
	}
	if r.entity != a {
		s.release(r, owner)
		r.entity, s.owners[a] = a, owner
	}
	first := len(s.changes)
	s.current = s.keys.read(s.current[:0], a)
	s.changes = appendDifference(s.changes, r.values, s.current)
	if action == message.Add || len(s.changes) > first {
		r.values = append(r.values[:0], s.current...)
		s.entities = append(s.entities, message.Entity{Number: r.number, Action: action, Owner: owner, Values: s.changes[first:]})
	}
}

// includes asks the game about an entity. If that panics, the entity stays in or out as it was.
func (s *Sender) includes(a gauge.Attributes, was bool) (include bool) {
	if s.include == nil {
		return true
	}
	defer func() {
		if p := recover(); p != nil {
			include = was
			s.engine.Report(gauge.Report{Entity: a, Subject: a.String(), Err: fmt.Errorf("replica's Include: %w: %v", gauge.ErrPanic, p)})
		}
	}()
	return s.include(a)
}

// release parts a record from its entity, which may have gone to another record already.
func (s *Sender) release(r *record, owner string) {
	if s.owners[r.entity] == owner {
		delete(s.owners, r.entity)
	}
}

// appendDifference appends what turns old into current. All three are in order of key.
func appendDifference(changes, old, current []message.Value) []message.Value {
	for len(old)+len(current) > 0 {
		switch {
		case len(current) == 0 || len(old) > 0 && old[0].Key < current[0].Key:
			changes, old = append(changes, message.Value{Key: old[0].Key, Removed: true}), old[1:]
		case len(old) == 0 || current[0].Key < old[0].Key:
			changes, current = append(changes, current[0]), current[1:]
		default:
			if old[0].X != current[0].X {
				changes = append(changes, current[0])
			}
			old, current = old[1:], current[1:]
		}
	}
	return changes
}
