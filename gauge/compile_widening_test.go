package gauge_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// doublings is how many references that add a tag stand in a row. They lead to 8 times the limit of 65,536 queries.
const doublings = 18

func wideningWorld(t *testing.T) *world {
	w := newWorld(t)
	for i := range doublings {
		_, err := w.Tags().Define(fmt.Sprint("T", i))
		require.NoError(t, err)
	}
	return w
}

// widening returns the modifiers from one doubling up to another, reading through an alias if there is one.
func (w *world) widening(from, to int, alias string) (all []gauge.Modifier) {
	for i := from; i < to; i++ {
		all = append(all, w.modifiers(fmt.Sprintf("A%d += A%d{*}%s + A%[2]d{*|T%[1]d}%[3]s", i, i+1, alias))...)
	}
	return all
}

func addEach(a gauge.Attributes, modifiers []gauge.Modifier) (err error) {
	for _, m := range modifiers {
		_, refusal := a.Add("x", m)
		err = errors.Join(err, refusal)
	}
	return err
}

func TestQueriesThatMultiplyAreHeldToTheLimitOnEveryRoute(t *testing.T) {
	applyAll := func(w *world, a gauge.Attributes, lists ...[]gauge.Modifier) error {
		for i, modifiers := range lists {
			fx, err := w.DefineEffect(gauge.EffectSpec{Name: fmt.Sprint("fx", i), Modifiers: modifiers})
			if err == nil {
				_, err = a.Apply(fx)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
	for name, route := range map[string]func(*world) error{
		"an effect": func(w *world) error { return applyAll(w, w.spawn(nil), w.widening(0, doublings, "")) },
		"two effects": func(w *world) error {
			return applyAll(w, w.spawn(nil), w.widening(0, doublings/2, ""), w.widening(doublings/2, doublings, ""))
		},
		"modifiers": func(w *world) error { return addEach(w.spawn(nil), w.widening(0, doublings, "")) },
		"modifiers on top of a template's": func(w *world) error {
			half := w.MustTemplate(gauge.TemplateSpec{Name: "half", Modifiers: w.widening(0, doublings/2, "")})
			return addEach(w.spawn(half), w.widening(doublings/2, doublings, ""))
		},
		"definitions": func(w *world) (err error) {
			a := w.spawn(nil)
			for _, m := range w.widening(0, doublings, "") {
				err = errors.Join(err, a.Define(formula(m.Attribute, m.Value.String())))
			}
			return err
		},
		"an alias": func(w *world) error {
			mirror, err := w.DefineTemplate(gauge.TemplateSpec{Name: "mirror", Modifiers: w.widening(0, doublings, "@Other")})
			if err != nil {
				return err
			}
			a, b := w.spawn(mirror), w.spawn(mirror)
			return errors.Join(a.Link(w.ID("Other"), b), b.Link(w.ID("Other"), a))
		},
		// The released engine wrote these two, from an entity that had all the modifiers.
		"an export": func(w *world) error {
			_, err := w.Import(bytes.NewReader(golden(w.t, "widening-export-v1.bin")))
			return err
		},
		"a snapshot": func(w *world) error {
			_, err := w.LoadSnapshot(bytes.NewReader(golden(w.t, "widening-snapshot-v1.bin")))
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := wideningWorld(t)
			var err error
			spent := allocatedBy(func() {
				err = route(w)
				w.update()
				for a := range w.Each {
					w.View().Lookup(a, "A0", w.mask("FIRE"))
				}
			})
			reported := slices.ContainsFunc(w.reports, func(r gauge.Report) bool { return errors.Is(r.Err, gauge.ErrLimit) })
			require.True(t, errors.Is(err, gauge.ErrLimit) || reported, "it is refused or reported; the error is %v", err)
			require.Less(t, w.Stats().Nodes, 3<<16)
			require.Less(t, spent, 300e6)
		})
	}
}

func TestQueriesThatMultiplyWithinTheLimitAreAllCounted(t *testing.T) {
	w := wideningWorld(t)
	a := w.spawn(nil)
	require.NoError(t, addEach(a, w.widening(0, 10, "")))
	w.add(a, "x", "A10 += 1", "A10{T3|T7} += 1")
	w.expect(a, "A0", 1024+256)
	require.Empty(t, w.reports)
}

func TestQueriesOfEntitiesThatAreGoneRefuseNoModifier(t *testing.T) {
	w := wideningWorld(t)
	for i := range 18 {
		a, text := w.spawn(nil), fmt.Sprintf("Damage{*|T%d} * 0.1", i)
		if i%2 == 0 {
			w.add(a, "x", "Damage += "+text)
		} else {
			require.NoError(t, a.Define(formula("Damage", text)))
		}
		require.NoError(t, a.Despawn())
	}
}

func TestQueriesThatCanComeBackStillCountTowardsTheLimit(t *testing.T) {
	w := wideningWorld(t)
	first, second := w.widening(0, doublings/2, ""), w.widening(doublings/2, doublings, "")
	a := w.spawn(nil)
	require.NoError(t, addEach(a, first))
	var c gauge.Checkpoint
	require.NoError(t, w.Checkpoint(&c))
	require.NoError(t, a.Despawn())
	require.NoError(t, addEach(w.spawn(nil), second))
	require.NoError(t, w.Restore(&c))
	require.ErrorIs(t, addEach(a, second), gauge.ErrLimit, "after a rollback")

	w = wideningWorld(t)
	_, err := w.CompileSet(first...)
	require.NoError(t, err)
	require.ErrorIs(t, addEach(w.spawn(nil), second), gauge.ErrLimit, "in a set")
}

func wideningRules(depth, firstTag, readers int) gauge.Rules {
	var r gauge.Rules
	for i := range 64 {
		r.Tags = append(r.Tags, gauge.Tag{Name: fmt.Sprint("T", i)})
	}
	var all []gauge.Attribute
	for i := range depth {
		all = append(all, formula(fmt.Sprint("A", i), fmt.Sprintf("A%d{*} + A%[1]d{*|T%d}", i+1, firstTag+i)))
	}
	for i := range readers {
		all = append(all, formula(fmt.Sprint("Q", i), fmt.Sprintf("A0{T%d|T%d}", 16+i%24, 40+i/24)))
	}
	r.Templates = []gauge.TemplateSpec{{Name: "t", Attributes: append(all, base(fmt.Sprint("A", depth), 1))}}
	return r
}

func TestNamedQueriesCountTowardsTheLimitOnWidening(t *testing.T) {
	require.ErrorIs(t, gauge.New().LoadRules(wideningRules(14, 0, 500)), gauge.ErrLimit)
}
