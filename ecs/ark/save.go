package gaugeark

import (
	"io"

	"github.com/archegauge/arche-gauge/gauge"
)

// SaveSnapshot is [gauge.Engine.SaveSnapshot], after writing back the derived fields that moved.
func (p *Plugin) SaveSnapshot(w io.Writer) error { return p.core.Synced().SaveSnapshot(w) }

// SaveBases is [gauge.Engine.SaveBases], after writing back the derived fields that moved.
func (p *Plugin) SaveBases(w io.Writer) error { return p.core.Synced().SaveBases(w) }

// Export is [gauge.Engine.Export], after writing back the derived fields that moved.
func (p *Plugin) Export(w io.Writer, entities ...gauge.Attributes) error {
	return p.core.Synced().Export(w, entities...)
}

// Checkpoint is [gauge.Engine.Checkpoint], after writing back the derived fields that moved.
func (p *Plugin) Checkpoint(c *gauge.Checkpoint) error { return p.core.Synced().Checkpoint(c) }

// MarshalJSON saves a snapshot of the engine, and what each Attributes and
// Requirement component holds. Entities, other components and rules are the game's to save.
func (p *Plugin) MarshalJSON() ([]byte, error) { return p.core.Save() }

// UnmarshalJSON loads what MarshalJSON saved. The rules must be loaded, and the
// entities must be back with those two components at any value. On an error the engine is as it was.
func (p *Plugin) UnmarshalJSON(data []byte) error { return p.core.Load(data, false) }
