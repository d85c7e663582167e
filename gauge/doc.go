// Package gauge is an attribute engine for games: numbers such as Strength,
// MaxHealth and fire damage that depend on each other through formulas, across
// entities, filtered by tags, and the effects, triggers and abilities that act
// on them. After any write, every read gives what working it out from scratch would.
//
// An [Engine] holds one world, and [Attributes] is the handle to one entity in
// it. The package knows no ECS; packages ecs and ecs/ark plug it into one, and
// package rules loads it from files. Writes return errors and then change nothing.
// Reads never fail.
//
// # The twenty calls that a game needs
//
//   - Start: [New], then rules.Load. [Engine.ID] turns a name into the id that the other calls take.
//   - Find rules: [Engine.Template], [Engine.Instant], [Engine.Effect], [Engine.Ability].
//     The command "gauge gen" writes these look-ups for you.
//   - Make and remove entities: [Engine.Spawn], [Attributes.Despawn]. Tie them together with [Attributes.Link].
//   - Read and write: [Attributes.Get], [Attributes.SetBase].
//   - Equip and unequip: [Attributes.Add], [Attributes.RemoveSource].
//   - Fight: [Attributes.Do], [Attributes.Apply], [Attributes.Use].
//   - Once a tick: [Engine.Update].
//   - Hear of changes: [Engine.OnChange].
//   - Show what something would do: [Engine.Preview].
//
// # Which one to pick
//
// To learn of changes, use [Engine.OnChange], which calls you with the old and the new value. If your game
// polls, [Engine.Track] keeps the same changes until you ask. [Engine.Watch] only says which entities to look at again, and is for plugins.
//
// To find a desync, compare [Engine.Hash] at every tick: it costs what has changed. [Engine.Checksum]
// visits every entity, and is for comparing two releases.
//
// To ask "what if", use [Engine.Preview]. A [Sandbox] is for another goroutine, or for a copy that is to last.
// [Attributes.Evaluate] is for a game that changes the writes of a simple instant before they are made.
//
// To save what a player owns, use [Engine.Export]. [Engine.SaveSnapshot] saves the whole world, and
// [Engine.SaveBases] only the bases, as JSON. For rollback in memory, use [Engine.Checkpoint].
//
// # When you need more
//
//   - Tags and bounds: [Attributes.Query], [Attributes.Bounds]. Any formula: [Attributes.Eval], [Requirement].
//   - Crowds: [Engine.SetBases], [Engine.Values], [Engine.Reserve], [Engine.Compact]. From many goroutines: [Engine.View].
//   - Summons and parties: [Engine.SpawnWith], [Attributes.AddLink], [Attributes.RemoveLink].
//   - Items: [Attributes.AddSet], [Attributes.SetSourceEnabled].
//   - Tooltips: [Attributes.Describe], [Attributes.Explain], [Template.Extra].
//   - Buff bars and buttons: [Attributes.Effects], [Attributes.Readiness], [Attributes.Dispel].
//   - Turns: [Attributes.Advance]. Rolls: [Engine.Seed].
//   - Events: [Engine.OnEffect], [Engine.OnAbility]. The combat log: [Engine.OnRun]. What went wrong: [Engine.SetReportHandler].
//   - Saves: [Attributes.SetOwner], [Engine.Import]. After a patch: [Renamed], [Retired], [Engine.CheckSave].
//   - Rules in Go: [Engine.LoadRules], [Engine.DefineTemplate] and its kin. Package spec has their fields.
//   - Go in rules: [Engine.DefineFunc], [Engine.DefineTriggerFunc], [Engine.DefineModifierFunc], [Engine.DefineReducer].
//
// # For authors of plugins and tools
//
// A game needs none of these.
//
//   - Keep a copy current: [Engine.Watch], [Engine.OnUpdate], [Engine.OnLoad], [Engine.Previewing], [Attributes.Index], [Local].
//   - Predict on a client: [Engine.Overwrite], [Engine.Silently].
//   - Simulate and inspect: [Engine.SetProbe], [Engine.UpdateUntil], [Expression.Gate], [Engine.Periods], [Engine.Draws], [Engine.TraceLines], [Attributes.Triggers], [Engine.Stats].
//   - Check names: [Engine.Defines], [Engine.Mentions], [Engine.Rules], [Engine.Report].
package gauge
