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

// remember keeps the present in one of three memories.
func (r *rig) remember(d random.Dice) {
	i := min(d.IntN(3), len(r.memories))
	r.Logf("take a checkpoint, a snapshot and the bases, as memory %d", i)
	m := &memory{world: r.world.Clone(), cast: r.cast.clone(), engine: r.engine, checksum: r.engine.Checksum(), modelBases: r.world.SaveBases()}
	r.Must(r.engine.Checkpoint(&m.checkpoint))
	r.Must(r.engine.SaveSnapshot(&m.snapshot))
	r.Must(r.engine.SaveBases(&m.bases))
	m.audience = audience{listeners: slices.Clone(r.listeners), seen: maps.Clone(r.seen), lapsed: maps.Clone(r.lapsed), hasLoaded: r.hasLoaded}
	r.memories = slices.Replace(r.memories, i, min(i+1, len(r.memories)), m)
}

// recall picks any of the memories, if there is one, and returns its number too.
func (r *rig) recall(d random.Dice) (*memory, int) {
	if len(r.memories) == 0 {
		return nil, 0
	}
	i := d.IntN(len(r.memories))
	return r.memories[i], i
}

func (r *rig) restore(d random.Dice) {
	m, number := r.recall(d)
	if m == nil || m.world == nil || m.engine != r.engine {
		return
	}
	r.Logf("Restore memory %d", number)
	r.Must(r.engine.Restore(&m.checkpoint))
	r.world.Restore(m.world)
	r.slots = slices.Clone(m.slots)
	r.hasLoaded = m.audience.hasLoaded
	maps.Copy(r.sheets, m.sheets)
	maps.Copy(r.handles, m.handles)
	maps.Copy(r.instances, m.instances)
	same(r, "checksum after Restore, and at the checkpoint", r.engine.Checksum(), m.checksum)
	r.resumeChanges(m)
}

// resumeChanges expects the changes that were waiting in a memory to wait again, if the listeners are still the same.
func (r *rig) resumeChanges(m *memory) {
	r.pending = nil
	if slices.Equal(r.listeners, m.audience.listeners) && !r.style.Funcs {
		r.seen, r.lapsed = maps.Clone(m.audience.seen), maps.Clone(m.audience.lapsed)
	} else {
		r.dismissListeners()
	}
	random.InvalidateOutside(r.engine)
}

func (r *rig) loadSnapshot(d random.Dice) {
	m, number := r.recall(d)
	if m == nil || m.world == nil {
		return
	}
	r.Logf("LoadSnapshot of memory %d", number)
	_, err := r.engine.LoadSnapshot(bytes.NewReader(m.snapshot.Bytes()))
	r.Must(err)
	same(r, "checksum after LoadSnapshot, and at the save", r.engine.Checksum(), m.checksum)
	r.rewindTo(m.world)
	r.world.ForgetLog()
	r.resumeChanges(m)
	r.slots = slices.Clone(m.slots)
	for _, m := range r.memories {
		m.engine = nil // the rig is about to forget the handles that a checkpoint would bring back
	}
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
		r.world.ForgetLog()
		r.Must(r.engine.SaveSnapshot(&again))
		same(r, "a snapshot saved again, and the first", strconv.Quote(again.String()), strconv.Quote(save.String()))
	} else {
		r.export(old, r.world.Entities())
	}
	same(r, "checksum in the new engine, and in the old", r.engine.Checksum(), old.Checksum())
	r.recast(d)
}

// exportSome continues in a new engine with only some of the entities.
func (r *rig) exportSome(d random.Dice) {
	group := slices.DeleteFunc(r.world.Entities(), func(model.Entity) bool { return d.Percent(35) })
	old := r.engine
	r.startEngine(d)
	r.export(old, group)
	r.recast(d)
}

// export takes a group from the old engine to the present one, which is empty.
func (r *rig) export(old *gauge.Engine, group []model.Entity) {
	r.Logf("export %v to a new engine", group)
	var sheets []gauge.Attributes
	for _, e := range group {
		sheets = append(sheets, r.sheets[e])
	}
	var save bytes.Buffer
	r.Must(old.Export(&save, sheets...))
	r.Must(r.engine.Seed(r.world.CurrentSeed()))
	r.world.Export(group)
	_, err := r.engine.Import(&save)
	r.Must(err)
}

func (r *rig) loadBases(d random.Dice) {
	if m, _ := r.recall(d); m != nil {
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

// recast pairs entities and effects anew, after a load that kept no handle. The
// dead are replaced, since a game could not name them again either.
func (r *rig) recast(d random.Dice) {
	clear(r.sheets)
	clear(r.handles)
	clear(r.instances)
	r.hasLoaded = true
	for _, e := range r.world.Entities() {
		r.sheets[e], _ = r.engine.ByOwner(r.world.Owner(e))
		got, want := r.sheets[e].Effects(), r.world.Effects(e)
		same(r, "effects after a load", len(got), len(want))
		for i := range got {
			r.instances[want[i].Handle] = got[i].Instance
		}
	}
	r.cancelled = true // a new listener may hear of changes that came with the save
	for slot, e := range r.slots {
		if !r.world.Alive(e) {
			r.fill(d, slot)
		}
	}
}
