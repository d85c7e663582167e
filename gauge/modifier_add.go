package gauge

import (
	"cmp"
	"errors"
	"slices"

	"github.com/archegauge/arche-gauge/internal/base/num"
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

	serial         uint32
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
	if e.mayFitNow(err) {
		c, err = e.rules.compileModifier(m, nil)
	}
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
	if !num.Finite(x) {
		return Handle{}, a.fail(&prefixed{a.engine.Name(attr) + ": ", checkFinite(x)})
	}
	return a.add(source, &clause{attr: attr, op: op, number: positiveZero(x)})
}

func (a Attributes) add(source string, c *clause) (Handle, error) {
	e := a.engine
	if b, _ := e.home(a.slot); !b.defines(c.attr) {
		if err := e.admitModifier(a.slot, c.attr); err != nil {
			return Handle{}, a.fail(err)
		}
	}
	i := e.addModifier(a.slot, c, source, 0, false)
	return Handle{e.issuer(), modifierRef{i, e.serial}}, nil
}

// admitModifier is admit, and counts what a strict template drops.
func (e *Engine) admitModifier(slot uint32, attr ID) error {
	err := e.admit(slot, attr)
	if err != nil && errors.Is(err, ErrStrict) {
		e.entityAt(slot).dropped++
		e.touch(slot)
	}
	return err
}

// Dropped returns how many modifiers the entity's strict template has refused.
func (a Attributes) Dropped() int {
	if !a.Alive() {
		return 0
	}
	return int(a.engine.entityAt(a.slot).dropped)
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
	compile := func() error {
		for i, m := range modifiers {
			set.clauses[i], errs[i] = e.rules.compileModifier(m, nil)
		}
		return errors.Join(errs...)
	}
	err := compile()
	if e.mayFitNow(err) {
		err = compile()
	}
	if err != nil {
		return nil, err
	}
	for i := range set.clauses {
		e.keepForSet(&set.clauses[i])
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
	b, _ := e.home(a.slot)
	for i := range set.clauses {
		if attr := set.clauses[i].attr; !b.defines(attr) {
			err = cmp.Or(err, e.admitModifier(a.slot, attr))
		}
	}
	if err != nil {
		return a.fail(err)
	}
	for i := range set.clauses {
		e.addModifier(a.slot, &set.clauses[i], source, 0, false)
	}
	return nil
}

func (e *Engine) addModifier(slot uint32, c *clause, source string, instance uint32, disabled bool) uint32 {
	i := e.modifiers.New()
	m := e.modifiers.At(i)
	m.clause, m.source, m.serial, m.instance, m.disabled = *c, source, e.nextSerial(), instance, disabled
	e.putOn(slot, i, m)
	return i
}

// restoreModifier adds a modifier as an image has it.
func (e *Engine) restoreModifier(slot uint32, image *modifierImage) {
	i := image.index
	if i == 0 {
		i = e.modifiers.New()
	}
	m := e.modifiers.At(i)
	*m = modifier{clause: image.clause, source: image.source, serial: image.serial, disabled: image.disabled}
	if m.serial == 0 {
		m.serial = e.nextSerial()
	}
	e.putOn(slot, i, m)
}

// putOn puts a modifier into its two lists.
func (e *Engine) putOn(slot, i uint32, m *modifier) {
	b, lane := e.home(slot)
	note := uint32(0)
	if q := &b.quick[int(m.attr)&(len(b.quick)-1)]; q.defined == m.attr {
		note = b.PeekSide(q.value, lane).Note
	}
	if note == 0 {
		_, note = e.ensurePrivate(slot, e.create(slot, m.attr))
	}
	own, first := e.privates.At(note), e.listOf(slot, m.instance)
	m.private, m.prev, m.prevOn, m.next, m.nextOn = note, 0, 0, *first, own.firstModifier
	if *first, own.firstModifier = i, i; m.next != 0 {
		next := e.modifiers.At(m.next)
		if next.prev = i; next.source == m.source {
			m.source = next.source // an item's modifiers keep one copy of a name that the game has made for each
		}
	}
	if m.nextOn != 0 {
		e.modifiers.At(m.nextOn).prevOn = i
	}
	if m.instance == 0 {
		if e.entityAt(slot).modifiers++; len(e.lookups.bySource) > 0 {
			e.indexSource(slot, i)
		}
	}
	e.modifierChanged(m, own)
}

func (e *Engine) freeModifier(i uint32) {
	m := e.modifiers.At(i)
	m.serial, m.rare = 0, nil // the game's function may hold on to a lot
	e.modifiers.Free(i)
}

func (e *Engine) listOf(slot, instance uint32) *uint32 {
	if instance != 0 {
		return &e.instances.At(instance).firstModifier
	}
	return &e.entityAt(slot).firstModifier
}

func (e *Engine) removeModifier(i uint32) {
	m := e.modifiers.At(i)
	own := e.privates.At(m.private)
	if m.prev == 0 {
		*e.listOf(own.slot, m.instance) = m.next
	} else {
		e.modifiers.At(m.prev).next = m.next
	}
	if m.next != 0 {
		e.modifiers.At(m.next).prev = m.prev
	}
	if m.prevOn == 0 {
		own.firstModifier = m.nextOn
	} else {
		e.modifiers.At(m.prevOn).nextOn = m.nextOn
	}
	if m.nextOn != 0 {
		e.modifiers.At(m.nextOn).prevOn = m.prevOn
	}
	if m.instance == 0 {
		e.entityAt(own.slot).modifiers--
	}
	e.modifierChanged(m, own)
	e.freeModifier(i)
}

// eachModifier visits an attribute's modifiers: first the template's that
// were not removed, with m nil, and then the entity's.
func (e *Engine) eachModifier(en *entry, own *private, visit func(c *clause, m *modifier)) {
	var hidden []uint32
	if own != nil {
		hidden = own.hidden
	}
	for i := 0; en != nil && i < len(en.clauses); i++ {
		if len(hidden) > 0 && int(hidden[0]) == i {
			hidden = hidden[1:]
		} else {
			visit(&en.clauses[i], nil)
		}
	}
	if own != nil {
		for i := own.firstModifier; i != 0; i = e.modifiers.At(i).nextOn {
			visit(&e.modifiers.At(i).clause, e.modifiers.At(i))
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
	for attr := range e.attributesOf(a.slot) {
		e.eachModifier(l.entry(attr), e.privateOf(a.slot, key{attr: attr}), func(c *clause, m *modifier) {
			list = append(list, e.modifierInfo(a.slot, c, m))
		})
	}
	slices.SortFunc(list, compareInfos)
	return list
}

func (e *Engine) modifierInfo(slot uint32, c *clause, m *modifier) ModifierInfo {
	info := ModifierInfo{Modifier: e.rules.describe(c), Source: e.blueprintOf(slot).template.Name()}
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
		return e.entityAt(e.privates.At(m.private).slot).firstModifier
	}
	return e.modifiers.At(m.prev).next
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
