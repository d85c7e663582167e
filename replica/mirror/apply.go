package mirror

import (
	"errors"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/replica/internal/message"
)

// Errors returned by [Mirror.Apply], for [errors.Is].
var (
	// ErrMissed is for a delta that does not follow on from what the mirror
	// has. A full state puts that right.
	ErrMissed = errors.New("missed a message")
	// ErrRepeated is for a message that is no newer than what the mirror has. It can be dropped.
	ErrRepeated = errors.New("repeated message")
	// ErrDamaged is for a message that was cut off or altered.
	ErrDamaged = errors.New("damaged message")
	// ErrVersion is for a message from a release with another format.
	ErrVersion = message.ErrVersion
)

// Apply takes in one message: a full state, and after that each delta in turn,
// or a newer full state. It returns the owner ids of the entities that were
// added, changed or removed, or whose effects did other than count down;
// for a full state, of all before and after it.
//
// On an error nothing changes. Apply does not keep data.
func (m *Mirror) Apply(data []byte) (changed []string, err error) {
	msg, err := message.Decode(data)
	if errors.Is(err, ErrVersion) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if err := m.checkOrder(&msg); err != nil {
		return nil, err
	}
	next, link := *m, message.Checksum(data)
	if msg.Full {
		next, link = empty(), msg.Link
	}
	if err := errors.Join(next.checkKeys(msg.Keys), next.checkEntities(&msg), next.checkEffects(&msg)); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if changed = next.commit(&msg); msg.Effects != nil {
		changed = next.commitEffects(&msg, changed)
	}
	if msg.Full {
		changed = append(changed, m.Owners()...)
		slices.Sort(changed)
		changed = slices.Compact(changed)
	}
	next.sequence, next.link = msg.Sequence, link
	*m = next
	return changed, nil
}

func empty() Mirror {
	return Mirror{started: true, keyNumbers: map[message.Key]uint64{}, byNumber: map[uint64]*entity{}, byOwner: map[string]*entity{}}
}

func (m *Mirror) checkOrder(msg *message.Message) error {
	switch {
	case m.started && msg.Sequence <= m.sequence:
		return fmt.Errorf("%w: got number %d, and the mirror is at %d", ErrRepeated, msg.Sequence, m.sequence)
	case msg.Full:
		return nil
	case !m.started:
		return fmt.Errorf("%w: got delta %d before any full state", ErrMissed, msg.Sequence)
	case msg.Sequence != m.sequence+1:
		return fmt.Errorf("%w: got delta %d in place of %d; ask for a full state", ErrMissed, msg.Sequence, m.sequence+1)
	case msg.Link != m.link:
		return fmt.Errorf("%w: delta %d is from another sender; ask for a full state", ErrMissed, msg.Sequence)
	}
	return nil
}

func (m *Mirror) checkKeys(keys []message.Key) error {
	seen := map[message.Key]bool{}
	for _, k := range keys {
		if _, known := m.keyNumbers[k]; known || seen[k] {
			return fmt.Errorf("attribute %.80q under query %.80q is named twice", k.Attribute, k.Query)
		}
		seen[k] = true
	}
	return nil
}

func (m *Mirror) checkEntities(msg *message.Message) error {
	added := map[string]bool{}
	for _, e := range msg.Entities {
		held := m.byNumber[e.Number]
		switch {
		case e.Action != message.Add && held == nil:
			return fmt.Errorf("entity %d was never added", e.Number)
		case e.Action != message.Add:
		case held != nil || m.byOwner[e.Owner] != nil || added[e.Owner]:
			return fmt.Errorf("entity %d, %.80q, is added twice", e.Number, e.Owner)
		default:
			added[e.Owner] = true
		}
		for _, v := range e.Values {
			if v.Key >= uint64(len(m.keys)+len(msg.Keys)) {
				return fmt.Errorf("entity %d has a value under key %d, which was never named", e.Number, v.Key)
			}
		}
	}
	return nil
}

// commit applies a message that has passed the checks.
func (m *Mirror) commit(msg *message.Message) (changed []string) {
	for _, k := range msg.Keys {
		m.keyNumbers[k], m.keys = uint64(len(m.keys)), append(m.keys, k)
	}
	changed = make([]string, 0, len(msg.Entities))
	for _, e := range msg.Entities {
		held := m.byNumber[e.Number]
		switch e.Action {
		case message.Add:
			held = &entity{owner: e.Owner, values: make(map[uint64]float64, len(e.Values))}
			m.byNumber[e.Number], m.byOwner[e.Owner] = held, held
		case message.Remove:
			delete(m.byNumber, e.Number)
			delete(m.byOwner, held.owner)
		}
		for _, v := range e.Values {
			if v.Removed {
				delete(held.values, v.Key)
			} else {
				held.values[v.Key] = v.X
			}
		}
		changed = append(changed, held.owner)
	}
	return changed
}
