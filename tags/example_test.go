package tags_test

import (
	"fmt"

	"github.com/archegauge/arche-gauge/tags"
)

func Example() {
	var registry tags.Registry
	elemental, _ := registry.Define("ELEMENTAL")
	fire, _ := registry.Define("FIRE", "ELEMENTAL")
	melee, _ := registry.Define("MELEE")

	fmt.Println(elemental.Within(fire), (fire | melee).Within(fire))
	fmt.Println(registry.Format(fire | melee))
	_, err := registry.Parse("melee|FIER")
	fmt.Println(err)
	// Output:
	// true false
	// FIRE|MELEE
	// unknown tag "FIER" (did you mean FIRE?)
}
