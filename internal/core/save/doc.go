// Package save holds a game's state as plain records that know rules only by
// name, and the forms in which those are written. It checks what can be checked
// without rules; the engine resolves the names.
//
//   - Snapshots and exports: [Encoder] and [Read].
//   - Saves of bases: [WriteBases] and [ReadBases].
//   - Renamed and retired names: [Patch].
//
// The bytes of each version are described in docs/formats.md.
package save
