package rulefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// A Choice is one entry under choices. It has exactly one of Options, Each and
// Values. Only its shape is checked here; what it means is up to the command.
type Choice struct {
	Name string
	At   document.Text // the name, as it was written

	// Options are in the order in which they were written.
	Options []Option

	// Each holds script lines with a *, which stands for each of Take effects that have the label Of.
	Each []document.Text
	Of   document.Text
	Take int

	// Values are those of a constant: one text such as "0.5..3 step 0.5", or the items of a list.
	Values []document.Text
}

// An Option is one way to make a [Choice].
type Option struct {
	Name  string
	At    document.Text
	Lines []document.Text // of a script
}

// A StandIn is what the command uses in place of a name that only the game's Go
// code defines. Whether it stands for a function, a trigger function or a
// reducer shows in how the rules use the name.
type StandIn struct {
	Name string
	At   document.Text
	// Lines has one text for a number, a formula or a reducer, and any number of them for a trigger function.
	Lines []document.Text
	// IsList is set if it was written as a list, and so can only be lines.
	IsList bool
}

func (d *decoder) choice(name document.Text, n *document.Node) {
	c := Choice{Name: notation.Unquote(name.Value), At: name}
	what := "choice " + c.Name
	before := len(d.problems)
	switch {
	case hasKey(n, "each"):
		d.eachChoice(&c, n, what)
	case n.Kind == document.Map:
		c.Options = d.options(n, what)
	default:
		for _, item := range items(n) {
			value, _ := d.scalar(item, what, "a number or a range, such as 1..5 step 2")
			c.Values = append(c.Values, value)
		}
	}
	switch {
	case len(d.problems) > before || isBroken(n):
	case c.Options == nil && c.Each == nil && c.Values == nil:
		d.report(name, fmt.Errorf("%s has nothing to choose from; give it named options, or the values of a constant", what))
	default:
		d.Choices = append(d.Choices, c)
	}
}

func hasKey(n *document.Node, key string) bool {
	return slices.ContainsFunc(n.Pairs, func(p document.Pair) bool { return strings.TrimSpace(p.Key.Value) == key })
}

func (d *decoder) options(n *document.Node, what string) []Option {
	var options []Option
	for _, p := range n.Pairs {
		name, ok := d.name(p.Key, what+": the name of an option")
		if ok {
			lines := d.scriptLines(p.Value, name.Value)
			options = append(options, Option{Name: notation.Unquote(name.Value), At: name, Lines: lines})
		}
	}
	return options
}

func (d *decoder) eachChoice(c *Choice, n *document.Node, what string) {
	c.Take = 1
	before := len(d.problems)
	path := Path("choices").Key(c.Name)
	d.fields(n, path, what, fields{
		"each": func(n *document.Node) { c.Each = d.scriptLines(n, "each") },
		"of":   func(n *document.Node) { c.Of, _ = d.name(n, what+": of") },
		"take": func(n *document.Node) { c.Take = d.integer(n, what+": take") },
	})
	hasStar := func(line document.Text) bool { return notation.Index(line.Value, '*') >= 0 }
	switch {
	case len(d.problems) > before || isBroken(n):
	case !slices.ContainsFunc(c.Each, hasStar):
		d.report(d.Place(path.Key("each")), fmt.Errorf("%s: each needs a line with a * where the effect's name goes, as in apply hero *", what))
	case c.Of.Value == "":
		d.report(c.At, fmt.Errorf("%s needs the key of: the label of the effects to choose from", what))
	case c.Take < 1:
		d.report(d.Place(path.Key("take")), fmt.Errorf("%s: take must be at least 1", what))
	}
}

func (d *decoder) standIn(name document.Text, n *document.Node) {
	s := StandIn{Name: notation.Unquote(name.Value), At: name, IsList: n.Kind == document.List}
	what := "stand-in " + s.Name
	if n.Kind == document.Null {
		d.misfit(n, what, "a number, a formula, a reducer or lines ([] for none)")
		return
	}
	for _, line := range d.lines(n, what) {
		s.Lines = append(s.Lines, line.Split(';')...)
	}
	d.StandIns = append(d.StandIns, s)
}
