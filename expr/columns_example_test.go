package expr_test

import (
	"fmt"
	"log"

	"github.com/archegauge/arche-gauge/expr"
)

func ExampleVM_EvalColumns() {
	program, err := expr.Compile("max(Attack - Armor * 0.5, 1)", nil)
	if err != nil {
		log.Fatal(err)
	}
	attack, armor := []float64{10, 20, 30, 40}, []float64{30, 20, 10, 0}
	damage := make([]float64, 4)

	var vm expr.VM
	vm.EvalColumns(program, [][]float64{attack, armor}, damage)
	fmt.Println(damage)
	// Output: [1 10 25 40]
}
