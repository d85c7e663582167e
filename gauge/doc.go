// Package gauge is an attribute engine for games: numbers such as Strength,
// MaxHealth and fire damage that depend on each other through formulas, across
// entities, filtered by tags, and the effects, triggers and abilities that act
// on them. After any write, every read gives what working it out from scratch would.
//
// An [Engine] holds one world, and [Attributes] is the handle to one entity in
// it. The package knows no ECS; packages ecs and ecs/ark plug it into one, and
// package rules loads it from files. Names are interned by [Engine.ID], and the
// calls made every tick take ids. Writes return errors and then change nothing.
// Reads never fail.
//
// # Rules
//
//   - Load and hot reload: [Engine.LoadRules], [Engine.CheckRules], [Engine.Rules].
//   - One at a time: [Engine.DefineTemplate], [Engine.DefineInstant], [Engine.DefineEffect],
//     [Engine.DefineAbility]; for one entity, [Attributes.Define].
//   - Find them again: [Engine.Template], [Engine.Instant], [Engine.Effect], [Engine.Ability].
//   - Let rules call Go: [Engine.DefineFunc], [Engine.DefineModifierFunc], [Engine.DefineReducer], [Engine.DefineTriggerFunc].
//   - Read icons and display names: [Template.Extra], [Effect.Extra], [Ability.Extra].
//
// # Values
//
//   - Make and remove entities: [Engine.Spawn], [Attributes.SetOwner], [Attributes.Despawn].
//   - Read: [Attributes.Get], [Attributes.Query], [Attributes.GetByName], [Attributes.Bounds],
//     [Engine.Values]; from many goroutines, [Engine.View].
//   - Evaluate a formula: [Attributes.Eval], [Engine.CompileExpression], [Requirement].
//   - Write bases: [Attributes.SetBase], [Engine.SetBases].
//   - Equip and unequip: [Attributes.Add], [Attributes.AddSet], [Attributes.RemoveSource].
//   - Read other entities: [Attributes.Link].
//   - Tooltips: [Attributes.Explain], [Engine.Sandbox].
//
// # Fights
//
//   - Hit and heal: [Attributes.Do], [Attributes.Evaluate].
//   - Buffs and damage over time: [Attributes.Apply], [Attributes.Dispel], [Attributes.DispelWith];
//     for a buff bar, [Attributes.Effects] and [Attributes.EachEffect].
//   - Procs, shields and death: [Trigger], [Attributes.Triggers].
//   - Abilities: [Attributes.Use]; for a button, [Attributes.Readiness]; for whom to aim at, [Ability.Roles].
//   - Rolls: [Engine.Seed].
//   - Time: [Engine.Update] once a tick, [Engine.UpdateUntil], [Engine.Now]; for turns, [Attributes.Advance].
//
// # Events
//
//   - Changes: [Engine.OnChange], [Engine.Track], [Engine.Watch].
//   - Fights: [Engine.OnEffect], [Engine.OnAbility]; the combat log, [Engine.OnRun] and [Engine.DeliverRuns].
//   - What went wrong: [Engine.SetReportHandler].
//   - For a package built on the engine: [Engine.OnUpdate], [Engine.OnLoad], [Local].
//
// # Saves
//
//   - Files: [Engine.SaveBases], [Engine.SaveSnapshot]; after a patch, [Renamed], [Retired] and [Engine.CheckSave].
//   - Zones: [Engine.Export], [Engine.Import].
//   - Rollback: [Engine.Checkpoint], [Engine.Restore]; after a peak, [Engine.Compact].
//   - Desyncs: [Engine.Hash] at every tick, [Engine.Checksum] across releases.
package gauge
