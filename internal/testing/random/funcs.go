package random

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/tags"
)

// SwitchName is an attribute that is only ever a base, so a Go function may branch on it.
const SwitchName = "Switch"

func funcKinds() []string {
	return []string{"half", "sameQuery", "base", "via", "outside", "branch", "panics"}
}

// modifierFunc returns the Go function of that kind which reads the named attribute.
func modifierFunc(kind, name string, outside *float64) func(model.Reader) float64 {
	return func(r model.Reader) float64 {
		switch kind {
		case "sameQuery":
			return r.Query(name, r.CurrentQuery()) + 1
		case "base":
			return r.Base(name)
		case "via":
			return r.Via("Up", name, 0) / 3
		case "outside":
			return *outside
		case "branch":
			if r.Query(SwitchName, 0) <= 0 {
				return 1.5
			}
		case "panics":
			if r.Query(name, 0) > 6 {
				panic("too much")
			}
		}
		return r.Query(name, 0) / 2
	}
}

// engineReader lets the functions written for the model run in the engine.
type engineReader struct {
	*gauge.Reader
	ids map[string]gauge.ID
}

func (r engineReader) Query(name string, q tags.Mask) float64 { return r.Reader.Query(r.ids[name], q) }

func (r engineReader) Base(name string) float64 { return r.Reader.Base(r.ids[name]) }

func (r engineReader) Via(alias, name string, q tags.Mask) float64 {
	return r.Reader.Via(r.ids[alias], r.ids[name], q)
}

// meddle returns a trigger's Go function that does what no line can, such as despawning in the middle of a chain.
func meddle(ids map[string]gauge.ID) func(*gauge.Firing) {
	return func(f *gauge.Firing) {
		holder, caster, p := f.Entity(), f.Role(ids["caster"]), f.Param(ids["p"])
		// What these calls do or refuse shows in the state.
		switch math.Mod(math.Abs(math.Floor(holder.Query(ids["A"], f.Query())+p)), 8) {
		case 0:
			_ = caster.Despawn()
		case 1:
			_ = holder.Despawn()
		case 2:
			panic("meddled")
		case 3:
			holder.Dispel("magic")
		case 4:
			take, _ := holder.Engine().Instant("take")
			_, _ = caster.Do(take, gauge.Role(ids["caster"], holder), gauge.Role(ids["Up"], holder), gauge.Param(ids["p"], p))
		case 5:
			_ = holder.Link(ids["Up"], caster)
		default:
			_ = f.SetParam(ids["p"], 1)
			_, _ = caster.AddNumber("curse", ids["B"], gauge.Add, 0.7)
		}
	}
}

// TallyName is a Go function that lines may call, in the engine and in the model. It is safe for sandboxes.
const TallyName = "tally"

// tally leaves a mark that shows when it was called, on whom, and what it was told.
func tally(f model.Firing) {
	f.SetBase("B", f.Base("B")/2+f.Param("p")+f.ValueOf("caster", "A"))
}

// engineFiring lets the trigger functions written for the model run in the engine.
type engineFiring struct {
	*gauge.Firing
	ids map[string]gauge.ID
}

func (f engineFiring) Base(name string) float64 { return f.Entity().Base(f.ids[name]) }

func (f engineFiring) Param(name string) float64 { return f.Firing.Param(f.ids[name]) }

func (f engineFiring) ValueOf(role, name string) float64 {
	return f.Role(f.ids[role]).Query(f.ids[name], f.Query())
}

func (f engineFiring) SetBase(name string, x float64) {
	_ = f.Entity().SetBase(f.ids[name], x) // the values show whether it worked
}

// touchy is a formula function that panics on some inputs.
func touchy(args []float64) float64 {
	if args[0] < 0 {
		panic("negative")
	}
	return args[0] + 0.3
}

// weighted is a reducer that shows the order of its values, and panics on too many.
func weighted(values []float64) float64 {
	if len(values) > 3 {
		panic(fmt.Sprint(len(values), " values"))
	}
	total := 0.25
	for i, x := range values {
		total += x / float64(i+1)
	}
	return total
}

// NewEngine returns an engine with the rules and the Go functions that they may name, and its
// ids. The dice decide the order in which it meets names and tags. Some functions read outside.
func (d Dice) NewEngine(rules gauge.Rules, outside *float64) (*gauge.Engine, map[string]gauge.ID, error) {
	e, ids := gauge.New(), map[string]gauge.ID{}
	names := append(d.AllNames(), "Up", "Peers", "caster", "p", "turn")
	for _, i := range d.Perm(len(names)) {
		ids[names[i]] = e.ID(names[i])
	}
	err := errors.Join(e.DefineFunc("touchy", 1, touchy), e.DefineReducer("weighted", weighted), e.DefineTriggerFunc("meddle", meddle(ids)))
	err = errors.Join(err, e.DefineSafeTriggerFunc(TallyName, func(f *gauge.Firing) { tally(engineFiring{f, ids}) }))
	for name, fn := range d.modifierFuncs(outside) {
		err = errors.Join(err, e.DefineModifierFunc(name, func(in *gauge.Reader) float64 { return fn(engineReader{in, ids}) }))
	}
	e.SetReportHandler(func(gauge.Report) {})
	rules.Tags = slices.Clone(rules.Tags)
	d.Shuffle(len(rules.Tags), func(i, j int) { rules.Tags[i], rules.Tags[j] = rules.Tags[j], rules.Tags[i] })
	return e, ids, errors.Join(err, e.LoadRules(rules))
}

// NewModel is [Dice.NewEngine] for the model.
func (s Style) NewModel(rules gauge.Rules, outside *float64) (*model.World, error) {
	w := model.New()
	err := w.DefineFunc("touchy", 1, touchy)
	w.DefineReducer("weighted", weighted)
	w.DefineTriggerFunc(TallyName, tally)
	for name, fn := range s.modifierFuncs(outside) {
		w.DefineModifierFunc(name, fn)
	}
	return w, errors.Join(err, w.Load(rules))
}

func (s Style) modifierFuncs(outside *float64) map[string]func(model.Reader) float64 {
	funcs := map[string]func(model.Reader) float64{}
	for _, kind := range funcKinds() {
		for _, name := range s.Names {
			funcs[kind+" "+name] = modifierFunc(kind, name, outside)
		}
	}
	return funcs
}

// InvalidateOutside tells an engine that the number its Go functions read outside has changed.
func InvalidateOutside(e *gauge.Engine) {
	for _, a := range e.Entities() {
		for _, m := range a.Modifiers() {
			if strings.Contains(m.Value.String(), "outside") {
				a.Invalidate(e.ID(m.Attribute))
			}
		}
	}
}
