package gauge

import (
	"fmt"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/tags"
)

// An Explanation is the breakdown of one value. All its numbers are finite.
type Explanation struct {
	Entity    Attributes
	Attribute string
	Query     tags.Mask
	// Exists is false for an attribute that the entity does not have.
	Exists bool
	// Value is the number that a read gives.
	Value float64
	// Steps are what counted, in the order of the pipeline. The last one's Total is Value.
	Steps []Step
	// LeftOut are the modifiers and bounds that did not count.
	LeftOut []Step
}

// A Step is the base, a modifier, a bound or the rounding.
type Step struct {
	// Text is such as "base", "+= Strength / 200 when Level > 3", "max MaxHealth" or "round floor".
	Text string
	// Source is the modifier's source, template or effect; "formula" for the attribute's own.
	Source string
	// Amount is the base, or what the modifier or bound came to.
	Amount float64
	// Total is the running result after this step.
	Total float64
	// Reason says why a step was left out.
	Reason Reason
	// Held is set if the step is on a cycle, and read its members' short values.
	Held bool
	// Weight is what the step's place in its group scaled it by, or 0 if it was not scaled. Amount includes it.
	Weight float64
	Inputs []Input
}

// A Reason says why a step did not count.
type Reason string

// The reasons.
const (
	ReasonTags       Reason = "its tags are not all in the query"
	ReasonCondition  Reason = "its condition is false"
	ReasonDisabled   Reason = "it is disabled"
	ReasonOutranked  Reason = "a stronger instance of its effect is acting"
	ReasonOverridden Reason = "another override wins"
	ReasonNotFinite  Reason = "it is not finite, divides by 0 or panicked"
	ReasonGroup      Reason = "greater ones of its group count"
	ReasonCrossed    Reason = "min is above max"
)

// An Input is something that a step read. A reference through an alias gives one for each source.
type Input struct {
	// Reference is as the formula wrote it.
	Reference string
	// Entity is the zero value for a parameter, a snapshot, a dead role, or an alias without sources.
	Entity    Attributes
	Attribute string
	Query     tags.Mask
	Alias     string
	// Base is set for base(A).
	Base  bool
	Value float64
	// Unlisted counts, on the last of an alias's first 1000 sources, those that follow.
	Unlisted int
	// Explanation is nil past the depth that was asked for, and where the
	// value is explained elsewhere in the same breakdown.
	Explanation *Explanation
}

// String returns the breakdown as indented text.
func (x Explanation) String() string {
	var b strings.Builder
	name := x.Attribute
	if e := x.Entity.engine; e != nil {
		id, _ := e.FindID(name)
		name = e.keyName(key{attr: id, query: x.Query})
	}
	fmt.Fprintf(&b, "%s of %s is %s\n", name, x.Entity, x.Entity.engine.format(x.Value))
	x.write(&b, "  ")
	return strings.TrimSuffix(b.String(), "\n")
}

func (x *Explanation) write(b *strings.Builder, indent string) {
	if !x.Exists {
		fmt.Fprintf(b, "%sno such attribute\n", indent)
	}
	for _, step := range x.Steps {
		text := step.label()
		if amount := x.Entity.engine.format(step.Amount); step.Text == "base" {
			text += " " + amount
		} else if len(step.Inputs) > 0 && step.Weight == 0 && !strings.Contains(step.Text, " "+amount+" when ") {
			text += ", which is " + amount
		}
		if step.Weight != 0 {
			text += ", scaled by " + x.Entity.engine.format(step.Weight) + " in its group to " + x.Entity.engine.format(step.Amount)
		}
		if step.Held {
			text += ", on a cycle, from short values"
		}
		fmt.Fprintf(b, "%s%s -> %s\n", indent, text, x.Entity.engine.format(step.Total))
		x.writeInputs(b, step.Inputs, indent+"    ")
	}
	for _, step := range x.LeftOut {
		fmt.Fprintf(b, "%sleft out: %s: %s\n", indent, step.label(), step.Reason)
		x.writeInputs(b, step.Inputs, indent+"    ")
	}
}

func (s *Step) label() string {
	if s.Source == "" {
		return s.Text
	}
	return s.Text + " [" + s.Source + "]"
}

func (x *Explanation) writeInputs(b *strings.Builder, inputs []Input, indent string) {
	for _, in := range inputs {
		where := ""
		if in.Entity.engine != nil && (in.Entity != x.Entity || in.Alias != "") {
			where = " on " + in.Entity.String()
		}
		fmt.Fprintf(b, "%s%s is %s%s\n", indent, in.label(), x.Entity.engine.format(in.Value), where)
		if inner := in.Explanation; inner != nil && !inner.onlyBase() {
			inner.write(b, indent+"  ")
		}
		if in.Unlisted > 0 {
			fmt.Fprintf(b, "%sand %d more sources\n", indent, in.Unlisted)
		}
	}
}

// onlyBase reports whether there is nothing to add to the value.
func (x *Explanation) onlyBase() bool {
	return len(x.Steps) == 1 && len(x.LeftOut) == 0 && x.Steps[0].Text == "base"
}

// label is what was read. Of max(A@Alias), one source only gives A@Alias.
func (in *Input) label() string {
	if name, n := expr.ScanName(in.Reference); in.Entity.engine != nil && (name == "max" || name == "min") {
		if inner, called := strings.CutPrefix(strings.TrimSpace(in.Reference[n:]), "("); called {
			return strings.TrimSpace(strings.TrimSuffix(inner, ")"))
		}
	}
	return in.Reference
}
