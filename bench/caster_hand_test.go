package bench

import "math/rand/v2"

// Every time in testdata/caster.yaml is a multiple of half a second, so the hand-written fight counts those beats.
const (
	beatsPerSecond = 2
	fightSeconds   = 300
)

// A handCaster is that fight. Its times are the beats at which something is over.
type handCaster struct {
	random                   *rand.Rand
	spellPower, mana         float64
	casts, taken             float64
	now                      int
	busy, blastWait          int
	inspired, inspiredWait   int
	burning, scorched        int
	burnDamage, scorchStacks float64
	// landing is what the cast under way will do, if there is one.
	landing func(*handCaster)
}

func fightByHand(spellPower float64, random *rand.Rand) handCaster {
	c := handCaster{random: random, spellPower: spellPower, mana: 3000}
	c.decide()
	for c.now = 1; c.now <= fightSeconds*beatsPerSecond; c.now++ {
		c.beat()
	}
	return c
}

func (c *handCaster) beat() {
	const period = 2 * beatsPerSecond
	if c.now%period == 0 {
		c.mana = min(c.mana+90, 3000)
	}
	if c.now <= c.burning && (c.burning-c.now)%period == 0 {
		c.take(c.burnDamage)
	}
	if c.now == c.scorched {
		c.scorchStacks = 0
	}
	if c.now < c.busy {
		return
	}
	if c.landing != nil {
		c.landing(c)
		c.landing = nil
	}
	c.decide()
}

func (c *handCaster) decide() {
	c.busy = c.now + 3
	switch {
	case c.now >= c.burning && c.mana >= 120:
		c.mana -= 120
		c.casts++
		c.burning = c.now + 12*beatsPerSecond
		c.burnDamage = 40 + c.power()*0.2
	case c.now >= c.blastWait && c.mana >= 200:
		c.mana -= 200
		c.busy = c.now + 2*beatsPerSecond
		c.blastWait = c.now + 8*beatsPerSecond
		c.landing = (*handCaster).blast
	case c.mana >= 90:
		c.mana -= 90
		c.landing = (*handCaster).bolt
	default:
		c.hit(100, 0)
	}
}

func (c *handCaster) blast() {
	c.hit(400, 0.9)
	c.casts++
}

func (c *handCaster) bolt() {
	c.hit(200, 0.5)
	c.casts++
	c.scorchStacks = min(c.scorchStacks+1, 5)
	c.scorched = c.now + 15*beatsPerSecond
}

func (c *handCaster) power() float64 {
	if c.now < c.inspired {
		return c.spellPower + 200
	}
	return c.spellPower
}

func (c *handCaster) hit(flat, share float64) {
	damage := flat + share*c.power()
	if c.random.Float64() < 0.25 {
		damage *= 1.5
	}
	c.take(damage)
	if c.now >= c.inspiredWait && c.random.Float64() < 0.15 {
		c.inspiredWait = c.now + 30*beatsPerSecond
		c.inspired = c.now + 10*beatsPerSecond
	}
}

func (c *handCaster) take(amount float64) { c.taken += amount * (1 + 0.02*c.scorchStacks) }
