package script

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

func (r *Runner) explain(c *Command) error {
	entity, err := r.reader(c)
	if err != nil {
		return err
	}
	return r.Explain(entity, c.Body)
}

// Explain writes the breakdown of a reference. Through an alias, that is the
// breakdown on each source, and then what they come to together.
func (r *Runner) Explain(entity gauge.Attributes, reference document.Text) error {
	ref, sources, err := r.Resolve(entity, reference)
	if err != nil {
		return err
	}
	var lines []string
	for _, source := range sources {
		lines = append(lines, r.breakdown(source, ref)...)
	}
	if ref.Alias != "" || ref.Kind != expr.Attribute || !ReadsAttribute(r.engine, ref) {
		x, err := entity.Eval(reference.Value)
		if err != nil {
			return placed(reference, err)
		}
		lines = append(lines, reference.Value+" = "+num.Format(x))
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(r.Out, notation.Printable(line)); err != nil {
			return err
		}
	}
	return nil
}

// breakdown returns the lines that tell what a reference reads on one entity.
func (r *Runner) breakdown(source gauge.Attributes, ref expr.Ref) (lines []string) {
	switch {
	case ReadsAttribute(r.engine, ref):
		return strings.Split(source.Explain(r.engine.ID(ref.Name), ref.Tags, r.Depth).String(), "\n")
	case ref.Kind == expr.Count:
		return []string{r.NameOf(source)}
	case ref.Kind == expr.Attribute:
		return []string{ref.Text + " is a constant"}
	}
	for _, effect := range source.Effects() {
		if effect.Name == ref.Name || slices.Contains(effect.Labels, ref.Name) {
			lines = append(lines, fmt.Sprintf("%s on %s: %s", effect.Name, r.NameOf(source), Describe(effect)))
		}
	}
	return lines
}

// Resolve reads one reference, such as Damage{FIRE}@Weapon, and returns it
// with the entities that it reads.
func (r *Runner) Resolve(entity gauge.Attributes, reference document.Text) (expr.Ref, []gauge.Attributes, error) {
	program, err := expr.Compile(reference.Value, Env(r.engine))
	if err != nil {
		return expr.Ref{}, nil, placed(reference, err)
	}
	refs := program.Refs()
	if len(refs) != 1 || refs[0].Text != reference.Trim().Value || slices.Contains([]expr.RefKind{expr.Param, expr.Snapshot, expr.Roll}, refs[0].Kind) {
		return expr.Ref{}, nil, reference.Problem(errors.New("this must be one reference, such as Health, Damage{FIRE}, Strength@Wielder or stacks(burn)"))
	}
	if refs[0].Alias != "" {
		return refs[0], entity.Sources(r.engine.ID(refs[0].Alias)), nil
	}
	return refs[0], []gauge.Attributes{entity}, nil
}

// ReadsAttribute tells a reference to an attribute from one to a constant, to effects or to a count.
func ReadsAttribute(e *gauge.Engine, ref expr.Ref) bool {
	if ref.Kind == expr.Attribute && ref.Alias == "" && !ref.Tagged {
		return !slices.ContainsFunc(e.Rules().Constants, func(c gauge.Constant) bool { return c.Name == ref.Name })
	}
	return slices.Contains([]expr.RefKind{expr.Attribute, expr.Base, expr.Highest, expr.Lowest}, ref.Kind)
}

// Describe returns the state of a running effect in words.
func Describe(effect gauge.EffectInfo) string {
	text := fmt.Sprintf("%v left", effect.Left)
	if effect.Endless {
		text = "no end"
	} else if effect.Clock != "" {
		text = fmt.Sprintf("%d left on clock %s", effect.StepsLeft, effect.Clock)
	}
	if effect.Stacks > 1 {
		text = fmt.Sprintf("%d stacks, %s", effect.Stacks, text)
	}
	if effect.Rate != 1 && !effect.Endless {
		text += ", at a rate of " + num.Format(effect.Rate)
	}
	if effect.Outranked {
		text += ", outranked"
	}
	return text
}
