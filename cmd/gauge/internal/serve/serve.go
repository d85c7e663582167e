// Package serve runs rule files in real time behind the inspector, and reloads
// them when they are saved. It is the heart of the serve command.
package serve

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/inspector"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

const (
	tickEvery = time.Second / 60
	// maxTick keeps a laptop's sleep from counting as game time.
	maxTick   = time.Second / 4
	pollEvery = 150 * time.Millisecond
)

// Config says what to serve, and where to tell of it.
type Config struct {
	// Patterns name the rule files.
	Patterns []string
	// Chosen is as in [script.Runner].
	Chosen   []string
	Writable bool
	Hosts    []string
	// Problem is told each error and warning that the page shows.
	Problem func(p document.Problem, warning bool)
	// Log is told how each save was taken.
	Log func(message string)
}

// A Server owns a world and its inspector.
type Server struct {
	config    Config
	inspector *inspector.Inspector
	world     *world
	// seen is the files at the last poll, and tried as they were last loaded or refused.
	seen, tried rulefile.Snapshot
	errors      []inspector.Notice
	warnings    []document.Problem // those on show
	// restart is set when the page has asked for it during this tick.
	restart bool
}

// New loads the files. If they have errors it serves those, and an empty world
// until they are mended. But if one cannot be read, it returns a [document.Problem].
func New(config Config) (*Server, error) {
	from := rulefile.Capture(rulefile.Snapshot{}, config.Patterns...)
	for _, f := range from.Files {
		if f.Err != nil {
			return nil, document.Problem{Position: document.Start(f.Name), Err: f.Err}
		}
	}
	first, problems := load(from, config.Chosen)
	s := &Server{config: config, world: first, seen: from, tried: from}
	s.inspector = inspector.New(first.engine(), inspector.Config{Writable: config.Writable, Hosts: config.Hosts, Script: controls{s}})
	first.begin()
	first.lint()
	s.setErrors(problems)
	return s, nil
}

// Run serves on listener, and ticks the world, until ctx ends.
func (s *Server) Run(ctx context.Context, listener net.Listener) error {
	web := &http.Server{Handler: s.inspector, ReadHeaderTimeout: 10 * time.Second}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	defer s.inspector.Close()

	ticks, polls := time.NewTicker(tickEvery), time.NewTicker(pollEvery)
	defer ticks.Stop()
	defer polls.Stop()
	for last := time.Now(); ; {
		select {
		case <-ctx.Done():
			return web.Close()
		case err := <-failed:
			return errors.Join(err, web.Close())
		case <-polls.C:
			s.poll()
		case <-ticks.C:
			now := time.Now() // the times that a late ticker sends can go backwards
			dt := min(now.Sub(last), maxTick)
			last = now
			if !s.inspector.Seen() {
				dt = 0 // or the fight would be over before its page is open
			}
			s.tick(dt)
		}
	}
}

func (s *Server) tick(dt time.Duration) {
	// While the script waits to advance a clock, the least that Step can show is the next step.
	if wait, _ := s.world.playback.Waiting(); wait.Steps > 0 && s.inspector.Paused() {
		dt = wait.Left
	}
	dt = s.inspector.Pace(dt)
	if s.world.skipping {
		s.world.skip()
		dt = 0
	}
	s.world.update(dt)
	if s.restart {
		s.restart = false
		s.startAfresh(s.world.files, "the script was run again")
		s.show(s.world.warnings())
	}
}

// controls are the page's hold on the script.
type controls struct{ server *Server }

func (c controls) Restart() { c.server.restart = true }
func (c controls) Skip()    { c.server.world.skipping = true }

func (c controls) Progress() inspector.Progress {
	wait, waiting := c.server.world.playback.Waiting()
	if !waiting {
		return inspector.Progress{}
	}
	at := wait.Line.Position()
	place := fmt.Sprintf("%s:%d", filepath.Base(at.File), at.Line)
	return inspector.Progress{Line: wait.Line.Value, Place: place, Wait: wait.Left.Seconds(), Steps: wait.Steps}
}

// poll reloads files that have changed and then held still, since an editor may
// be halfway through a save. It also keeps the warnings current.
func (s *Server) poll() {
	now := rulefile.Capture(s.seen, s.config.Patterns...)
	if now.Equal(s.seen) && !now.Equal(s.tried) {
		s.reload(now)
	} else if warnings := s.world.warnings(); !slices.EqualFunc(warnings, s.warnings, sameProblem) {
		s.show(warnings)
	}
	s.seen = now
}

func sameProblem(a, b document.Problem) bool { return a.Error() == b.Error() }

func (s *Server) reload(from rulefile.Snapshot) {
	s.tried = from
	next, problems := load(from, s.config.Chosen)
	if len(problems) > 0 {
		s.config.Log("not reloaded; the last good rules go on running")
		s.setErrors(problems)
		return
	}
	next.begin()
	obstacle := s.world.adopt(next)
	if obstacle != "" {
		s.startAfresh(from, obstacle)
		s.config.Log("reloaded, and started afresh: " + obstacle)
	} else {
		s.warnings = nil
		s.config.Log("reloaded")
	}
	s.setErrors(nil)
}

// startAfresh replaces the world. The inspector is attached before it begins, so that its log is whole.
func (s *Server) startAfresh(from rulefile.Snapshot, why string) {
	s.world, _ = load(from, s.config.Chosen) // any errors are on show already
	s.warnings = nil
	s.inspector.Attach(s.world.engine(), why)
	s.world.begin()
	s.world.lint()
}

func (s *Server) setErrors(problems []document.Problem) {
	for _, p := range problems {
		s.config.Problem(p, false)
	}
	s.errors = notices(s.tried, problems, false)
	s.show(s.world.warnings())
}

// show puts warnings on the page, and tells of those that were not there yet.
func (s *Server) show(warnings []document.Problem) {
	for _, p := range warnings {
		if !slices.ContainsFunc(s.warnings, func(shown document.Problem) bool { return sameProblem(p, shown) }) {
			s.config.Problem(p, true)
		}
	}
	s.warnings = warnings
	s.inspector.Show(slices.Concat(s.errors, notices(s.world.files, warnings, true)))
}
