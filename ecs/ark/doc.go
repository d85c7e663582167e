// Package gaugeark puts attributes into an Ark world. It is the plugin of package
// [github.com/archegauge/arche-gauge/ecs] for arche's successor, with the same names and behaviour.
//
//   - Set up: [Install].
//   - Give entities attributes: [Plugin.Spawn], [Plugin.SpawnBatch], [Plugin.Attach], [Plugin.Adopt].
//   - Go between the two: [Plugin.Of], [Plugin.EntityOf].
//   - Each tick: [Plugin.Update].
//   - Keep plain structs in step with attributes: [Derive].
//   - Touch everyone: [Plugin.SetBasesWhere], [Plugin.ValuesWhere].
//   - Save: [Plugin.MarshalJSON].
//
// Removing an entity, or its [gauge.Attributes] component, despawns the
// attributes that it owns. A handle that the game stores itself, or that
// World.CopyEntity copies, owns nothing and feeds no derived component.
package gaugeark
