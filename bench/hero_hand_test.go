package bench

import "math"

// A handHero is testdata/hero.yaml as a programmer would write it without a
// library. Its affixes are added up by kind when they are put on.
type handHero struct {
	Level, Experience, Gold, BaseStrength, BaseDexterity, Intelligence, BaseVitality, Wisdom, Luck float64
	WeaponLow, WeaponHigh, WeaponSpeed, WeaponCrit, WeaponWeight                                   float64
	GearArmor, GearEvasion, GearWeight, ShieldBlock                                                float64
	Swords, Archery, Stealth, Smithing, Alchemy, ResistCap                                         float64

	affixes [affixKinds]float64

	Strength, Dexterity, Vitality, MaxHealth, Health, HealthRegen, MaxStamina, Stamina, StaminaRegen float64
	MaxMana, ManaRegen, Carry, Load, MoveSpeed, Armor, Mitigation, Evasion, Dodge, Block, Toughness  float64
	Poise, FireResist, ColdResist, Scaling, AttackPower, SpellPower, Accuracy, AttackSpeed           float64
	CritChance, CritMultiplier, Damage, DPS, Threat, MagicFind, Prices                               float64
}

// The kinds of affix.
const (
	ofStrength = iota
	ofDexterity
	ofVitality
	ofLife
	ofVigour
	ofMana
	ofPlating
	ofBulk
	ofFinesse
	ofPrecision
	ofEmbers
	ofWounding
	ofBrawling
	ofMending
	ofHaste // this and the next multiply, and the others add up
	ofGiants
	affixKinds
)

// An affix is a modifier line with a place for its roll, and the greatest roll.
type affix struct {
	format string
	most   float64
}

func affixes() [affixKinds]affix {
	return [...]affix{
		ofStrength:  {"Strength += %v", 8},
		ofDexterity: {"Dexterity += %v", 8},
		ofVitality:  {"Vitality += %v", 8},
		ofLife:      {"MaxHealth += %v", 64},
		ofVigour:    {"MaxHealth increased %v", 0.125},
		ofMana:      {"MaxMana += %v", 32},
		ofPlating:   {"Armor increased %v", 0.5},
		ofBulk:      {"Armor += Strength * %v", 2},
		ofFinesse:   {"AttackPower += Dexterity * %v", 0.5},
		ofPrecision: {"CritChance += %v", 0.0625},
		ofEmbers:    {"FireResist += %v", 0.5},
		ofWounding:  {"Damage.added{PHYSICAL} += %v", 8},
		ofBrawling:  {"Damage.increased{MELEE} += %v", 0.25},
		ofMending:   {"HealthRegen += MaxHealth * %v", 0.015625},
		ofHaste:     {"AttackSpeed more %v", 0.125},
		ofGiants:    {"Damage.more += %v when Strength > 30", 0.25},
	}
}

func newHandHero() handHero {
	h := handHero{
		Level: 30, Experience: 41000, Gold: 250, BaseStrength: 20, BaseDexterity: 15, Intelligence: 12, BaseVitality: 18, Wisdom: 10, Luck: 7,
		WeaponLow: 14, WeaponHigh: 26, WeaponSpeed: 1.2, WeaponCrit: 0.05, WeaponWeight: 9,
		GearArmor: 120, GearEvasion: 40, GearWeight: 55, ShieldBlock: 0.15,
		Swords: 35, Archery: 10, Stealth: 5, Smithing: 22, Alchemy: 14, ResistCap: 0.75,
	}
	h.affixes[ofHaste], h.affixes[ofGiants] = 1, 1
	h.recompute()
	h.Health, h.Stamina = h.MaxHealth, 60
	return h
}

func (h *handHero) wear(kind int, roll float64) {
	if kind >= ofHaste {
		h.affixes[kind] *= 1 + roll
	} else {
		h.affixes[kind] += roll
	}
}

func might(strength float64) float64 {
	switch {
	case strength < 15:
		return max(strength, 0) * (0.1 / 15)
	case strength < 30:
		return 0.1 + (strength-15)*(0.25/15)
	case strength < 45:
		return 0.35 + (strength-30)*(0.15/15)
	}
	return 0.5 + (min(strength, 99)-45)*(0.2/54)
}

// floor forgives float error, as the engine does.
func floor(x float64) float64 { return math.Floor(x + 1e-9) }

func (h *handHero) recompute() {
	a := &h.affixes
	h.Strength, h.Dexterity, h.Vitality = h.BaseStrength+a[ofStrength], h.BaseDexterity+a[ofDexterity], h.BaseVitality+a[ofVitality]
	h.MaxHealth = floor((h.Vitality*10 + h.Strength*2 + h.Level*5 + 50 + a[ofLife]) * (1 + a[ofVigour]))
	h.Health = min(h.Health, h.MaxHealth)
	h.HealthRegen = h.MaxHealth * (0.01 + a[ofMending])
	maxStamina := h.Strength*3 + h.Dexterity*2 + 40
	if h.MaxStamina > 0 {
		h.Stamina *= maxStamina / h.MaxStamina
	}
	h.MaxStamina, h.StaminaRegen = maxStamina, maxStamina*0.05
	h.MaxMana, h.ManaRegen = h.Intelligence*8+h.Level*4+a[ofMana], h.Wisdom*0.2+1
	h.Carry = h.Strength*5 + 30
	h.Load, h.MoveSpeed = (h.GearWeight+h.WeaponWeight)/h.Carry, 5.5
	if h.Load > 0.6 {
		h.MoveSpeed = 4.2
	}

	h.Armor = (h.GearArmor + h.Vitality + h.Strength*a[ofBulk]) * (1 + a[ofPlating])
	h.Mitigation = h.Armor / (h.Armor + h.Level*10)
	h.Evasion = h.GearEvasion + h.Dexterity*2
	h.Dodge = min(max(h.Evasion/500, 0), 0.75)
	h.Block = min(h.ShieldBlock+h.Strength*0.004, 0.3+h.Level*0.001)
	h.Toughness = h.MaxHealth / (1 - h.Mitigation)
	h.Poise = floor(h.Strength*0.6 + h.GearWeight*0.3 + 0.5)
	h.FireResist, h.ColdResist = min(h.Wisdom*0.01+a[ofEmbers], h.ResistCap), min(h.Vitality*0.005, h.ResistCap)

	h.Scaling = might(h.Strength)
	h.AttackPower, h.SpellPower = h.Strength*1.5+h.Dexterity*(0.5+a[ofFinesse]), h.Intelligence*2+h.Wisdom
	h.Accuracy = h.Dexterity*4 + h.Swords*2
	h.AttackSpeed = h.WeaponSpeed * (1 + h.Dexterity*0.004) * a[ofHaste]
	h.CritChance, h.CritMultiplier = min(h.WeaponCrit+h.Luck*0.003+a[ofPrecision], 1), 1.5+h.Luck*0.01
	h.Damage = ((h.WeaponLow+h.WeaponHigh)/2 + h.AttackPower*0.2 + a[ofWounding]) * (1 + h.Scaling + a[ofBrawling])
	if h.Strength > 30 {
		h.Damage *= a[ofGiants]
	}
	h.DPS = h.Damage * h.AttackSpeed * (1 + h.CritChance*(h.CritMultiplier-1))
	h.Threat = floor(h.DPS*2 + h.Level)
	h.MagicFind, h.Prices = h.Luck*0.02, max(1-h.Luck*0.01, 0.5)
}

func (h *handHero) values() map[string]float64 {
	return map[string]float64{
		"Strength": h.Strength, "Dexterity": h.Dexterity, "Vitality": h.Vitality, "MaxHealth": h.MaxHealth, "Health": h.Health,
		"HealthRegen": h.HealthRegen, "MaxStamina": h.MaxStamina, "Stamina": h.Stamina, "StaminaRegen": h.StaminaRegen,
		"MaxMana": h.MaxMana, "ManaRegen": h.ManaRegen, "Carry": h.Carry, "Load": h.Load, "MoveSpeed": h.MoveSpeed,
		"Armor": h.Armor, "Mitigation": h.Mitigation, "Evasion": h.Evasion, "Dodge": h.Dodge, "Block": h.Block,
		"Toughness": h.Toughness, "Poise": h.Poise, "FireResist": h.FireResist, "ColdResist": h.ColdResist, "Scaling": h.Scaling,
		"AttackPower": h.AttackPower, "SpellPower": h.SpellPower, "Accuracy": h.Accuracy, "AttackSpeed": h.AttackSpeed,
		"CritChance": h.CritChance, "CritMultiplier": h.CritMultiplier, "Damage{PHYSICAL|MELEE}": h.Damage, "DPS": h.DPS,
		"Threat": h.Threat, "MagicFind": h.MagicFind, "Prices": h.Prices,
	}
}
