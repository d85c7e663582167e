package compile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// slips are the names that a rule set reads and nothing defines. Each would read 0 without a word.
type slips struct {
	attributes, effects nameSet
	// timeNotGiven is set if a list reads $time, which only a script has.
	timeNotGiven bool
	// These are the names that are defined, for "did you mean".
	knownAttributes, knownEffects []string
	// parts are those of the composite whose formula is being compiled.
	parts []spec.Part
}

// checksNames reports whether the rule being compiled is held to [spec.Rules.CheckNames].
func (c *Compiler) checksNames() bool {
	return c.staged != nil && c.staged.rules.CheckNames && !c.staged.inOldRule
}

// slips returns what to refuse in the rule being compiled.
func (c *Compiler) slips() *slips {
	if !c.checksNames() {
		return &slips{}
	}
	return &c.staged.slips
}

// findSlips looks over a rule set that has compiled without problems.
func (s *Staging) findSlips() (found slips, hasSlips bool) {
	isDefined := func(name ID) bool {
		_, isConstant := s.newConstants.value(name)
		return isConstant || s.survey.defined.has(name) || s.defined.has(name) || s.isKnown(name)
	}
	for name := range s.survey.read.all {
		if !isDefined(name) {
			found.attributes.add(name)
		}
	}
	for name := range s.survey.asked.all {
		if !s.effectNames().has(name) && !s.abilityNames().has(name) && s.Name(name) != castName {
			found.effects.add(name)
		}
	}
	if time, isNamed := s.Find("time"); isNamed && s.survey.needed.has(time) {
		found.timeNotGiven = !s.survey.given.has(time) && !s.surveyAll().given.has(time) && !s.isKnown(time)
	}
	if found.attributes == nil && found.effects == nil && !found.timeNotGiven {
		return found, false
	}
	for id, name := range *s.names.all.Load() {
		if isDefined(ID(id)) {
			found.knownAttributes = append(found.knownAttributes, name.text)
		}
		if s.effectNames().has(ID(id)) || s.abilityNames().has(ID(id)) {
			found.knownEffects = append(found.knownEffects, name.text)
		}
	}
	found.knownEffects = append(found.knownEffects, castName)
	return found, true
}

// about returns what is wrong with a reference, or "".
func (s *slips) about(r *Reference, c *Compiler) string {
	if r.Kind == Stacks || r.Kind == Remaining {
		return s.aboutEffect(r.Attr, c)
	}
	if r.Kind == Count || !s.attributes.has(r.Attr) {
		return ""
	}
	name := c.Name(r.Attr)
	if r.Alias == 0 && slices.ContainsFunc(s.parts, func(p spec.Part) bool { return strings.TrimSpace(p.Name) == name }) {
		return ""
	}
	message := fmt.Sprintf("nothing defines %q", name)
	switch strings.ToLower(name) {
	case "yes", "no", "on", "off":
		return message + "; write true or false"
	case "self", "target":
		return message + "; to compare entities, write same(a, b)"
	}
	for _, enum := range sortedKeys(c.staged.newConstants.enums) {
		for _, member := range c.staged.newConstants.enums[enum].Members {
			if whole := enum + "." + member; strings.HasPrefix(whole, name+"-") || strings.HasPrefix(whole, name+" ") {
				return message + "; a name with a dash or a blank goes in backticks: `" + whole + "`"
			}
		}
	}
	if hint := suggest.Hint(name, s.knownAttributes); hint != "" {
		return message + hint
	}
	return message + ", so it would always read 0; make it an attribute of a template, or a constant"
}

// aboutEffect returns what is wrong with a name in stacks() or remaining(), or "".
func (s *slips) aboutEffect(name ID, c *Compiler) string {
	if !s.effects.has(name) {
		return ""
	}
	return fault.Unknown("effect, ability or label", c.Name(name), s.knownEffects).Error()
}
