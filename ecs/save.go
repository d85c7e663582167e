package gaugeecs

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

// MarshalJSON lets arche-serde save the plugin: a snapshot of the engine, and
// what each Attributes and Requirement component holds. Rules are not saved.
func (p *Plugin) MarshalJSON() ([]byte, error) { return p.core.Save() }

// UnmarshalJSON lets arche-serde load the plugin, into a world where Install
// was called and the rules were loaded. On an error the engine is as it was.
// If the entities or their Attributes were skipped, the attributes load without owners, ready for [Plugin.Adopt].
func (p *Plugin) UnmarshalJSON(data []byte) error { return p.core.Load(data, true) }
