package gauge

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/archegauge/arche-gauge/tags"
)

// A moment is when a trigger is considered.
type moment uint8

const (
	beforeRun moment = iota
	afterRun
	onRise
)

func (m moment) String() string { return [...]string{"before", "after", "becomes"}[m] }

// A trigger is a compiled [Trigger]. Templates that inherit it share it.
type trigger struct {
	instant *Instant
	moment  moment
	as      ID
	tags    tags.Mask

	becomes, when    *formula
	cooldown, chance amount
	// onlyChance is set if all that it is tested for is a chance that is a number.
	onlyChance bool
	routine
	// sig is its effect's, or for a template's trigger, its own.
	sig  *signature
	spec Trigger
	// ordinal counts the earlier triggers of its rule that are on the same event.
	ordinal int
}

// A hook says who may have a trigger on one side of an instant.
type hook struct {
	roles     []ID // in the order of their names; 0 is the entity that the instant runs on
	ofEffects bool // some effect has one
}

// what returns the name of the trigger's instant, or its formula.
func (t *trigger) what() string { return cmp.Or(t.becomes.text(), t.instant.Name()) }

// compileTriggers compiles the triggers of an effect or, with r nil, of the named template.
func (c *compiler) compileTriggers(specs []Trigger, r *effectRule, template string, at func(i int) place) (all []*trigger) {
	ordinals := map[string]int{}
	for i, spec := range specs {
		spec.Do, c.target = slices.Clone(spec.Do), c.intern("target")
		t := &trigger{spec: spec, sig: &signature{}, routine: routine{kind: RunTrigger, name: template}}
		clock, owner := ID(0), "template"
		if r != nil {
			t.sig, t.name, clock, owner = r.signature, r.spec.Name, r.clock, "effect"
		}
		place := at(i).named("trigger " + strconv.Itoa(i+1))
		if before := len(*place.problems); place.full() || c.fillTrigger(t, clock, r != nil, place) > before {
			continue
		}
		event := strings.TrimSpace(t.moment.String() + " " + t.instant.Name())
		t.part, t.ordinal = t.moment.String()+" "+t.what(), ordinals[event]
		t.stream = newStream(owner, t.name, event+" "+strconv.Itoa(t.ordinal))
		ordinals[event]++
		all = append(all, t)
	}
	return all
}

// fillTrigger returns how many problems there are by then.
func (c *compiler) fillTrigger(t *trigger, clock ID, ofEffect bool, at place) int {
	spec, sig, given := &t.spec, t.sig, 0
	sig.inTrigger = true
	defer func() { sig.inTrigger, sig.locals = false, nil }()
	var err error
	for m, text := range [...]string{spec.Before, spec.After, spec.Becomes} {
		if strings.TrimSpace(text) == "" {
			continue
		}
		switch t.moment, given = moment(m), given+1; {
		case t.moment != onRise:
			t.instant, err = c.findInstant(text)
		default:
			if t.becomes, err = c.compile(text, sig, live); err == nil && !ofEffect && len(sig.numbers.all) > 0 {
				err = invalid("no run sets off a becomes, so it has no variables")
			}
		}
		at.field(t.moment.String()).ok(err)
	}
	if given != 1 {
		at.ok(invalid("a trigger needs exactly one of before, after and becomes"))
	}
	if t.tags, err = c.tags.Parse(spec.Tags); err != nil {
		at.field("tags").ok(invalid(err.Error()))
	}
	if t.as = c.intern(spec.As); t.moment == onRise && (t.as != 0 || t.tags != 0) {
		at.ok(invalid("as and tags are about a run, so they go with before or after"))
	}
	sig.locals = &t.locals
	t.when, err = c.compileOptional(spec.When, sig, running)
	at.field("when").ok(err)
	t.cooldown = c.compileWait(spec.Cooldown, sig, clock, at.field("cooldown"))
	t.chance = c.compileAmount(spec.Chance, sig, running, at.field("chance"))
	t.onlyChance = t.chance.given && t.chance.formula == nil && t.when == nil && !t.cooldown.given
	c.compileRoutine(&t.routine, spec.Do, sig, ofEffect, at.field("do"))
	return len(*at.problems)
}

// hookUp lets the instants of some triggers know of them.
func (c *catalog) hookUp(triggers []*trigger) {
	for _, t := range triggers {
		if t.instant == nil {
			continue
		}
		h := &t.instant.hooks[t.moment]
		h.ofEffects = h.ofEffects || t.sig.closed
		if at, found := slices.BinarySearchFunc(h.roles, t.as, c.compareNames); !found {
			h.roles = slices.Insert(h.roles, at, t.as)
		}
	}
}

// anyRises reports whether any of the triggers is a becomes.
func anyRises(triggers []*trigger) bool {
	return slices.ContainsFunc(triggers, func(t *trigger) bool { return t.moment == onRise })
}
