package script

import (
	"bytes"
	"maps"
	"slices"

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
