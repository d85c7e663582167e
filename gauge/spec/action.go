package spec

// An InstantSpec is a list of lines, which run from the top down. OP is one of = += -= *= /=.
//
//	TARGET[@role] OP FORMULA            writes a base
//	$x OP FORMULA                       sets a variable
//	do WHO INSTANT[{TAGS}] ARGS         also apply, for an effect, and use, for an ability
//	remove WHO NAME [role=WHO…]         takes off a source's modifiers, and ends effects
//	remove WHO NAME oldest N            ends only that many; also newest and random
//	stacks(NAME[@role]) -= FORMULA
//	remaining(NAME[@role]) OP FORMULA
//	end                                 ends the effect that the line belongs to
//	refuse                              cancels what a before trigger was set off by
//	NAME                                calls a Go trigger function
//
// WHO is self, a role or an alias. ARGS are role=WHO and $p=FORMULA. Any of these can stand in
//
//	[then | else] LINE [when FORMULA] [by FORMULA] [limit FORMULA] [times FORMULA]
type InstantSpec struct {
	Name  string
	Lines []string
	// Text is a description with live numbers, as in [EffectSpec].
	Text string
}

// An EffectSpec describes a bundle of modifiers and instants with a life.
type EffectSpec struct {
	Name string
	// Duration and Every are each a [Number] or a [Formula], in seconds or in
	// steps of Clock, taken at application. No Duration means no end, and Every
	// is then taken afresh for each period.
	Duration, Every Value
	// Clock names a clock that the game advances per entity. The default is
	// the time given to Engine.Update.
	Clock string
	// Params declares every $parameter the effect uses, with its default.
	Params   map[string]float64
	Stacking Stacking
	// Per names a role: applications stack separately for each entity in it.
	Per string
	// MaxStacks limits [StackingIndependent] instances and [StackingStack] stacks; 0 is no limit.
	MaxStacks int
	// Rank orders [StackingStrongest] instances.
	Rank Value
	// RestartPeriod makes a refresh restart the beat of Every.
	RestartPeriod bool
	Modifiers     []Modifier
	// Do, OnApply and OnEnd are lines as in [InstantSpec].
	Do, OnApply, OnEnd []string
	// Requires lists formulas that must all be true for an application.
	Requires []string
	// Until is a formula that ends the effect when it turns true.
	Until string
	// EndsWith names a role whose death ends the effect.
	EndsWith string
	// Labels are further names by which the effect is dispelled.
	Labels []string

	// Extends names a parent effect. What is given here replaces the parent's;
	// parameters and Extras merge by name; Modifiers, Triggers, Requires, Labels and Immune add up.
	Extends string
	// Unset lists keys of the parent, as a rule file spells them, that are not
	// inherited. It says what a zero value cannot, such as "max_stacks: 0".
	Unset []string
	// ParamFormulas declares parameters whose default is taken at each application.
	ParamFormulas map[string]string
	// OnExpire runs after OnEnd, and only when time ran out.
	OnExpire []string
	Triggers []Trigger
	// Immune lists names and labels whose application is refused while this one acts.
	Immune []string
	// Replaces lists names and labels whose other effects end before this one starts.
	Replaces []string
	// DurationRate and PeriodRate are live formulas: how fast the time left, and
	// the way to the next period, run down. 0 pauses.
	DurationRate, PeriodRate string
	// Extras are the game's own notes, such as "x-icon". See Effect.Extra.
	Extras map[string]string
	// First is the time to the first period, in place of Every. With 0, Do runs as part of the application.
	First Value
	// MaxStacksFormula takes the place of MaxStacks. It is taken at each application, rounded down, and at least 1.
	MaxStacksFormula string
	// Text describes the effect to a player, with formulas in braces: "Deals {$power * 2 as 0} over {duration} s".
	Text string
}

// Stacking says what a second application of an effect does. The zero value is [StackingIndependent].
type Stacking string

// The stacking policies.
const (
	StackingIndependent Stacking = "independent" // a new instance; past MaxStacks the one nearest its end gives way
	StackingRefresh     Stacking = "refresh"     // restart the duration; retake parameters, roles and snapshots
	StackingExtend      Stacking = "extend"      // add the duration to what is left
	StackingStack       Stacking = "stack"       // refresh and add a stack
	StackingStrongest   Stacking = "strongest"   // a new instance; only the highest Rank acts
	StackingIgnore      Stacking = "ignore"      // nothing
)

// A Trigger runs lines around a named instant, or when a formula turns true.
// Plain names in it mean its holder: the entity that has its template or effect.
type Trigger struct {
	// Exactly one of these is given. Becomes is a formula. Before and After name an instant, or are
	// "apply NAME" with the name or label of an effect. After may also be "end NAME" or "use NAME".
	Before, After, Becomes string
	// As is the role in which the run was given the holder. Without it, the
	// holder is the entity that the instant runs on.
	As string
	// Tags, such as "FIRE|MELEE", must all be in the run's query.
	Tags string
	// When, Cooldown and Chance are tested in this order. The cooldown starts when the trigger fires.
	When             string
	Cooldown, Chance Value
	// Do is lines as in [InstantSpec].
	Do []string
	// Name is what the log, the simulator, saves and the roll stream call the trigger.
	Name string
	// Priority orders the triggers of one step, the higher first, whoever holds them.
	Priority int
	// Every has a Becomes fire again at that interval, for as long as its formula stays true.
	Every Value
	// Echo lets the trigger fire while it is already running on the same entity.
	Echo bool
}

// An AbilitySpec describes something that an entity can use, at a cost.
type AbilitySpec struct {
	Name string
	// Extends, Unset, Params, ParamFormulas and Extras are as in [EffectSpec].
	Extends       string
	Unset         []string
	Params        map[string]float64
	ParamFormulas map[string]string
	Extras        map[string]string
	// Requires lists formulas that must all be true for a use.
	Requires []string
	// Cost is what a use takes from each base.
	Cost map[string]Value
	// Cooldown is how long each charge takes to come back, and Cast how long Do
	// waits. Both are in seconds, or in steps of Clock. 0 or less is none.
	Cooldown, Cast Value
	Clock          string
	// Charges is how many uses can be waiting to come back. 0 means 1.
	Charges int
	// CooldownRate is a live formula: how fast the wait runs down.
	CooldownRate string
	// Interrupt is a formula that breaks the cast when it turns true.
	Interrupt string
	// OnUse runs at once, and Do when the cast lands. Both are lines as in [InstantSpec].
	OnUse, Do []string
	// Labels are further names for the wait, as for an effect.
	Labels []string
	// Per names a role. The ability then has its own charges and wait for each entity in it.
	Per string
	// ChargesFormula takes the place of Charges. It is taken at each use, rounded down, and at least 1.
	ChargesFormula string
	// Text is a description with live numbers, as in [EffectSpec].
	Text string
}
