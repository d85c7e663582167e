// Package wrong has a mistake on each line that is marked, and on no other.
package wrong

import (
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/generate/sample"
	"github.com/archegauge/arche-gauge/gauge"
)

func calls(n *sample.Names, a, b gauge.Attributes) {
	n.Instants.Trade.Do(a, sample.RoleGiver(a), sample.RoleTaker(b))
	n.Instants.Trade.Do(a, sample.RoleTaker(b), sample.RoleGiver(a)) // wrong: swapped
	n.Instants.Trade.Do(a, sample.RoleGiver(a))                      // wrong: a role is missing
	n.Instants.Trade.Do(a, a, b)                                     // wrong: not named
	n.Instants.Take.Do(a, sample.ParamAmount(1), sample.RoleAttacker(b))
	n.Instants.Take.Do(a)                                               // wrong: a parameter is missing
	n.Instants.Take.Do(a, 1)                                            // wrong: not named
	n.Instants.Take.Do(a, sample.ParamAmount(1), sample.RoleVictim(b))  // wrong: another rule's role
	n.Instants.Take.Do(a, sample.ParamAmount(1), sample.RoleAtacker(b)) // wrong: misspelt
	n.Effects.Blessing.Apply(a)                                         // wrong: a role is missing
	n.Effects.Stun.Apply(a, sample.ParamSize(1))                        // wrong: another rule's parameter
	n.Abilities.Bash.Use(a, sample.RoleAttacker(b))                     // wrong: another role
	n.Abilities.Bash.Readiness(a)
	a.Get(n.Attributes.Helth)     // wrong: misspelt
	a.Get(n.Attributes.Added)     // wrong: only the short name of a part
	a.Advance(n.Clocks.Trun, 1)   // wrong: misspelt
	a.Link(n.Aliases.Attacker, b) // wrong: a role
}
