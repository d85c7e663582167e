package lint

import (
	"errors"
	"fmt"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/standin"
	"github.com/archegauge/arche-gauge/tags"
)

// maxTrials limits the pairs of an effect and a template that are tried.
const maxTrials = 20_000

// findCycles lets the engine find the cycles, so that a warning means just what
// a game would meet: it reads an entity of each template, alone and then under
// each effect that modifies it.
func (l *linter) findCycles(s *survey) {
	rules, e := onlyValues(l.set.Rules), l.newEngine()
	standin.Define(e, l.set)
	var owner string
	var place func(attribute string) document.Text
	e.SetReportHandler(func(r gauge.Report) {
		if errors.Is(r.Err, gauge.ErrCycle) && place != nil {
			l.warnOnce(place(r.Attribute).Problem(fmt.Errorf("%s: %w", owner, r.Err)))
		}
	})
	if e.LoadRules(rules) != nil {
		return // cannot happen to a part of what has just loaded
	}
	entities := []gauge.Attributes{spawn(e, "")}
	for _, t := range rules.Templates {
		owner, place = t.Name, func(attribute string) document.Text { return l.set.PlaceAttribute(t.Name, attribute) }
		// A row of numbers has the cycles of its parent, and a table may have thousands.
		if len(t.Attributes)+len(t.Modifiers) > 0 || slices.ContainsFunc(t.Defaults, func(d gauge.Default) bool { return !isNumber(d.Value) }) {
			entity := spawn(e, t.Name)
			entities = append(entities, entity)
			readAll(e, entity, entity.Names())
		}
	}
	var roles []gauge.Arg
	for _, alias := range sorted(s.aliases) {
		roles = append(roles, gauge.Role(e.ID(alias), spawn(e, "")))
	}
	trials := 0
	for i, spec := range rules.Effects {
		var targets []string
		for _, m := range spec.Modifiers {
			targets = append(targets, m.Attribute)
		}
		owner, place = spec.Name, func(attribute string) document.Text {
			return l.set.Place(rulefile.Path("effects").Index(i).Key("modifiers").Index(max(slices.Index(targets, attribute), 0)))
		}
		effect, _ := e.Effect(spec.Name)
		for _, entity := range entities {
			if trials++; trials > maxTrials || len(targets) == 0 {
				break
			}
			if instance, err := entity.Apply(effect, roles...); err == nil {
				readAll(e, entity, targets)
				entity.End(instance)
			}
		}
	}
}

// onlyValues returns rules without all that could refuse an application, or act on one.
func onlyValues(rules gauge.Rules) gauge.Rules {
	rules.CheckNames = false // the lines that go may be all that defines a name
	rules.Templates, rules.Effects = slices.Clone(rules.Templates), slices.Clone(rules.Effects)
	for i := range rules.Templates {
		rules.Templates[i].Triggers, rules.Templates[i].Immune = nil, nil
	}
	for i, e := range rules.Effects {
		rules.Effects[i] = gauge.EffectSpec{
			Name: e.Name, Extends: e.Extends, Labels: e.Labels, Params: e.Params, ParamFormulas: e.ParamFormulas, Modifiers: e.Modifiers,
		}
	}
	return rules
}

// spawn returns a new entity, or a dead one, which has no cycles, if the engine refuses.
func spawn(e *gauge.Engine, templateName string) gauge.Attributes {
	template, _ := e.Template(templateName)
	entity, _ := e.Spawn(template)
	return entity
}

func readAll(e *gauge.Engine, entity gauge.Attributes, names []string) {
	for _, name := range names {
		entity.Get(e.ID(name))
		if len(e.Tags().Names()) > 0 {
			entity.Query(e.ID(name), tags.All)
		}
	}
}
