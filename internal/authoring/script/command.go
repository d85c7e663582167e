// Package script reads and runs the commands that designers try their rules
// with: the script of a rule file, and the lines of the gauge command's prompt.
package script

import (
	"errors"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// ErrUnknownCommand marks a line that is no command at all. Unlike a refusal,
// it does not satisfy a "!".
var ErrUnknownCommand = errors.New("unknown command")

// ErrExpect marks an expect whose formula has another value.
var ErrExpect = errors.New("expect failed")

// A Command is one parsed line. Which fields are set depends on its verb.
// Names keep their backticks.
type Command struct {
	Text     document.Text // from the verb on
	MustFail bool
	Verb     Verb
	Entity   document.Text
	// Name is the template, alias, attribute, source, instant, effect, ability,
	// clock, slot or measure.
	Name document.Text
	// Body is the modifier, formula or reference. For tick, it is the formula after until.
	Body document.Text
	// Writes are the lines of an instant that is written in place.
	Writes  []document.Text
	Sources []document.Text
	Roles   []Role
	Params  []Param
	// Query is what stands between the braces.
	Query document.Text
	Seed  uint64

	number, tolerance float64
	duration          time.Duration
	steps             int
	basesOnly         bool
	// whole is Name together with the roles or the query after it. A rule or a
	// source whose own name looks like that is found first.
	whole document.Text

	line      document.Text // with any "!"
	malformed error
	timedOut  bool
	compiled
}

// compiled is what a command keeps from its first run, to spare later ones the
// work. It ties the command to one engine.
type compiled struct {
	expression *gauge.Expression
	instant    *gauge.Instant
	// takesTime is set if the expression or the instant may read $time.
	takesTime bool
}

// A Role is an argument role=ENTITY.
type Role struct{ Name, Entity document.Text }

// A Param is an argument $name=NUMBER.
type Param struct {
	Name  document.Text
	Value float64
}

// A Verb is one row of the table of commands.
type Verb struct {
	Name string
	// Usage gives the arguments. E stands for an entity's name.
	Usage string
	Help  string

	parse func(*parser)
	run   func(*Runner, *Command) error
}

// Verbs returns the table of commands.
func Verbs() []Verb {
	return []Verb{
		{"spawn", "E [TEMPLATE]", "make an entity", (*parser).spawn, (*Runner).spawn},
		{"despawn", "E", "remove an entity", (*parser).entity, (*Runner).despawn},
		{"link", "E ALIAS E2 [E3...]", "point an alias at entities", (*parser).link, (*Runner).link},
		{"unlink", "E ALIAS", "point an alias at nothing", (*parser).named, (*Runner).unlink},
		{"base", "E ATTRIBUTE NUMBER", "set a base", (*parser).base, (*Runner).base},
		{"add", "E SOURCE: MODIFIER", "add a modifier", (*parser).add, (*Runner).add},
		{"remove", "E NAME [role=E2...]", "remove a source's modifiers, or end effects", (*parser).remove, (*Runner).remove},
		{"disable", "E SOURCE", "switch a source's modifiers off", (*parser).source, (*Runner).enable},
		{"enable", "E SOURCE", "switch them on again", (*parser).source, (*Runner).enable},
		{"do", "E [INSTANT] [role=E2...] [$p=N...] [{TAGS}] [: LINE; LINE...]", "run a named instant, or the lines", (*parser).do, (*Runner).do},
		{"apply", "E EFFECT [role=E2...] [$p=N...] [{TAGS}]", "apply an effect", (*parser).call, (*Runner).apply},
		{"use", "E ABILITY [role=E2...] [$p=N...] [{TAGS}]", "use an ability", (*parser).call, (*Runner).use},
		{"choose", "NAME", "run the option of a choice that is in force", (*parser).choose, (*Runner).choose},
		{"tick", "[DURATION] [until E FORMULA]", "let time pass, and settle pools", (*parser).tick, (*Runner).tick},
		{"advance", "E CLOCK N", "advance an entity's clock", (*parser).advance, (*Runner).advance},
		{"seed", "N", "start all rolls over from a seed", (*parser).seed, (*Runner).seed},
		{"print", "E FORMULA [as NAME]", "print a number, which sim measures", (*parser).print, (*Runner).print},
		{"expect", "E FORMULA is NUMBER [within T]", "fail unless it is so", (*parser).expect, (*Runner).expect},
		{"explain", "E REFERENCE", "print the breakdown of a value", (*parser).formula, (*Runner).explain},
		{"save", "SLOT [bases]", "save everything, or the bases alone", (*parser).save, (*Runner).save},
		{"load", "SLOT", "go back to a save", (*parser).slot, (*Runner).load},
	}
}
