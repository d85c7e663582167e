package twin

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// A step is something that a game does. It must use its dice alike on both engines.
type step func(*player, random.Dice)

func times(n int, steps ...step) []step { return slices.Repeat(steps, n) }

// entitySteps are those that a sandbox can take too.
func entitySteps(s random.Style) []step {
	steps := slices.Concat(
		times(5, (*player).setBase, (*player).add, (*player).do, (*player).apply),
		times(2, (*player).link, (*player).remove, (*player).endEffect, (*player).look),
		times(1, (*player).define, (*player).advance, (*player).setEnabled),
	)
	if s.Acts {
		steps = append(steps, times(4, (*player).do, (*player).apply, (*player).use)...)
	}
	return steps
}

// stateSteps are those that a rollback undoes.
func stateSteps(s random.Style) []step {
	return slices.Concat(entitySteps(s), times(10, (*player).tick), times(2, (*player).respawn, (*player).setBases), times(1, (*player).saveOrLoadBases, (*player).seed, (*player).equipCrowd, (*player).thinOut))
}

// previewSteps are those that a preview can take.
func previewSteps(s random.Style) []step {
	return slices.Concat(entitySteps(s), times(6, (*player).update), times(2, (*player).respawn, (*player).setBases), times(1, (*player).seed, (*player).equipCrowd, (*player).thinOut))
}

func allSteps(s random.Style) []step {
	return append(stateSteps(s), (*player).reload, (*player).reload)
}

func (p *player) populate(d random.Dice) {
	p.slots = make([]gauge.Attributes, 1+d.IntN(4)+d.Crowd)
	idle := random.Pick(d, 0, 0, 0, 0, 0, 3, 3, 70)
	for slot := range p.slots {
		p.spawn(d, slot)
		if slot == 0 {
			p.addIdle(d, idle)
		}
	}
	for _, a := range p.slots {
		p.meetPeers(d, a)
	}
}

// addIdle spawns entities that no step picks. A checkpoint that keeps only what changed has to leave them right too.
func (p *player) addIdle(d random.Dice, n int) {
	name := "parent"
	if len(p.rules.Templates[0].Triggers) > 0 && n > 10 {
		name = "" // so many triggers would use up the runs that are worth comparing
	}
	template, _ := p.engine.Template(name)
	p.say("# %d idle entities of %q", n, name)
	for i := range n {
		a, err := p.engine.Spawn(template)
		p.script.Must(err)
		p.labels[a] = fmt.Sprint("idle", i)
		p.noteError(a.SetBase(p.ids["A"], d.Number()))
	}
}

// meetPeers gives the lines that choose among sources something to choose from.
func (p *player) meetPeers(d random.Dice, a gauge.Attributes) {
	if !d.Decides() || len(p.slots) > 20 {
		return
	}
	peers := []gauge.Attributes{a}
	for range 4 {
		if peer := random.Pick(d, p.slots...); peer.Alive() {
			peers = append(peers, peer)
		}
	}
	peers = peers[min(1, len(peers)-1):] // it is its own peer only by chance, or for want of any other
	p.say("link %s Peers %v", p.label(a), p.labelAll(peers))
	p.script.Must(a.Link(p.ids["Peers"], peers...))
}

// spawn gives most entities an owner id, so that their order is not that of spawning.
func (p *player) spawn(d random.Dice, slot int) {
	name, owner := d.Template(), ""
	if slot > 200 {
		name = "parent" // only the work of many alike is shared among cores
	}
	template, _ := p.engine.Template(name)
	a, err := p.engine.Spawn(template)
	p.script.Must(err)
	if d.Percent(65) {
		owner = fmt.Sprint("id", d.IntN(10), "-", slot)
		p.script.Must(a.SetOwner(owner))
	}
	p.spawned++
	p.slots[slot], p.labels[a] = a, fmt.Sprint("e", p.spawned)
	if slot < 20 {
		p.say("spawn %s %s  # owner %q", p.labels[a], name, owner)
	}
}

func (p *player) respawn(d random.Dice) {
	slot := d.IntN(len(p.slots))
	if a := p.slots[slot]; a.Alive() {
		p.say("despawn %s", p.label(a))
		p.noteError(a.Despawn())
	}
	if d.Percent(70) {
		p.spawn(d, slot)
		p.meetPeers(d, p.slots[slot])
	}
}

// thinOut despawns most entities, which leaves Compact something to move, or fills all the slots again.
func (p *player) thinOut(d random.Dice) {
	refill := d.Percent(60)
	for slot, a := range p.slots {
		if a.Alive() && !refill && d.Percent(75) {
			p.say("despawn %s", p.label(a))
			p.noteError(a.Despawn())
		} else if !a.Alive() && refill {
			p.spawn(d, slot)
		}
	}
}

// equipCrowd gives everyone a modifier of one form with its own numbers, and often links each to the next.
func (p *player) equipCrowd(d random.Dice) {
	source, affix, chain := d.Source(), d.Affix(), d.Percent(40) && len(p.slots) < 1000
	p.say("add everyone %s: such as %v  # and link each Up to the next: %v", source, affix(), chain)
	for slot, a := range p.slots {
		// What fails shows in the state.
		_, _ = a.Add(source, affix())
		if chain && slot > 0 {
			_ = p.slots[slot-1].Link(p.ids["Up"], a)
		}
	}
}

func (p *player) setBase(d random.Dice) {
	a, label := p.entity(d)
	name, x := d.Name(), d.AnyNumber()
	p.say("base %s %s %v", label, name, x)
	p.noteError(a.SetBase(p.ids[name], x))
}

func (p *player) setBases(d random.Dice) {
	name := d.Name()
	entities := slices.DeleteFunc(slices.Clone(p.slots), func(a gauge.Attributes) bool {
		return !a.Alive() || a.Template().Name() == "other" // it may be strict
	})
	values := make([]float64, len(entities))
	for i := range values {
		values[i] = d.Number()
	}
	shown := min(len(entities), 20)
	p.say("SetBases %v %s %v", p.labelAll(entities[:shown]), name, values[:shown])
	p.noteError(p.engine.SetBases(entities, p.ids[name], values))
}

func (p *player) define(d random.Dice) {
	a, label := p.entity(d)
	row := d.Attribute(d.Name())
	p.say("define %s %v", label, random.Row(row))
	p.noteError(a.Define(row))
}

func (p *player) add(d random.Dice) {
	a, label := p.entity(d)
	source, m := d.Source(), d.AnyModifier()
	p.say("add %s %s: %v", label, source, m)
	_, err := a.Add(source, m)
	p.noteError(err)
}

func (p *player) remove(d random.Dice) {
	a, label := p.entity(d)
	if list := a.Modifiers(); len(list) > 0 && d.Percent(60) {
		m := random.Pick(d, list...)
		p.say("Remove from %s %v, by handle or else RemoveEqual", label, m.Modifier)
		p.note("removed %v", a.Remove(m.Handle) || a.RemoveEqual(m.Modifier))
		return
	}
	source := d.Source()
	p.say("remove %s %s  # by RemoveSource", label, source)
	p.note("removed %d", a.RemoveSource(source))
}

func (p *player) setEnabled(d random.Dice) {
	a, label := p.entity(d)
	source, on := d.Source(), d.Percent(40)
	p.say("SetSourceEnabled %s %s %v", label, source, on)
	p.note("switched %d", a.SetSourceEnabled(source, on))
}

func (p *player) link(d random.Dice) {
	a, label := p.entity(d)
	alias, sources := d.Alias(), make([]gauge.Attributes, random.Pick(d, 0, 1, 1, 2, 3, 4))
	for i := range sources {
		sources[i], _ = p.entity(d)
	}
	p.say("link %s %s %v", label, alias, p.labelAll(sources))
	p.noteError(a.Link(p.ids[alias], sources...))
}

// instant returns a named instant or one made on the spot, and how a script writes it.
func (p *player) instant(d random.Dice) (*gauge.Instant, string) {
	if d.Acts && d.Percent(65) {
		instant, _ := p.engine.Instant(d.Instant())
		return instant, instant.Name()
	}
	lines := d.Lines()
	instant, err := p.engine.DefineInstant(gauge.InstantSpec{Lines: lines})
	p.script.Must(err)
	return instant, strings.Join(lines, "; ") + ";"
}

func (p *player) do(d random.Dice) {
	a, label := p.entity(d)
	instant, what := p.instant(d)
	args, text := p.args(d)
	p.say("do %s %s%s", label, what, text)
	writes, err := a.Do(instant, args...)
	p.note("writes %v", p.describeWrites(writes))
	p.noteError(err)
}

func (p *player) apply(d random.Dice) {
	a, label := p.entity(d)
	effect, _ := p.engine.Effect(d.Effect())
	args, text := p.args(d)
	p.say("apply %s %s%s", label, effect.Name(), text)
	instance, err := a.Apply(effect, args...)
	p.note("it is effect %d", slices.IndexFunc(a.Effects(), func(fx gauge.EffectInfo) bool { return fx.Instance == instance }))
	p.noteError(err)
}

func (p *player) use(d random.Dice) {
	a, label := p.entity(d)
	if ability, ok := p.engine.Ability(d.Ability()); ok {
		args, text := p.args(d)
		p.say("use %s %s%s", label, ability.Name(), text)
		readiness, _ := a.Readiness(ability, args...)
		p.note("readiness %+v", readiness)
		p.noteError(a.Use(ability, args...))
	}
}

func (p *player) endEffect(d random.Dice) {
	a, label := p.entity(d)
	if running := a.Effects(); len(running) > 0 && d.Percent(50) {
		i := d.IntN(len(running))
		p.say("End effect %d of %s", i, label)
		p.note("ended %v", a.End(running[i].Instance))
		return
	}
	name := d.Label()
	p.say("remove %s %s  # by Dispel", label, name)
	p.note("ended %d", a.Dispel(name))
}

func (p *player) advance(d random.Dice) {
	a, label := p.entity(d)
	steps := random.Pick(d, 1, 1, 2, 5, 0)
	p.say("advance %s turn %d", label, steps)
	p.noteError(a.Advance(p.ids["turn"], steps))
}

func (p *player) tick(d random.Dice) {
	dt := random.Pick[time.Duration](d, 0, 100, 300, 500, 1000, 1000, 2000, 4500) * time.Millisecond
	p.echo, p.since, p.ticked, p.periods = d.Percent(25), p.engine.Now(), true, map[string]int{}
	p.say("tick %v  # a listener writes: %v", dt, p.echo && !p.splits)
	d = random.NewDice(d.Style, 0, d.Uint64()) // only the twin throws these
	ticks := []time.Duration{dt}
	if p.splits && p.isTwin {
		ticks = d.Split(dt)
		p.script.Logf("# the twin ticks %v", ticks)
	}
	for _, dt := range ticks {
		if p.splits && p.isTwin && d.Percent(30) {
			dt -= p.tickPartOf(d, dt)
		}
		_, err := p.engine.Update(dt)
		p.script.Must(err)
	}
	p.poll()
}

// update is a tick after which the game polls nothing.
func (p *player) update(d random.Dice) {
	dt := random.Pick[time.Duration](d, 0, 300, 1000, 2000) * time.Millisecond
	p.say("tick %v", dt)
	_, err := p.engine.Update(dt)
	p.noteError(err)
}

// tickPartOf reads wherever pools have settled, stops at one such point, and returns the time that passed.
func (p *player) tickPartOf(d random.Dice, dt time.Duration) time.Duration {
	passed, err := p.engine.UpdateUntil(dt, func(time.Duration) bool {
		a, _ := p.entity(d)
		a.Get(p.ids[d.Name()])
		return d.Percent(30)
	})
	p.script.Must(err)
	p.script.Logf("# the twin stops %v into %v, by UpdateUntil", passed, dt)
	return passed
}

func (p *player) seed(d random.Dice) {
	if seed := d.Uint64N(3); d.Acts {
		p.say("seed %d", seed)
		p.noteError(p.engine.Seed(seed))
	}
}

func (p *player) saveOrLoadBases(d random.Dice) {
	if p.bases != nil && d.Percent(60) {
		p.say("load s")
		result, err := p.engine.LoadBases(bytes.NewReader(p.bases))
		p.note("restored %v, absent %v, notes %v", result.Restored, result.Absent, result.Notes)
		p.noteError(err)
		return
	}
	p.say("save s bases")
	var save bytes.Buffer
	if err := p.engine.SaveBases(&save); err != nil { // nobody has an owner id
		p.noteError(err)
		return
	}
	p.bases = save.Bytes()
	p.note("saved %s", p.bases)
}

// reload may change anything, also the timing and stacking of effects that are running.
func (p *player) reload(d random.Dice) {
	old := p.rules
	p.reloads++
	p.rules = d.Revise(old)
	changed := random.ChangedRules(old, p.rules)
	p.say("reload with:\n%v\n# end of the reload", random.RuleFile(changed))
	if !d.Percent(25) || !p.isTwin {
		p.script.Must(p.engine.LoadRules(changed))
		return
	}
	p.script.Logf("# the twin then restores a checkpoint from before the reload")
	var checkpoint gauge.Checkpoint
	p.script.Must(errors.Join(p.engine.Checkpoint(&checkpoint), p.engine.LoadRules(changed), p.engine.Restore(&checkpoint)))
}
