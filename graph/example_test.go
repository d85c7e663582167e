package graph_test

import (
	"fmt"

	"github.com/archegauge/arche-gauge/graph"
)

func ExampleClosure() {
	readers := map[string][]string{
		"Strength":  {"MaxHealth", "Carry"},
		"Vitality":  {"MaxHealth"},
		"MaxHealth": {"Regen"},
	}
	stale := graph.Closure([]string{"Strength"}, func(name string) []string { return readers[name] })
	fmt.Println(stale)
	// Output: [Strength MaxHealth Carry Regen]
}

func ExampleOrder() {
	reads := map[string][]string{
		"Regen":     {"MaxHealth"},
		"MaxHealth": {"Vitality", "Armor"},
		"Armor":     {"MaxHealth", "Level"},
	}
	fmt.Println(graph.Order([]string{"Regen"}, func(name string) []string { return reads[name] }))
	// Output: [[Vitality] [Level] [MaxHealth Armor] [Regen]]
}

// Armor is a formula of Strength, and a ring adds to Strength from Armor. The
// ring's term is in an earlier round, so it is the one held.
func ExampleCutter() {
	const strength, armor = 0, 1
	const modifiers, formulas = 0, 1

	var c graph.Cutter
	c.Node() // strength
	c.Term(modifiers)
	c.Arc(armor)
	c.Node() // armor
	c.Term(formulas)
	c.Arc(strength)
	c.Cut()
	fmt.Println("held:", c.Held, "order:", c.Order, "cycle:", c.Path(strength))
	// Output: held: [true false] order: [0 1] cycle: [0 1 0]
}

// sums is a sheet in which each cell adds up its own number and the cells it reads.
type sums struct {
	reads  [][]int32
	values []int
}

func (s *sums) Input(cell int32, i int) (int32, bool) {
	if i == len(s.reads[cell]) {
		return 0, false
	}
	return s.reads[cell][i], true
}

func (s *sums) Leave(int32) {}

func (s *sums) Group(cells []int32) {
	if len(cells) > 1 {
		fmt.Println("a cycle:", cells)
		return
	}
	for _, input := range s.reads[cells[0]] {
		s.values[cells[0]] += s.values[input]
	}
}

func ExampleWalker() {
	sheet := &sums{reads: [][]int32{{1, 2}, {2}, {}, {4}, {3}}, values: []int{1, 10, 100, 0, 0}}
	var w graph.Walker
	for cell := range sheet.values {
		w.Walk(sheet, int32(cell))
	}
	fmt.Println(sheet.values)
	// Output:
	// a cycle: [3 4]
	// [211 110 100 0 0]
}
