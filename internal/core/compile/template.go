package compile

import (
	"cmp"
	"fmt"
	"strings"
	"sync/atomic"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// A Template is the handle of a template. It follows a hot reload.
type Template struct {
	catalog *Catalog
	spec    spec.TemplateSpec
	layer   *layer
	// lenient is set if unusable rows are skipped rather than refused.
	lenient, retired bool
	// retiredParent is the last version of the template that it extended, once that is retired.
	retiredParent *layer
}

// Catalog returns the catalog that the template belongs to.
func (t *Template) Catalog() *Catalog { return t.catalog }

// Name returns the template's name. It is blank for the bare one, and for nil.
func (t *Template) Name() string {
	if t == nil {
		return ""
	}
	return t.spec.Name
}

// Retired reports whether a patch has taken the template out of use.
func (t *Template) Retired() bool { return t.retired }

// Extra returns one of the template's notes, or else its nearest ancestor's, or "".
func (t *Template) Extra(key string) string {
	for l := t.layer; l != nil; l = l.parent {
		if note, found := l.extras[key]; found {
			return note
		}
	}
	return ""
}

// Text returns the template's description, or else its nearest ancestor's, or nil.
func (t *Template) Text() *Text { return t.layer.text }

// A layer is one version of a template: what it adds to its parent, compiled. A table may have
// thousands of children of a large parent, so nothing is copied from the parent until an entity needs a [Blueprint].
type layer struct {
	template *Template
	parent   *layer
	depth    int // of ancestors
	skipped  int // unusable rows

	rows     []placedRow
	index    map[ID]int         // only for many rows
	parts    map[ID]*Definition // as their composites declare them
	clauses  []Clause
	triggers []*Trigger
	immune   []ID
	extras   map[string]string

	// These cover the ancestors too.
	strict, followDefaults bool
	text                   *Text
	class                  *followClass

	whole atomic.Pointer[Blueprint]
}

// A placedRow is a row with its default base, or NaN.
type placedRow struct {
	Row
	base float64
}

// searchRows is the most rows for which searching is worth the memory that it saves.
const searchRows = 32

// own returns the layer's own row for an attribute, or nil.
func (l *layer) own(attr ID) *placedRow {
	if l.index != nil {
		if i, found := l.index[attr]; found {
			return &l.rows[i]
		}
		return nil
	}
	for i := range l.rows {
		if l.rows[i].Attr == attr {
			return &l.rows[i]
		}
	}
	return nil
}

// find returns the row that holds for an attribute in the layer, which may be nil, or else nil.
func (l *layer) find(attr ID) *placedRow {
	for ; l != nil; l = l.parent {
		if r := l.own(attr); r != nil {
			return r
		}
	}
	return nil
}

// findPart returns the definition that a composite gives to one of its parts, or nil if the attribute is none.
func (l *layer) findPart(attr ID) *Definition {
	for ; l != nil; l = l.parent {
		if d := l.parts[attr]; d != nil {
			return d
		}
	}
	return nil
}

func (l *layer) put(r placedRow) {
	if old := l.own(r.Attr); old != nil {
		*old = r
		return
	}
	l.rows = append(l.rows, r)
	if l.index != nil {
		l.index[r.Attr] = len(l.rows) - 1
	} else if len(l.rows) > searchRows {
		l.index = map[ID]int{}
		for i := range l.rows {
			l.index[l.rows[i].Attr] = i
		}
	}
}

// allLayers yields, once each, the layers of the loaded templates and of their ancestors.
func (c *Catalog) allLayers(yield func(*layer) bool) {
	seen := map[*layer]bool{}
	for _, t := range c.Templates {
		for l := t.layer; l != nil && !seen[l]; l = l.parent {
			seen[l] = true
			if !yield(l) {
				return
			}
		}
	}
}

// A draft is a layer in the making.
type draft struct {
	*Compiler
	*layer
	at   place
	warn warner
}

// compileTemplate compiles what a spec adds to its parent, which may be nil. Rows with a problem are left out.
func (c *Compiler) compileTemplate(given *spec.TemplateSpec, parent *layer, at place, warn warner) *layer {
	l := &layer{parent: parent, strict: given.Strict, followDefaults: given.FollowDefaults, extras: given.Extras}
	l.rows = make([]placedRow, 0, len(given.Attributes)+len(given.Defaults))
	l.text = c.compileOwnText(given.Text, Describable{}, at)
	if parent != nil {
		l.depth = parent.depth + 1
		l.strict = l.strict || parent.strict
		l.followDefaults = l.followDefaults || parent.followDefaults
		l.text = cmp.Or(l.text, parent.text)
	}
	l.triggers = c.compileTriggers(given.Triggers, nil, given.Name, func(i int) place { return at.item("triggers", i) })
	l.immune = c.compileLabels(given.Immune, at, "immune")

	d := &draft{Compiler: c, layer: l, at: at, warn: warn}
	d.addAttributes(given.Attributes)
	for i := 0; i < len(given.Defaults) && !at.full(); i++ {
		d.addDefault(&given.Defaults[i], lazyPlace{&d.at, "defaults", i})
	}
	for i := 0; i < len(given.Modifiers) && !at.full(); i++ {
		d.addModifier(given.Modifiers[i], lazyPlace{&d.at, "modifiers", i})
	}
	l.class = c.classOf(l)
	return l
}

func (d *draft) addAttributes(attributes []spec.Attribute) {
	var parts []Row
	for i := 0; i < len(attributes) && !d.at.full(); i++ {
		given, at := &attributes[i], lazyPlace{&d.at, "attributes", i}
		if d.own(d.Intern(given.Name)) != nil {
			at.here().named(strings.TrimSpace(given.Name)).note(fault.Invalid("the attribute is already defined in this template"))
			continue
		}
		r, ok := d.compileOverParent(given, at)
		if ok && d.add(r, at) && len(given.Parts) > 0 {
			parts = append(parts, r.Def.Parts...)
		}
	}
	spelledOut := len(d.rows)
	if len(parts) > 0 {
		d.parts = map[ID]*Definition{}
	}
	for _, part := range parts {
		d.parts[part.Attr] = part.Def
		if d.own(part.Attr) == nil {
			d.add(placedRow{part, calc.None()}, lazyPlace{list: &d.at})
		}
	}
	for i := range spelledOut {
		r := &d.rows[i]
		if part := d.findPart(r.Attr); part != nil {
			r.Def = r.Def.asPart(part)
		}
	}
}

// compileOverParent compiles an attribute, with what it keeps of the parent's if it asks for that.
func (d *draft) compileOverParent(given *spec.Attribute, at lazyPlace) (r placedRow, ok bool) {
	a := *given
	inherited := d.parent.find(d.Intern(a.Name))
	if given.Merge && inherited != nil {
		var err error
		a, err = mergeAttribute(a, inherited)
		if err == nil {
			err = d.checkInheritedBounds(given, &a, inherited.Def)
		}
		if err != nil {
			at.here().named(strings.TrimSpace(a.Name)).note(err)
			return r, false
		}
	}
	r.Row, r.base = d.compileAttribute(a, at, d.warn)
	return r, r.Def != nil
}

// mergeAttribute returns a child's attribute with the keys of its parent's that it does not mention.
func mergeAttribute(child spec.Attribute, inherited *placedRow) (spec.Attribute, error) {
	h := &heir{unset: child.Unset}
	parent := &inherited.Def.Spec
	givesValue := child.Base.Given() || child.Formula != ""
	if h.takes("base", givesValue) && inherited.Based {
		child.Base = spec.Number(inherited.base)
	}
	if h.takes("formula", givesValue) {
		child.Formula = parent.Formula
	}
	if h.takes("parts", len(child.Parts) > 0) && child.Formula != "" {
		child.Parts = parent.Parts
	}
	if h.takes("reduce", child.Reduce != "" || child.ReduceFunc != nil) {
		child.Reduce = parent.Reduce
		child.ReduceFunc = parent.ReduceFunc
	}
	h.value("min", &child.Min, parent.Min)
	h.value("max", &child.Max, parent.Max)
	inheritField(h, "round", &child.Round, parent.Round)
	inheritField(h, "pool", &child.Pool, parent.Pool)
	return child, h.err()
}

// checkInheritedBounds refuses a base that a constant bound of the parent would cut. Its author may not know of that bound.
func (d *draft) checkInheritedBounds(given, merged *spec.Attribute, parent *Definition) error {
	isOffset := merged.Formula != "" && merged.Pool == ""
	if given.Base.Kind() != spec.NumberValue || isOffset {
		return nil
	}
	base := given.Base.Number()
	bounds := [...]struct {
		key, beyond string
		isKept      bool
		limit       float64
		isPast      func(base, limit float64) bool
	}{
		{"min", "below", merged.Min.Given() && !given.Min.Given(), d.constantBound(parent.Min, parent.Limits.Min), num.Less},
		{"max", "above", merged.Max.Given() && !given.Max.Given(), d.constantBound(parent.Max, parent.Limits.Max), num.Greater},
	}
	for _, b := range bounds {
		if b.isKept && b.isPast(base, b.limit) {
			return fault.New(fault.ErrBounds, fmt.Sprintf("base %s is %s the %s of %s that it inherits; give it a %[3]s of its own, or write %[3]s: null",
				num.Format(base), b.beyond, b.key, num.Format(b.limit)))
		}
	}
	return nil
}

// constantBound returns the value of a bound that is a number or reads only constants, and otherwise NaN.
func (d *draft) constantBound(f *Formula, number float64) float64 {
	if f == nil {
		return number
	}
	in := make([]float64, len(f.Refs))
	for i, r := range f.Refs {
		x, isConstant := d.staged.newConstants.value(r.Attr)
		if !isConstant || r.Kind != Value || r.Alias != 0 || !f.Pure {
			return calc.None()
		}
		in[i] = x
	}
	return new(expr.VM).Eval(f.Program, in)
}

// addDefault gives an attribute another base or formula, as a cell of a table does.
func (d *draft) addDefault(given *spec.Default, at lazyPlace) {
	attr := d.Intern(given.Attribute)
	a := spec.Attribute{Name: given.Attribute}
	if given.Value.Kind() == spec.FormulaValue {
		a.Formula = given.Value.Text()
	} else {
		a.Base = given.Value
	}
	old := d.find(attr)
	if old == nil && d.strict && attr != 0 {
		at.here().note(d.StrictError(attr, d.attributeNames()))
		return
	}
	if old != nil {
		own := a
		a, _ = mergeAttribute(own, old)
		if err := d.checkInheritedBounds(&own, &a, old.Def); err != nil && d.checksNames() {
			at.here().named(d.Name(attr)).note(err)
			return
		}
		// Most cells only change a number, which needs no new definition.
		if old.Def.Formula == nil && given.Value.Kind() == spec.NumberValue && num.Finite(given.Value.Number()) {
			r := Row{Attr: attr, Based: true, Def: old.Def}
			d.add(placedRow{r, r.clampDefault(given.Value.Number(), d.warn)}, at)
			return
		}
	}
	r, base := d.compileAttribute(a, at, d.warn)
	if r.Def == nil {
		return
	}
	if old != nil {
		r.Def = r.Def.asPart(old.Def)
	}
	d.add(placedRow{r, base}, at)
}

func (d *draft) addModifier(m spec.Modifier, at lazyPlace) {
	clause, err := d.compileModifier(m, nil)
	known := d.find(clause.Attr) != nil
	if err == nil && !known && d.strict {
		err = d.StrictError(clause.Attr, d.attributeNames())
	}
	if err != nil {
		at.here().note(err)
		return
	}
	if known || d.add(placedRow{Row{Attr: clause.Attr, Def: d.Plain}, calc.None()}, at) {
		d.clauses = append(d.clauses, clause)
	}
}

// add adds or replaces a row, and reports whether it could.
func (d *draft) add(r placedRow, at lazyPlace) bool {
	if d.isConstant(r.Attr) && d.find(r.Attr) == nil {
		at.here().named(d.Name(r.Attr)).note(fault.Invalid("a constant has the same name"))
		return false
	}
	d.put(r)
	return true
}

func (d *draft) attributeNames() (names []string) {
	for l := d.layer; l != nil; l = l.parent {
		for _, r := range l.rows {
			names = append(names, d.Name(r.Attr))
		}
	}
	return names
}

// StrictError returns the error for an attribute that a strict template does not have.
func (c *Catalog) StrictError(attr ID, known []string) error {
	return fmt.Errorf("%s: %w%s", c.Name(attr), fault.ErrStrict, suggest.Hint(c.Name(attr), known))
}
