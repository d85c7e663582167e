// Package gaugeecs puts attributes into an arche world.
//
// [gauge.Attributes] and [gauge.Requirement] are components that ordinary
// queries filter on and read. Writing attributes is no structural change, so a
// system may do it in the middle of a query.
//
//   - Set up: [Install], and [System] for arche-model.
//   - Give entities attributes: [Plugin.Spawn], [Plugin.SpawnWith], [Plugin.SpawnBatch], [Plugin.Attach], [Plugin.Adopt].
//   - Go between the two: [Plugin.Of], [Plugin.EntityOf].
//   - Each tick: [Plugin.Update].
//   - Keep plain structs in step with attributes: [Derive].
//   - Touch everyone: [Plugin.SetBasesWhere], [Plugin.ValuesWhere].
//   - Have arche listeners too: [Plugin.AddListener], [Plugin.Listener].
//   - Ask "what if": [Plugin.Preview].
//   - Save with arche-serde: [Plugin.MarshalJSON].
//
// An entity owns the attributes it got from a spawn, Attach or Adopt:
// removing the entity, or the component, despawns them. A handle that the game
// stores in a component itself is a copy. It reads and writes the same
// attributes, but frees nothing and feeds no derived component.
package gaugeecs
