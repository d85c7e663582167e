// Package gauge is an attribute engine for games: numbers such as Strength,
// MaxHealth and fire damage that depend on each other through formulas, across
// entities, filtered by tags. After any write, every read gives what working it
// out from scratch would.
//
// An [Engine] holds one world, and [Attributes] is the handle to one entity in
// it. The package knows no ECS; packages ecs and ecs/ark plug it into one.
// Names are interned by [Engine.ID], and the calls made every tick take ids.
// Writes return errors and then change nothing. Reads never fail.
//
// # By task
//
//   - Define rules: [Engine.LoadRules], [Engine.DefineTemplate], [Engine.DefineInstant],
//     [Engine.DefineEffect], [Engine.DefineFunc]; for one entity, [Attributes.Define].
//   - Make and remove entities: [Engine.Spawn], [Attributes.Despawn].
//   - Read: [Attributes.Get], [Attributes.Query], [Attributes.GetByName], [Attributes.Bounds],
//     [Engine.Values]; from many goroutines, [Engine.View].
//   - Write bases: [Attributes.SetBase], [Engine.SetBases], [Attributes.Do].
//   - Equip and unequip: [Attributes.Add], [Attributes.AddSet], [Attributes.RemoveSource], [Requirement].
//   - Read other entities: [Attributes.Link].
//   - Buffs and damage over time: [Attributes.Apply], [Attributes.Effects], [Attributes.Dispel], [Attributes.Advance].
//   - Once a tick: [Engine.Update].
//   - Hear of things: [Engine.OnChange], [Engine.Track], [Engine.Watch], [Engine.OnEffect], [Engine.SetReportHandler].
//   - Tooltips: [Attributes.Explain], [Engine.Sandbox].
//   - Save: [Engine.SaveBases], [Engine.SaveSnapshot], [Engine.Checkpoint], [Engine.Checksum], [Engine.Export].
package gauge
