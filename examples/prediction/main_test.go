package main

func Example() {
	main()
	// Output:
	// 0.25s the client takes the server's state: mana 100, speed 5
	// 1.00s the player hurries: mana 70, speed 7, hurry 5s, haste 3s
	// 1.00s the server has yet to hear: mana 100, speed 5
	// 2.00s the server silences Ada: mana 70, speed 7, hurry 4.3s, haste 2.3s, silence 2s
	// 2.00s the player, unaware, shields: mana 50, speed 7, hurry 4s, haste 2s, shield 8s, ward 4s
	// 2.20s the client takes the server's state: mana 70, speed 7, hurry 3.8s, haste 1.8s, silence 1.55s
}
