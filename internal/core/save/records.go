package save

import (
	"errors"
	"math"
)

// MaxSize is the most bytes that a save of either form may take.
const MaxSize = 1 << 30

// Errors that the engine has its own sentinels for, in the same words.
var (
	ErrTooLarge  = errors.New("past a limit")
	ErrNotFinite = errors.New("not a finite number")
)

// A Snapshot is a whole game, or a group of its entities.
type Snapshot struct {
	World
	Entities []Entity
}

// World is the state that belongs to no entity.
type World struct {
	Seed uint64
	// Spawned is the count of spawns, if Counted is set. It is not in the checksum, since peers that rolled back disagree about it.
	Spawned uint64
	Counted bool
	// Lives lists the owner ids that died after rolling, the latest last. They are not in the checksum.
	Lives []Life
	// Changes and Events wait for an Update. They are not in the checksum.
	Changes []Change
	Events  []Event
}

// A Life says how often entities with one owner id have died after rolling.
type Life struct {
	Owner string
	Count uint64
}

// A Change is what a value and its base were at the last Update.
type Change struct {
	Entity       int // its place in the snapshot, from 1
	Attribute    string
	Query        string
	QueryBits    uint64
	Old, OldBase float64
	Created      bool
}

// An Event is something that has happened to an effect, or to a use of an ability.
type Event struct {
	Entity int // its place in the snapshot, from 1, or 0 if it is dead
	// Name and Part say which effect it is. For a use, Name is the ability's.
	Name  string
	Part  EffectKind
	OfUse bool
	// Kind and Reason are the words that the engine has for what happened, and for why an effect ended.
	Kind, Reason string
	// Order is that of the effect, if it still runs, and otherwise 0.
	Order           uint64
	Stacks, Periods int
	// Age is how long ago it happened.
	Age int64
}

// An Entity is the whole state of one entity.
type Entity struct {
	Owner      string
	Born       uint64 // its spawn number, or 0
	Template   string
	Dropped    uint32 // the modifiers that a strict template turned away
	Attributes []Attribute
	Modifiers  []Modifier
	Links      []Link
	Effects    []Effect
	Triggers   []Trigger // those of its template
	Streams    []Stream
}

// An Attribute is what an entity holds under one name.
type Attribute struct {
	Name          string
	Base, LastMax float64     // NaN for none
	Definition    *Definition // the entity's own, if any
	Hidden        []Modifier  // the template's modifiers that were removed
	// Default says that Base is only the template's default, and so no offset to
	// a formula. It is not in the checksum.
	Default bool
}

// A Definition says how an attribute is worked out.
type Definition struct {
	Formula, Reduce, Round, Pool string
	Min, Max                     Value
	Parts                        []Part
}

// A Part is one part of a composite, by its short name.
type Part struct{ Name, Reduce string }

// A Value is a number, a formula or a Go function.
type Value struct {
	Kind   uint8
	Number float64
	Text   string // a formula, or a function's name
}

// The kinds of value.
const (
	NoValue = iota
	NumberValue
	FormulaValue
	FuncValue // it has no name, so it counts for a checksum and cannot be loaded
	NamedFuncValue
)

// A Modifier is one of an entity's own, or one of its template's that it hides.
type Modifier struct {
	Attribute, Tags string
	Op              uint8
	Value           Value
	When            string
	Priority        int32
	Group           string
	// A hidden modifier has neither of these.
	Source   string
	Disabled bool
}

// A Link lists the sources of an alias by their place in the snapshot, from 1.
type Link struct {
	Alias   string
	Sources []int
}

// An EffectKind says what a running effect stands for.
type EffectKind uint8

// The kinds of running effect. The last two go by the name of their ability.
const (
	Plain EffectKind = iota
	Cooldown
	Cast
)

// An Effect is one running instance.
type Effect struct {
	Name  string
	Kind  EffectKind
	Order uint64 // of application
	Clock string
	// The ticks to its end, to its next period and between periods; 0 for none.
	Ends, Beat, Every int64
	Rank              float64
	Stacks            uint64
	Query             string
	QueryBits         uint64 // the query, if no text can say it
	Roles             []Role
	Params, Snapshots []Number
	// Only a Rated effect has the rates in force, and the times that run down at them.
	Rated                    bool
	DurationRate, PeriodRate float64
	HeldEnds, HeldBeat       int64
	Triggers                 []Trigger
	// MaxStacks is the latest result of a formula for max_stacks, or 0 if the effect has none.
	MaxStacks uint64
}

// A Role gives an entity by its place in the snapshot, from 1. A dead one is 0
// or, where different dead ones must stay apart, negative.
type Role struct {
	Name   string
	Entity int
}

// A Number is a parameter, or a snapshot under the text of its formula.
type Number struct {
	Name  string
	Value float64
}

// A Trigger is the state of one trigger.
type Trigger struct {
	Template string // the one that declares it; blank on an effect
	On       string // "before", "after" or "becomes"
	What     string // the name of an instant, or a formula
	Index    int    // tells apart those that are otherwise alike
	Wait     int64  // the ticks left of its cooldown
	True     bool   // its formula, at the last check
	Again    int64  // the ticks until it repeats, or 0
}

// The numbers that stand in a trigger's Index for something else.
const (
	UntilIndex = math.MaxInt32 - iota // It is an until that was noted without ending its effect.
	NamedIndex                        // It has a name, which is in What.
)

// A Stream is the rolls of one rule on one entity.
type Stream struct {
	Kind       string // "instant", "effect", "ability" or "template"
	Name, Part string
	Key, Count uint64
}
