package gauge

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/act"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/save"
)

// Hash returns a hash of the whole state, for finding desyncs at every tick. The
// first call visits every entity; later ones cost what has changed since.
//
// It is the same on every platform for engines whose snapshots are the same,
// whatever was read. Unlike [Engine.Checksum], its values may differ between releases.
func (e *Engine) Hash() uint64 {
	if e.saver.hasher == nil {
		e.saver.hasher = &hasher{weights: map[handle]uint64{}, ordered: map[uint32]digest{}}
		for slot := range e.eachSlot {
			e.saver.hasher.add(slot)
		}
	}
	h := e.saver.hasher
	e.reviseTouched()
	h.checkSourceOrders(e)
	again := h.changed[:0]
	for _, slot := range h.changed {
		h.parts[slot].listed = h.rehash(e, slot)
		if h.parts[slot].listed {
			again = append(again, slot)
		}
	}
	h.changed = again
	return act.Scatter(h.sum - h.ticking*uint64(e.exec.Now()) + act.Scatter(e.exec.Seed()))
}

// A hasher keeps the hash as a sum with a part for each entity, so that one can be replaced.
//
// Two things change without the entity being touched. Times are relative, so each is a weight times (its
// moment − now), and the weights are summed apart. A link or role is to an entity that may die or get an owner id,
// so it adds a weight to that entity, which counts times the entity's name for as long as it lives.
type hasher struct {
	sum, ticking uint64
	weights      map[handle]uint64
	parts        []hashPart // by slot
	changed      []uint32
	// The weight of a source depends on its place among the live ones. So ordered has, for each entity with
	// several sources of one alias, which of them were alive. That was last checked for population.
	ordered    map[uint32]digest
	population uint64
	image      entityImage
	names      []uint64 // by ID: the hash of each name that has been needed, or 0
}

type hashPart struct {
	sum, ticking uint64
	stamp        uint32
	name         uint64
	references   []hashReference
	listed       bool
	// ready is when the last cooldown of the entity's triggers ends, or has ended.
	ready int64
}

type hashReference struct {
	to     handle
	weight uint64
}

func (h *hasher) add(slot uint32) {
	if grow := int(slot) + 1 - len(h.parts); grow > 0 {
		h.parts = append(h.parts, make([]hashPart, grow)...)
	}
	if !h.parts[slot].listed {
		h.parts[slot].listed = true
		h.changed = append(h.changed, slot)
	}
}

// rewind lists the entities whose triggers are on cooldown again, now that time has gone back.
func (h *hasher) rewind(now int64) {
	for slot := range h.parts {
		if h.parts[slot].ready > now {
			h.add(uint32(slot))
		}
	}
}

// checkSourceOrders lists the entities whose sources have moved up or down, because one has died or come back.
func (h *hasher) checkSourceOrders(e *Engine) {
	if h.population == e.population {
		return
	}
	h.population = e.population
	for slot, alive := range h.ordered {
		if h.parts[slot].whoIsAlive(e) != alive {
			h.add(slot)
		}
	}
}

func (p *hashPart) whoIsAlive(e *Engine) (d digest) {
	for i, r := range p.references {
		if !e.isAlive(r.to) {
			d = d.bits(uint64(i))
		}
	}
	return d
}

func (h *hasher) nameOf(c *compile.Compiler, id ID) uint64 {
	if int(id) >= len(h.names) || h.names[id] == 0 {
		h.names = append(h.names, make([]uint64, max(int(id)+1-len(h.names), 0))...)
		h.names[id] = hashText(c.Name(id))
	}
	return h.names[id]
}

func (h *hasher) refer(to handle, weight uint64) {
	h.weights[to] += weight
	if h.weights[to] == 0 {
		delete(h.weights, to)
	}
	if int(to.slot) < len(h.parts) && h.parts[to.slot].stamp == to.stamp {
		h.sum += weight * h.parts[to.slot].name
	}
}

// rehash replaces an entity's part, and reports whether time alone can change it.
func (h *hasher) rehash(e *Engine, slot uint32) (again bool) {
	p := &h.parts[slot]
	for _, r := range p.references {
		h.refer(r.to, -r.weight)
	}
	h.sum = h.sum - p.sum - p.name*h.weights[handle{slot, p.stamp}]
	h.ticking -= p.ticking
	*p = hashPart{references: p.references[:0]}
	if len(h.ordered) > 0 {
		delete(h.ordered, slot)
	}
	if !e.isInUse(slot) {
		return false
	}
	e.capture(slot, &h.image)
	name := e.nameOf(slot)
	p.name = act.Scatter(hashText(name.text)+name.born) | 1
	p.stamp = e.places[slot].stamp
	again = p.fill(e, &h.image)
	p.ready = e.exec.LastReady(slot)
	if slices.ContainsFunc(h.image.links, func(link linkImage) bool { return len(link.sources) > 1 }) {
		h.ordered[slot] = p.whoIsAlive(e)
	}
	h.sum = h.sum + p.sum + p.name*h.weights[handle{slot, p.stamp}]
	h.ticking += p.ticking
	for _, r := range p.references {
		h.refer(r.to, r.weight)
	}
	return again
}

// fill hashes an image. What has no order of its own is added up.
func (p *hashPart) fill(e *Engine, image *entityImage) (again bool) {
	self := digest(p.name)
	c := &e.rules
	all := self.text(image.template.Name()).bits(uint64(image.dropped)).triggers(image.Triggers, &again)
	for _, s := range image.Streams {
		all = all.text(s.Kind).text(s.Name).text(s.Part).bits(s.Key).bits(s.Count)
	}
	p.sum = uint64(all)
	for i := range image.attributes {
		a := &image.attributes[i]
		d := (self + digest(e.saver.hasher.nameOf(c, a.attr))).number(a.base)
		if !isNone(a.lastMax) {
			d = d.number(a.lastMax)
		}
		if a.def != nil {
			d = d.definition(&a.def.Spec)
		}
		for i := range a.hidden {
			d = d.modifier(c, &a.hidden[i])
		}
		p.sum += uint64(d)
	}
	for i := range image.modifiers {
		m := &image.modifiers[i]
		p.sum += uint64(self.modifier(c, &m.Clause).text(m.source).flag(m.disabled))
	}
	for _, link := range image.links {
		d := self.bits(0).text(c.Name(link.alias))
		p.sum += uint64(d)
		var place uint64
		for _, source := range link.sources {
			p.references = append(p.references, hashReference{handleFor(source), uint64(d.bits(place))})
			if e.exec.Alive(source) {
				place++
			}
		}
	}
	for i := range image.Effects {
		p.addEffect(e, self.bits(uint64(i)), &image.Effects[i], &again)
	}
	return again
}

func (p *hashPart) addEffect(e *Engine, d digest, fx *act.EffectImage, again *bool) {
	d = d.text(fx.Name).bits(uint64(fx.Kind)).text(fx.Clock).bits(uint64(fx.Every)).number(fx.Rank).bits(fx.Stacks).bits(fx.MaxStacks).text(e.rules.FormatTags(fx.Mask)).
		number(fx.DurationRate).number(fx.PeriodRate).bits(uint64(fx.HeldEnds)).bits(uint64(fx.HeldBeat)).triggers(fx.Triggers, again)
	for _, numbers := range [...][]save.Number{fx.Params, fx.Snapshots} {
		for _, n := range numbers {
			d = d.text(n.Name).number(n.Value)
		}
	}
	for _, role := range fx.GivenRoles {
		d = d.text(e.Name(role.Name))
		p.references = append(p.references, hashReference{handleFor(role.Entity), uint64(d.bits(0))})
	}
	for _, ticks := range [...]int64{fx.Ends, fx.Beat} {
		d = d.bits(1)
		weight := uint64(d) | 1
		p.sum += weight * uint64(ticks)
		if ticks != 0 && fx.Clock == "" {
			p.sum += weight * uint64(e.exec.Now())
			p.ticking += weight
		}
	}
	p.sum += uint64(d)
}
