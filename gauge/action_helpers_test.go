package gauge_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

// A scene is a world whose rules are written as in a rule file. It fails the
// test if a report is left that the test has not asked for.
type scene struct {
	*world
	text string
}

// sceneRules are in every scene. Running note adds a digit to Trace, which so tells the order of things.
const sceneRules = `
templates:
  unit: {attributes: {Health: {base: 100, min: 0}, Mana: {base: 50, min: 0}}}
instants:
  note: Trace = Trace * 10 + $n
  ping: []
`

// gameNames are attributes that rules only read, and that tests write from Go. As a game would, a scene makes them known before it loads.
const gameNames = "Able Armour Blood Bonus Level Number Pace Power Recovery Silenced Silver Speed Wait Wanted Wet Zero"

func newScene(t *testing.T, text string) *scene {
	t.Helper()
	s := &scene{newWorld(t), text}
	for _, name := range strings.Fields(gameNames) {
		s.ID(name)
	}
	s.load(sceneRules)
	s.load(text)
	t.Cleanup(func() { require.Empty(t, s.reports, "unexpected reports") })
	return s
}

func (s *scene) tryLoad(text string) error {
	return rules.Load(s.Engine, rules.Reader("scene.yaml", strings.NewReader("tags: []\n"+text)))
}

func (s *scene) load(text string) {
	s.t.Helper()
	require.NoError(s.t, s.tryLoad(text))
}

func (s *scene) a(template string) gauge.Attributes {
	s.t.Helper()
	t, found := s.Template(template)
	require.True(s.t, found, template)
	return s.spawn(t)
}

func (s *scene) named(owner, template string) gauge.Attributes {
	s.t.Helper()
	a := s.a(template)
	require.NoError(s.t, a.SetOwner(owner))
	return a
}

func (s *scene) instant(name string) *gauge.Instant {
	s.t.Helper()
	instant, found := s.Instant(name)
	require.True(s.t, found, name)
	return instant
}

func (s *scene) effect(name string) *gauge.Effect {
	s.t.Helper()
	fx, found := s.Effect(name)
	require.True(s.t, found, name)
	return fx
}

func (s *scene) ability(name string) *gauge.Ability {
	s.t.Helper()
	ability, found := s.Ability(name)
	require.True(s.t, found, name)
	return ability
}

func (s *scene) run(a gauge.Attributes, instant string, args ...gauge.Arg) []gauge.Write {
	s.t.Helper()
	writes, err := a.Do(s.instant(instant), args...)
	require.NoError(s.t, err)
	return writes
}

func (s *scene) give(a gauge.Attributes, effect string, args ...gauge.Arg) gauge.Instance {
	s.t.Helper()
	return s.apply(a, s.effect(effect), args...)
}

func (s *scene) use(a gauge.Attributes, ability string, args ...gauge.Arg) {
	s.t.Helper()
	require.NoError(s.t, a.Use(s.ability(ability), args...))
}

func (s *scene) role(name string, a gauge.Attributes) gauge.Arg { return gauge.Role(s.ID(name), a) }
func (s *scene) param(name string, x float64) gauge.Arg         { return gauge.Param(s.ID(name), x) }

// reported checks that there have been reports, all of one kind, and returns the first.
func (s *scene) reported(kind error) string {
	s.t.Helper()
	reports := s.reports
	s.reports = nil
	require.NotEmpty(s.t, reports)
	for _, report := range reports {
		require.ErrorIs(s.t, report.Err, kind)
	}
	return reports[0].String()
}

// unchanged checks that f leaves the state as it was.
func (s *scene) unchanged(f func()) {
	s.t.Helper()
	before := s.Checksum()
	f()
	require.Equal(s.t, before, s.Checksum(), "the state has changed")
}

// A carrier puts an entity aside and takes it up again. It returns the scene and entity to go on with.
type carrier func(*scene, gauge.Attributes) (*scene, gauge.Attributes)

// eachWayOfCarryingOver runs a test once with each carrier.
func eachWayOfCarryingOver(t *testing.T, test func(t *testing.T, carry carrier)) {
	ways := map[string]carrier{
		"left alone": func(s *scene, a gauge.Attributes) (*scene, gauge.Attributes) { return s, a },
		"snapshot": func(s *scene, a gauge.Attributes) (*scene, gauge.Attributes) {
			var save bytes.Buffer
			require.NoError(s.t, s.SaveSnapshot(&save))
			other := newScene(s.t.(*testing.T), s.text)
			_, err := other.LoadSnapshot(&save)
			require.NoError(s.t, err)
			require.Equal(s.t, s.Checksum(), other.Checksum())
			loaded, _ := other.ByOwner(a.Owner())
			return other, loaded
		},
		"export": func(s *scene, a gauge.Attributes) (*scene, gauge.Attributes) {
			var save bytes.Buffer
			require.NoError(s.t, s.Export(&save, a))
			other := newScene(s.t.(*testing.T), s.text)
			other.a("unit")
			other.tick(12345 * time.Millisecond) // another zone has another clock
			imported, err := other.Import(&save)
			require.NoError(s.t, err)
			return other, imported[0]
		},
		"rollback": func(s *scene, a gauge.Attributes) (*scene, gauge.Attributes) {
			var checkpoint gauge.Checkpoint
			s.unchanged(func() {
				require.NoError(s.t, s.Checkpoint(&checkpoint))
				s.run(a, "ping")
				s.tick(time.Minute)
				s.run(a, "ping")
				require.NoError(s.t, a.Despawn())
				require.NoError(s.t, s.Restore(&checkpoint))
			})
			return s, a
		},
		"hot reload": func(s *scene, a gauge.Attributes) (*scene, gauge.Attributes) {
			s.load(s.text)
			return s, a
		},
		"sandbox": func(s *scene, a gauge.Attributes) (*scene, gauge.Attributes) {
			copied, before := s.Sandbox().Of(a), s.Checksum()
			s.t.Cleanup(func() { require.Equal(s.t, before, s.Checksum(), "the sandbox left a trace") })
			return &scene{world: &world{Engine: copied.Engine(), t: s.t}}, copied
		},
	}
	for name, carry := range ways {
		t.Run(name, func(t *testing.T) { test(t, carry) })
	}
}
