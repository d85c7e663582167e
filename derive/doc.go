// Package derive binds the fields of a struct to attributes, so that systems
// read and write plain Go fields. The ECS plugins do the syncing (see their
// Derive); a game without an ECS calls [Bind] and the [Binding] itself.
//
// # Struct tags
//
//	gauge:"read=MaxHealth"          the field follows the attribute's value
//	gauge:"read=Damage{FIRE|MELEE}" the same, under a query
//	gauge:"write=Health"            the field follows the base, and is written back when it moves
//	gauge:"read", gauge:"write"     the attribute is Struct.Field, such as Life.Current
//	gauge:"read=CastTime,seconds"   the field is a time.Duration, and the attribute is in seconds
//
// Untagged fields are left alone.
//
// Tags count inside nested and embedded structs too. A tag on a struct binds
// all its exported floats, integers and bools: under "read=Arrow", a field
// Speed follows Arrow.Speed, and a time.Duration is in seconds. A field's own
// tag wins, and "-" leaves it out. Tags behind a pointer, array, slice or map
// are not followed, and [Bind] reports them.
//
// A write field holds the base and not the value, so that writing it back
// never bakes a modifier in. It is written only if it differs from what it held
// at the last sync, so a change made through the engine is never undone by a
// field that stood still. If both moved, both changes count: the field's
// difference is added to the base, so a hit of 30 and Current++ turn 50 into 21.
// A bool has no difference, so it wins.
//
// # Conversions
//
// An integer field takes the value rounded toward zero as by
// [gauge.RoundTrunc], which forgives float error: 114.99999999999999 gives
// 115. Integers and float32 saturate at the ends of their range. A bool is
// true for anything but 0, and writes 1 or 0. With the seconds option a
// time.Duration is rounded to the nearest nanosecond; without it, it is an
// integer like any other, so 1.5 gives 1 ns.
//
// # Custom logic
//
// A struct may also, or instead, implement [Reader] and [Writer].
package derive
