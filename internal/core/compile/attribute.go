package compile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/internal/core/save"
)

// A Definition is a compiled [spec.Attribute], without its base. It is never changed.
type Definition struct {
	calc.Definition
	Formula *Clause
	// Min and Max are the bounds that are not plain numbers.
	Min, Max *Formula

	// Spec is what it was compiled from.
	Spec  spec.Attribute
	Parts []Row
	// key is equal for definitions that were written alike. It is zero if that cannot be told.
	key definitionKey
}

// A Row is one attribute of a template, but for its default base.
type Row struct {
	Attr ID
	// Based is set if it has a default.
	Based bool
	Def   *Definition
}

type definitionKey struct {
	name, formula, parts string
	reduce               spec.Reducer
	round                spec.Rounding
	pool                 spec.Pool
	min, max             save.Value
}

// SavedValue returns a value as saves hold it.
func SavedValue(v spec.Value) save.Value {
	return save.Value{Kind: uint8(v.Kind()), Number: v.Number(), Text: v.Text()}
}

func keyOf(a *spec.Attribute) definitionKey {
	if a.ReduceFunc != nil {
		return definitionKey{}
	}
	key := definitionKey{name: a.Name, formula: a.Formula, reduce: a.Reduce, round: a.Round, pool: a.Pool, min: SavedValue(a.Min), max: SavedValue(a.Max)}
	for _, part := range a.Parts {
		key.parts += strconv.Quote(part.Name) + string(part.Reduce)
	}
	return key
}

func newDefinition() *Definition {
	return &Definition{Definition: calc.Definition{Limits: calc.Unbounded()}}
}

func (d *Definition) sameAs(other *Definition) bool {
	if d == other {
		return true
	}
	return d.key == other.key && d.key.name != "" && d.Reducer == other.Reducer && d.Reducer != calc.ByFunc
}

// FixedBounds reports whether a base can be written without reading anything.
func (d *Definition) FixedBounds() bool { return d.Min == nil && d.Max == nil && d.Pool == calc.NoPool }

// BoundsOfBase returns those of some bounds that apply to a base: none if it is only an offset to a formula.
func (d *Definition) BoundsOfBase(b calc.Bounds) calc.Bounds {
	if d.Formula != nil && d.Pool == calc.NoPool {
		return calc.Unbounded()
	}
	return b
}

// ClampBase clamps a base by those of some bounds that apply to it.
func (d *Definition) ClampBase(x float64, b calc.Bounds) float64 { return d.BoundsOfBase(b).Clamp(x) }

// formulas returns all that the definition has. Any may be nil.
func (d *Definition) formulas() [3]*Formula {
	var value *Formula
	if d.Formula != nil {
		value = d.Formula.Value
	}
	return [...]*Formula{value, d.Min, d.Max}
}

// asPart returns d with the reducer of the part it spells out, unless it names its own.
func (d *Definition) asPart(part *Definition) *Definition {
	if d.Spec.Reduce != "" || d.Reduce != nil || part.Reducer == calc.Sum {
		return d
	}
	merged := *d
	merged.Reducer = part.Reducer
	merged.Reduce = part.Reduce
	return &merged
}

// A warner hears of what the compiler has adjusted in an attribute.
type warner func(attr ID, err error)

// CompileOwn compiles a definition that one entity has in place of its template's. It returns its
// row, its base or NaN, and what was adjusted. The error is [spec.Problems].
func (c *Compiler) CompileOwn(a spec.Attribute) (r Row, base float64, warnings []error, err error) {
	var problems spec.Problems
	at := place{problems: &problems}
	r, base = c.compileAttribute(a, lazyPlace{list: &at}, func(_ ID, err error) { warnings = append(warnings, err) })
	if problems == nil {
		at.named(c.Name(r.Attr)).note(c.NoteDefinition(r.Attr, r.Def))
	}
	if problems != nil {
		return Row{}, 0, nil, problems
	}
	c.Know(r.Attr)
	return r, base, warnings, nil
}

// compileAttribute returns an attribute's row and its default base or NaN. If it has a problem, the row has no definition.
func (c *Compiler) compileAttribute(a spec.Attribute, at lazyPlace, warn warner) (r Row, base float64) {
	a.Name = strings.TrimSpace(a.Name)
	if a.Name == "" {
		at.here().note(fault.Invalid("an attribute needs a name"))
		return Row{}, calc.None()
	}
	problems := at.list.count()
	r = Row{Attr: c.Intern(a.Name), Def: c.definitions[keyOf(&a)]}
	if r.Def == nil {
		r.Def = c.compileDefinition(a, r.Attr, at.here().named(a.Name), warn)
	}
	switch {
	case !a.Base.Given():
	case a.Base.Kind() != spec.NumberValue:
		at.here().named(a.Name).at("base").note(fault.Invalid("a base must be a number; use a formula for anything else"))
	case !num.Finite(a.Base.Number()):
		at.here().named(a.Name).noteIn("base", fault.CheckFinite(a.Base.Number()))
	}
	if at.list.count() > problems {
		return Row{}, calc.None()
	}
	if !a.Base.Given() {
		return r, calc.None()
	}
	r.Based = true
	return r, r.clampDefault(a.Base.Number(), warn)
}

func (r *Row) clampDefault(x float64, warn warner) float64 {
	base := r.Def.ClampBase(x, r.Def.Limits) + 0
	if base != x {
		warn(r.Attr, fault.New(fault.ErrBounds, fmt.Sprintf("base %s is outside its bounds, so it is %s", num.Format(x), num.Format(base))))
	}
	return base
}

func (c *Compiler) compileDefinition(a spec.Attribute, attr ID, at place, warn warner) *Definition {
	d := newDefinition()
	problems := at.count()
	adjusted := false
	adjust := func(err error) {
		adjusted = true
		warn(attr, err)
	}
	at.at("reduce").note(c.setReducer(d, a.Reduce, a.ReduceFunc))
	at.at("round").note(d.setRounding(a.Round))
	at.noteIn("min", c.setBound(&d.Limits.Min, &d.Min, a.Min, adjust))
	at.noteIn("max", c.setBound(&d.Limits.Max, &d.Max, a.Max, adjust))
	at.at("pool").note(d.setPool(a.Pool))
	if d.Pool != calc.NoPool && at.count() == problems && d.Max == nil && !num.Finite(d.Limits.Max) {
		at.at("pool").note(fault.Invalid("a pool needs a max"))
	}
	if strings.TrimSpace(a.Formula) != "" {
		at.at("formula").note(c.setFormula(d, &a, attr))
	} else if len(a.Parts) > 0 {
		at.at("parts").note(fault.Invalid("a composite needs a formula over its parts"))
	}
	d.Parts = c.compileParts(a, at.at("parts"))
	if at.count() > problems {
		return d
	}
	a.Base = spec.Value{}
	a.Parts = slices.Clone(a.Parts)
	a.Merge = false
	a.Unset = nil
	d.Spec = a
	d.key = keyOf(&a)
	if d.key.name != "" && !adjusted {
		c.definitions.put(d.key, d)
	}
	return d
}

func (c *Compiler) setFormula(d *Definition, a *spec.Attribute, attr ID) error {
	if c.staged != nil {
		c.staged.slips.parts = a.Parts // Their short names are defined, but only here.
		defer func() { c.staged.slips.parts = nil }()
	}
	number, value, err := c.compileValue(spec.Formula(a.Formula), nil, live)
	if value != nil && len(a.Parts) > 0 {
		value = c.overParts(value, a.Name, a.Parts)
	}
	d.Formula = &Clause{Attr: attr, Number: number, Value: value}
	return err
}

func (c *Compiler) compileParts(a spec.Attribute, at place) (rows []Row) {
	seen := make(map[string]bool, len(a.Parts))
	for _, part := range a.Parts {
		name := strings.TrimSpace(part.Name)
		if name == "" || seen[name] {
			at.note(fault.Invalidf("part %q is blank or repeated", name))
			continue
		}
		seen[name] = true
		r := Row{Attr: c.Intern(a.Name + "." + name), Def: newDefinition()}
		r.Def.Spec = spec.Attribute{Name: c.Name(r.Attr), Reduce: part.Reduce}
		r.Def.key = keyOf(&r.Def.Spec)
		at.named("part " + name).note(c.setReducer(r.Def, part.Reduce, nil))
		rows = append(rows, r)
	}
	return rows
}

func (c *Compiler) setBound(limit *float64, computed **Formula, v spec.Value, warn func(error)) error {
	if !v.Given() {
		return nil
	}
	if v.Kind() == spec.NumberValue && !num.Finite(v.Number()) {
		warn(fmt.Errorf("a bound of %w, so it is dropped", fault.CheckFinite(v.Number())))
		return nil
	}
	x, f, err := c.compileValue(v, nil, live)
	*computed = f
	if err == nil && f == nil {
		*limit = x
	}
	return err
}

func (c *Compiler) setReducer(d *Definition, name spec.Reducer, fn func([]float64) float64) error {
	if fn != nil && name != "" {
		return fault.Invalid("give Reduce or ReduceFunc, not both")
	}
	switch name {
	case "", spec.ReduceSum:
	case spec.ReduceProduct:
		d.Reducer = calc.Product
	case spec.ReduceMin:
		d.Reducer = calc.Least
	case spec.ReduceMax:
		d.Reducer = calc.Greatest
	default:
		fn = c.reducers[string(name)]
		if fn == nil {
			return fault.Unknown("reducer", string(name), c.reducerNames())
		}
	}
	if fn != nil {
		d.Reducer = calc.ByFunc
		d.Reduce = fn
	}
	return nil
}

func (d *Definition) setRounding(r spec.Rounding) error {
	switch r {
	case spec.RoundFloor:
		d.Round = calc.Floor
	case spec.RoundCeil:
		d.Round = calc.Ceil
	case spec.RoundNearest:
		d.Round = calc.Nearest
	case spec.RoundTrunc:
		d.Round = calc.Trunc
	}
	return oneOf("rounding", r, spec.RoundNone, spec.RoundFloor, spec.RoundCeil, spec.RoundNearest, spec.RoundTrunc)
}

func (d *Definition) setPool(p spec.Pool) error {
	switch p {
	case spec.PoolClamp:
		d.Pool = calc.KeepBase
	case spec.PoolRatio:
		d.Pool = calc.KeepRatio
	case spec.PoolMissing:
		d.Pool = calc.KeepMissing
	}
	return oneOf("pool policy", p, spec.PoolClamp, spec.PoolRatio, spec.PoolMissing)
}
