package expr_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/archegauge/arche-gauge/expr"
)

func Example() {
	program, err := expr.Compile("Vitality * 10 + Strength * 2 + 50", nil)
	if err != nil {
		log.Fatal(err)
	}
	sheet := map[string]float64{"Strength": 20, "Vitality": 18}
	var in []float64
	for _, ref := range program.Refs() {
		in = append(in, sheet[ref.Name])
	}
	var vm expr.VM
	fmt.Println(vm.Eval(program, in))
	fmt.Print(program.Disassemble())
	// Output:
	// 270
	//   0  load    Vitality * 10
	//   1  add     Strength * 2, 50
}

func ExampleError_Caret() {
	_, err := expr.Compile("10 + flor(Level / 2)", nil)
	var mistake *expr.Error
	if errors.As(err, &mistake) {
		fmt.Println(mistake)
		fmt.Println(mistake.Caret())
	}
	// Output:
	// column 6: unknown function "flor" (did you mean floor?)
	// 10 + flor(Level / 2)
	//      ^
}

func ExampleEnv_DefineCurve() {
	env := expr.NewEnv(nil)
	err := env.DefineCurve("falloff", expr.Curve{
		Kind:   expr.Linear,
		Points: []expr.Point{{X: 10, Y: 1}, {X: 30, Y: 0.5}},
	})
	if err != nil {
		log.Fatal(err)
	}
	program, err := expr.Compile("80 * falloff($distance)", env)
	if err != nil {
		log.Fatal(err)
	}
	var vm expr.VM
	fmt.Println(vm.Eval(program, []float64{20}))
	// Output: 60
}

func ExampleVM_EvalLanes() {
	program, err := expr.Compile("max(Attack - Armor, 1)", nil)
	if err != nil {
		log.Fatal(err)
	}
	// Three fights, each stored as Armor then Attack.
	values := []float64{5, 30, 12, 20, 40, 25}
	program = program.Relocate([]int{1, 0})
	var vm expr.VM
	fmt.Println(vm.EvalLanes(program, values, []uint32{0, 2, 4}))
	// Output: [25 8 1]
}
