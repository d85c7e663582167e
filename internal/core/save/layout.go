package save

import (
	"fmt"
	"math"

	"github.com/archegauge/arche-gauge/internal/core/line"
	"github.com/archegauge/arche-gauge/internal/core/schedule"
)

// This file has one function for each record of the format, as the package
// comment lists them. Saves outlive releases, so none of them may change: a new
// field goes into a new section.

func (c *codec) entity(e *Entity) {
	c.text(&e.Owner)
	unsigned(c, &e.Born, math.MaxInt64, "a spawn number")
	c.text(&e.Template)
	unsigned(c, &e.Dropped, math.MaxUint32, "the count of dropped modifiers")
	list(c, &e.Attributes, (*codec).attribute)
	list(c, &e.Modifiers, (*codec).ownModifier)
	list(c, &e.Links, (*codec).link)
	list(c, &e.Effects, (*codec).effect)
}

func (c *codec) attribute(a *Attribute) {
	c.name(&a.Name)
	c.optional(&a.Base)
	c.optional(&a.LastMax)
	defined := a.Definition != nil
	c.flag(&defined)
	if defined {
		if c.reading() {
			a.Definition = new(Definition)
		}
		c.definition(a.Definition)
	}
	list(c, &a.Hidden, (*codec).modifier)
}

func (c *codec) definition(d *Definition) {
	c.text(&d.Formula)
	c.text(&d.Reduce)
	c.text(&d.Round)
	c.text(&d.Pool)
	c.value(&d.Min)
	c.value(&d.Max)
	list(c, &d.Parts, (*codec).part)
}

func (c *codec) part(p *Part) {
	c.text(&p.Name)
	c.text(&p.Reduce)
}

func (c *codec) value(v *Value) {
	unsigned(c, &v.Kind, NamedFuncValue, "the kind of a value")
	switch v.Kind {
	case NumberValue:
		c.float(&v.Number)
	case FormulaValue, NamedFuncValue:
		c.text(&v.Text)
	}
}

func (c *codec) modifier(m *Modifier) {
	c.text(&m.Attribute)
	c.text(&m.Tags)
	unsigned(c, &m.Op, uint64(line.Override), "an operation")
	c.value(&m.Value)
	c.text(&m.When)
	signed(c, &m.Priority, "priority")
}

func (c *codec) ownModifier(m *Modifier) {
	c.modifier(m)
	c.text(&m.Source)
	c.flag(&m.Disabled)
}

func (c *codec) link(l *Link) {
	c.name(&l.Alias)
	list(c, &l.Sources, (*codec).source)
}

func (c *codec) source(n *int) {
	unsigned(c, n, math.MaxInt32, "an entity")
	c.checkReference(*n)
}

func (c *codec) checkReference(n int) {
	if c.reading() && (n > c.entities || n < -math.MaxInt32) {
		c.in.Fail(fmt.Errorf("it refers to entity %d of %d", n, c.entities))
	}
}

func (c *codec) effect(fx *Effect) {
	c.text(&fx.Name)
	c.bits(&fx.Order)
	c.text(&fx.Clock)
	unsigned(c, &fx.Ends, schedule.Never-1, "a time")
	unsigned(c, &fx.Beat, schedule.Never-1, "a time")
	unsigned(c, &fx.Every, schedule.Never-1, "a time")
	c.finite(&fx.Rank)
	unsigned(c, &fx.Stacks, 1<<53, "the number of stacks")
	if c.reading() && (fx.Stacks == 0 || fx.Every == 0 && fx.Beat != 0) {
		c.in.Fail(fmt.Errorf("effect %s has no stacks, or a beat and no period", fx.Name))
	}
	c.text(&fx.Query)
	c.bits(&fx.QueryBits)
	list(c, &fx.Roles, (*codec).role)
	list(c, &fx.Params, (*codec).param)
	list(c, &fx.Snapshots, (*codec).snapshot)
}

func (c *codec) role(r *Role) {
	c.name(&r.Name)
	signed(c, &r.Entity, "entity")
	c.checkReference(r.Entity)
}

func (c *codec) param(n *Number) {
	c.text(&n.Name)
	c.finite(&n.Value)
}

// snapshot takes any float, since that is what a formula may give.
func (c *codec) snapshot(n *Number) {
	c.text(&n.Name)
	c.float(&n.Value)
}

func (c *codec) kindAndRates(fx *Effect) {
	unsigned(c, &fx.Kind, uint64(Cast), "the kind of an effect")
	c.flag(&fx.Rated)
	if !fx.Rated {
		return
	}
	c.finite(&fx.DurationRate)
	c.finite(&fx.PeriodRate)
	if c.reading() && min(fx.DurationRate, fx.PeriodRate) < 0 {
		c.in.Fail(fmt.Errorf("effect %s has a rate below 0", fx.Name))
	}
	unsigned(c, &fx.HeldEnds, schedule.Never, "a time")
	unsigned(c, &fx.HeldBeat, schedule.Never, "a time")
}

func (c *codec) trigger(t *Trigger) {
	c.text(&t.Template)
	c.word(&t.On, "before", "after", "becomes")
	c.name(&t.What)
	unsigned(c, &t.Index, math.MaxInt32, "the index of a trigger")
	unsigned(c, &t.Wait, schedule.Never, "a time")
	c.flag(&t.True)
}

func (c *codec) stream(s *Stream) {
	c.word(&s.Kind, "instant", "effect", "ability", "template")
	c.text(&s.Name)
	c.text(&s.Part)
	c.bits(&s.Key)
	c.bits(&s.Count)
}

func (c *codec) life(l *Life) {
	c.name(&l.Owner)
	c.bits(&l.Count)
}

func (c *codec) change(ch *Change) {
	c.source(&ch.Entity)
	c.name(&ch.Attribute)
	c.text(&ch.Query)
	c.bits(&ch.QueryBits)
	c.finite(&ch.Old)
	c.finite(&ch.OldBase)
	c.flag(&ch.Created)
}

func (c *codec) event(ev *Event) {
	c.source(&ev.Entity)
	c.name(&ev.Name)
	unsigned(c, &ev.Part, uint64(Cast), "the kind of an effect")
	c.flag(&ev.OfUse)
	if ev.OfUse {
		c.word(&ev.Kind, "used", "landed", "broken")
	} else {
		c.word(&ev.Kind, "applied", "refreshed", "ticked", "ended")
	}
	c.word(&ev.Reason, "", "expired", "condition met", "removed", "replaced", "role died", "target died")
	c.bits(&ev.Order)
	unsigned(c, &ev.Stacks, math.MaxInt32, "the number of stacks")
	unsigned(c, &ev.Periods, math.MaxInt32, "the number of periods")
	unsigned(c, &ev.Age, 1<<62, "a time")
}
