package bench

import (
	"math/rand/v2"
	"time"
)

const (
	brawlers    = 5000
	brawlTick   = 50 * time.Millisecond
	aSecond     = int(time.Second / brawlTick)
	brawlHealth = 600
)

// A handMonster is a monster of testdata/brawl.yaml. Its times are in ticks.
type handMonster struct {
	health, attack, armor, hitChance, critChance, thorns float64
	swingTime, readyAt, stunnedUntil                     int
	poison, ignite                                       handAilment
	taken, deaths                                        float64
}

// A handAilment is damage over time. It is over when its damage is 0.
type handAilment struct {
	damage    float64
	next, end int
}

// A handBrawl is the fight as a programmer would write it without a library.
// Monster i fights monster i^1.
type handBrawl struct {
	monsters []handMonster
	now      int
	luck     rand.PCG
}

func newHandBrawl() *handBrawl {
	f := &handBrawl{monsters: make([]handMonster, brawlers), luck: *rand.NewPCG(1, 2)}
	for i := range f.monsters {
		f.monsters[i] = handMonster{
			health: brawlHealth, attack: float64(80 + i%41), armor: float64(30 + i%37), swingTime: aSecond + i%11,
			hitChance: 0.85, critChance: 0.2, thorns: 5,
		}
	}
	return f
}

func (f *handBrawl) chance(p float64) bool { return float64(f.luck.Uint64()>>11)/(1<<53) < p }

func (f *handBrawl) tick() {
	for i := range f.monsters {
		m := &f.monsters[i]
		if m.poison.damage > 0 {
			m.suffer(&m.poison, f.now, aSecond)
		}
		if m.ignite.damage > 0 {
			m.suffer(&m.ignite, f.now, aSecond/2)
		}
		if f.now >= m.readyAt && f.now >= m.stunnedUntil {
			f.swing(m, &f.monsters[i^1])
		}
	}
	f.now++
}

func (f *handBrawl) swing(m, foe *handMonster) {
	m.readyAt = f.now + m.swingTime
	if !f.chance(m.hitChance) {
		return
	}
	damage := m.attack
	if f.chance(m.critChance) {
		damage *= 2
	}
	foe.take(damage * 100 / (100 + foe.armor))
	m.take(foe.thorns)
	if f.chance(0.3) {
		foe.poison.renew(min(foe.poison.damage+6, 18), f.now, aSecond, 4*aSecond)
	}
	if f.chance(0.15) {
		foe.ignite.renew(damage*0.1, f.now, aSecond/2, 2*aSecond)
	}
	if f.chance(0.1) {
		foe.stunnedUntil = f.now + aSecond/2
	}
	m.getUpIfDead()
	foe.getUpIfDead()
}

// renew starts an ailment, or restarts its duration and keeps its beat.
func (a *handAilment) renew(damage float64, now, every, duration int) {
	if a.damage == 0 {
		a.next = now + every
	}
	a.damage, a.end = damage, now+duration
}

func (m *handMonster) suffer(a *handAilment, now, every int) {
	if now == a.next {
		a.next += every
		m.take(a.damage)
		m.getUpIfDead()
	}
	if now == a.end {
		a.damage = 0
	}
}

func (m *handMonster) take(amount float64) {
	m.health -= amount
	m.taken += amount
}

func (m *handMonster) getUpIfDead() {
	if m.health <= 0 {
		m.deaths++
		m.health, m.poison, m.ignite, m.stunnedUntil = brawlHealth, handAilment{}, handAilment{}, 0
	}
}

func (f *handBrawl) totals() (deaths, damage float64) {
	for i := range f.monsters {
		deaths, damage = deaths+f.monsters[i].deaths, damage+f.monsters[i].taken
	}
	return deaths, damage
}
