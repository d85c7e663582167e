package gauge_test

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// A story is some rules and a script, as "gauge run" takes them. It is played once straight through,
// and once for each way in which a game can put its state aside, which then happens before every line.

// storyRules are in every story, beside sceneRules. Running mark adds the entity's Rank to the caller's Trace.
const storyRules = `
templates:
  pawn: {extends: unit, attributes: {Rank: 0, Seen: 0, Count: 0, Trace: 0, Haste: 1}}
instants:
  take: Health -= $amount
  mark: Trace@caller = Trace@caller * 10 + Rank
`

// storyStart gives a three foes, linked in an order that is neither that of their names nor that of their spawns.
const storyStart = `
spawn a pawn
spawn x pawn
spawn y pawn
spawn z pawn
base x Rank 1
base y Rank 2
base z Rank 3
link a Foes y z x`

// newStage returns a scene with the rules of a story, and no entities.
func newStage(t *testing.T, rules string) *scene {
	t.Helper()
	s := newScene(t, storyRules)
	s.text = rules
	s.load(rules)
	return s
}

// newStory returns a scene with the rules and the entities of a story.
func newStory(t *testing.T, rules string) *scene {
	t.Helper()
	s := newStage(t, rules)
	s.play(storyStart)
	return s
}

// play runs lines of a script. Only a refusal or a cancellation satisfies a "!".
func (s *scene) play(lines ...string) {
	s.t.Helper()
	runner := script.New(s.Engine, io.Discard, func(document.Problem) {})
	s.SetReportHandler(func(r gauge.Report) { s.reports = append(s.reports, r) })
	for _, line := range scriptLines(strings.Join(lines, "\n")) {
		command, mustFail := strings.CutPrefix(line, "! ")
		err := runner.Line(command)
		if mustFail {
			require.True(s.t, errors.Is(err, gauge.ErrRefused) || errors.Is(err, gauge.ErrCancelled), "%s: %v", line, err)
		} else {
			require.NoError(s.t, err, line)
		}
	}
}

func scriptLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

// An interruption happens before a line of a story. It is given the lines that are still to come, and returns the scene to go on with.
type interruption struct {
	name string
	do   func(s *scene, rest []string) *scene
}

func interruptions() []interruption {
	return []interruption{
		{"with a log", func(s *scene, _ []string) *scene {
			s.TraceLines(true)
			s.OnRun(func(gauge.Run) {})
			return s
		}},
		{"without shortcuts", func(s *scene, _ []string) *scene {
			s.TakeNoShortcuts()
			return s
		}},
		{"snapshot", func(s *scene, _ []string) *scene {
			other := newStage(s.t.(*testing.T), s.text)
			_, err := other.LoadSnapshot(bytes.NewReader(snapshot(s.world)))
			require.NoError(s.t, err)
			require.Equal(s.t, s.Hash(), other.Hash())
			return other
		}},
		{"export", func(s *scene, _ []string) *scene {
			var save bytes.Buffer
			require.NoError(s.t, s.Export(&save, s.Entities()...))
			other := newStage(s.t.(*testing.T), s.text)
			other.tick(12345 * time.Millisecond) // another zone has another clock
			_, err := other.Import(&save)
			require.NoError(s.t, err)
			return other
		}},
		{"hot reload", func(s *scene, _ []string) *scene {
			s.load(s.text)
			return s
		}},
		{"rollback", func(s *scene, rest []string) *scene {
			var checkpoint gauge.Checkpoint
			s.leavesNoTrace(func() {
				require.NoError(s.t, s.Checkpoint(&checkpoint))
				s.play(rest...)
				require.NoError(s.t, s.Restore(&checkpoint))
			})
			return s
		}},
		{"preview", func(s *scene, rest []string) *scene {
			s.leavesNoTrace(func() { s.preview(func() { s.play(rest...) }) })
			return s
		}},
		{"sandbox", func(s *scene, rest []string) *scene {
			s.leavesNoTrace(func() {
				sandbox, inside := s.Sandbox(), &scene{world: &world{t: s.t}}
				for _, a := range s.Entities() {
					inside.Engine = sandbox.Of(a).Engine()
				}
				inside.play(rest...)
			})
			return s
		}},
	}
}

// leavesNoTrace checks that f leaves all that a snapshot holds as it was, and the time too.
func (s *scene) leavesNoTrace(f func()) {
	s.t.Helper()
	saved, hash, now := snapshot(s.world), s.Hash(), s.Now()
	f()
	require.Equal(s.t, saved, snapshot(s.world), "the state has changed")
	require.Equal(s.t, hash, s.Hash(), "the hash has changed")
	require.Equal(s.t, now, s.Now())
	require.NoError(s.t, s.CheckGraph())
}

func (s *scene) preview(f func()) gauge.Forecast {
	s.t.Helper()
	forecast, err := s.Preview(func() error {
		f()
		return nil
	})
	require.NoError(s.t, err)
	return forecast
}

// tell plays a story in every way, and checks that all end in the same state.
func tell(t *testing.T, rules, text string) {
	t.Helper()
	straight := newStory(t, rules)
	straight.play(text)
	lines := scriptLines(text)
	for _, interrupt := range interruptions() {
		t.Run(interrupt.name, func(t *testing.T) {
			s := newStory(t, rules)
			for i, line := range lines {
				if !strings.HasPrefix(line, "expect ") {
					s = interrupt.do(s, lines[i:])
				}
				s.play(line)
			}
			require.Equal(t, straight.Checksum(), s.Checksum())
		})
	}
}

// refusesToLoad checks that each of some rule files is a load error that has the given words, and changes nothing.
func refusesToLoad(t *testing.T, wordsByRules map[string]string) {
	t.Helper()
	for rules, words := range wordsByRules {
		t.Run(rules, func(t *testing.T) {
			s := newStory(t, "")
			before := s.Rules()
			require.ErrorContains(t, s.tryLoad(rules), words)
			require.Equal(t, before, s.Rules())
		})
	}
}
