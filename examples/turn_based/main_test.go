package main

func Example() {
	main()
	// Output:
	// The rogue strikes for 4: the knight has 36 [poison ×1, turns left: 3]
	// The knight strikes for 9: the rogue has 25
	//   Poison takes 2: the knight has 34
	// The rogue strikes for 4: the knight has 30 [poison ×2, turns left: 3]
	// The knight strikes for 9: the rogue has 16 [stun ×1, turns left: 1]
	//   Poison takes 4: the knight has 26
	// The rogue is stunned.
	// The knight strikes for 9: the rogue has 7
	//   Poison takes 4: the knight has 22
	// The rogue strikes for 4: the knight has 18 [poison ×3, turns left: 3]
	// The knight strikes for 9: the rogue has 0 [stun ×1, turns left: 1]
	//   Poison takes 6: the knight has 12
	// The knight wins with 12 health.
}
