// Package serve runs rule files in real time behind the inspector, and reloads
// them when they are saved. It is the heart of the serve command.
package serve

import (
	"context"
	"errors"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/inspector"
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
	seen, tried files
	errors      []inspector.Notice
	warned      int // how many of the world's warnings are on show
	restart     bool
}

// New loads the files. If they have errors it serves those, and an empty world
// until they are mended. But if one cannot be read, it returns a [document.Problem].
func New(config Config) (*Server, error) {
	from := readFiles(config.Patterns)
	for _, f := range from {
		if f.err != nil {
			return nil, document.Problem{Position: document.Start(f.name), Err: f.err}
		}
	}
	first, problems := build(from)
	s := &Server{config: config, world: first, seen: from, tried: from}
	s.inspector = inspector.New(first.engine(), inspector.Config{
		Writable: config.Writable, Hosts: config.Hosts, Restart: func() { s.restart = true },
	})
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
		case now := <-ticks.C:
			s.tick(min(now.Sub(last), maxTick))
			last = now
		}
	}
}

func (s *Server) tick(dt time.Duration) {
	w := s.world
	w.update(dt)
	if s.restart {
		s.restart = false
		fresh, _ := build(w.files)
		s.replace(fresh)
		s.show()
	} else if s.warned < len(w.warnings) {
		s.show()
	}
}

// poll reloads files that have changed and then held still, since an editor may be halfway through a save.
func (s *Server) poll() {
	now := readFiles(s.config.Patterns)
	if now.equal(s.seen) && !now.equal(s.tried) {
		s.reload(now)
	}
	s.seen = now
}

func (s *Server) reload(from files) {
	s.tried = from
	next, problems := build(from)
	switch {
	case len(problems) > 0:
		s.config.Log("not reloaded; the last good rules go on running")
	case s.world.adopt(next):
		s.warned = 0
		s.config.Log("reloaded")
	default:
		s.replace(next)
		s.config.Log("reloaded, and started afresh")
	}
	s.setErrors(problems)
}

func (s *Server) replace(next *world) {
	s.world, s.warned = next, 0
	s.inspector.Attach(next.engine())
}

func (s *Server) setErrors(problems []document.Problem) {
	for _, p := range problems {
		s.config.Problem(p, false)
	}
	s.errors = s.tried.notices(problems, false)
	s.show()
}

func (s *Server) show() {
	w := s.world
	for ; s.warned < len(w.warnings); s.warned++ {
		s.config.Problem(w.warnings[s.warned], true)
	}
	s.inspector.Show(slices.Concat(s.errors, w.files.notices(w.warnings, true)))
}
