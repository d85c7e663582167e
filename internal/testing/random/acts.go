package random

import (
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
)

func instantNames() []string { return []string{"take", "hit"} }

func abilityNames() []string { return []string{"bash", "bolt"} }

// heir is the effect that extends another. It has no timing or stacking of its own.
const heir = "aegis"

// callable returns the rules that a line can set off. Unless the style has loops, the lines of
// each only name those before it, so that chains go round through triggers alone.
func (s Style) callable() []string {
	if s.abilities {
		return []string{"take", "burn", "bash", "hit", "ward", heir, "bolt", "hex"}
	}
	return []string{"take", "burn", "hit", "ward", heir, "hex"}
}

// Instant returns the name of an instant. Only a style that acts has any.
func (d Dice) Instant() string { return Pick(d, instantNames()...) }

// Ability returns the name of an ability, or nothing if the style has none.
func (d Dice) Ability() string {
	if !d.Acts || !d.abilities {
		return ""
	}
	return Pick(d, abilityNames()...)
}

// Effect returns the name of an effect.
func (d Dice) Effect() string {
	if d.Acts && d.Percent(15) {
		return heir
	}
	return Pick(d, "burn", "burn", "burn", "ward", "ward", "hex")
}

// Label returns a name or label that running effects may have.
func (d Dice) Label() string {
	if ability := d.Ability(); ability != "" && d.Percent(30) {
		return Pick(d, ability, ability, "casting")
	}
	return Pick(d, d.Effect(), d.Effect(), "magic")
}

// addActs adds the rules of a style that acts, without lines. They start with some
// timing and stacking, so that even a game with few edits has something to act on.
func addActs(set *gauge.Rules, s Style) {
	burn, ward, hex := &set.Effects[0], &set.Effects[1], &set.Effects[2]
	burn.Stacking, burn.MaxStacks, burn.Duration, burn.Every = gauge.StackingStack, 3, gauge.Number(3), gauge.Number(1)
	ward.MaxStacks, ward.Duration = 3, gauge.Number(2)
	hex.Stacking = gauge.StackingRefresh
	set.Effects = append(set.Effects, gauge.EffectSpec{Name: heir, Extends: "ward", Params: map[string]float64{"p": 3}})
	// This effect and the last ability are never used or revised. They keep a label defined that triggers listen to.
	set.Effects = append(set.Effects, gauge.EffectSpec{Name: "lore", Labels: []string{"magic"}})
	for _, name := range instantNames() {
		set.Instants = append(set.Instants, gauge.InstantSpec{Name: name})
	}
	// Only the motif of a rotation uses these.
	set.Instants = append(set.Instants, gauge.InstantSpec{Name: "signal"})
	set.Effects = append(set.Effects, gauge.EffectSpec{Name: "vigor", Stacking: gauge.StackingRefresh, Duration: gauge.Number(2)})
	if s.abilities {
		set.Abilities = []gauge.AbilitySpec{
			{Name: "bash", Params: map[string]float64{"p": 2}, Cooldown: gauge.Number(2), Charges: 2},
			{Name: "bolt", Params: map[string]float64{"p": 2}, Cast: gauge.Number(1)},
			{Name: "study", Labels: []string{"magic"}},
		}
	}
}

// within returns the context of the named rule's own lines.
func (d Dice) within(name string) context {
	c := context{Vocabulary: d.InInstant(), callable: d.callable()}
	if !d.loops {
		c.callable = c.callable[:slices.Index(c.callable, name)]
	}
	if c.inEffect = name == heir || slices.Contains(effectNames(), name); c.inEffect {
		c.extras = []string{"$p", "$p", "$stacks", "$remaining"}
	}
	return c
}

// reviseActs makes one small change, so that a shrunk game keeps only what it needs.
func (d Dice) reviseActs(set *gauge.Rules) {
	switch n := d.IntN(100); {
	case d.Decides() && d.Percent(8):
		d.addMotif(set)
	case d.Decides() && d.Percent(6):
		d.playRotation(set)
	case n < 4: // one that only writes to its own entity, as most in a real game do
		v := d.InInstant()
		set.Instants, v.aliases = slices.Clone(set.Instants), nil
		set.Instants[0].Lines = append(d.writes(v)[1:], d.Name()+d.assignment()+"$p")
	case n < 15:
		set.Instants = slices.Clone(set.Instants)
		spec := &set.Instants[d.IntN(len(instantNames()))]
		spec.Lines = d.extended(spec.Lines, d.within(spec.Name))
	case n < 28:
		t := &set.Templates[Pick(d, 0, 0, 1, 2)]
		t.Triggers = d.withTrigger(t.Triggers, false, t.Name+"_proc", t.Name+"_guard")
	case n < 29:
		set.Templates[d.IntN(3)].Immune = []string{Pick(d, d.Effect(), "magic")}
	case n < 55 && d.abilities:
		set.Abilities = slices.Clone(set.Abilities)
		d.reviseAbility(&set.Abilities[d.IntN(len(abilityNames()))])
	default:
		d.reviseEffect(&set.Effects[d.IntN(4)])
	}
}

func (d Dice) reviseEffect(spec *gauge.EffectSpec) {
	switch n := d.IntN(100); {
	case n < 30:
		spec.Triggers = d.withTrigger(spec.Triggers, true, spec.Name+"_proc", spec.Name+"_guard")
	case n < 58:
		list := Pick(d, &spec.OnApply, &spec.OnEnd, &spec.OnExpire, &spec.Do, &spec.Do)
		*list = d.extended(*list, d.within(spec.Name))
	case n < 61:
		spec.Immune = []string{Pick(d, d.Effect(), "magic")}
	case n < 66:
		spec.Replaces = []string{Pick(d, d.Effect(), "magic")}
	case n < 70:
		spec.Params, spec.ParamFormulas = nil, map[string]string{"p": d.defaultFormula()}
	case n < 74 && d.rolls:
		spec.Modifiers = []gauge.Modifier{{Attribute: d.Name(), Value: gauge.Formula("snapshot(" + d.roll() + ")")}}
	case n < 86 && d.rates:
		*Pick(d, &spec.DurationRate, &spec.PeriodRate) = d.rate()
	case n < 90 && d.loops && spec.Name != heir: // it comes back for as long as its until is true
		spec.Until, spec.OnEnd = d.Condition(d.InInstant()), []string{"apply self " + spec.Name + " caster=self Up=self when $p > 0"}
	case n < 94 && d.Decides() && spec.Name != heir:
		d.reviseStart(spec)
	case spec.Name != heir:
		*spec = d.withActsOf(*spec, d.effect(spec.Name))
	}
	dropWhatNeedsTiming(spec)
}

// reviseStart gives an effect a first period of its own, or a formula for its most stacks.
func (d Dice) reviseStart(spec *gauge.EffectSpec) {
	if spec.MaxStacks > 0 && d.Percent(50) {
		spec.MaxStacks, spec.MaxStacksFormula = 0, d.capacity()
	} else {
		spec.First = gauge.Formula(Pick(d, "0", d.span()))
	}
}

// capacity returns a formula for an effect's most stacks or an ability's charges.
func (d Dice) capacity() string {
	name := d.Name()
	return Pick(d, "clamp("+name+" / 2, -1, 4)", "min($p, 4)", "clamp("+name+"@caster, 0, 3.5)", "sqrt(min("+name+", 9))")
}

// withActsOf gives a fresh effect what reviseEffect gave the one that it replaces.
func (d Dice) withActsOf(old, spec gauge.EffectSpec) gauge.EffectSpec {
	if !d.Acts {
		return spec
	}
	spec.Triggers, spec.Immune, spec.Replaces, spec.OnExpire = old.Triggers, old.Immune, old.Replaces, old.OnExpire
	spec.DurationRate, spec.PeriodRate = old.DurationRate, old.PeriodRate
	if d.Percent(70) {
		spec.OnApply, spec.OnEnd, spec.Do = old.OnApply, old.OnEnd, old.Do
	}
	if spec.MaxStacks == 0 && (spec.Stacking == "" || spec.Stacking == gauge.StackingIndependent) {
		spec.MaxStacks = 4 // effects that apply each other would multiply without end
	}
	if spec.Duration.String() != "" && d.Percent(25) {
		spec.Duration = gauge.Formula(Pick(d, "2 + min($remaining, 1)", d.span()))
	}
	if spec.Every.String() != "" && d.Percent(10) {
		spec.Every = gauge.Formula(d.span())
	}
	if d.Decides() && d.Percent(40) {
		d.reviseStart(&spec)
	}
	dropWhatNeedsTiming(&spec)
	return spec
}

// dropWhatNeedsTiming takes out the keys that would make an effect unusable with the timing it has.
func dropWhatNeedsTiming(spec *gauge.EffectSpec) {
	if spec.Every.String() == "" {
		spec.Do, spec.PeriodRate, spec.First = nil, "", gauge.Value{}
	}
	if spec.Duration.String() == "" {
		spec.OnExpire, spec.DurationRate = nil, ""
	}
	if spec.Clock != "" {
		spec.DurationRate, spec.PeriodRate = "", ""
	}
}

// span returns a formula for a few seconds or steps, or now and then for none.
func (d Dice) span() string {
	if d.rolls && d.Percent(40) {
		return Pick(d, "roll(1, 3)", "0.6 + random()")
	}
	return Pick(d, "1", "2", "3", "clamp("+d.Name()+" / 3, 0.6, 4)", d.count())
}

func (d Dice) defaultFormula() string {
	if d.rolls && d.Percent(60) {
		return "roll(1, 3)"
	}
	return Pick(d, d.count(), d.count(), "floor(sqrt(min("+d.Name()+", 9)))")
}

// rate returns a rate that may be 0, negative or not finite, but not so large that periods swarm.
func (d Dice) rate() string {
	name := d.Name()
	return Pick(d, "2", "0.3", name+" < 5", "clamp("+name+" / 7, -1, 3)", "sqrt(min("+name+", 5))", "min($p, 3)", "1 + min(stacks("+d.Label()+"), 3) / 3")
}

func (d Dice) reviseAbility(spec *gauge.AbilitySpec) {
	c := d.within(spec.Name)
	switch n := d.IntN(100); {
	case n < 28:
		list := Pick(d, &spec.OnUse, &spec.Do, &spec.Do)
		*list = d.extended(*list, c)
	case n < 48:
		spec.Cooldown, spec.Charges = gauge.Formula(Pick(d, d.span(), d.span(), "clamp($p, 0, 4)", "clamp(A@caster, 1, 3)")), d.IntN(4)
		spec.ChargesFormula, spec.Per = "", ""
		if d.Decides() && d.Percent(35) {
			spec.Charges, spec.ChargesFormula = 0, d.capacity()
		}
		if d.Decides() && d.Percent(35) {
			spec.Per = Pick(d, "caster", "caster", "Up")
		}
	case n < 62:
		spec.Cast = gauge.Formula(d.span())
	case n < 70:
		spec.Cost = map[string]gauge.Value{d.Name(): gauge.Number(1.5), d.Name(): gauge.Formula(d.Formula(c.Vocabulary, 1) + " + " + d.Name() + " / 9")}
	case n < 74:
		c.once = true
		spec.Requires = []string{d.Condition(c.Vocabulary)}
	case n < 82:
		spec.Interrupt = d.Condition(c.Vocabulary)
	case n < 86:
		spec.Clock = "turn"
	case n < 90:
		spec.Labels = []string{"magic"}
	case n < 93:
		spec.Params, spec.ParamFormulas = nil, map[string]string{"p": d.defaultFormula()}
	case d.rates:
		spec.CooldownRate = d.rate()
	}
	if spec.Cooldown.String() == "" || spec.Clock != "" {
		spec.CooldownRate = ""
	}
	if spec.Cast.String() == "" {
		spec.Interrupt = ""
	}
}
