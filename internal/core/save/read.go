package save

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/wire"
)

// Read reads exactly one snapshot, of any version up to [Version]. What its
// version lacks is left zero.
func Read(r io.Reader) (snapshot *Snapshot, version int, err error) {
	payload, version, err := snapshotFormat().Open(r)
	if err != nil {
		return nil, 0, err
	}
	snapshot = new(Snapshot)
	if version == 1 {
		err = snapshot.readEntities(payload)
	} else {
		err = snapshot.readSections(payload)
	}
	if err != nil {
		return nil, version, err
	}
	return snapshot, version, nil
}

func (s *Snapshot) readSections(payload []byte) error {
	in := wire.NewReader(payload)
	for last := uint64(0); last == 0 || in.More(); {
		tag := in.Uint()
		body := in.Bytes()
		switch {
		case in.Failed():
			return in.Close()
		case tag == 0 || tag > uint64(lastSection):
			return fmt.Errorf("the snapshot has a section with the tag %d, which this release does not know; a later one may have written it", tag)
		case tag <= last || last == 0 && section(tag) != entitiesSection:
			return fmt.Errorf("section %q is repeated or out of order", section(tag))
		case last == 0:
			in.Fail(s.readEntities(body))
		default:
			if err := s.readSection(section(tag), body); err != nil {
				return fmt.Errorf("section %q: %w", section(tag), err)
			}
		}
		last = tag
	}
	return in.Close()
}

func (s *Snapshot) readEntities(body []byte) error {
	c := codec{in: wire.NewReader(body)}
	c.entities = c.in.Count()
	owners := map[string]bool{}
	numbers := map[uint64]bool{}
	for len(s.Entities) < c.entities {
		s.Entities = append(s.Entities, Entity{})
		e := &s.Entities[len(s.Entities)-1]
		c.entity(e)
		if e.Owner != strings.TrimSpace(e.Owner) || owners[e.Owner] || numbers[e.Born] {
			c.in.Fail(errors.New("its id is repeated or not trimmed"))
		}
		owners[e.Owner] = e.Owner != ""
		numbers[e.Born] = e.Born != 0
		if c.in.Failed() {
			return s.errorIn(len(s.Entities), c.in.Close())
		}
	}
	return c.in.Close()
}

// readSection reads any section but the entities, which must be there already.
func (s *Snapshot) readSection(tag section, body []byte) error {
	c := codec{in: wire.NewReader(body), entities: len(s.Entities)}
	if tag.isOfWorld() {
		c.world(tag, &s.World)
		return c.in.Close()
	}
	for last := 0; c.in.More(); {
		n := int(c.in.UpTo(uint64(len(s.Entities)), "the number of an entity"))
		if n <= last {
			c.in.Fail(fmt.Errorf("entity %d is repeated or out of order", n))
			break
		}
		c.addition(tag, &s.Entities[n-1])
		if c.in.Failed() {
			return s.errorIn(n, c.in.Close())
		}
		last = n
	}
	return c.in.Close()
}

func (s *Snapshot) errorIn(entity int, err error) error {
	return fmt.Errorf("entity %d %q: %w", entity, s.Entities[entity-1].Owner, err)
}
