package expr_test

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/expr"
)

func FuzzCompile(f *testing.F) {
	for _, seed := range []string{
		damageFormula,
		"not a > b and c <= 1e3 < .5 ? -a ^ 2 : a % -3 || !b",
		"Damage{*|FIRE}@`my bow` / base(Health@Owner) + $power",
		"snapshot(tier(a) * snapshot(b)) + lerp(1, sum(a, 2), clamp(c, 0, 1))",
		"50% + a // b",
		"roll(stacks(a@b), dice(2 ** c, snapshot(random()))) + max(a{*}@b) * count(@b) - chance(remaining(a))",
	} {
		f.Add(seed, 2.5, -1.0)
	}
	env := newEnv(f)
	f.Fuzz(func(t *testing.T, text string, x, y float64) {
		p, err := expr.Compile(text, env)
		if err == nil {
			checkProgram(t, p, env, x, y)
			return
		}
		var failure *expr.Error
		if !errors.As(err, &failure) || failure.Column < 1 || failure.Column > utf8.RuneCountInString(text)+1 ||
			strings.Contains(err.Error(), "\n") || strings.Count(failure.Caret(), "\n") != 1 {
			t.Fatalf("malformed error: %#v", err)
		}
		// The scanner lets nothing through that the parser refuses.
		if strings.HasPrefix(failure.Message, "the formula is nested") && len(text) < expr.MaxNesting ||
			strings.HasPrefix(failure.Message, "this is not part") {
			t.Fatal(err)
		}
	})
}

func checkProgram(t *testing.T, p *expr.Program, env *expr.Env, x, y float64) {
	var vm expr.VM
	values := make([]float64, len(p.Refs())+1)
	for i := range values {
		values[i], x, y = x, y, x+1
	}
	got := vm.Eval(p, values[1:])
	if p.Pure() && !sameBits(got, vm.EvalLanes(p, values, []uint32{0, 1})[1]) {
		t.Fatalf("a lane differs from Eval:\n%s", p.Disassemble())
	}
	if stored := make([]float64, 2); p.Pure() {
		if total := vm.StoreLanes(p, y, values, []uint32{1}, stored); !sameBits(y+got, stored[1]) || !sameBits(0+stored[1], total) {
			t.Fatalf("a stored lane differs from Eval:\n%s", p.Disassemble())
		}
	}
	if value, ok := p.Constant(); ok && !sameBits(got, value) {
		t.Fatalf("Constant differs from Eval:\n%s", p.Disassemble())
	}
	if p.Disassemble() == "" {
		t.Fatal("no listing")
	}
	for _, ref := range p.Refs() {
		alone := compile(t, ref.Text, env).Refs()
		if len(alone) != 1 || alone[0].Name != ref.Name || alone[0].Kind != ref.Kind || alone[0].Tags != ref.Tags {
			t.Fatalf("%+v reads back as %+v", ref, alone)
		}
		for _, argument := range []*expr.Program{ref.Inner, ref.Second} {
			if argument != nil {
				compile(t, argument.Source(), env)
				checkProgram(t, argument, env, x, y)
			}
		}
	}
}
