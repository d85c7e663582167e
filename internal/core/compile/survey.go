package compile

import "github.com/archegauge/arche-gauge/internal/core/line"

// A survey is what some rules say of names.
type survey struct {
	// defined has the attributes of templates, and the targets of modifiers and writes.
	defined nameSet
	// read has the names that formulas read as attributes, and asked those that they ask about as effects.
	read, asked nameSet
	// parts has the whole names of the parts of composites.
	parts nameSet
	// needed has the variables that a list reads without having set them, and given those that some rule sets or passes.
	needed, given nameSet
}

// Defines reports whether some load has defined a name, as a constant or an attribute.
func (c *Catalog) Defines(name ID) bool {
	_, isConstant := c.constants.value(name)
	return isConstant || c.defined.has(name)
}

// Mentions reports whether a loaded rule defines or reads an attribute.
func (c *Catalog) Mentions(attr ID) bool {
	s := c.surveyAll()
	return s.defined.has(attr) || s.read.has(attr)
}

// surveyAll returns the survey of all loaded rules. It is made when it is first needed.
func (c *Catalog) surveyAll() *survey {
	if s := c.surveyed.Load(); s != nil {
		return s
	}
	s := &survey{}
	for l := range c.allLayers {
		s.layer(l)
	}
	for _, instant := range c.Instants {
		s.instant(instant.rule)
	}
	for _, fx := range c.Effects {
		s.effect(fx.rule)
	}
	for _, ab := range c.Abilities {
		s.ability(ab.rule)
	}
	c.surveyed.Store(s)
	return s
}

// surveyNew returns the survey of the rules that the rule set itself has.
func (s *Staging) surveyNew() *survey {
	result := &survey{}
	for name := range s.specs {
		result.layer(s.layers[name])
	}
	for _, r := range s.instantRules {
		result.instant(r)
	}
	for i, r := range s.effectRules {
		if !s.effects[i].isOld {
			result.effect(r)
		}
	}
	for i, r := range s.abilityRules {
		if !s.abilities[i].isOld {
			result.ability(r)
		}
	}
	return result
}

func (s *survey) layer(l *layer) {
	for _, r := range l.rows {
		s.defined.add(r.Attr)
		for _, f := range r.Def.formulas() {
			s.formulas(f)
		}
	}
	for attr := range l.parts {
		s.parts.add(attr)
	}
	s.clauses(l.clauses)
	s.triggers(l.triggers)
	s.text(l.text)
}

func (s *survey) instant(r *InstantRule) {
	s.routines(&r.Routine)
	s.variables(&r.Numbers)
	s.text(r.Text)
}

func (s *survey) effect(r *EffectRule) {
	s.formulas(r.Duration.Formula, r.Every.Formula, r.First.Formula, r.Rank.Formula, r.MaxStacks.Formula, r.DurationRate, r.PeriodRate, r.Until)
	s.formulas(r.Requires.Clauses...)
	for _, d := range r.Formulas {
		s.formulas(d.Value)
	}
	for _, n := range r.Numbers.All {
		s.given.add(n.Name)
		s.formulas(n.Snapshot)
	}
	s.clauses(r.Clauses)
	s.routines(&r.Do, &r.OnApply, &r.OnEnd, &r.OnExpire)
	s.triggers(r.Triggers)
	s.text(r.Text)
}

func (s *survey) ability(r *AbilityRule) {
	s.effect(r.Wait)
	s.effect(r.Cast)
	s.routines(&r.OnUse)
	s.formulas(r.Requires.Clauses...)
	for _, cost := range r.Costs {
		s.read.add(cost.Attr)
		s.formulas(cost.Amount.Formula)
	}
	s.text(r.Text)
}

func (s *survey) formulas(formulas ...*Formula) {
	for _, f := range formulas {
		for r := range f.References {
			switch r.Kind {
			case Value, Base, Highest, Lowest:
				s.read.add(r.Attr)
			case Stacks, Remaining:
				s.asked.add(r.Attr)
			}
		}
	}
}

func (s *survey) clauses(clauses []Clause) {
	for i := range clauses {
		s.defined.add(clauses[i].Attr)
		s.formulas(clauses[i].Value, clauses[i].Rarely().When)
	}
}

func (s *survey) routines(routines ...*Routine) {
	for _, r := range routines {
		s.variables(&r.Locals)
		for l := range r.AllLines {
			s.line(l)
		}
	}
}

func (s *survey) line(l *Line) {
	switch l.Verb {
	case line.Write:
		s.defined.add(l.Name)
	case line.Stacks, line.Remaining:
		s.asked.add(l.Name)
	}
	for f := range l.Formulas {
		s.formulas(f)
	}
	for _, param := range l.Params {
		s.given.add(param.Name)
	}
}

func (s *survey) variables(list *NumberList) {
	for _, n := range list.All {
		if n.Optional {
			s.given.add(n.Name)
		} else {
			s.needed.add(n.Name)
		}
	}
}

func (s *survey) triggers(triggers []*Trigger) {
	for _, t := range triggers {
		s.formulas(t.Becomes, t.When, t.Cooldown.Formula, t.Chance.Formula, t.Every.Formula)
		s.routines(&t.Routine)
	}
}

func (s *survey) text(t *Text) {
	if t == nil {
		return
	}
	for _, piece := range t.Pieces {
		s.formulas(piece.Formula)
	}
}
