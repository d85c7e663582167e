package plugin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/archegauge/arche-gauge/gauge"
)

const saveVersion = 1

// A save is the engine's snapshot, and what the components held: they
// serialise as {} themselves, since a handle means nothing to another engine.
type save[E Entity] struct {
	Version  int    `json:"version"`
	Snapshot []byte `json:"snapshot"`
	// Count is how many entities the snapshot has.
	Count        int                   `json:"count"`
	Holders      []savedHolder[E]      `json:"holders"`
	Requirements []savedRequirement[E] `json:"requirements"`
}

type savedHolder[E Entity] struct {
	Entity E `json:"entity"`
	// Index is the place of the attributes in Engine.Entities.
	Index int  `json:"index"`
	Copy  bool `json:"copy,omitempty"`
}

type savedRequirement[E Entity] struct {
	Entity  E        `json:"entity"`
	Clauses []string `json:"clauses"`
}

// Save returns the plugin's state as JSON.
func (c *Core[E]) Save() ([]byte, error) {
	if !c.world.Installed() {
		return nil, ErrReset
	}
	var snapshot bytes.Buffer
	if err := c.Synced().SaveSnapshot(&snapshot); err != nil {
		return nil, err
	}
	all := c.engine.Entities()
	var places []int
	for i, a := range all {
		*at(&places, a.Index()) = i
	}
	s := save[E]{Version: saveVersion, Snapshot: snapshot.Bytes(), Count: len(all)}
	for _, entity := range c.world.Holders() {
		if a := c.Of(entity); a.Alive() && a.Engine() == c.engine {
			s.Holders = append(s.Holders, savedHolder[E]{entity, places[a.Index()], c.ownedBy(entity) != a})
		}
	}
	for _, entity := range c.world.Requirers() {
		if clauses := c.world.Requirement(entity).Clauses(); len(clauses) > 0 {
			s.Requirements = append(s.Requirements, savedRequirement[E]{entity, clauses})
		}
	}
	return json.Marshal(s)
}

// Load replaces the plugin's state. The world must already have the saved entities and their components.
// If skippable is set, it may lack one of the two components altogether, as after a serializer was told to skip it.
func (c *Core[E]) Load(data []byte, skippable bool) error {
	if !c.world.Installed() {
		return ErrReset
	}
	var s save[E]
	requirements, err := c.parse(data, &s, skippable)
	if err != nil {
		return fmt.Errorf("%w: %w", gauge.ErrSave, err)
	}
	var before gauge.Checkpoint // only the loaded snapshot can tell whether Count is true
	if err := c.engine.Checkpoint(&before); err != nil {
		return err
	}
	all, err := c.engine.LoadSnapshot(bytes.NewReader(s.Snapshot))
	if err != nil {
		return err
	}
	if len(all) != s.Count {
		err := fmt.Errorf("%w: it lists %d entities, and its snapshot has %d", gauge.ErrSave, s.Count, len(all))
		return errors.Join(err, c.engine.Restore(&before))
	}

	c.owners, c.doomed = owners[E]{}, nil
	for _, entity := range c.world.Holders() {
		*c.world.Attributes(entity) = gauge.Attributes{}
	}
	for _, h := range s.Holders {
		if *c.world.Attributes(h.Entity) = all[h.Index]; !h.Copy {
			c.pair(h.Entity, all[h.Index])
		}
	}
	for _, entity := range c.world.Requirers() {
		*c.world.Requirement(entity) = requirements[entity]
	}
	return nil
}

// parse checks all but the snapshot, and compiles the requirements.
func (c *Core[E]) parse(data []byte, s *save[E], skippable bool) (map[E]gauge.Requirement, error) {
	// A newer version may have another shape, so it speaks before the decoder does.
	err := json.Unmarshal(data, s)
	if s.Version > saveVersion || err == nil && s.Version < 1 {
		return nil, fmt.Errorf("it has version %d, and this release reads version %d", s.Version, saveVersion)
	}
	if err != nil {
		return nil, err
	}
	if skippable && len(c.world.Holders()) == 0 {
		s.Holders = nil
	}
	if skippable && len(c.world.Requirers()) == 0 {
		s.Requirements = nil
	}
	held, owned := map[E]bool{}, map[int]bool{}
	for _, h := range s.Holders {
		switch {
		case !c.alive(h.Entity) || c.world.Attributes(h.Entity) == nil:
			return nil, fmt.Errorf("the world has no entity %d with gauge.Attributes; load entities and components first", h.Entity.ID())
		case h.Index < 0 || h.Index >= s.Count:
			return nil, fmt.Errorf("entity %d has attributes number %d of %d", h.Entity.ID(), h.Index, s.Count)
		case held[h.Entity] || owned[h.Index] && !h.Copy:
			return nil, fmt.Errorf("entity %d, or its attributes, are listed twice", h.Entity.ID())
		}
		held[h.Entity], owned[h.Index] = true, owned[h.Index] || !h.Copy
	}
	requirements := map[E]gauge.Requirement{}
	for _, r := range s.Requirements {
		if !c.alive(r.Entity) || c.world.Requirement(r.Entity) == nil {
			return nil, fmt.Errorf("the world has no entity %d with a gauge.Requirement; load entities and components first", r.Entity.ID())
		}
		if requirements[r.Entity], err = c.engine.CompileRequirement(r.Clauses...); err != nil {
			return nil, fmt.Errorf("the requirement of entity %d: %w", r.Entity.ID(), err)
		}
	}
	return requirements, nil
}
