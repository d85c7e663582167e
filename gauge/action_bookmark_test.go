package gauge_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

const lookRules = `
templates:
  seer:
    attributes: {Power: 1, Seen: 0, Far: 0}
    modifiers: ["Power{FIRE} += 100"]
instants:
  look: ["Seen = Power + 1000 * Power{FIRE}", Far = Power@Friend + 1000 * Power@other]
`

// A lookout has one seer read its own power, that of its friend, and that of another in a role.
type lookout struct {
	*scene
	seer, friend, other gauge.Attributes
}

// look reads often enough for the executor to remember where the values lie, and checks them against reads of the game.
func (l *lookout) look() {
	l.t.Helper()
	for range 3 {
		l.run(l.seer, "look", l.role("other", l.other))
		require.Equal(l.t, 1001*l.seer.GetByName("Power")+100_000, l.seer.GetByName("Seen"))
		require.Equal(l.t, l.friend.GetByName("Power")+1000*l.other.GetByName("Power"), l.seer.GetByName("Far"))
	}
}

// changePowers gives all seers new powers, and has those worked out, so that a cell that was left behind would show.
func (l *lookout) changePowers() {
	for i, a := range l.Entities() {
		l.set(a, "Power", a.GetByName("Power")+float64(i+1))
	}
	l.update()
}

func (l *lookout) spawnSeers(count int) (seers []gauge.Attributes) {
	for range count {
		seers = append(seers, l.a("seer"))
	}
	return seers
}

// undo looks in a state that a change leads to, and then takes that back.
func (l *lookout) undo(change func()) {
	var before gauge.Checkpoint
	done(l.Checkpoint(&before))
	change()
	l.look()
	done(l.Restore(&before))
}

func (l *lookout) befriend(friend gauge.Attributes) {
	l.friend = friend
	l.link(l.seer, "Friend", friend)
}

func (l *lookout) askForMore(a gauge.Attributes, count int) {
	for i := range count {
		l.set(a, fmt.Sprint("Extra", i), 5)
	}
}

func TestALineReadsTheRightValueAfterThatHasMoved(t *testing.T) {
	for name, move := range map[string]func(l *lookout){
		"the block widens":     func(l *lookout) { l.spawnSeers(20) },
		"room is reserved":     func(l *lookout) { l.Reserve(l.seer.Template(), 100) },
		"the block gains rows": func(l *lookout) { l.askForMore(l.friend, 20) },
		"the alias is relinked": func(l *lookout) {
			l.befriend(l.other)
		},
		"the sources die, and others take their lanes": func(l *lookout) {
			done(l.friend.Despawn())
			done(l.other.Despawn())
			l.spawnSeers(2)
		},
		"the template is reloaded": func(l *lookout) {
			l.load(`templates: {seer: {attributes: {First: 7, Power: 1, Seen: 0, Far: 0}, modifiers: ["Power{FIRE} += 100"]}}`)
		},
		"a link is undone": func(l *lookout) {
			friend := l.friend
			l.undo(func() { l.befriend(l.other) })
			l.friend = friend
		},
		"rows are undone": func(l *lookout) {
			l.undo(func() { l.askForMore(l.friend, 20) })
		},
		"a wider block is undone": func(l *lookout) {
			l.undo(func() { l.spawnSeers(20) })
		},
		"an entity in another's lane is undone": func(l *lookout) {
			l.undo(func() {
				done(l.other.Despawn())
				l.other = l.a("seer")
			})
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := &lookout{scene: newScene(t, lookRules)}
			l.seer = l.a("seer")
			l.other = l.a("seer")
			l.befriend(l.a("seer"))
			l.changePowers()
			l.look()
			move(l)
			l.changePowers()
			l.look()
		})
	}
}

func TestALineReadsTheRightValueAfterItsSlabHasChanged(t *testing.T) {
	const firstInSlab = 24 * 64
	for name, move := range map[string]func(l *lookout, seers []gauge.Attributes){
		"a neighbouring block gains rows": func(l *lookout, seers []gauge.Attributes) { l.askForMore(seers[len(seers)-1], 12) },
		"its block outgrows the slab":     func(l *lookout, _ []gauge.Attributes) { l.askForMore(l.friend, 30) },
		"its block is moved out":          func(l *lookout, _ []gauge.Attributes) { done(l.Compact()) },
	} {
		t.Run(name, func(t *testing.T) {
			l := &lookout{scene: newScene(t, lookRules)}
			seers := l.spawnSeers(firstInSlab + 2*64)
			l.seer = seers[firstInSlab]
			l.other = seers[firstInSlab+1]
			l.befriend(seers[firstInSlab+2])
			l.look()
			l.look()
			move(l, seers)
			l.changePowers()
			l.look()
		})
	}
}

func TestARowThatARestoreGivesToAnotherQueryIsNotReadForTheFirst(t *testing.T) {
	s := newScene(t, `
templates: {seer: {attributes: {Power: 1, Seen: 0}, modifiers: ["Power{FIRE} += 100", "Power{MELEE} += 200"]}}
instants: {fire: "Seen = Power{FIRE}", melee: "Seen = Power{MELEE}"}`)
	a := s.a("seer")
	var empty, afterMelee gauge.Checkpoint
	done(s.Checkpoint(&empty))
	s.run(a, "melee")
	done(s.Checkpoint(&afterMelee))
	done(s.Restore(&empty))
	for range 3 {
		s.run(a, "fire")
	}
	done(s.Restore(&afterMelee))
	s.run(a, "fire")
	s.expect(a, "Seen", 101)
}

func TestAQueryThatARestoreTookAwayCostsNoAllocationTheNextTime(t *testing.T) {
	s := newScene(t, lookRules)
	a, power, fire := s.a("seer"), s.ID("Power"), s.mask("FIRE")
	var start gauge.Checkpoint
	done(s.Checkpoint(&start))
	sum := 0.0
	askAndRestore := func() {
		sum += a.Query(power, fire)
		done(s.Restore(&start))
	}
	askAndRestore()
	require.Zero(t, testing.AllocsPerRun(18, askAndRestore))
	require.Equal(t, 20*101.0, sum)
}

func TestARowThatIsSweptAfterARestoreIsNotReadForItsFormerAttribute(t *testing.T) {
	s := newScene(t, "")
	a := s.a("unit")
	// Three entities fill the block with rows, and leave it none to spare when they go.
	visitors := []gauge.Attributes{s.a("unit"), s.a("unit"), s.a("unit")}
	for i := range 48 {
		s.set(visitors[i/16], fmt.Sprint("Extra", i), 1)
		visitors[i/16].GetByName(fmt.Sprint("Extra", i))
	}
	for _, visitor := range visitors {
		done(visitor.Despawn())
	}
	read := s.lines("Mana = Extra47")
	var before gauge.Checkpoint
	done(s.Checkpoint(&before))
	s.set(a, "Extra47", 5)
	for range 3 {
		ok(a.Do(read))
	}
	done(s.Restore(&before))
	for i := range 4 {
		s.set(a, fmt.Sprint("Other", i), 777)
		a.GetByName(fmt.Sprint("Other", i))
		ok(a.Do(read))
		s.expect(a, "Mana", 0)
	}
}

func TestAnAnnexThatARestoreGivesToAnotherEntityIsNotReadForTheFirst(t *testing.T) {
	s := newScene(t, "")
	a, b := s.a("unit"), s.a("unit")
	// An attribute has two rows, so this is as many as one entity may open in its block.
	for i := range 16 {
		s.set(a, fmt.Sprint("A", i), 1)
		s.set(b, fmt.Sprint("B", i), 1)
	}
	s.update()
	for i := range 2 {
		s.set(a, fmt.Sprint("MoreA", i), 1)
		s.set(b, fmt.Sprint("MoreB", i), 1)
	}
	require.Zero(t, s.Annexes())
	read := s.lines("Mana = Rare")
	var before, withA gauge.Checkpoint
	done(s.Checkpoint(&before))
	s.set(a, "Rare", 5)
	done(s.Checkpoint(&withA))
	done(s.Restore(&before))
	s.set(b, "Rare", 7)
	require.Equal(t, 1, s.Annexes())
	for range 3 {
		ok(b.Do(read))
	}
	s.expect(b, "Mana", 7)
	done(s.Restore(&withA))
	ok(b.Do(read))
	s.expect(b, "Mana", 0)
}
