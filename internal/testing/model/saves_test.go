package model_test

import (
	"bytes"
	"maps"
	"slices"
	"strconv"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/model"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// A memory is one moment of a run, in every form that it can be kept in.
type memory struct {
	world *model.World // nil after a reload
	cast
	engine          *gauge.Engine
	checkpoint      gauge.Checkpoint
	checksum        uint64
	snapshot, bases bytes.Buffer
	modelBases      model.Bases
	audience        audience
}

func (r *rig) remember(random.Dice) {
	r.Logf("take a checkpoint, a snapshot and the bases")
	m := &memory{world: r.world.Clone(), cast: r.cast.clone(), engine: r.engine, checksum: r.engine.Checksum(), modelBases: r.world.SaveBases()}
	r.Must(r.engine.Checkpoint(&m.checkpoint))
	r.Must(r.engine.SaveSnapshot(&m.snapshot))
	r.Must(r.engine.SaveBases(&m.bases))
	m.audience = audience{listeners: slices.Clone(r.listeners), seen: maps.Clone(r.seen), lapsed: maps.Clone(r.lapsed)}
	r.memory = m
}

func (r *rig) restore(random.Dice) {
	m := r.memory
	if m == nil || m.world == nil || m.engine != r.engine {
		return
	}
	r.Logf("Restore")
	r.Must(r.engine.Restore(&m.checkpoint))
	r.world.Restore(m.world)
	r.slots = slices.Clone(m.slots)
	maps.Copy(r.sheets, m.sheets)
	maps.Copy(r.handles, m.handles)
	maps.Copy(r.instances, m.instances)
	same(r, "checksum after Restore, and at the checkpoint", r.engine.Checksum(), m.checksum)
	if r.pending = nil; slices.Equal(r.listeners, m.audience.listeners) && !r.style.Funcs {
		r.seen, r.lapsed = maps.Clone(m.audience.seen), maps.Clone(m.audience.lapsed) // what was pending is pending again
	} else {
		r.dismissListeners()
	}
	random.InvalidateOutside(r.engine)
}

func (r *rig) loadSnapshot(d random.Dice) {
	m := r.memory
	if m == nil || m.world == nil {
		return
	}
	r.Logf("LoadSnapshot")
	_, err := r.engine.LoadSnapshot(bytes.NewReader(m.snapshot.Bytes()))
	r.Must(err)
	same(r, "checksum after LoadSnapshot, and at the save", r.engine.Checksum(), m.checksum)
	r.rewindTo(m.world)
	r.slots, m.engine = slices.Clone(m.slots), nil
	r.recast(d)
}

// moveToNewEngine continues in an engine that met the names and tags in another order.
func (r *rig) moveToNewEngine(d random.Dice) {
	var save, again bytes.Buffer
	old := r.engine
	r.startEngine(d)
	if d.Percent(70) {
		r.Logf("load a snapshot into a new engine")
		r.Must(old.SaveSnapshot(&save))
		_, err := r.engine.LoadSnapshot(bytes.NewReader(save.Bytes()))
		r.Must(err)
		r.Must(r.engine.SaveSnapshot(&again))
		same(r, "a snapshot saved again, and the first", strconv.Quote(again.String()), strconv.Quote(save.String()))
	} else {
		r.Logf("export everyone to a new engine")
		r.Must(old.Export(&save, old.Entities()...))
		if d.Acts {
			r.Must(r.engine.Seed(r.world.CurrentSeed()))
		}
		_, err := r.engine.Import(&save)
		r.Must(err)
	}
	same(r, "checksum in the new engine, and in the old", r.engine.Checksum(), old.Checksum())
	r.recast(d)
}

func (r *rig) loadBases(random.Dice) {
	if m := r.memory; m != nil {
		r.Logf("LoadBases(%s)", bytes.TrimSpace(m.bases.Bytes()))
		r.dismissListeners() // changes to other entities stay pending, which the model does not follow
		_, err := r.engine.LoadBases(bytes.NewReader(m.bases.Bytes()))
		_, wantErr := r.world.LoadBases(m.modelBases)
		r.agree(err, wantErr)
	}
}

// rewindTo restores the model. A listener on one entity ends with it, and does not come back.
func (r *rig) rewindTo(world *model.World) {
	before := r.world.Clone()
	r.world.Restore(world)
	r.listeners = slices.DeleteFunc(r.listeners, func(l *listener) bool {
		gone := l.entity != 0 && !(before.Alive(l.entity) && r.world.Alive(l.entity))
		if gone {
			l.cancel()
		}
		return gone
	})
}

func (r *rig) dismissListeners() {
	for _, l := range r.listeners {
		l.cancel()
	}
	r.listeners, r.cancelled = nil, true
	clear(r.seen)
}

// forgetEvents starts the audience afresh, as a load does.
func (r *rig) forgetEvents() {
	r.world.TakeEvents()
	r.seen, r.pending = r.survey(nil), nil
	clear(r.lapsed)
}

// recast pairs entities and effects anew, after a load that kept no handle. The
// dead are replaced, since a game could not name them again either.
func (r *rig) recast(d random.Dice) {
	clear(r.sheets)
	clear(r.handles)
	clear(r.instances)
	for _, e := range r.world.Entities() {
		r.sheets[e], _ = r.engine.ByOwner(r.world.Owner(e))
		got, want := r.sheets[e].Effects(), r.world.Effects(e)
		same(r, "effects after a load", len(got), len(want))
		for i := range got {
			r.instances[want[i].Handle] = got[i].Instance
		}
	}
	r.forgetEvents()
	for slot, e := range r.slots {
		if !r.world.Alive(e) {
			r.fill(d, slot)
		}
	}
}
