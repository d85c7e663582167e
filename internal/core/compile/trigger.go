package compile

import (
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// A Trigger is a compiled [spec.Trigger]. Templates that inherit it share it.
type Trigger struct {
	// Event is the key of what it listens to, unless its Moment is OnRise.
	Event  ListKey
	Moment Moment
	As     ID
	Tags   tags.Mask

	Becomes, When           *Formula
	Cooldown, Chance, Every Amount
	// ChanceRoll stands for its chance among the rolls.
	ChanceRoll *Roll
	// Signature is its effect's, or for a template's trigger, its own.
	Signature *Signature
	Routine

	Spec spec.Trigger
	// What is the event or the formula, and Ordinal counts the rule's earlier unnamed triggers on that event.
	// Saves know an unnamed trigger by these.
	What    string
	Ordinal int
}

// compileTriggers compiles the triggers of an effect or, with r nil, of the named template.
func (c *Compiler) compileTriggers(specs []spec.Trigger, r *EffectRule, template string, at func(i int) place) (all []*Trigger) {
	if len(specs) == 0 {
		return nil
	}
	c.Target = c.Intern("target")
	ordinals := map[string]int{}
	for i, given := range specs {
		here := at(i).named("trigger " + strconv.Itoa(i+1))
		if here.full() {
			break
		}
		given.Name = strings.TrimSpace(given.Name)
		t := &Trigger{Spec: given, Signature: &Signature{}}
		owner, name, clock := "template", template, ID(0)
		if r != nil {
			owner, name, clock = "effect", r.Spec.Name, r.Clock
			t.Signature = r.Signature
		}
		t.Routine = c.newRoutine(spec.RunTrigger, name, "", nil)
		t.Trigger = given.Name
		problems := here.count()
		c.fillTrigger(t, clock, here)
		if here.count() > problems {
			continue
		}
		t.Part = t.Moment.String() + " " + t.What
		stream := t.number(ordinals, here)
		t.Stream = c.Stream(owner, name, stream)
		all = append(all, t)
	}
	return all
}

// number gives a trigger its ordinal, and returns the part of its stream's name. A named
// trigger stands outside the count, so adding one shifts no other's rolls.
func (t *Trigger) number(ordinals map[string]int, at place) (stream string) {
	event := t.Part
	switch {
	case t.Trigger != "":
		event = "named " + t.Trigger
	case t.Moment == OnRise:
		event = t.Moment.String()
	}
	t.Ordinal = ordinals[event]
	ordinals[event]++
	if t.Trigger == "" {
		return event + " " + strconv.Itoa(t.Ordinal)
	}
	if t.Ordinal > 0 {
		at.noteIn("name", fault.Invalid("another trigger of this rule has the same name"))
	}
	return event
}

func (c *Compiler) fillTrigger(t *Trigger, clock ID, at place) {
	given, sig := &t.Spec, t.Signature
	sig.inTrigger = true
	sig.site = &t.Site
	defer func() {
		sig.inTrigger = false
		sig.locals = nil
		sig.site = sig.ruleSite
	}()
	c.fillMoment(t, at)

	var err error
	t.Tags, err = c.Tags.Parse(given.Tags)
	if err != nil {
		at.noteIn("tags", fault.Invalid(err.Error()))
	}
	t.As = c.Intern(given.As)
	if t.Moment == OnRise && (t.As != 0 || t.Tags != 0) {
		at.note(fault.Invalid("as and tags are about a run, so they go with before or after"))
	}
	if t.Moment != OnRise && given.Every.Given() {
		at.noteIn("every", fault.Invalid("it repeats a trigger while its formula stays true, so it goes with becomes"))
	}

	sig.locals = &t.Locals
	t.When, err = c.compileOptional(given.When, sig, running)
	at.noteIn("when", err)
	t.Every = c.compileTime(given.Every, sig, clock, ToWait, at, "every")
	t.Cooldown = c.compileTime(given.Cooldown, sig, clock, ToWait, at, "cooldown")
	t.Chance = c.compileAmount(given.Chance, sig, running, at, "chance")
	if t.Chance.Given {
		t.ChanceRoll = c.newRoll("chance", "chance", &t.Site)
	}
	c.compileRoutine(&t.Routine, given.Do, sig, context{mayEnd: sig.Closed, mayRefuse: t.Moment == Before}, at, "do")
}

// fillMoment compiles the one of before, after and becomes that a trigger has.
func (c *Compiler) fillMoment(t *Trigger, at place) {
	given := 0
	for m, text := range [...]string{t.Spec.Before, t.Spec.After, t.Spec.Becomes} {
		if strings.TrimSpace(text) == "" {
			continue
		}
		given++
		t.Moment = Moment(m)
		var err error
		if t.Moment == OnRise {
			t.Becomes, err = c.compile(text, t.Signature, watched)
			t.What = t.Becomes.Text()
		} else {
			t.Event, t.What, err = c.findEvent(text, t.Moment)
		}
		if err == nil && !t.Signature.Closed && len(t.Signature.Numbers.All) > 0 {
			err = fault.Invalid("no run sets off a becomes, so it has no variables")
		}
		at.noteIn(t.Moment.String(), err)
	}
	if given != 1 {
		at.note(fault.Invalid("a trigger needs exactly one of before, after and becomes"))
	}
}
