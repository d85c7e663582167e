package twin

import (
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/random"
)

// A moment is a checkpoint of the twin, and what restoring it has to give back.
type moment struct {
	number     int
	checkpoint gauge.Checkpoint
	roster     roster
	reloads    int
	checksum   uint64
	hash       uint64   // 0 if it was not asked for
	portrait   []string // nil if nobody looked, so that stale values went into the checkpoint
}

// maxMoments is how many checkpoints the twin keeps. A further one is taken into one of those.
const maxMoments = 4

// keep takes a checkpoint of the twin. It may take the place of any earlier one but the spared.
func (m *match) keep(d random.Dice, spared *moment) *moment {
	p, kept := m.twin, &moment{number: len(m.moments)}
	if len(m.moments) < maxMoments {
		m.moments = append(m.moments, kept)
	} else {
		for kept = random.Pick(d, m.moments...); kept == spared; {
			kept = random.Pick(d, m.moments...)
		}
	}
	m.Logf("# the twin takes checkpoint %d", kept.number)
	kept.hash, kept.portrait = 0, nil
	if d.Percent(30) {
		kept.hash = p.engine.Hash()
	}
	m.Must(p.engine.Checkpoint(&kept.checkpoint))
	kept.roster, kept.reloads, kept.checksum = p.clone(), p.reloads, p.engine.Checksum()
	if d.Percent(30) {
		kept.portrait = m.portrait()
	}
	return kept
}

// returnTo restores a checkpoint, and checks that all is as it was unless the rules have changed since.
func (m *match) returnTo(kept *moment) {
	p := m.twin
	m.Logf("# the twin restores checkpoint %d", kept.number)
	m.Must(p.engine.Restore(&kept.checkpoint))
	p.roster = kept.roster.clone()
	if kept.reloads != p.reloads {
		return
	}
	if kept.portrait != nil {
		m.compare("what was seen at the checkpoint (first) and after Restore (twin)", kept.portrait, m.portrait())
	}
	if p.engine.Checksum() != kept.checksum {
		m.Fatalf("the checksum after Restore is not that of the checkpoint")
	}
	if kept.hash != 0 && p.engine.Hash() != kept.hash {
		m.Fatalf("the hash after Restore is not that of the checkpoint")
	}
}

// portrait returns what can be seen of the twin's first few entities.
func (m *match) portrait() []string {
	onlooker := *m.twin
	onlooker.observations = observations{}
	d := m.dice(7)
	for _, a := range onlooker.slots[:min(len(onlooker.slots), 4)] {
		onlooker.lookAt(d, a)
	}
	return onlooker.notes
}

// rollBack strays from a checkpoint and comes back to it. On the way it takes more checkpoints, and
// restores any that it has: earlier ones, later ones, and those of branches that it has left.
func (m *match) rollBack(d random.Dice) {
	p, home := m.twin, m.keep(d, nil)
	for range random.Pick(d, 1, 1, 2, 4) {
		if d.Percent(15) {
			m.Logf("# the twin, silently:")
			p.engine.Silently(func() { m.stray(p, d, previewSteps(d.Style)) })
		}
		m.stray(p, d, stateSteps(d.Style))
		if d.Percent(20) {
			m.compact(d)
		}
		if d.Percent(50) {
			p.engine.Hash()
		}
		if d.Percent(15) {
			m.preview(d)
		}
		if d.Percent(40) {
			m.keep(d, home)
		}
		if d.Percent(60) {
			m.returnTo(random.Pick(d, m.moments...))
		}
	}
	m.returnTo(home)
}

// preview strays inside a Preview.
func (m *match) preview(d random.Dice) {
	m.Logf("# the twin, in a preview:")
	p := m.twin
	heard := len(p.notes)
	inside := *p // the listeners keep p, so whatever they hear shows in its notes
	inside.roster, inside.observations = p.clone(), observations{}
	stopped := false
	_, err := p.engine.Preview(func() error {
		stopped = m.ranAwayIn(&inside, d, previewSteps(d.Style))
		return nil
	})
	m.Must(err)
	if stopped {
		m.Stop()
	}
	if len(p.notes) > heard {
		m.Fatalf("a listener heard of a preview: %s", p.notes[heard])
	}
	m.Logf("# the preview ends")
}
