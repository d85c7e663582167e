package bench

// A handSheet is the sheet as a programmer would write it without a library.
type handSheet struct {
	Level, Strength, Dexterity, Intelligence, Vitality, Health float64
	ArmorBase, ArmorIncreased                                  float64

	MaxHealth, HealthRegen, MaxMana, Attack, Dodge, Armor, Carry, Damage float64
}

func newHandSheet() handSheet {
	s := handSheet{Level: 10, Strength: 20, Dexterity: 15, Intelligence: 12, Vitality: 18, Health: 100, ArmorBase: 40, ArmorIncreased: 0.1}
	s.recompute()
	return s
}

func newHandSheets(n int) []handSheet {
	sheets := make([]handSheet, n)
	for i := range sheets {
		sheets[i] = newHandSheet()
	}
	return sheets
}

func (s *handSheet) recompute() {
	s.MaxHealth = s.Vitality*10 + s.Strength*2 + 50
	s.HealthRegen = s.MaxHealth * 0.01
	s.MaxMana = s.Intelligence*8 + s.Level*4
	s.Attack = s.Strength*1.5 + s.Dexterity*0.5
	s.Dodge = min(max(s.Dexterity/200, 0), 0.75)
	s.Armor = s.ArmorBase * (1 + s.ArmorIncreased)
	s.Carry = s.Strength * 5
	s.Damage = (25 + 5) * (1 + s.Strength/200) * (1 + 0.2)
}

func handWithStrength(x float64) handSheet {
	s := newHandSheet()
	s.Strength = x
	s.recompute()
	return s
}

func (s *handSheet) values() map[string]float64 {
	return map[string]float64{
		"Strength": s.Strength, "MaxHealth": s.MaxHealth, "HealthRegen": s.HealthRegen, "MaxMana": s.MaxMana,
		"Attack": s.Attack, "Dodge": s.Dodge, "Armor": s.Armor, "Carry": s.Carry, "Damage{PHYSICAL|MELEE}": s.Damage,
	}
}

// gear is the pool of modifiers that TickMixed draws from: constants of every
// kind, formulas, conditions and tags.
func gear() []string {
	return []string{
		"Strength += 5", "Strength increased 0.1", "Dexterity += 4", "Intelligence += 6", "Vitality += 3",
		"Vitality more 0.05", "MaxHealth += 25", "MaxHealth increased 0.08", "MaxHealth += Level * 3", "HealthRegen += 1.5",
		"MaxMana more 0.1", "Attack += 7", "Attack *= 1.2", "Attack += Dexterity * 0.25", "Dodge += 0.05",
		"Armor += Strength * 0.5", "Carry += 20 when Strength > 25", "Armor.increased += 0.15",
		"Damage.added{PHYSICAL} += 4", "Damage.more{MELEE} += 0.1",
	}
}

// handGeared works out by hand a sheet with some of the gear, by its position in the pool.
func handGeared(strength float64, worn []int) handSheet {
	var on [20]float64
	for _, i := range worn {
		on[i] = 1
	}
	s := newHandSheet()
	s.Strength = (strength + 5*on[0]) * (1 + 0.1*on[1])
	s.Dexterity += 4 * on[2]
	s.Intelligence += 6 * on[3]
	s.Vitality = (s.Vitality + 3*on[4]) * (1 + 0.05*on[5])
	s.ArmorIncreased += 0.15 * on[17]
	s.recompute()
	s.MaxHealth = (s.MaxHealth + 25*on[6] + s.Level*3*on[8]) * (1 + 0.08*on[7])
	s.HealthRegen = s.MaxHealth*0.01 + 1.5*on[9]
	s.MaxMana *= 1 + 0.1*on[10]
	s.Attack = (s.Attack + 7*on[11] + s.Dexterity*0.25*on[13]) * (1 + 0.2*on[12])
	s.Dodge += 0.05 * on[14]
	s.Armor += s.Strength * 0.5 * on[15]
	if s.Strength > 25 {
		s.Carry += 20 * on[16]
	}
	s.Damage = (30 + 4*on[18]) * (1 + s.Strength/200) * 1.2 * (1 + 0.1*on[19])
	return s
}
