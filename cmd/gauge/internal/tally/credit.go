package tally

import (
	"cmp"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/tags"
)

// An occasion is why a list of lines runs, as far as credit goes.
type occasion uint8

const (
	instantRuns occasion = iota
	abilityIsUsed
	abilityLands
	effectIsApplied
	effectActs // a period or an ending
	triggerFires
)

func occasionOf(site *gauge.Site) occasion {
	switch {
	case site.Kind == gauge.RunInstant:
		return instantRuns
	case site.Kind == gauge.RunTrigger:
		return triggerFires
	case site.Part == "on_use":
		return abilityIsUsed
	case site.Kind == gauge.RunAbility:
		return abilityLands
	case site.Part == "on_apply":
		return effectIsApplied
	}
	return effectActs
}

// A credit says whose doing a list of lines is.
type credit struct {
	by name
	// rule gets the credit. It is blank for lines that are written in the script.
	rule string
	// isSpell is set if rule is an ability or a named trigger. Those keep the credit
	// for the effects that they apply, and part then names the effect.
	isSpell bool
	part    string

	// nearest is the effect, ability or holder of a trigger that is closest to the lines, or else the
	// script's instant. trigger says which of its triggers ran, and via is the first instant that it called.
	nearest, trigger, via string
	query                 tags.Mask
	// counts is set if the lines begin a use, an application or a firing of the rule or its part.
	counts bool
}

// next returns the credit for lines that follow from others. For those of a running
// effect, the others are its application. dealer is the entity in a role of credit, or nobody.
func (from credit) next(site *gauge.Site, entity, dealer name, query tags.Mask) credit {
	c := credit{by: cmp.Or(dealer, from.by, entity), rule: site.Name, nearest: site.Name, query: query}
	switch why := occasionOf(site); why {
	case instantRuns:
		if from.nearest == "" {
			c.counts = true
			break
		}
		// An instant is mostly a pipeline that many rules share, so it passes the credit on.
		from.by = c.by
		from.via = cmp.Or(from.via, site.Name)
		from.query = cmp.Or(query, from.query)
		from.counts = false
		return from
	case abilityIsUsed, abilityLands:
		c.by = cmp.Or(dealer, entity)
		c.isSpell = true
		c.counts = why == abilityIsUsed
	case effectIsApplied, effectActs:
		c.counts = why == effectIsApplied
		c.underSpell(from)
	case triggerFires:
		c.rule = triggerName(site)
		c.trigger = site.Part
		c.isSpell = site.Trigger != ""
		c.counts = true
		if !c.isSpell {
			c.underSpell(from)
		}
	}
	return c
}

func (c *credit) underSpell(from credit) {
	if from.isSpell {
		c.part = c.rule
		c.rule = from.rule
		c.isSpell = true
	}
}

func triggerName(site *gauge.Site) string { return cmp.Or(site.Trigger, site.Name+" ("+site.Part+")") }
