package gauge

import (
	"cmp"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/schedule"
	"github.com/archegauge/arche-gauge/tags"
)

// An effectImage is a running effect by names and relative times, so that it
// fits any version of the effect, in any engine.
type effectImage struct {
	effect            *Effect
	order             uint64
	serial            uint32 // which only a sandbox keeps
	clock             ID
	ends, beat, every int64 // ticks from now, or Never
	rank, stacks      float64
	query             tags.Mask
	roles             []roleImage
	params, snapshots []NamedValue
}

type roleImage struct {
	name   ID
	entity handle
}

func (e *Engine) captureEffect(i uint32) effectImage {
	in := &e.instances.Items[i]
	r, s := in.rule, e.scopeOf(in)
	image := effectImage{
		effect: r.effect, order: in.order, serial: in.serial, clock: r.clock, ends: e.until(in, in.ends), beat: e.until(in, in.beat), every: in.every,
		rank: in.rank, stacks: s.numbers[stacksNumber], query: in.query,
	}
	for role, h := range s.roles {
		if h != (handle{}) {
			image.roles = append(image.roles, roleImage{r.roles[role], h})
		}
	}
	for n := stacksNumber + 1; n < len(r.numbers); n++ {
		if f := r.numbers[n].snapshot; f != nil {
			image.snapshots = append(image.snapshots, NamedValue{f.text(), s.numbers[n]})
		} else {
			image.params = append(image.params, NamedValue{e.names[r.numbers[n].name], s.numbers[n]})
		}
	}
	slices.SortFunc(image.roles, func(a, b roleImage) int { return cmp.Compare(e.names[a.name], e.names[b.name]) })
	return image
}

// resume sets inactive instances, oldest first, running from their images
// under the current version of their effects. What that version has and the
// image has not is taken now, before any of the modifiers are back on.
func (e *Engine) resume(instances []uint32, images []effectImage) {
	for n, i := range instances {
		e.fit(i, &images[n])
	}
	for _, i := range instances {
		e.activate(i)
	}
	for _, i := range instances {
		if in := &e.instances.Items[i]; in.dormant {
			e.crown(in.target, in.rule.effect, in.per)
		}
	}
}

func (e *Engine) fit(i uint32, image *effectImage) {
	in, r := &e.instances.Items[i], image.effect.rule
	s := scope{in.target, image.query, make([]handle, len(r.roles)), make([]float64, len(r.numbers))}
	for _, role := range image.roles {
		if at := slices.Index(r.roles, role.name); at >= 0 {
			s.roles[at] = role.entity
		}
	}
	copy(s.numbers, r.defaults)
	if r.spec.Stacking == StackingStack {
		s.numbers[stacksNumber] = image.stacks
	}
	for n := stacksNumber + 1; n < len(r.numbers); n++ {
		f, name, saved := r.numbers[n].snapshot, e.names[r.numbers[n].name], image.params
		if f != nil {
			name, saved = f.text(), image.snapshots
		}
		if at := slices.IndexFunc(saved, func(v NamedValue) bool { return v.Name == name }); at >= 0 {
			s.numbers[n] = saved[at].Value
		} else if f != nil {
			s.numbers[n] = e.takeSnapshot(f, &s)
		}
	}

	// A time is kept unless it is of another clock, or only one version has it.
	retake := func(a amount) int64 {
		ticks, err := e.takeTime(r, "", a, &s)
		if err != nil {
			return schedule.Never
		}
		return ticks
	}
	ends, beat, every := image.ends, image.beat, image.every
	if (r.clock == 0) != (image.clock == 0) {
		ends = retake(r.duration)
	}
	if (r.clock == 0) != (image.clock == 0) || r.every.given != (every != schedule.Never) {
		every = retake(r.every)
		beat = every
	}
	in.rule, in.rank, in.dormant, in.per = r, image.rank, r.spec.Stacking == StackingStrongest, handle{}
	in.ends, in.beat, in.every = after(e.now(in), ends), after(e.now(in), beat), every
	if r.per >= 0 {
		in.per = s.roles[r.per]
	}
	e.setScope(i, &s)
}
