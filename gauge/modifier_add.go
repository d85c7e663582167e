package gauge

import (
	"cmp"
	"errors"
	"slices"
)

// A Handle names one added modifier. It never comes to mean another.
type Handle struct {
	engine *Engine
	modifierRef
}

type modifierRef struct{ index, serial uint32 }

// A modifier is a clause on one entity. It is in two lists: its attribute's,
// and either its entity's or its effect instance's.
type modifier struct {
	clause
	source string

	serial, slot   uint32
	private        uint32 // its attribute's record
	instance       uint32
	prev, next     uint32
	prevOn, nextOn uint32
	disabled       bool
}

// Add puts a modifier on the entity, under a source by which it can be
// removed. It creates the attribute unless the template is strict.
func (a Attributes) Add(source string, m Modifier) (Handle, error) {
	e, err := a.writable()
	if err != nil {
		return Handle{}, err
	}
	c, err := e.rules.compileModifier(m, nil)
	if err != nil {
		return Handle{}, a.fail(err)
	}
	return a.add(source, &c)
}

// AddNumber is [Attributes.Add] by id, for an untagged constant.
func (a Attributes) AddNumber(source string, attr ID, op Op, x float64) (Handle, error) {
	if _, err := a.writable(); err != nil {
		return Handle{}, err
	}
	if op > Override {
		return Handle{}, a.fail(invalid("unknown operation " + op.String()))
	}
	if err := checkFinite(x); err != nil {
		return Handle{}, a.fail(&prefixed{a.engine.Name(attr) + ": ", err})
	}
	return a.add(source, &clause{attr: attr, op: op, number: positiveZero(x)})
}

func (a Attributes) add(source string, c *clause) (Handle, error) {
	e := a.engine
	en := e.layoutOf(a.slot).entry(c.attr)
	if en == nil || en.def == nil {
		if err := e.admitModifier(a.slot, c.attr); err != nil {
			return Handle{}, a.fail(err)
		}
		en = e.createEntry(a.slot, c.attr)
	}
	i := e.addModifierTo(en, a.slot, c, source, 0)
	return Handle{e.issuer(), modifierRef{i, e.modifiers.Items[i].serial}}, nil
}

// admitModifier is admit, and counts what a strict template drops.
func (e *Engine) admitModifier(slot uint32, attr ID) error {
	err := e.admit(slot, attr)
	if err != nil && errors.Is(err, ErrStrict) {
		e.entities[slot].dropped++
	}
	return err
}

// Dropped returns how many modifiers the entity's strict template has refused.
func (a Attributes) Dropped() int {
	if !a.Alive() {
		return 0
	}
	return int(a.engine.entities[a.slot].dropped)
}

// A ModifierSet is modifiers compiled once, to be put on many entities as a unit.
type ModifierSet struct {
	catalog *catalog
	clauses []clause
}

// CompileSet compiles a set of modifiers, such as those of an item.
func (e *Engine) CompileSet(modifiers ...Modifier) (*ModifierSet, error) {
	set := &ModifierSet{e.rules.catalog, make([]clause, len(modifiers))}
	errs := make([]error, len(modifiers))
	for i, m := range modifiers {
		set.clauses[i], errs[i] = e.rules.compileModifier(m, nil)
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return set, nil
}

// AddSet adds all of a set's modifiers under one source, or none of them.
// [Attributes.RemoveSource] takes them off again.
func (a Attributes) AddSet(source string, set *ModifierSet) error {
	e, err := a.writable()
	if err != nil {
		return err
	}
	if set == nil || set.catalog != e.rules.catalog {
		return a.fail(invalid("the modifier set is not from this engine"))
	}
	for i := range set.clauses {
		err = cmp.Or(err, e.admitModifier(a.slot, set.clauses[i].attr))
	}
	if err != nil {
		return a.fail(err)
	}
	for i := range set.clauses {
		e.addModifier(a.slot, &set.clauses[i], source, 0)
	}
	return nil
}

// createEntry makes an attribute exist, and returns its entry.
func (e *Engine) createEntry(slot uint32, attr ID) *entry {
	if en := e.layoutOf(slot).entry(attr); en != nil && en.def != nil {
		return en
	}
	e.create(slot, attr)
	return e.layoutOf(slot).entry(attr)
}

func (e *Engine) addModifier(slot uint32, c *clause, source string, instance uint32) uint32 {
	return e.addModifierTo(e.createEntry(slot, c.attr), slot, c, source, instance)
}

func (e *Engine) addModifierTo(en *entry, slot uint32, c *clause, source string, instance uint32) uint32 {
	own, i := e.ensurePrivateAt(slot, e.refOf(slot, en.plain[valueNode])), e.modifiers.New()
	all := e.modifiers.Items
	m, first, firstOn := &all[i], e.listOf(slot, instance), &e.privates.Items[own].firstModifier
	m.clause, m.source, m.serial, m.slot, m.private, m.instance = *c, source, e.nextSerial(), slot, own, instance
	// Record 0 takes the link of a neighbour that is not there.
	m.next, all[*first].prev, *first = *first, i, i
	m.nextOn, all[*firstOn].prevOn, *firstOn = *firstOn, i, i
	if instance == 0 {
		e.entities[slot].modifiers++
		e.indexSource(slot, i)
	}
	e.invalidateEntry(slot, en, c.tags)
	return i
}

func (e *Engine) listOf(slot, instance uint32) *uint32 {
	if instance != 0 {
		return &e.instances.At(instance).firstModifier
	}
	return &e.entities[slot].firstModifier
}

func (e *Engine) removeModifier(i uint32) {
	all := e.modifiers.Items
	m := &all[i]
	if all[m.next].prev = m.prev; m.prev == 0 {
		*e.listOf(m.slot, m.instance) = m.next
	} else {
		all[m.prev].next = m.next
	}
	if all[m.nextOn].prevOn = m.prevOn; m.prevOn == 0 {
		e.privates.Items[m.private].firstModifier = m.nextOn
	} else {
		all[m.prevOn].nextOn = m.nextOn
	}
	if m.instance == 0 {
		e.entities[m.slot].modifiers--
	}
	e.invalidate(m.slot, m.attr, m.tags)
	e.modifiers.Free(i)
}

// eachModifier visits an attribute's modifiers: first the template's that
// were not removed, with m nil, and then the entity's.
func (e *Engine) eachModifier(en *entry, own *private, visit func(c *clause, m *modifier)) {
	var hidden []uint32
	if own != nil {
		hidden = e.indexes.Of(own.hidden)
	}
	for i := 0; en != nil && i < len(en.clauses); i++ {
		if len(hidden) > 0 && int(hidden[0]) == i {
			hidden = hidden[1:]
		} else {
			visit(&en.clauses[i], nil)
		}
	}
	if own != nil {
		for i := own.firstModifier; i != 0; i = e.modifiers.Items[i].nextOn {
			visit(&e.modifiers.Items[i].clause, &e.modifiers.Items[i])
		}
	}
}

// ModifierInfo describes a modifier on an entity.
type ModifierInfo struct {
	Modifier
	// Source is what it was added under, or the name of its template or effect.
	Source string
	// Handle is zero for a modifier of the template or of an effect.
	Handle   Handle
	Disabled bool
}

// Modifiers lists the entity's modifiers, its template's and effects'
// included, in canonical order: by attribute, operation and content, and only
// then by source.
func (a Attributes) Modifiers() []ModifierInfo {
	if !a.Alive() {
		return nil
	}
	e, l := a.engine, a.engine.layoutOf(a.slot)
	var list []ModifierInfo
	for _, attr := range e.existing(a.slot) {
		e.eachModifier(l.entry(attr), e.privateOf(a.slot, key{attr: attr}), func(c *clause, m *modifier) {
			list = append(list, e.modifierInfo(l, c, m))
		})
	}
	slices.SortFunc(list, compareInfos)
	return list
}

func (e *Engine) modifierInfo(l *layout, c *clause, m *modifier) ModifierInfo {
	info := ModifierInfo{Modifier: e.rules.describe(c), Source: l.template.Name()}
	if m != nil {
		info.Source, info.Disabled = m.source, m.disabled
	}
	if m != nil && m.instance == 0 {
		info.Handle = Handle{e.issuer(), modifierRef{e.indexOf(m), m.serial}}
	}
	return info
}

// indexOf returns the record number of a modifier that is no effect's.
func (e *Engine) indexOf(m *modifier) uint32 {
	if m.prev == 0 {
		return e.entities[m.slot].firstModifier
	}
	return e.modifiers.Items[m.prev].next
}

func compareInfos(a, b ModifierInfo) int {
	order := cmp.Or(compareModifiers(a.Modifier, b.Modifier), cmp.Compare(a.Source, b.Source))
	if order != 0 || a.Disabled == b.Disabled {
		return order
	} else if a.Disabled {
		return 1
	}
	return -1
}

// Invalidate has the attribute evaluated again, because something that its Go
// functions or reducer depend on has changed outside the engine.
func (a Attributes) Invalidate(attr ID) {
	if e, err := a.writable(); err == nil {
		e.invalidateDefinition(a.slot, attr)
	}
}
