// Package save holds a game's state as plain records that know rules only by
// name, and the forms in which those are written. It checks what can be checked
// without rules; the engine resolves the names.
//
//   - Snapshots and exports: [Encoder] and [Read].
//   - Saves of bases: [WriteBases] and [ReadBases].
//   - Renamed and retired names: [Patch].
//
// # The snapshot format
//
// The frame is GAUGESNP, the version and the payload's length as little-endian
// uint32, the payload, and the CRC-32 (IEEE) of all that.
//
// Integers and flags are varints as in encoding/binary; int marks the signed
// ones. A float is eight bytes, little-endian. A string is 0, a length and the
// bytes the first time, and after that its number, counting from 1. [x] is a
// count and that many x, and x? is a flag and, if it is 1, an x. A time is in
// nanoseconds or steps, and 0 for none.
//
// The payload of version 1 is [entity]:
//
//	entity      owner string, spawn number, template string, dropped modifiers,
//	            [attribute], [modifier, source string, disabled flag], [link], [effect]
//	attribute   name string, base float?, last max float?, definition?, [hidden modifier]
//	definition  formula, reducer, rounding and pool strings, min value, max value,
//	            [part's name and reducer strings]
//	value       0 for none; 1 and a float; 2 and a formula string; 3 for a Go
//	            function without a name; 4 and a function's name string
//	modifier    attribute and tags strings, operation, value, condition string, priority int
//	link        alias string, [entity's number, from 1]
//	effect      name string, order, clock string, times to its end, to its next period
//	            and between periods, rank float, stacks, query string, query bits,
//	            [role string, entity int], [parameter string, float], [snapshot string, float]
//
// The payload of version 2 is sections, each a tag, a length and a body, in
// rising order of tag. Each numbers its own strings. One with nothing to say is
// left out, and an unknown tag is an error.
//
//	1  entities  the payload of version 1
//	2  seed      the seed of all rolls
//	3  spawned   the number of spawns so far
//	4  groups    for each hidden modifier, and then each modifier, its group string
//	5  effects   for each effect its kind, and (duration rate and period rate floats,
//	             the times held to its end and to its next period)?
//	6  triggers  the entity's [trigger], and then for each effect its [trigger]
//	7  streams   [kind, name and part strings, key, count]
//	8  defaults  for each attribute a flag: its base is only the template's default
//
//	trigger      template, on and what strings, index, time to wait, truth flag
//
// Sections 4 to 8 add to the entities. For each entity that has something to
// add, in order, they hold its number, from 1, and then what the table says.
//
// The checksum is the FNV-1a of 64 bits over the body of section 1, and then
// over sections 2 and 4 to 7 with their tags and lengths. So a game that needs
// none of those has the checksum of its version 1 payload.
package save
