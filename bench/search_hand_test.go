package bench

import "math"

// cards are the moves of testdata/cards.yaml. The last ends the turn.
var cards = [...]string{"jab", "guard", "crush", "pump", "pass"}

// A handDuel is a position of that game.
type handDuel struct {
	health, block, energy, strength float64
	foeHealth                       float64
	exposedTurns                    int
}

func newHandDuel(foeHealth float64) handDuel {
	return handDuel{health: 60, energy: 3, foeHealth: foeHealth}
}

func (d *handDuel) attack(damage float64) {
	damage += d.strength
	if d.exposedTurns > 0 {
		damage = math.Floor(damage * 1.5)
	}
	d.foeHealth = max(d.foeHealth-damage, 0)
}

// play makes a move, and reports whether there was the energy for it.
func (d *handDuel) play(card int) bool {
	cost := [...]float64{1, 1, 2, 1, 0}[card]
	if cost > d.energy {
		return false
	}
	d.energy -= cost
	switch cards[card] {
	case "jab":
		d.attack(6)
	case "guard":
		d.block += 7
	case "crush":
		d.attack(8)
		d.exposedTurns += 2
	case "pump":
		d.strength += 2
	case "pass":
		d.endTurn()
	}
	return true
}

func (d *handDuel) endTurn() {
	const foeDamage = 9
	d.health = max(d.health-max(foeDamage-d.block, 0), 0)
	if d.block > foeDamage {
		d.foeHealth = max(d.foeHealth-1, 0)
	}
	d.energy = 3
	d.block = 0
	d.strength = 0
	d.exposedTurns = max(d.exposedTurns-1, 0)
}

// A tally is what a search has seen. The sum of all scores shows any position that differs, which the best score would not.
type tally struct {
	positions int
	scores    float64
}

func (d handDuel) search(depth int, seen *tally) {
	for card := range cards {
		next := d
		if !next.play(card) {
			continue
		}
		seen.positions++
		seen.scores += next.health - next.foeHealth
		if depth > 1 {
			next.search(depth-1, seen)
		}
	}
}
