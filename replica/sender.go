package replica

import (
	"cmp"
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/bitset"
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
	// EnterByReconsider leaves an entity that is not being sent alone until
	// [Sender.Reconsider] names it, even if it is new or its values change. The
	// sender then costs what its own entities do, however busy the rest of the world is.
	EnterByReconsider bool
	// Effects also sends running effects, cooldowns and casts, for [mirror.Mirror.Effects].
	// The messages are then of version 2.
	Effects bool
}

// A Sender makes one stream of messages, for any number of mirrors. Clients
// that are to see different things need a Sender each. It belongs to the
// goroutine that uses the engine.
type Sender struct {
	engine                    *gauge.Engine
	changes                   *reader
	include                   func(gauge.Attributes) bool
	keys                      keyTable
	bars                      *bars // nil without Options.Effects
	enterByReconsider, closed bool

	// What the mirrors have.
	sequence   uint64
	link       uint32
	keysSent   int
	nextNumber uint64
	byOwner    map[string]*record
	// byIndex has the same records by Attributes.Index, and sent is a quicker test for one.
	byIndex map[int]*record
	sent    bitset.Set
	peak    int // the most records since the maps were made

	pending []gauge.Attributes

	// Buffers for Delta.
	candidates           []candidate
	entities             []message.Entity
	current, differences []message.Value
	encoder              message.Encoder
}

// A record is an entity as it was last sent. It follows the owner id, which
// may pass from one entity to another, as when a snapshot is loaded.
type record struct {
	owner  string
	entity gauge.Attributes
	number uint64
	values []message.Value
	bar    message.Bar
}

// NewSender starts a stream at the engine's present state. It is an error if a
// key is blank, is given twice or names an unknown tag. An attribute that the
// rules do not know goes to the report handler, at the next Update with an entity.
func NewSender(engine *gauge.Engine, options Options) (*Sender, error) {
	keys, err := newKeyTable(engine, options.Keys)
	if err != nil {
		return nil, err
	}
	s := &Sender{
		engine: engine, changes: follow(engine, keys.chosen, options.Effects), keys: keys,
		include: options.Include, enterByReconsider: options.EnterByReconsider,
		byOwner: map[string]*record{}, byIndex: map[int]*record{},
	}
	if s.include == nil {
		s.include = func(gauge.Attributes) bool { return true }
	}
	if options.Effects {
		s.bars = &bars{numbers: map[string]uint64{}}
	}
	for a := range engine.Each {
		if a.Owner() != "" && s.includes(a, false) {
			s.candidates = append(s.candidates, candidate{owner: a.Owner(), included: true})
		}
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
	s.entities, s.differences = s.entities[:0], s.differences[:0]
	rewound := s.bars != nil && s.bars.start(s.engine.Now())
	for _, c := range s.takeCandidates() {
		s.compare(c)
	}
	s.candidates = s.candidates[:0]
	if len(s.entities) == 0 && !rewound && (s.bars == nil || len(s.bars.changed) == 0) {
		return nil
	}
	m := message.Message{Keys: s.keys.named[s.keysSent:], Entities: s.entities}
	if b := s.bars; b != nil {
		m.Effects, b.namesSent = &message.Effects{Now: b.now, Names: b.names[b.namesSent:], Bars: b.changed}, len(b.names)
	}
	s.sequence++
	data := s.encode(m)
	s.link, s.keysSent = message.Checksum(data), len(s.keys.named)
	s.shrink()
	return data
}

// shrink gives back the room of a peak that has passed, which a map never does by itself.
func (s *Sender) shrink() {
	if s.peak = max(s.peak, len(s.byOwner)); oversized(s.peak, len(s.byOwner)) {
		s.byOwner, s.byIndex, s.peak = maps.Collect(maps.All(s.byOwner)), maps.Collect(maps.All(s.byIndex)), 0
		s.candidates, s.entities, s.differences, s.encoder = nil, nil, nil, message.Encoder{}
		s.sent.Compact()
		if s.bars != nil {
			s.bars.changed = nil
		}
	}
}

// Full returns a message with the whole state as of the last [Sender.Delta], so
// the next delta follows on from it. It is the first message for every mirror,
// and the cure for a missed one. It changes nothing for the other mirrors.
func (s *Sender) Full() []byte {
	m := message.Message{Full: true, Keys: s.keys.named[:s.keysSent], Entities: make([]message.Entity, 0, len(s.byOwner))}
	if b := s.bars; b != nil {
		m.Effects = &message.Effects{Now: b.now, Names: b.names[:b.namesSent]}
	}
	for owner, r := range s.byOwner {
		m.Entities = append(m.Entities, message.Entity{Number: r.number, Action: message.Add, Owner: owner, Values: r.values})
		if len(r.bar.Effects) > 0 {
			m.Effects.Bars = append(m.Effects.Bars, r.bar)
		}
	}
	return s.encode(m)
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
	if !s.closed {
		s.changes.close()
		s.changes, s.closed = nil, true
	}
}

func (s *Sender) encode(m message.Message) []byte {
	m.Sequence, m.Link = s.sequence, s.link
	slices.SortFunc(m.Entities, func(a, b message.Entity) int { return cmp.Compare(a.Number, b.Number) })
	if m.Effects != nil {
		slices.SortFunc(m.Effects.Bars, func(a, b message.Bar) int { return cmp.Compare(a.Entity, b.Entity) })
	}
	return s.encoder.Encode(&m)
}

// compare notes how the entity with an owner id differs from its record, and brings the record up to date.
func (s *Sender) compare(c candidate) {
	r, a, alive := c.record, gauge.Attributes{}, true
	if r != nil && r.entity.Owner() == c.owner {
		a = r.entity
	} else {
		r = s.byOwner[c.owner]
		a, alive = s.engine.ByOwner(c.owner)
	}
	if !alive || !c.included && !s.includes(a, r != nil) {
		if r != nil {
			s.remove(r)
		}
		return
	}
	action := message.Change
	if r == nil {
		r, action = &record{owner: c.owner, number: s.nextNumber}, message.Add
		s.byOwner[c.owner] = r
		s.nextNumber++
	}
	if r.entity != a {
		s.release(r)
		r.entity, s.byIndex[a.Index()] = a, r
		s.sent.Add(a.Index())
	}
	first := len(s.differences)
	s.current = s.keys.read(s.current[:0], a)
	s.differences = appendDifference(s.differences, r.values, s.current)
	if action == message.Add || len(s.differences) > first {
		r.values = append(r.values[:0], s.current...)
		s.entities = append(s.entities, message.Entity{Number: r.number, Action: action, Owner: c.owner, Values: s.differences[first:]})
	}
	if s.bars != nil {
		s.bars.compare(r)
	}
}

func (s *Sender) remove(r *record) {
	s.release(r)
	delete(s.byOwner, r.owner)
	s.entities = append(s.entities, message.Entity{Number: r.number, Action: message.Remove})
	if s.bars != nil {
		s.bars.forget(r)
	}
}

// release parts a record from its entity's index, which may have gone to another record already.
func (s *Sender) release(r *record) {
	if index := r.entity.Index(); s.byIndex[index] == r {
		delete(s.byIndex, index)
		s.sent.Remove(index)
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
