package random

import "slices"

// A context is the list that a line is for.
type context struct {
	Vocabulary
	inEffect  bool
	mayRefuse bool     // it is a before trigger's
	callable  []string // the instants, effects and abilities that the line may set off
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
	return d.extended(d.extended(nil, c), c)
}

// writes returns lines that only write bases.
func (d Dice) writes(v Vocabulary) []string {
	lines := make([]string, 1+d.IntN(3))
	for i := range lines {
		target := ""
		if len(v.aliases) > 0 && d.Percent(25) {
			target = Pick(d, v.aliases...)
		}
		lines[i] = d.write(target, v) + d.when(v)
	}
	return lines
}

// write returns a write to a role or an alias, or to the line's own entity if target is blank.
func (d Dice) write(target string, v Vocabulary) string {
	return d.Name() + at(target) + d.assignment() + d.Formula(v, 1)
}

// at returns what follows a name that belongs to a role or an alias. The line's own entity needs nothing.
func at(who string) string {
	if who == "" || who == "self" {
		return ""
	}
	return "@" + who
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

// extended returns a longer copy of a list. The new line is of any kind. It may come
// after one that sets a variable for it, and be followed by a chain of else lines.
func (d Dice) extended(list []string, c context) []string {
	list = slices.Clone(list)
	c.once, c.rolls, c.snapshots = true, true, false
	if d.Percent(20) {
		list = append(list, d.opening(list)+"$x = "+d.Formula(c.Vocabulary, 1)+d.when(c.Vocabulary))
		c.extras = append(slices.Clone(c.extras), "$x", "$x")
	}
	list = append(list, d.opening(list)+d.line(c))
	for d.Decides() && d.Percent(15) {
		list = append(list, "else "+d.line(c))
	}
	return list
}

// opening returns the word, if any, that the next line of a list starts with.
func (d Dice) opening(above []string) string {
	switch {
	case !d.Decides() || len(above) == 0 || d.Percent(75):
		return ""
	case d.Percent(60):
		return "then "
	}
	return "else "
}

// line returns a line with its clauses.
func (d Dice) line(c context) string {
	who := d.who(c)
	if d.Decides() && d.Percent(35) {
		// This alias is never given as a role, so it often has several sources.
		c.aliases = []string{"Peers", "Peers", "Peers", Pick(d, c.aliases...)}
		who = Pick(d, "Peers", "Peers", who)
	}
	inner := c
	if d.Decides() && d.Percent(30) {
		inner.extras = append(slices.Clone(c.extras), "$index", "$index")
	}
	text, canChoose := d.action(who, inner)
	if text == TallyName {
		// The function reads this role and this parameter. What it gets for those that its rule does not name is not promised.
		text += " when count(@caster) < 9 + $p"
	} else {
		text += d.when(c.Vocabulary)
	}
	if !d.Decides() {
		return text
	}
	if canChoose && d.Percent(25) {
		text += " by " + d.order(c.Vocabulary)
	}
	if canChoose && d.Percent(25) {
		text += " limit " + d.howMany(c.Vocabulary)
	}
	if d.Percent(12) {
		text += " times " + d.howMany(c.Vocabulary)
	}
	return text
}

// action returns a line without its clauses, and whether it names anyone to choose among.
func (d Dice) action(who string, c context) (text string, canChoose bool) {
	switch {
	case !d.Decides():
	case c.mayRefuse && d.Percent(20):
		return "refuse", false
	case d.Percent(4):
		return TallyName, false
	}
	switch n := d.IntN(100); {
	case n < 40 && len(c.callable) > 0:
		return d.call(who, c)
	case n < 65:
		return d.write(who, c.Vocabulary), who != "self"
	case n < 73:
		return "$p" + d.assignment() + d.Formula(c.Vocabulary, 1), false
	case n < 80:
		return d.removal(who, c), who != "self"
	case n < 85:
		return "stacks(" + d.Label() + at(who) + ") -= " + d.count(), who != "self"
	case n < 90 || !c.inEffect:
		return "remaining(" + d.Label() + at(who) + ")" + d.retiming(), who != "self"
	}
	return Pick(d, "end", "$stacks -= 1", "$stacks += "+d.count(), "$stacks = "+d.count(), "$remaining"+d.retiming()), false
}

func (d Dice) who(c context) string { return Pick(d, "self", Pick(d, c.aliases...)) }

func (d Dice) removal(who string, c context) string {
	text := "remove " + who + " " + Pick(d, d.Label(), d.Label(), d.Label()+" caster="+d.who(c), d.Source())
	if d.Decides() && d.Percent(50) {
		text += Pick(d, " oldest ", " newest ", " random ") + d.howMany(c.Vocabulary)
	}
	return text
}

// order returns the formula of a by clause. Some give many ties.
func (d Dice) order(v Vocabulary) string {
	source := at(Pick(d, v.aliases...))
	return Pick(d, "random()", d.Name()+source, "-"+d.Name()+source, d.Name()+source+" > 3", "stacks("+d.Label()+source+")", d.Formula(v, 1))
}

// howMany returns a formula for a count of at most 4, which may be a fraction, below 1 or not finite.
func (d Dice) howMany(v Vocabulary) string {
	if d.Percent(65) {
		return Pick(d, "1", "1", "2", "2", "3", "2.7", "0")
	}
	return Pick(d, "roll(0, 3)", "clamp("+d.reference(v)+", -1, 4)", "min(count(@Peers), 4)", "sqrt(min("+d.Name()+", 9))")
}

// count returns a formula for a small whole number.
func (d Dice) count() string {
	return Pick(d, "1", "1", "2", "3", "clamp(floor("+d.Name()+"), 0, 4)")
}

// retiming returns an operator and a time that keep timers within a few seconds.
func (d Dice) retiming() string {
	return Pick(d, " -= 1", " -= 0.3", " += 1", " += 0.7", " = 2", " = 0", " *= 0.5", " /= 3", " += clamp("+d.Name()+" / 7, -1, 2)")
}

// call returns a do, apply or use line, and whether it names anyone but its own entity.
// A few lack a role or a parameter, on purpose.
func (d Dice) call(who string, c context) (text string, canChoose bool) {
	name := Pick(d, c.callable...)
	verb, value := "apply ", d.count() // an effect's $p may be its period, which must not be tiny
	if slices.Contains(c.extras, "$index") {
		value = Pick(d, value, "min($index + 1, 4)")
	}
	if slices.Contains(instantNames(), name) {
		verb, value = "do ", d.Formula(c.Vocabulary, 1)
	} else if slices.Contains(abilityNames(), name) {
		verb = "use "
	}
	text = verb + who + " " + name
	if d.Tags && d.Percent(40) {
		text += "{" + Pick(d, "*", "*|CRIT", d.TagList()) + "}"
	}
	canChoose = who != "self"
	for i, role := range []string{"caster", "Up"} {
		if d.Percent([]int{95, 75}[i]) {
			given := d.who(c)
			text += " " + role + "=" + given
			canChoose = canChoose || given != "self"
		}
	}
	if d.Percent(50) || verb == "do " && d.Percent(90) {
		text += " $p=" + value
	}
	if verb == "do " && d.Decides() && d.Percent(5) {
		text += " $index=2" // it hides the one that the instant's lines would count
	}
	return text, canChoose
}
