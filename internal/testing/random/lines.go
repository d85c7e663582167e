package random

import "slices"

// A context is the list that a line is for.
type context struct {
	Vocabulary
	inEffect bool
	callable []string // the instants, effects and abilities that the line may set off
}

// InInstant returns the vocabulary of an instant or a requirement.
func (d Dice) InInstant() Vocabulary {
	v := d.InputsOf("")
	v.extras, v.aliases = []string{"$p"}, []string{"caster", "caster", "Up"}
	return v
}

// Lines returns the lines of an instant that a game makes on the spot.
func (d Dice) Lines() []string {
	if !d.Acts {
		return d.writes(d.InInstant())
	}
	c := context{Vocabulary: d.InInstant(), callable: d.callable()}
	return slices.Concat(d.lines(c), d.lines(c))
}

// writes returns lines that only write bases.
func (d Dice) writes(v Vocabulary) []string {
	lines := make([]string, 1+d.IntN(3))
	for i := range lines {
		lines[i] = d.write(v) + d.when(v)
	}
	return lines
}

func (d Dice) write(v Vocabulary) string {
	target := d.Name()
	if len(v.aliases) > 0 && d.Percent(25) {
		target += "@" + Pick(d, v.aliases...)
	}
	return target + d.assignment() + d.Formula(v, 1)
}

func (d Dice) assignment() string {
	return Pick(d, " = ", " += ", " += ", " -= ", " -= ", " *= ", " /= ")
}

func (d Dice) when(v Vocabulary) string {
	if d.Percent(20) {
		return " when " + d.Condition(v)
	}
	return ""
}

// lines returns a line of any kind, perhaps after one that sets a variable for it.
func (d Dice) lines(c context) (lines []string) {
	c.once, c.rolls, c.snapshots = true, true, false
	if d.Percent(20) {
		lines = []string{"$x = " + d.Formula(c.Vocabulary, 1) + d.when(c.Vocabulary)}
		c.extras = append(slices.Clone(c.extras), "$x", "$x")
	}
	return append(lines, d.line(c)+d.when(c.Vocabulary))
}

func (d Dice) line(c context) string {
	switch n := d.IntN(100); {
	case n < 40 && len(c.callable) > 0:
		return d.call(c)
	case n < 65:
		return d.write(c.Vocabulary)
	case n < 73:
		return "$p" + d.assignment() + d.Formula(c.Vocabulary, 1)
	case n < 79:
		return "remove " + d.who(c) + " " + Pick(d, d.Label(), d.Label(), d.Label()+" caster="+d.who(c), d.Source())
	case n < 84:
		return "stacks(" + d.running(c.Vocabulary) + ") -= " + d.count()
	case n < 90 || !c.inEffect:
		return "remaining(" + d.running(c.Vocabulary) + ")" + d.retiming()
	}
	return Pick(d, "end", "$stacks -= 1", "$stacks += "+d.count(), "$stacks = "+d.count(), "$remaining"+d.retiming())
}

func (d Dice) who(c context) string { return Pick(d, "self", Pick(d, c.aliases...)) }

// count returns a formula for a small whole number.
func (d Dice) count() string {
	return Pick(d, "1", "1", "2", "3", "clamp(floor("+d.Name()+"), 0, 4)")
}

// retiming returns an operator and a time that keep timers within a few seconds.
func (d Dice) retiming() string {
	return Pick(d, " -= 1", " -= 0.3", " += 1", " += 0.7", " = 2", " = 0", " *= 0.5", " /= 3", " += clamp("+d.Name()+" / 7, -1, 2)")
}

// call returns a do, apply or use line. A few lack a role or a parameter, on purpose.
func (d Dice) call(c context) string {
	name := Pick(d, c.callable...)
	verb, value := "apply ", d.count() // an effect's $p may be its period, which must not be tiny
	if slices.Contains(instantNames(), name) {
		verb, value = "do ", d.Formula(c.Vocabulary, 1)
	} else if slices.Contains(abilityNames(), name) {
		verb = "use "
	}
	text := verb + d.who(c) + " " + name
	if d.Tags && d.Percent(40) {
		text += "{" + Pick(d, "*", "*|CRIT", d.TagList()) + "}"
	}
	if d.Percent(95) {
		text += " caster=" + d.who(c)
	}
	if d.Percent(75) {
		text += " Up=" + d.who(c)
	}
	if d.Percent(50) || verb == "do " && d.Percent(90) {
		text += " $p=" + value
	}
	return text
}
