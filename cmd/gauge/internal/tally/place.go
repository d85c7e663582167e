package tally

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A place is what a tally knows of one site.
type place struct {
	// followsOrigin is set for the lines and triggers of a running effect, which take their credit from its application.
	followsOrigin bool
	// roles are those of credit that the site can be given.
	roles []gauge.ID
}

// Attach makes the tally its engine's probe. Call it again whenever handles may have come to stand for other entities.
func (t *Tally) Attach() { t.engine.SetProbe(t) }

func (t *Tally) place(site *gauge.Site) *place {
	if uint(site.Index) < uint(len(t.places)) {
		return t.places[site.Index]
	}
	return nil
}

// meet returns the place of a site that has not run yet.
func (t *Tally) meet(site *gauge.Site) *place {
	why := occasionOf(site)
	p := &place{followsOrigin: why == effectActs || why == triggerFires}
	for _, role := range t.options.Credit {
		// A trigger's roles are those of the run that it answers.
		if why != triggerFires && t.given[grant{site.Name, role}] {
			p.roles = append(p.roles, t.engine.ID(role))
		}
	}
	for len(t.places) <= site.Index {
		t.places = append(t.places, nil)
	}
	t.places[site.Index] = p
	return p
}

// A grant is a role that some line gives to the rule of some name.
type grant struct{ rule, role string }

// grants holds all that there are. Asking each run for each role of credit would cost more than the counting.
type grants map[grant]bool

func (g grants) addLines(texts ...string) {
	for _, text := range texts {
		if parsed, err := line.Parse(text); err == nil {
			for _, role := range parsed.Roles {
				g[grant{parsed.Name.Text, role.Name}] = true
			}
		}
	}
}

func (g grants) addTriggers(triggers []gauge.Trigger) {
	for _, trigger := range triggers {
		g.addLines(trigger.Do...)
	}
}

func (g grants) addRules(rules gauge.Rules) {
	for _, template := range rules.Templates {
		g.addTriggers(template.Triggers)
	}
	for _, instant := range rules.Instants {
		g.addLines(instant.Lines...)
	}
	for _, effect := range rules.Effects {
		g.addLines(slices.Concat(effect.Do, effect.OnApply, effect.OnEnd, effect.OnExpire)...)
		g.addTriggers(effect.Triggers)
	}
	for _, ability := range rules.Abilities {
		g.addLines(slices.Concat(ability.OnUse, ability.Do)...)
	}
}

// Expect tells the tally of a command that will run, and so of the roles that it gives.
func (t *Tally) Expect(c *script.Command) {
	for _, role := range c.Roles {
		t.given[grant{notation.Unquote(c.Name.Value), notation.Unquote(role.Name.Value)}] = true
	}
	for _, text := range c.Writes {
		t.ExpectLine(text.Value)
	}
}

// ExpectLine is Expect for a line that is not in the engine's rules, such as a stand-in's.
func (t *Tally) ExpectLine(text string) { t.given.addLines(text) }
