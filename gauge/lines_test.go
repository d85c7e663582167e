package gauge_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

func TestModifierLines(t *testing.T) {
	for line, want := range map[string]gauge.Modifier{
		"A+=-1.5":                           {Attribute: "A", Value: gauge.Number(-1.5)},
		" A.b{ FIRE|x } more 2 priority -3": {Attribute: "A.b", Tags: "FIRE|x", Op: gauge.More, Value: gauge.Number(2), Priority: -3},
		"more more more":                    {Attribute: "more", Op: gauge.More, Value: gauge.Formula("more")},
		"when = when when when > priority":  {Attribute: "when", Op: gauge.Override, Value: gauge.Formula("when"), When: "when > priority"},
		"`a b` /= `x when y` when not when": {Attribute: "a b", Op: gauge.Divide, Value: gauge.Formula("`x when y`"), When: "not when"},
		"A -= f(B{*}) when $when@x":         {Attribute: "A", Op: gauge.Subtract, Value: gauge.Formula("f(B{*})"), When: "$when@x"},
		"Stärke increased 1. when X":        {Attribute: "Stärke", Op: gauge.Increased, Value: gauge.Number(1), When: "X"},
	} {
		got, err := gauge.ParseModifier(line)
		require.NoError(t, err, line)
		require.Equal(t, want, got, line)
	}
}

func TestBadModifierLinesNameTheColumn(t *testing.T) {
	for line, column := range map[string]int{
		"": 1, "+= 1": 1, "A": 2, "A == 1": 3, "Ä moreover 1": 3, "A{FIRE += 1": 2, "A@B += 1": 2,
		"A += ": 6, "A += 1 when": 12, "A = 1 priority 1.5": 16, "A −= 1": 3,
	} {
		var fault *expr.Error
		_, err := gauge.ParseModifier(line)
		require.ErrorAs(t, err, &fault, line)
		require.Equal(t, column, fault.Column, line)
	}
}

func FuzzModifierLine(f *testing.F) {
	f.Add("A{FIRE} += base(A) * B{*}@self when A < 3 priority 2")
	f.Add("`a b`@self /= 2 when $x")
	f.Fuzz(func(t *testing.T, line string) {
		w := newWorld(t)
		a := w.spawn(nil)
		w.link(a, "self", a)
		if instant, err := w.DefineInstant(gauge.InstantSpec{Lines: []string{line}}); err == nil {
			if _, err := a.Do(instant); err != nil {
				require.Empty(t, a.Names())
			}
		}
		if m, err := gauge.ParseModifier(line); err == nil {
			if _, err := a.Add("x", m); err == nil {
				again, err := gauge.ParseModifier(a.Modifiers()[0].String())
				require.NoError(t, err)
				exercise(w)
				require.True(t, a.RemoveEqual(again))
			}
		}
	})
}
