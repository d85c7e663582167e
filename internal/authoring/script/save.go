package script

import (
	"bytes"
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// A slot holds a save as the bytes that a game would write to disk.
type slot struct {
	data      []byte
	basesOnly bool
}

func (r *Runner) save(c *Command) error {
	write := r.engine.SaveSnapshot
	if c.basesOnly {
		write = r.engine.SaveBases
	}
	var data bytes.Buffer
	if err := write(&data); err != nil {
		return err
	}
	r.slots[notation.Unquote(c.Name.Value)] = slot{data.Bytes(), c.basesOnly}
	return nil
}

func (r *Runner) load(c *Command) error {
	saved, ok := r.slots[notation.Unquote(c.Name.Value)]
	if !ok {
		return unknown("slot", c.Name, r.slotNames)
	}
	if saved.basesOnly {
		_, err := r.engine.LoadBases(bytes.NewReader(saved.data))
		return err
	}
	_, err := r.engine.LoadSnapshot(bytes.NewReader(saved.data))
	return err
}

func (r *Runner) slotNames() []string { return slices.Sorted(maps.Keys(r.slots)) }

// A Checkpoint holds the state of a runner and of its engine. The zero value is ready to use.
type Checkpoint struct {
	engine  gauge.Checkpoint
	spawned map[string]gauge.Attributes
	slots   map[string]slot
}

// Checkpoint copies the state into c.
func (r *Runner) Checkpoint(c *Checkpoint) error {
	c.spawned, c.slots = maps.Clone(r.spawned), maps.Clone(r.slots)
	return r.engine.Checkpoint(&c.engine)
}

// Restore puts back the state of a checkpoint.
func (r *Runner) Restore(c *Checkpoint) error {
	clear(r.spawned)
	clear(r.slots)
	maps.Copy(r.spawned, c.spawned)
	maps.Copy(r.slots, c.slots)
	return r.engine.Restore(&c.engine)
}
