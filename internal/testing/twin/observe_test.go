package twin

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// observations are what a game learnt in one step.
type observations struct {
	notes   []string
	watched []string // the live entities that the watch listed
	ticked  bool
	periods map[string]int // by entity and effect, in a game whose ticks are split
	runs    int
	echoes  int // writes made by a listener
}

// An audience is how a game follows its engine.
type audience struct {
	tracker *gauge.Tracker
	watch   *gauge.Watch
	echo    bool          // a listener answers the first changes with writes that depend on their order
	since   time.Duration // when the tick began; a snapshot does not hold the time
}

// maxRuns is the most runs in one step, and of running effects, that are worth comparing.
const maxRuns = 2000

func (p *player) note(format string, args ...any) {
	p.notes = append(p.notes, fmt.Sprintf(format, args...))
}

func (p *player) hear(format string, args ...any) {
	if p.runs <= maxRuns {
		p.note(format, args...)
	}
}

// ranAway reports whether the game is not worth going on with.
func (p *player) ranAway() bool {
	return p.runs > maxRuns || p.engine.Stats().Effects > maxRuns/20
}

// noteError notes which kind of error a call gave. Its text may name a dead entity in more than one way.
func (p *player) noteError(err error) {
	kinds := []error{nil, gauge.ErrDead, gauge.ErrNotFinite, gauge.ErrStrict, gauge.ErrRequirement, gauge.ErrRefused, gauge.ErrCancelled, gauge.ErrLimit, gauge.ErrInvalid, gauge.ErrSave, gauge.ErrPanic, err}
	p.note("error: %v", kinds[slices.IndexFunc(kinds, func(kind error) bool { return errors.Is(err, kind) })])
}

// keys returns a few attributes under queries or, as often, none, which stands for all.
func (p *player) keys(d random.Dice) (keys []gauge.Key) {
	for range random.Pick(d, 0, 0, 2, 6) {
		keys = append(keys, gauge.Key{Attribute: p.ids[d.Name()], Query: p.mask(d.Query())})
	}
	return keys
}

func (p *player) subscribe(d random.Dice) {
	e := p.engine
	p.tracker, p.watch = e.Track(p.keys(d)...), e.Watch(p.keys(d)...)
	if d.Percent(20) { // what nobody follows takes other paths
		p.tracker.Close()
	} else if !p.splits {
		e.OnChange(p.hearChange, p.keys(d)...)
		e.OnChange(p.hearChange, p.keys(d)...)
	}
	e.OnEffect(p.hearEffect)
	e.OnAbility(func(event gauge.AbilityEvent) {
		p.hear("ability %s %s on %s at %v", event.Ability.Name(), event.Kind, p.subject(event.Entity), event.Time-p.since)
	})
	if d.Percent(50) { // without a log, runs take shorter ways
		e.OnRun(p.hearRun)
	}
}

// subject returns the label of an event's entity. After a load, one that has died has none.
func (p *player) subject(a gauge.Attributes) string {
	if p.lostLog && p.splits { // it may die in a later one of the twin's ticks
		return "someone"
	}
	if p.lostLog {
		return p.label(a)
	}
	return p.labels[a]
}

func (p *player) describeChange(c gauge.Change) string {
	return fmt.Sprint(p.labels[c.Entity], " ", p.engine.Name(c.Attribute), "{", p.engine.Tags().Format(c.Query), "} base ",
		c.OldBase, " to ", c.Base, ", value ", c.Old, " to ", c.New, ", created ", c.Created)
}

func (p *player) hearChange(c gauge.Change) {
	p.hear("change %s", p.describeChange(c))
	if p.echo && p.echoes < 3 {
		p.echoes++
		p.noteError(c.Entity.SetBase(c.Attribute, float64(p.echoes)))
	}
}

func (p *player) hearEffect(event gauge.EffectEvent) {
	on := event.Effect.Name() + " on " + p.subject(event.Entity)
	if p.splits && event.Kind == gauge.EffectTicked {
		p.periods[on] += event.Periods
		return
	}
	p.hear("effect %s %s %s at %v: %d stacks, %d periods", on, event.Kind, event.Reason, event.Time-p.since, event.Stacks, event.Periods)
}

func (p *player) hearRun(run gauge.Run) {
	p.runs++
	if p.runs > maxRuns || p.lostLog || p.splits && run.Part == "refused" { // refusals fold within one tick
		return
	}
	text := fmt.Sprintf("%s %s %s on %s {%s} at %v, depth %d", run.Kind, run.Name, run.Part, p.labels[run.Entity], p.engine.Tags().Format(run.Query), run.Time-p.since, run.Depth)
	text += fmt.Sprintf(", trigger %q, cancelled %v, refusal %q and %d more", run.Trigger, run.Cancelled, run.Refusal, run.Repeats)
	if !p.splits {
		text += fmt.Sprint(", number ", run.Number, ", cause ", run.Cause)
	}
	for _, role := range run.Roles {
		// One that died before this step may have lost its label to a load.
		if text += " " + role.Name + "="; slices.Contains(p.slots, role.Entity) {
			text += p.labels[role.Entity]
		}
	}
	p.hear("run %s, variables %v, rolls %v, writes %v, failed %v", text, run.Variables, run.Rolls, p.describeWrites(run.Writes), run.Err != nil)
}

func (p *player) describeWrites(writes []gauge.Write) (list []string) {
	for _, w := range writes {
		list = append(list, fmt.Sprintf("%s@%s %v %v (%v, %v, %v)", p.engine.Name(w.Attribute), p.labels[w.Entity], w.Op, w.Amount, w.Before, w.Wanted, w.After))
	}
	return list
}

// poll does what a game does after a tick.
func (p *player) poll() {
	if p.splits { // each of the twin's ticks told of effects, abilities and runs in turn
		slices.SortStableFunc(p.notes, func(a, b string) int { return cmp.Compare(a[:3], b[:3]) })
		p.hear("periods %v", p.periods)
	}
	for _, c := range p.tracker.Changes() {
		// In split ticks, a tracker also keeps what went and came back, and what changed before a death.
		if !p.splits || c.Entity.Alive() && (c.Created || c.Old != c.New || c.OldBase != c.Base) {
			p.hear("tracked %s", p.describeChange(c))
		}
	}
	p.tracker.Clear()
	p.watched = slices.DeleteFunc(p.labelAll(p.watch.Take()), func(label string) bool { return label == "dead" })
}

func (p *player) digest(random.Dice) {
	p.say("checksum")
	p.note("checksum %x, hash %x", p.engine.Checksum(), p.engine.Hash())
}

func (p *player) lookAtAll(d random.Dice) {
	p.say("look at everyone")
	for _, a := range p.slots[:min(len(p.slots), 20)] {
		p.lookAt(d, a)
	}
	p.note("entities %v", p.labelAll(p.engine.Entities()))
	p.digest(d)
}

func (p *player) look(d random.Dice) {
	a, label := p.entity(d)
	p.say("look at %s", label)
	p.lookAt(d, a)
}

// lookAt notes all that can be asked of an entity.
func (p *player) lookAt(d random.Dice, a gauge.Attributes) {
	if !a.Alive() {
		return
	}
	p.note("%s is %q of %q, has %v, dropped %d", p.label(a), a.Owner(), a.Template().Name(), a.Names(), a.Dropped())
	for _, name := range d.Names {
		query := d.Query()
		lo, hi := a.Bounds(p.ids[name])
		p.note("%s{%s} is %v, base %v, from %v to %v", name, query, a.Query(p.ids[name], p.mask(query)), a.Base(p.ids[name]), lo, hi)
	}
	for _, alias := range a.Aliases() {
		p.note("%s is %v", alias, p.labelAll(a.Sources(p.ids[alias])))
	}
	for _, m := range a.Modifiers() {
		m.Tags = p.engine.Tags().Format(p.mask(m.Tags))
		p.note("modifier %v from %q, disabled %v", m.Modifier, m.Source, m.Disabled)
	}
	for _, fx := range a.Effects() {
		roles := map[string]string{}
		for role, who := range fx.Roles {
			roles[role] = p.label(who)
		}
		ability := fx.Ability != nil
		fx.Instance, fx.Roles, fx.Ability = gauge.Instance{}, nil, nil
		p.note("effect %+v, roles %v, of an ability %v", fx, roles, ability)
	}
	for _, t := range a.Triggers() {
		p.note("trigger %+v", t)
	}
	for _, step := range a.Explain(p.ids[d.Name()], p.mask(d.Query()), 0).Steps {
		p.note("explained: %v from %q makes %v", step.Amount, step.Source, step.Total)
	}
}
