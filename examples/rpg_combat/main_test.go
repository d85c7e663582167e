package main

func Example() {
	main()
	// Output:
	// In camp
	//   The sword lies on the ground: 25 physical, 10 fire
	//   The squire cannot lift the sword: it needs Strength >= 15 (Strength is 12)
	//   The warrior takes it: 31.25 physical, 10.33 fire
	//   The mage takes it: 26.875 physical, 12 fire
	//   The mage enchants it: 26.875 physical, 36 fire
	//   The enchantment fades: 26.875 physical, 12 fire
	//   The warrior leads, and that aura gives the mage 10 armor
	//
	// A troll attacks
	//    0.25s  battle cry applied: the warrior has 70 Strength, and the aura gives 14 armor
	//    1.00s  the warrior's sword hits the troll for 32 (418 left)
	//    2.00s  the warrior's sword hits the troll for 32 (386 left)
	//    2.00s  the mage's wand hits the troll for 18 (368 left)
	//    2.00s  the troll's club hits the warrior for 49 (191 left)
	//    2.25s  the troll catches fire
	//    3.00s  the troll burns (362 left)
	//    3.00s  the warrior's sword hits the troll for 32 (330 left)
	//    4.00s  the troll burns (324 left)
	//    4.00s  battle cry ended: the warrior has 50 Strength, and the aura gives 10 armor
	//    4.00s  the mage's wand hits the troll for 18 (306 left)
	//    4.00s  the troll's club hits the warrior for 53 (138 left)
	//    4.25s  the warrior's sword hits the troll for 30 (276 left)
	//    5.00s  the troll burns (270 left)
	//    6.00s  the troll burns (264 left)
	//    6.00s  the mage's wand hits the troll for 18 (246 left)
	//    6.00s  the troll's club hits the warrior for 53 (85 left)
	//    6.25s  the warrior's sword hits the troll for 30 (217 left)
	//    7.00s  the troll burns (211 left)
	//    8.00s  the troll burns (205 left)
	//    8.00s  the mage's wand hits the troll for 18 (187 left)
	//    8.00s  the troll's club hits the warrior for 53 (32 left)
	//    8.25s  the warrior drinks a potion (82 of 200)
	//    8.25s  the warrior's sword hits the troll for 30 (157 left)
	//    9.00s  the troll burns (151 left)
	//   10.00s  the troll burns (145 left)
	//   10.00s  the mage's wand hits the troll for 18 (127 left)
	//   10.00s  the troll's club hits the warrior for 53 (29 left)
	//   10.25s  the warrior's sword hits the troll for 30 (97 left)
	//   11.00s  the troll burns (91 left)
	//   12.00s  the troll burns (85 left)
	//   12.00s  the mage's wand hits the troll for 18 (67 left)
	//   12.00s  the troll's club hits the warrior for 53 (0 left)
	//   12.25s  the warrior dies
	//   12.25s  the troll turns on the mage, who now has 0 armor
	//   13.00s  the troll burns (61 left)
	//   14.00s  the troll burns (55 left)
	//   14.00s  the troll's club hits the mage for 63 (67 left)
	//   14.00s  the mage's wand hits the troll for 18 (37 left)
	//   15.00s  the troll burns (31 left)
	//   16.00s  the troll burns (25 left)
	//   16.00s  the troll's club hits the mage for 63 (4 left)
	//   16.00s  the mage's wand hits the troll for 18 (7 left)
	//   17.00s  the troll burns (1 left)
	//   18.00s  the troll dies
	//
	// The mage survives with 4 of 130 health.
}
