package save

import (
	"cmp"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A Note tells what a patch did with a saved name.
type Note struct {
	Fate Fate
	Kind string
	// Name is as saved, and To is the name at the end of its chain, unless it is
	// dropped. A parameter's are "EFFECT.PARAMETER".
	Name, To string
}

// A Fate is what becomes of a saved name. The words are those of gauge.Fate.
type Fate string

// The fates.
const (
	FateRenamed    Fate = "renamed"
	FateDropped    Fate = "dropped"    // it is retired
	FateSuperseded Fate = "superseded" // the record also holds a newer name, which wins
)

// A pass applies a patch to one record.
type pass struct {
	*Patch
	note     func(Note)      // may be nil
	ownParts map[string]bool // of the composites that the entity defines itself
}

// Modifier renames what a modifier changes and reads, and reports false if what
// it changes is retired.
func (p *Patch) Modifier(m *Modifier) (keep bool) { return (&pass{Patch: p}).modifier(m) }

// Owner renames and drops bases, in place. It calls note as [Patch.Entity] does.
func (p *Patch) Owner(o *Owner, note func(Note)) {
	if !p.Empty() {
		o.Bases = renameAll(&pass{Patch: p, note: note}, o.Bases, func(b *Base) (key, *string) { return key{kind: KindAttribute}, &b.Name })
	}
}

// Entity applies the whole patch, and reports false if the entity's template is
// retired. It works in place, but replaces a [Definition] and does not edit it.
// Lists keep their order. note, if not nil, is called for each use of a name
// that is renamed, dropped or superseded, so it may hear the same thing twice.
func (p *Patch) Entity(e *Entity, note func(Note)) (keep bool) {
	return p.Empty() || (&pass{Patch: p, note: note}).entity(e)
}

func (p *pass) entity(e *Entity) bool {
	if !p.update(KindTemplate, &e.Template) {
		return false
	}
	p.findOwnParts(e)
	for i := range e.Attributes {
		a := &e.Attributes[i]
		a.Hidden = filter(a.Hidden, p.modifier)
		if a.Definition != nil {
			a.Definition = p.definition(a.Name, *a.Definition)
		}
	}
	e.Attributes = renameAll(p, e.Attributes, func(a *Attribute) (key, *string) { return key{kind: KindAttribute}, &a.Name })
	e.Modifiers = filter(e.Modifiers, p.modifier)
	for i := range e.Effects {
		p.effect(&e.Effects[i])
	}
	e.Effects = renameAll(p, e.Effects, func(fx *Effect) (key, *string) { return fx.ruleKind(), &fx.Name })
	e.Triggers = filter(e.Triggers, p.trigger)
	// A stream outlives its effect, so it is no sign that a save holds a name.
	e.Streams = renameAll(&pass{Patch: p.Patch}, e.Streams, func(s *Stream) (key, *string) { return key{kind: s.Kind}, &s.Name })
	for i := range e.Streams {
		e.Streams[i].Part = p.streamPart(e.Streams[i].Part)
	}
	return true
}

// streamPart patches the part of a trigger's stream, which is its moment, its event if it has one, and its number.
func (p *pass) streamPart(part string) string {
	moment, rest, _ := strings.Cut(part, " ")
	end := strings.LastIndexByte(rest, ' ')
	if moment != "before" && moment != "after" || end < 0 {
		return part
	}
	return moment + " " + p.event(rest[:end]) + rest[end:]
}

// event patches the name in "apply NAME", "end NAME" or "use NAME".
func (p *pass) event(what string) string {
	verb, name := line.ParseEvent(what)
	kind := KindEffect
	switch verb {
	case "":
		return what
	case "use":
		kind = KindAbility
	}
	return verb + " " + p.rename(key{kind: kind, name: name})
}

func (fx *Effect) ruleKind() key {
	if fx.Kind == Plain {
		return key{kind: KindEffect}
	}
	return key{kind: KindAbility}
}

func (p *pass) findOwnParts(e *Entity) {
	for _, a := range e.Attributes {
		if a.Definition == nil {
			continue
		}
		for _, part := range a.Definition.Parts {
			if p.ownParts == nil {
				p.ownParts = map[string]bool{}
			}
			p.ownParts[a.Name+"."+strings.TrimSpace(part.Name)] = true
		}
	}
}

// definition returns the patched definition of the attribute that was saved as name.
func (p *pass) definition(name string, d Definition) *Definition {
	prefix := p.find(key{kind: KindAttribute, name: name}).name + "."
	short := map[string]string{}
	d.Parts = slices.Clone(d.Parts)
	for i := range d.Parts {
		old := strings.TrimSpace(d.Parts[i].Name)
		if to, isPart := strings.CutPrefix(p.find(key{kind: KindAttribute, name: name + "." + old}).name, prefix); isPart {
			d.Parts[i].Name = to
		}
		short[old] = d.Parts[i].Name
	}
	d.Formula = p.formula(d.Formula, short)
	p.value(&d.Min)
	p.value(&d.Max)
	return &d
}

func (p *pass) value(v *Value) {
	if v.Kind == FormulaValue {
		v.Text = p.formula(v.Text, nil)
	}
}

func (p *pass) modifier(m *Modifier) (keep bool) {
	if !p.update(KindAttribute, &m.Attribute) {
		return false
	}
	p.value(&m.Value)
	m.When = p.formula(m.When, nil)
	return true
}

// effect patches all of an effect but its name.
func (p *pass) effect(fx *Effect) {
	rule := p.find(fx.ruleKind().named(fx.Name))
	if rule.retired {
		return
	}
	params := pass{Patch: p.Patch}
	if p.note != nil {
		params.note = func(n Note) {
			n.Name = fx.Name + "." + n.Name
			if n.To != "" {
				n.To = rule.name + "." + n.To
			}
			p.note(n)
		}
	}
	fx.Params = renameAll(&params, fx.Params, func(n *Number) (key, *string) { return key{kind: KindParameter, rule: rule.name}, &n.Name })
	for i := range fx.Snapshots {
		fx.Snapshots[i].Name = p.formula(fx.Snapshots[i].Name, nil)
	}
	fx.Triggers = filter(fx.Triggers, p.trigger)
}

func (p *pass) trigger(t *Trigger) (keep bool) {
	switch {
	case t.Index == NamedIndex:
	case t.On == "becomes":
		t.What = p.formula(t.What, nil)
	default:
		t.What = p.event(t.What)
	}
	return p.update(KindTemplate, &t.Template)
}

func (p *pass) find(k key) end { return p.resolve(k, p.ownParts[k.name]) }

// tell notes what became of a name, if anything did.
func (p *pass) tell(k key, e end, superseded bool) {
	switch {
	case p.note == nil:
	case e.retired:
		p.note(Note{FateDropped, k.kind, k.name, ""})
	case superseded:
		p.note(Note{FateSuperseded, k.kind, k.name, e.name})
	case e.steps > 0:
		p.note(Note{FateRenamed, k.kind, k.name, e.name})
	}
}

// rename is for a name that is only read, and so stays if it is retired.
func (p *pass) rename(k key) string {
	e := p.find(k)
	if e.retired {
		return k.name
	}
	p.tell(k, e, false)
	return e.name
}

// update renames a name, and reports false if it is retired.
func (p *pass) update(kind string, name *string) (keep bool) {
	k := key{kind: kind, name: *name}
	e := p.find(k)
	p.tell(k, e, false)
	*name = e.name
	return !e.retired
}

// renameAll renames items, and drops those whose name is retired or leads to the
// same end as a newer one among them. nameOf gives an item's kind, and its name.
func renameAll[T any](p *pass, items []T, nameOf func(*T) (key, *string)) []T {
	type claim struct {
		name  string
		steps int
	}
	newest := make(map[key]claim, len(items)) // It is by the name that the renames end at.
	for i := range items {
		kind, name := nameOf(&items[i])
		e := p.find(kind.named(*name))
		if best, ok := newest[kind.named(e.name)]; !ok || cmp.Or(cmp.Compare(e.steps, best.steps), cmp.Compare(*name, best.name)) < 0 {
			newest[kind.named(e.name)] = claim{*name, e.steps}
		}
	}
	return filter(items, func(item *T) bool {
		kind, name := nameOf(item)
		e := p.find(kind.named(*name))
		superseded := newest[kind.named(e.name)].name != *name
		p.tell(kind.named(*name), e, superseded)
		*name = e.name
		return !e.retired && !superseded
	})
}

// filter lets keep change each item, and removes those for which it reports
// false. It swaps them to the end and does not overwrite them, so that a caller
// who reuses the list's memory never has two items that share inner lists.
func filter[T any](items []T, keep func(*T) bool) []T {
	kept := 0
	for i := range items {
		if keep(&items[i]) {
			items[kept], items[i] = items[i], items[kept]
			kept++
		}
	}
	return items[:kept]
}
