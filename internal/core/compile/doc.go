// Package compile turns the plain data of package spec into compiled rules. It knows no entity.
//
// A [Catalog] holds the rules that are loaded. A [Compiler] is one engine's way into it, with
// caches of its own, so that sandboxes can compile formulas side by side.
//
// A load has two steps. [Compiler.Stage] compiles a rule set and collects its problems, and
// [Staging.Install] puts it to use. Rules are held through handles ([Template], [Instant],
// [Effect] and [Ability]), which stay the same while a hot reload replaces the version behind them.
// A version is never changed once it is in use.
//
//	this text                     becomes a     in
//	Strength * 2 + $bonus         Formula       formula.go
//	Damage{FIRE} += 5 when Angry  Clause        modifier.go
//	Health: {min: 0, max: 100}    Definition    attribute.go
//	a list of lines               Routine       routine.go, line.go
//	{after: hit, do: …}           Trigger       trigger.go, event.go
//	a template                    Blueprint     template.go, blueprint.go
package compile

import "github.com/archegauge/arche-gauge/gauge/spec"

// ID stands for a name in one catalog.
type ID = spec.ID
