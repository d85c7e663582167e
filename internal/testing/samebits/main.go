// Samebits plays three long seeded scenarios and prints checksums of all that
// happened in them. Every platform must print the same line; .ci/samebits compares them.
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
	sheets, err := play(seed, ticks)
	if err != nil {
		log.Fatal(err)
	}
	acts, err := fight(seed, ticks)
	if err != nil {
		log.Fatal(err)
	}
	decisions, err := tactics(seed, ticks)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%v; fight: %v; tactics: %v\n", sheets, acts, decisions)
}
