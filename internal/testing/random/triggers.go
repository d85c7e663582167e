package random

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
)

// withTrigger adds a trigger at either end of a list, and now and then drops one.
func (d Dice) withTrigger(list []gauge.Trigger, inEffect bool, names ...string) []gauge.Trigger {
	if len(list) > 0 && d.Percent(15) {
		list = list[1:]
	}
	t := d.trigger(inEffect)
	if d.Decides() && d.Percent(30) {
		t.Name = Pick(d, names...)
		list = slices.DeleteFunc(slices.Clone(list), func(old gauge.Trigger) bool { return old.Name == t.Name })
	}
	if d.Percent(20) {
		return slices.Concat([]gauge.Trigger{t}, list)
	}
	return slices.Concat(list, []gauge.Trigger{t})
}

func (d Dice) trigger(inEffect bool) (t gauge.Trigger) {
	c := context{Vocabulary: d.InInstant(), inEffect: inEffect, callable: d.callable()}
	if inEffect {
		c.extras = []string{"$p", "$stacks"}
	}
	if d.Percent(30) {
		if !inEffect {
			c.extras = nil
		}
		t.Becomes = d.Condition(c.Vocabulary)
	} else {
		d.listen(&t)
		c.aliases = append(c.aliases, "target")
		c.extras = append(c.extras, "$x")
		c.mayRefuse = t.Before != ""
	}
	for range 1 + d.IntN(2) {
		t.Do = d.extended(t.Do, c)
	}
	if d.Meddles && d.Percent(20) {
		t.Do = append(t.Do, "meddle")
	}
	c.once, c.rolls = true, true
	if d.Percent(25) {
		t.When = d.Condition(c.Vocabulary)
	}
	if d.Percent(25) {
		t.Cooldown = gauge.Formula(d.span())
	}
	if d.rolls && d.Percent(25) {
		t.Chance = Pick(d, gauge.Number(0.5), gauge.Number(1), gauge.Formula(d.Name()+" / 9"), gauge.Formula("random()"))
	}
	if d.Decides() {
		t.Priority = Pick(d, 0, 0, 0, 1, 2, -1)
	}
	t.Echo = d.Decides() && d.Percent(12)
	if t.Echo || t.Becomes == "" && slices.ContainsFunc(t.Do, branches) {
		addFuse(&t)
	}
	if d.Decides() && t.Becomes != "" && d.Percent(40) {
		t.Every = gauge.Formula(d.span())
	}
	return t
}

// branches reports whether one line can set off several runs.
func branches(line string) bool {
	return strings.Contains(line, " times ") || strings.Contains(line, " Peers ")
}

// fuseName is the attribute in which an entity counts the firings of its triggers that could run away.
const fuseName = "Firings"

// addFuse stops a trigger after enough firings to pass the limit on depth.
// Without it, a chain that branches would take seconds to reach the limit on runs.
func addFuse(t *gauge.Trigger) {
	t.When = "base(" + fuseName + ") < 120 and (" + cmp.Or(t.When, "1") + ")"
	t.Do = slices.Concat([]string{fuseName + " += 1"}, t.Do)
}

// listen gives a trigger the event that it comes before or after.
func (d Dice) listen(t *gauge.Trigger) {
	effect := Pick(d, d.Effect(), d.Effect(), "magic")
	switch n := d.IntN(100); {
	case n < 45 || !d.Decides():
		*Pick(d, &t.Before, &t.After, &t.After) = d.Instant()
	case n < 75:
		*Pick(d, &t.Before, &t.After) = "apply " + effect
	case n < 88 || !d.abilities:
		t.After = "end " + effect
	default:
		t.After = "use " + Pick(d, d.Ability(), d.Ability(), "magic")
	}
	t.As = Pick(d, "", "", "", "caster", "caster", "Up")
	if d.Tags && d.Percent(20) {
		t.Tags = Pick(d, "MELEE", "MAGIC", "FIRE")
	}
}
