package compile

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// An Ability is the handle of an ability. It follows a hot reload.
type Ability struct {
	catalog *Catalog
	rule    *AbilityRule
	// wait and cast are the effects that its cooldown and its cast run as.
	wait, cast Effect
	retired    bool
}

// Catalog returns the catalog that the ability belongs to.
func (ab *Ability) Catalog() *Catalog { return ab.catalog }

// Rule returns the version that is in use.
func (ab *Ability) Rule() *AbilityRule { return ab.rule }

// Retired reports whether a patch has taken the ability out of use.
func (ab *Ability) Retired() bool { return ab.retired }

// An AbilityRule is one version of an ability. Its two effects share its signature.
type AbilityRule struct {
	*Signature
	Parameters
	// The cooldown is the duration of Wait, whose stacks are the charges spent and whose MaxStacks are the charges.
	// The ability's do is the OnExpire of Cast.
	Wait, Cast *EffectRule
	Requires   Requires
	// Costs are in the order of their names.
	Costs []Cost
	// PricedRoles are those that a cost, the cooldown or the cast time reads.
	PricedRoles []PricedRole
	AfterUse    Hook
	OnUse       Routine
	Text        *Text

	// The refusals that have no values to tell are made once.
	WhileCasting, WithoutCharge *Refusal
	// Spec has all that it inherits, and written is the spec as it was given.
	Spec, written *spec.AbilitySpec
}

// A Cost is what a use takes from one base.
type Cost struct {
	Attr    ID
	Amount  Amount
	Refusal *Refusal
}

// A PricedRole is a role without which the price of a use would come out wrong. A dead one reads 0, so the use would be free.
type PricedRole struct {
	Role int
	// Unless is the name of the parameter whose default reads the role, if that is how it is read. Giving it spares the role.
	Unless  ID
	Refusal *Refusal
}

// An AbilityPart says which of an ability's effects a rule is. Saves hold these numbers.
type AbilityPart uint8

// The parts.
const (
	NoPart AbilityPart = iota
	WaitPart
	CastPart
)

// castName is what a cast is called among the running effects.
const castName = "casting"

func (c *Compiler) compileAbility(written, whole *spec.AbilitySpec, parameters []string, at place) *AbilityRule {
	name, sig := whole.Name, &Signature{Closed: true}
	stream := c.Stream("ability", name, "")
	r := &AbilityRule{
		Signature: sig, Spec: whole, written: written,
		OnUse:         c.newRoutine(spec.RunAbility, name, "on_use", stream),
		WhileCasting:  NewRefusal(name, ReasonCasting, ""),
		WithoutCharge: NewRefusal(name, ReasonCooldown, ""),
	}
	sig.ruleSite = &r.OnUse.Site
	sig.site = sig.ruleSite
	r.Parameters = c.compileParameters(parameters, whole.Params, whole.ParamFormulas, sig, at)
	r.Requires = c.compileRequires(name, whole.Requires, len(whole.Requires)-len(written.Requires), sig, at)
	for _, attr := range sortedKeys(whole.Cost) {
		r.Costs = append(r.Costs, c.compileCost(r, attr, at.field("cost")))
	}
	r.Wait = c.compileWait(r, at)
	r.Cast = c.newEffectRule(&spec.EffectSpec{Name: castName, Clock: whole.Clock}, sig, stream)
	r.Cast.Duration = c.compileTime(whole.Cast, sig, r.Cast.Clock, ToWait, at, "cast")
	r.Cast.OnExpire = c.newRoutine(spec.RunAbility, name, "do", stream)
	c.compileRoutine(&r.OnUse, whole.OnUse, sig, context{}, at, "on_use")
	c.compileRoutine(&r.Cast.OnExpire, whole.Do, sig, context{}, at, "do")

	interrupt, err := c.compileOptional(whole.Interrupt, sig, watched)
	at.noteIn("interrupt", err)
	if interrupt != nil {
		breaker := []spec.Trigger{{Becomes: whole.Interrupt, Do: []string{"end"}}}
		r.Cast.Triggers = c.compileTriggers(breaker, r.Cast, "", func(int) place { return at })
	}
	r.Wait.Part = WaitPart
	r.Cast.Part = CastPart
	for _, part := range [...]*EffectRule{r.Wait, r.Cast} {
		part.Parameters = r.Parameters
		part.findLists(nil)
		part.findWatches()
	}
	for _, cost := range r.Costs {
		r.notePricedRoles(cost.Amount.Formula, c.Catalog)
	}
	r.notePricedRoles(r.Wait.Duration.Formula, c.Catalog)
	r.notePricedRoles(r.Cast.Duration.Formula, c.Catalog)
	r.Text = c.compileOwnText(whole.Text, r.Describable(c.Catalog), at)
	return r
}

func (c *Compiler) compileCost(r *AbilityRule, name string, costs place) Cost {
	attr := c.Intern(name)
	costs.noteIn(name, c.CheckID(attr))
	if c.isConstant(attr) {
		costs.noteIn(name, fault.Invalid("it is a constant, so nothing can be taken from it"))
	} else if message := c.slips().about(&Reference{Kind: Value, Attr: attr}, c); message != "" {
		costs.noteIn(name, fault.Invalid(message))
	}
	return Cost{
		Attr:    attr,
		Amount:  c.compileAmount(r.Spec.Cost[name], r.Signature, asked, costs, name),
		Refusal: NewRefusal(r.Spec.Name, ReasonCost, c.Name(attr)),
	}
}

// compileWait compiles the effect that stands for the charges that are spent.
func (c *Compiler) compileWait(r *AbilityRule, at place) *EffectRule {
	given, sig := r.Spec, r.Signature
	asEffect := &spec.EffectSpec{
		Name: given.Name, Clock: given.Clock, Labels: given.Labels, Per: given.Per,
		Stacking: spec.StackingStack, MaxStacks: max(given.Charges, 1),
	}
	wait := c.newEffectRule(asEffect, sig, r.OnUse.Stream)
	wait.Stacking = Stack
	wait.Names = c.compileLabels(append([]string{given.Name}, given.Labels...), at, "labels")
	wait.Per = c.compileRole(given.Per, sig)
	wait.MaxStacks = c.compileCount(given.Charges, given.ChargesFormula, sig, at, "charges")
	if !wait.MaxStacks.Given {
		wait.MaxStacks = Amount{Given: true, Number: 1}
	}
	wait.Duration = c.compileTime(given.Cooldown, sig, wait.Clock, ToWait, at, "cooldown")
	wait.DurationRate = c.compileRate(given.CooldownRate, wait, at, "cooldown_rate")
	return wait
}

// notePricedRoles adds the roles that a formula reads, also through snapshots and defaults.
// A formula that counts a role is ready for it to be dead.
func (r *AbilityRule) notePricedRoles(price *Formula, c *Catalog) {
	followed := map[int]bool{}
	var visit func(f *Formula, unless ID)
	visit = func(f *Formula, unless ID) {
		for ref := range f.References {
			if ref.From == InNumbers && !followed[ref.Index] {
				followed[ref.Index] = true
				number := r.Numbers.All[ref.Index]
				visit(cmp.Or(number.Snapshot, r.defaultOf(ref.Index)), cmp.Or(unless, number.Name))
			}
			if ref.Index < 0 || ref.Kind == Same || !ref.readsSingly(ref.Index) {
				continue
			}
			isCounted := f.has(func(other *Reference) bool { return other.Kind.IsOverAll() && other.Index == ref.Index })
			isListed := slices.ContainsFunc(r.PricedRoles, func(p PricedRole) bool { return p.Role == ref.Index && p.Unless == unless })
			if !isCounted && !isListed {
				refusal := NewRefusal(r.Spec.Name, ReasonDeadRole, c.Name(ref.Alias))
				r.PricedRoles = append(r.PricedRoles, PricedRole{Role: ref.Index, Unless: unless, Refusal: refusal})
			}
		}
	}
	visit(price, 0)
}

// defaultOf returns the formula that is the default of a parameter, or nil.
func (p *Parameters) defaultOf(index int) *Formula {
	for _, d := range p.Formulas {
		if d.Index == index {
			return d.Value
		}
	}
	return nil
}

// install makes r the version in use.
func (ab *Ability) install(r *AbilityRule) {
	ab.rule = r
	ab.wait = Effect{catalog: ab.catalog, rule: r.Wait}
	ab.cast = Effect{catalog: ab.catalog, rule: r.Cast}
	r.Wait.Ability = ab
	r.Wait.Effect = &ab.wait
	r.Cast.Ability = ab
	r.Cast.Effect = &ab.cast
}

// nameCasts has casts answer to their name, unless the game uses that for effects of its own.
func (s *Staging) nameCasts() {
	name, _ := s.Find(castName)
	takesName := func(r *EffectRule) bool { return slices.Contains(r.Names, name) }
	mayChange := s.Replaces || len(s.abilityRules) > 0 || slices.ContainsFunc(s.effectRules, takesName)
	if len(s.Abilities) == 0 || !mayChange {
		return
	}
	name = s.Intern(castName)
	names := []ID{name}
	for _, fx := range s.Effects {
		if takesName(fx.rule) {
			names = nil
			break
		}
	}
	for _, r := range s.abilityRules {
		r.Cast.Names = names
		r.Cast.findLists(nil)
	}
	for _, ab := range s.Abilities {
		if slices.Equal(ab.rule.Cast.Names, names) {
			continue
		}
		// Casts that are under way are in the lists of the version that they began with, so this is a new version.
		renamed := *ab.rule.Cast
		renamed.Names = names
		renamed.findLists(nil)
		ab.rule.Cast = &renamed
		ab.cast.rule = &renamed
		s.Replaces = true
	}
}
