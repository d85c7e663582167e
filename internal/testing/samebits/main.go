// Samebits plays a long seeded scenario and prints checksums of all that
// happened in it. Every platform must print the same line; .ci/samebits compares them.
package main

import (
	"fmt"
	"log"
)

const (
	seed       = 2718
	population = 300
	ticks      = 600
)

func main() {
	result, err := play(seed, ticks)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result)
}
