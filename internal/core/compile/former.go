package compile

import (
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/save"
)

// formerRules keeps the handles of rules that were renamed or retired, with their last
// names, since the game and other rules may still hold them.
type formerRules struct {
	templates map[*Template]string
	effects   map[*Effect]string
	abilities map[*Ability]string
}

// followRenames takes old names out of use, and has their handles stand for the rules
// that took their place. It reports whether any name has gone out of use just now.
func (c *Catalog) followRenames() (moved bool) {
	if c.Patches.Empty() && c.former.templates == nil {
		return false
	}
	to, gone := &c.Patches.renamed, &c.Patches.retired
	templates := redirect(c, save.KindTemplate, namePatch{to.Templates, gone.Templates}, c.Templates, &c.former.templates, (*Template).standFor)
	effects := redirect(c, save.KindEffect, namePatch{to.Effects, gone.Effects}, c.Effects, &c.former.effects, (*Effect).standFor)
	abilities := redirect(c, save.KindAbility, namePatch{to.Abilities, gone.Abilities}, c.Abilities, &c.former.abilities, (*Ability).standFor)
	moved = templates || effects || abilities
	if moved {
		c.adoptOrphans()
	}
	return moved
}

// standFor has a handle follow another, or with nil, be retired.
func (t *Template) standFor(heir *Template) {
	t.retired = heir == nil
	if heir != nil {
		t.spec = heir.spec
		t.layer = heir.layer
	}
}

func (fx *Effect) standFor(heir *Effect) {
	fx.retired = heir == nil
	if heir != nil {
		fx.rule = heir.rule
	}
}

func (ab *Ability) standFor(heir *Ability) {
	ab.retired = heir == nil
	if heir != nil {
		ab.rule = heir.rule
		ab.wait.rule = heir.wait.rule
		ab.cast.rule = heir.cast.rule
	}
}

// redirect is followRenames for one kind of rule. A rule whose new name nothing defines yet stays as it is.
func redirect[Rule any](c *Catalog, kind string, patch namePatch, loaded map[string]*Rule, former *map[*Rule]string, standFor func(rule, heir *Rule)) (moved bool) {
	if *former == nil {
		*former = map[*Rule]string{}
	}
	for _, name := range slices.AppendSeq(slices.Clone(patch.retired), maps.Keys(patch.renamed)) {
		name = strings.TrimSpace(name)
		to, gone := c.Patches.Resolve(kind, name)
		if loaded[name] != nil && (gone || to != name && loaded[to] != nil) {
			(*former)[loaded[name]] = name
			delete(loaded, name)
			moved = true
		}
	}
	for rule, name := range *former {
		to, _ := c.Patches.Resolve(kind, name)
		standFor(rule, loaded[to])
	}
	return moved
}

// adoptOrphans has the rules that stay loaded extend a renamed parent by its new name. Of a retired one, they keep what they have.
func (c *Catalog) adoptOrphans() {
	for _, t := range c.Templates {
		if !adopt(c, save.KindTemplate, &t.spec.Extends, c.Templates) {
			t.spec.Extends = ""
			t.retiredParent = t.layer.parent
		}
	}
	for _, fx := range c.Effects {
		r := fx.rule
		if !adopt(c, save.KindEffect, &r.written.Extends, c.Effects) {
			*r.written = *r.Spec
			r.written.Extends = ""
			r.written.Unset = nil
		}
	}
	for _, ab := range c.Abilities {
		r := ab.rule
		if !adopt(c, save.KindAbility, &r.written.Extends, c.Abilities) {
			*r.written = *r.Spec
			r.written.Extends = ""
			r.written.Unset = nil
		}
	}
}

// adopt renames a parent, and reports false if there is one and it is gone.
func adopt[Rule any](c *Catalog, kind string, parent *string, loaded map[string]*Rule) bool {
	if *parent == "" || loaded[*parent] != nil {
		return true
	}
	*parent, _ = c.Patches.Resolve(kind, *parent)
	return loaded[*parent] != nil
}
