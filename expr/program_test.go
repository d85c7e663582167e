package expr_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
)

func TestRefsDescribeEachFormOfReference(t *testing.T) {
	env := newEnv(t)
	for text, want := range map[string]expr.Ref{
		"Damage.added":         {Name: "Damage.added"},
		"Damage{fire | MELEE}": {Name: "Damage", Tags: fire | melee, Tagged: true},
		"Damage{}":             {Name: "Damage", Tagged: true},
		"Damage{*}":            {Name: "Damage", Tagged: true, Current: true},
		"Damage{*|MELEE}@Bow":  {Name: "Damage", Alias: "Bow", Tags: melee, Tagged: true, Current: true},
		"` Max HP`@`my pet `":  {Name: "Max HP", Alias: "my pet"},
		"base(Health)":         {Kind: expr.Base, Name: "Health"},
		"base ( `a b`@Owner )": {Kind: expr.Base, Name: "a b", Alias: "Owner"},
		"$power":               {Kind: expr.Param, Name: "power"},
	} {
		want.Text, want.Column = text, 5
		assert.Equal(t, []expr.Ref{want}, compile(t, "1 +\u00a0"+text+" ", env).Refs())
	}
}

func refTexts(p *expr.Program) (texts []string) {
	for _, ref := range p.Refs() {
		texts = append(texts, ref.Text)
	}
	return texts
}

func TestRefsAreDistinctAndInOrderOfAppearance(t *testing.T) {
	p := compile(t, "b + a + `b` + a{FIRE} + a{ELEMENTAL|fire} + a{*} + a{} + a@x + base(a) + $a + A + a", newEnv(t))
	assert.Equal(t, []string{"b", "a", "a{FIRE}", "a{*}", "a{}", "a@x", "base(a)", "$a", "A"}, refTexts(p))
}

func TestRefsIncludeBranchesThatFoldingRemoved(t *testing.T) {
	p := compile(t, "(0 ? a : b) + (1 ? c : d) + (0 and e) + (1 or f)", nil)
	assert.Equal(t, []string{"a", "b", "c", "d", "e", "f"}, refTexts(p))
	assert.Equal(t, 7.0, new(expr.VM).Eval(p, []float64{1, 2, 4, 8, 16, 32}))
}

func TestSnapshotIsOneInputWithAProgramOfItsOwn(t *testing.T) {
	p := compile(t, "a + snapshot( sum(b, a) * snapshot(c) ) * d + snapshot(sum(b, a) * snapshot(c)) + snapshot(2)", newEnv(t))
	require.Equal(t, []string{"a", "snapshot( sum(b, a) * snapshot(c) )", "d", "snapshot(2)"}, refTexts(p))
	ref := p.Refs()[1]
	assert.Equal(t, expr.Snapshot, ref.Kind)
	assert.Equal(t, 5, ref.Column)
	assert.Equal(t, "sum(b, a) * snapshot(c)", ref.Inner.Source())
	assert.Equal(t, []string{"b", "a", "c"}, refTexts(ref.Inner))
	assert.True(t, p.Pure())
	assert.False(t, ref.Inner.Pure())

	var vm expr.VM
	assert.Equal(t, 9.0, vm.Eval(ref.Inner, []float64{1, 2, 3}))
	assert.Equal(t, 102.0, vm.Eval(p, []float64{1, 9, 10, 2}))
}

func TestOnlyAFormulaThatNamesNothingIsConstant(t *testing.T) {
	env := newEnv(t)
	value, ok := compile(t, "1 < 2 < 3 ? lerp(0, 2 ^ 3, 0.5) + (1 and 2) : 0", env).Constant()
	assert.True(t, ok)
	assert.Equal(t, 5.0, value)
	for _, text := range []string{"a", "0 ? a : 1", "tier(1)", "sum(1)", "snapshot(1)", "$p"} {
		_, ok := compile(t, text, env).Constant()
		assert.False(t, ok, text)
	}
}

func TestRelocateLeavesTheOriginalAlone(t *testing.T) {
	var vm expr.VM
	p, in := compile(t, "a - b", nil), []float64{1, 10, 100, 1000}
	moved := p.Relocate([]int{3, 2})
	assert.Equal(t, 900.0, vm.Eval(moved, in))
	assert.Equal(t, 99.0, vm.Eval(moved.Relocate([]int{2, 0}), in))
	assert.Equal(t, -9.0, vm.Eval(p, in))
}

func TestDisassemblyShowsWhatWasFoldedAndFused(t *testing.T) {
	env := newEnv(t)
	for text, want := range map[string]string{
		"2 * (3 + 4)":                    "0 load 14",
		"1 - a / 4":                      "0 load a * -0.25 + 1",
		"a + 1 + 2":                      "0 load a + 1; 1 scale x + 2",
		"a * 3 * 5 - 1":                  "0 load a * 3; 1 scale x * 5 - 1",
		"Vit * 10 + Str * 2 + 50":        "0 load Vit * 10; 1 add Str * 2, 50",
		"added * (1 + increased) * more": "0 load added; 1 mul increased + 1; 2 mul more",
		"clamp(a / 200, 0, 0.75)":        "0 load a; 1 div 200; 2 clamp 0, 0.75",
		"1 / (a + b)":                    "0 load a; 1 add b; 2 tuck 1; 3 div",
		"a ? tier(b) : sum(1, 2)":        "0 load a; 1 if -> 5; 2 push b; 3 curve tier; 4 else -> 8; 5 push 1; 6 push 2; 7 call sum/2; 8 endif",
		"a or 0 < b < 9":                 "0 load a; 1 skipor -> 8; 2 push 0; 3 push b; 4 chain lt; 5 lt 9; 6 and; 7 or",
	} {
		listing := strings.TrimSpace(compile(t, text, env).Disassemble())
		assert.Equal(t, want, strings.Join(strings.Fields(strings.ReplaceAll(listing, "\n", ";")), " "), text)
	}
}

func TestScanNameReadsWhatQuoteNameWrites(t *testing.T) {
	for name, written := range map[string]string{
		"Damage.added": "Damage.added", "_力2": "_力2", "max": "max",
		"Max HP": "`Max HP`", "2h": "`2h`", "not": "`not`", "true": "`true`", "`a`": "```a```", ".a": "`.a`",
	} {
		assert.Equal(t, written, expr.QuoteName(name))
		got, n := expr.ScanName(written + "{FIRE} += 1")
		assert.Equal(t, name, got)
		assert.Equal(t, len(written), n)
		assert.Equal(t, name, compile(t, written, nil).Refs()[0].Name)
	}
	for _, text := range []string{"", " a", "1a", "$a", "`a", "``", "` `", "`a``"} {
		_, n := expr.ScanName(text)
		assert.Zero(t, n, text)
	}
}
