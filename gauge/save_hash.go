package gauge

import (
	"encoding/binary"
	"math"

	"github.com/archegauge/arche-gauge/internal/core/save"
)

// Hash returns a hash of the whole state, for finding desyncs at every tick. The
// first call visits every entity; later ones cost what has changed since.
//
// It is the same on every platform for engines whose snapshots are the same,
// whatever was read. Unlike [Engine.Checksum], its values may differ between releases.
// Peers that join by snapshot and spawn entities without an owner id need a
// [Engine.Seed] other than 0, which has snapshots carry the count that names those.
func (e *Engine) Hash() uint64 {
	if e.saver.hasher == nil {
		e.saver.hasher = &hasher{weights: map[handle]uint64{}}
		for slot := range e.eachSlot {
			e.saver.hasher.add(slot)
		}
	}
	h := e.saver.hasher
	e.reviseTouched()
	again := h.changed[:0]
	for _, slot := range h.changed {
		if h.parts[slot].listed = h.rehash(e, slot); h.parts[slot].listed {
			again = append(again, slot)
		}
	}
	h.changed = again
	return scatter(h.sum - h.ticking*uint64(e.clock.now) + scatter(e.seed))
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
	image        entityImage
	names        []uint64 // by ID: the hash of each name that has been needed, or 0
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
		h.parts[slot].listed, h.changed = true, append(h.changed, slot)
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

func (e *Engine) lastReady(slot uint32) (last int64) {
	note := func(states []triggerState) {
		for _, s := range states {
			last = max(last, s.ready)
		}
	}
	if i := e.entityAt(slot).actor; i != 0 {
		note(e.actors.At(i).triggers)
	}
	for _, in := range e.effectsOf(slot) {
		note(in.triggers)
	}
	return last
}

func (h *hasher) nameOf(c *compiler, id ID) uint64 {
	if int(id) >= len(h.names) || h.names[id] == 0 {
		h.names = append(h.names, make([]uint64, max(int(id)+1-len(h.names), 0))...)
		h.names[id] = hashText(c.name(id))
	}
	return h.names[id]
}

func (h *hasher) refer(to handle, weight uint64) {
	if h.weights[to] += weight; h.weights[to] == 0 {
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
	h.sum, h.ticking = h.sum-p.sum-p.name*h.weights[handle{slot, p.stamp}], h.ticking-p.ticking
	*p = hashPart{references: p.references[:0]}
	if int(slot) >= len(e.places) || e.places[slot].at == 0 {
		return false
	}
	e.capture(slot, &h.image)
	name := e.nameOf(slot)
	p.stamp, p.name = e.places[slot].stamp, scatter(hashText(name.text)+name.born)|1
	again, p.ready = p.fill(e, &h.image), e.lastReady(slot)
	h.sum, h.ticking = h.sum+p.sum+p.name*h.weights[handle{slot, p.stamp}], h.ticking+p.ticking
	for _, r := range p.references {
		h.refer(r.to, r.weight)
	}
	return again
}

// A digest hashes values in order.
type digest uint64

func (d digest) bits(x uint64) digest { return digest(scatter(uint64(d)*31 + x + 1)) }

func (d digest) text(s string) digest { return d.bits(hashText(s)) }

func (d digest) number(x float64) digest {
	if isNone(x) {
		return d.bits(1) // CPUs make different NaNs
	}
	return d.bits(math.Float64bits(x))
}

func (d digest) flag(set bool) digest {
	if set {
		return d.bits(1)
	}
	return d
}

// hashText takes eight bytes at a time, since names are most of what is hashed.
func hashText(s string) uint64 {
	hash := uint64(len(s))
	for ; len(s) > 8; s = s[8:] {
		hash = scatter(hash ^ binary.LittleEndian.Uint64([]byte(s[:8])))
	}
	var last [8]byte
	copy(last[:], s)
	return scatter(hash*0x9E3779B97F4A7C15 ^ binary.LittleEndian.Uint64(last[:]))
}

func (d digest) value(v save.Value) digest {
	return d.bits(uint64(v.Kind)).number(v.Number).text(v.Text)
}

func (d digest) modifier(c *compiler, cl *clause) digest {
	m := c.savedModifier(cl)
	return d.text(m.Attribute).text(m.Tags).bits(uint64(m.Op)).value(m.Value).text(m.When).bits(uint64(m.Priority)).text(m.Group)
}

func (d digest) triggers(states []save.Trigger, again *bool) digest {
	for _, t := range states {
		d, *again = d.text(t.Template).text(t.On).text(t.What).bits(uint64(t.Index)).bits(uint64(t.Wait)).flag(t.True), *again || t.Wait > 0
	}
	return d
}

// fill hashes an image. What has no order of its own is added up.
func (p *hashPart) fill(e *Engine, image *entityImage) (again bool) {
	self, c := digest(p.name), &e.rules
	all := self.text(image.template.Name()).bits(uint64(image.dropped)).triggers(image.triggers, &again)
	for _, s := range image.streams {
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
			k := a.def.key
			d = d.text(k.formula).text(k.parts).text(string(k.reduce)).text(string(k.round)).text(string(k.pool)).value(k.min).value(k.max)
		}
		for i := range a.hidden {
			d = d.modifier(c, &a.hidden[i])
		}
		p.sum += uint64(d)
	}
	for i := range image.modifiers {
		m := &image.modifiers[i]
		p.sum += uint64(self.modifier(c, &m.clause).text(m.source).flag(m.disabled))
	}
	for _, link := range image.links {
		d := self.bits(0).text(c.name(link.alias))
		p.sum += uint64(d)
		for _, source := range link.sources {
			p.references = append(p.references, hashReference{source, uint64(d.bits(0))})
		}
	}
	for i := range image.effects {
		p.addEffect(e, self.bits(uint64(i)), &image.effects[i], &again)
	}
	return again
}

func (p *hashPart) addEffect(e *Engine, d digest, fx *effectImage, again *bool) {
	d = d.text(fx.Name).bits(uint64(fx.Kind)).text(fx.Clock).bits(uint64(fx.Every)).number(fx.Rank).bits(fx.Stacks).text(e.rules.formatTags(fx.query)).
		number(fx.DurationRate).number(fx.PeriodRate).bits(uint64(fx.HeldEnds)).bits(uint64(fx.HeldBeat)).triggers(fx.Triggers, again)
	for _, numbers := range [...][]save.Number{fx.Params, fx.Snapshots} {
		for _, n := range numbers {
			d = d.text(n.Name).number(n.Value)
		}
	}
	for _, role := range fx.roles {
		d = d.text(e.Name(role.name))
		p.references = append(p.references, hashReference{role.entity, uint64(d.bits(0))})
	}
	for _, ticks := range [...]int64{fx.Ends, fx.Beat} {
		d = d.bits(1)
		weight := uint64(d) | 1
		if p.sum += weight * uint64(ticks); ticks != 0 && fx.Clock == "" {
			p.sum, p.ticking = p.sum+weight*uint64(e.clock.now), p.ticking+weight
		}
	}
	p.sum += uint64(d)
}
