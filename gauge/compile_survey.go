package gauge

import "github.com/archegauge/arche-gauge/internal/core/line"

// A survey is what all the loaded rules say of names. It is made when a save or a load first needs it.
type survey struct {
	mentioned, parts map[ID]bool
	rolls            bool
}

func (c *catalog) mentions(attr ID) bool { return c.survey().mentioned[attr] }

func (c *catalog) survey() *survey {
	if s := c.surveyed.Load(); s != nil {
		return s
	}
	s, seen := &survey{mentioned: map[ID]bool{}, parts: map[ID]bool{}}, map[*schema]bool{}
	for _, t := range c.templates {
		b := t.blueprint
		if s.triggers(b.triggers); seen[b.schema] {
			continue
		}
		seen[b.schema] = true
		for _, r := range b.rows {
			if s.mentioned[r.attr] = true; r.def.formula != nil {
				s.formulas(r.def.formula.value)
			}
			s.formulas(r.def.min, r.def.max)
		}
		for attr := range b.parts {
			s.parts[attr] = true
		}
		s.clauses(b.clauses)
	}
	for _, instant := range c.instants {
		s.routines(&instant.rule.routine)
	}
	for _, fx := range c.effects {
		s.effect(fx.rule)
	}
	for _, ab := range c.abilities {
		s.effect(ab.rule.wait)
		s.effect(ab.rule.cast)
		s.routines(&ab.rule.onUse)
		s.formulas(ab.rule.requires.clauses...)
		for _, c := range ab.rule.costs {
			s.mentioned[c.attr] = true
			s.formulas(c.amount.formula)
		}
	}
	c.surveyed.Store(s)
	return s
}

func (s *survey) formulas(formulas ...*formula) {
	for _, f := range formulas {
		for r := range f.references {
			if s.rolls = s.rolls || r.roll != nil; r.atSource().kind <= baseNode {
				s.mentioned[r.attr] = true
			}
		}
	}
}

func (s *survey) clauses(clauses []clause) {
	for _, c := range clauses {
		s.mentioned[c.attr] = true
		s.formulas(c.value, c.rarely().when)
	}
}

func (s *survey) routines(routines ...*routine) {
	for _, r := range routines {
		for _, st := range r.statements {
			if s.formulas(st.value, st.when); st.verb == line.Write {
				s.mentioned[st.name] = true
			}
			for _, p := range st.params {
				s.formulas(p.value)
			}
		}
	}
}

func (s *survey) triggers(triggers []*trigger) {
	for _, t := range triggers {
		s.formulas(t.becomes, t.when, t.cooldown.formula, t.chance.formula)
		s.routines(&t.routine)
		s.rolls = s.rolls || t.chance.given
	}
}

func (s *survey) effect(r *effectRule) {
	s.formulas(r.duration.formula, r.every.formula, r.rank.formula, r.durationRate, r.periodRate, r.until)
	s.formulas(r.requires.clauses...)
	for _, d := range r.formulas {
		s.formulas(d.value)
	}
	for _, n := range r.numbers.all {
		s.formulas(n.snapshot)
	}
	s.clauses(r.clauses)
	s.routines(&r.do, &r.onApply, &r.onEnd, &r.onExpire)
	s.triggers(r.triggers)
}
