package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/save"
)

func (m *migration) patching() bool { return !m.verbatim && !m.Patches.Empty() }

// rename returns the present name of an attribute, or 0 if it is retired.
func (m *migration) rename(attr ID) ID {
	if !m.patching() {
		return attr
	}
	saved := save.Modifier{Attribute: m.rules.Name(attr)}
	if !m.Patches.Modifier(&saved) {
		return 0
	}
	return m.Intern(saved.Attribute)
}

// patchEffect takes a running effect through the patches.
func (m *migration) patchEffect(image *act.EffectImage, isOutdated bool) {
	saved := save.Entity{Effects: []save.Effect{image.Effect}}
	if m.patching() && m.Patches.Entity(&saved, m.notes.hear) && len(saved.Effects) > 0 {
		image.Effect = saved.Effects[0]
	}
	if isOutdated {
		m.noteLostParameters(image)
	}
}

// patchImage takes a live entity through the patches, as a save would go. Go functions without a name, and handles, stay as they are.
func (m *migration) patchImage(image *entityImage) {
	if !m.patching() {
		return
	}
	// The records carry positions in place of bases, by which the attributes that survive are found again.
	saved := save.Entity{Triggers: image.Triggers, Streams: image.Streams}
	for i, a := range image.attributes {
		saved.Attributes = append(saved.Attributes, save.Attribute{Name: m.rules.Name(a.attr), Base: float64(i)})
	}
	m.Patches.Entity(&saved, m.notes.hear)
	var attributes []attributeImage
	for _, kept := range saved.Attributes {
		a := image.attributes[int(kept.Base)]
		a.attr = m.Intern(kept.Name)
		a.hidden = slices.Clone(a.hidden)
		if a.def != nil {
			a.def = m.patchDefinition(a.def, kept.Name)
		}
		for i := range a.hidden {
			m.patchClause(&a.hidden[i])
		}
		attributes = append(attributes, a)
	}
	image.attributes = attributes
	image.Triggers = saved.Triggers
	image.Streams = saved.Streams
	modifiers := image.modifiers[:0]
	for _, modifier := range image.modifiers {
		if m.patchClause(&modifier.Clause) {
			modifiers = append(modifiers, modifier)
		} else {
			m.freeModifier(modifier.index)
		}
	}
	image.modifiers = modifiers
}

func (m *migration) patchDefinition(d *compile.Definition, name string) *compile.Definition {
	saved := save.Entity{Attributes: []save.Attribute{{Name: d.Spec.Name, Definition: savedDefinition(&d.Spec, &save.Definition{})}}}
	m.Patches.Entity(&saved, nil)
	if len(saved.Attributes) == 0 {
		return d
	}
	given := loadedDefinition(name, saved.Attributes[0].Definition)
	given.ReduceFunc = d.Spec.ReduceFunc
	if patched, err := m.compileOwnDefinition(given); err == nil {
		return patched
	}
	return d
}

// patchClause reports false if what the clause changes is retired.
func (m *migration) patchClause(c *compile.Clause) (keep bool) {
	old := savedModifier(m.Compiler, c)
	saved := old
	keep = m.Patches.Modifier(&saved)
	if !keep || saved == old {
		return keep
	}
	modifier := loadedModifier(&saved)
	if c.Rarely().Call != nil {
		modifier.Value = Number(0)
	}
	if patched, err := m.CompileModifier(modifier); err == nil {
		rare := patched.Rarely()
		rare.Call = c.Rarely().Call
		patched.SetRare(rare)
		*c = patched
	}
	return true
}
