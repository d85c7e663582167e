package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/save"
)

func (m *migration) patching() bool { return !m.verbatim && !m.patches.Empty() }

// rename returns the present name of an attribute, or 0 if it is retired.
func (m *migration) rename(attr ID) ID {
	if !m.patching() {
		return attr
	}
	saved := save.Modifier{Attribute: m.name(attr)}
	if !m.patches.Modifier(&saved) {
		return 0
	}
	return m.intern(saved.Attribute)
}

// patchImage takes a live entity through the patches, as a save would go. Go functions without a name, and handles, stay as they are.
func (m *migration) patchImage(image *entityImage) {
	if !m.patching() {
		return
	}
	// The records carry positions in place of bases, by which the attributes that survive are found again.
	saved := save.Entity{Triggers: image.triggers, Streams: image.streams}
	for i, a := range image.attributes {
		saved.Attributes = append(saved.Attributes, save.Attribute{Name: m.name(a.attr), Base: float64(i)})
	}
	m.patches.Entity(&saved, m.notes.hear)
	var attributes []attributeImage
	for _, kept := range saved.Attributes {
		a := image.attributes[int(kept.Base)]
		a.attr, a.hidden = m.intern(kept.Name), slices.Clone(a.hidden)
		if a.def != nil {
			a.def = m.patchDefinition(a.def, kept.Name)
		}
		for i := range a.hidden {
			m.patchClause(&a.hidden[i])
		}
		attributes = append(attributes, a)
	}
	image.attributes, image.triggers, image.streams = attributes, saved.Triggers, saved.Streams
	modifiers := image.modifiers[:0]
	for _, modifier := range image.modifiers {
		if m.patchClause(&modifier.clause) {
			modifiers = append(modifiers, modifier)
		} else {
			m.freeModifier(modifier.index)
		}
	}
	image.modifiers = modifiers
}

func (m *migration) patchDefinition(d *definition, name string) *definition {
	saved := save.Entity{Attributes: []save.Attribute{{Name: d.spec.Name, Definition: savedDefinition(&d.spec, &save.Definition{})}}}
	if m.patches.Entity(&saved, nil); len(saved.Attributes) == 0 {
		return d
	}
	spec := loadedDefinition(name, saved.Attributes[0].Definition)
	spec.ReduceFunc = d.spec.ReduceFunc
	if patched, err := m.compileOwnDefinition(spec); err == nil {
		return patched
	}
	return d
}

// patchClause reports false if what the clause changes is retired.
func (m *migration) patchClause(c *clause) (keep bool) {
	old := m.savedModifier(c)
	saved := old
	if keep = m.patches.Modifier(&saved); !keep || saved == old {
		return keep
	}
	modifier := loadedModifier(&saved)
	if c.rarely().call != nil {
		modifier.Value = Number(0)
	}
	if patched, err := m.compileModifier(modifier, nil); err == nil {
		rare := patched.rarely()
		rare.call = c.rarely().call
		patched.setRare(rare)
		*c = patched
	}
	return true
}
