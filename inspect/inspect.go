// Package inspect shows a running game's attributes in the browser. Mount it
// as you would pprof, under any path:
//
//	http.Handle("/debug/gauge/", inspect.New(engine, inspect.Options{}))
//	go http.ListenAndServe("localhost:6060", nil)
//
// The page searches entities, and shows live values, breakdowns, dependency
// graphs, plots, effects, abilities, triggers and a log. docs/inspector.md is a guide to it.
//
// A request never touches the engine. It leaves its question for the end of
// the next [gauge.Engine.Update], so the game needs no lock, and pays one atomic
// load for each Update while nobody looks. A paused game stays open to
// inspection if it goes on calling Update(0).
//
// There is no login: whoever can reach the port can look.
package inspect

import (
	"net/http"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/inspector"
)

// Options say what a [Handler] allows. The zero value is read-only, and
// answers to loopback names alone.
type Options struct {
	// Writable lets the page set bases, apply and end effects, run instants, use
	// abilities, advance named clocks and, through [Handler.Pace], pause and step.
	Writable bool
	// Hosts lists further names or addresses under which the page may be
	// opened, such as "devkit.local" or "192.168.1.20". Ports are ignored.
	Hosts []string
}

// A Handler serves the inspector for one engine.
type Handler struct{ inspector *inspector.Inspector }

// New returns the inspector of an engine. Call it on the goroutine that uses
// the engine.
func New(e *gauge.Engine, options Options) *Handler {
	return &Handler{inspector.New(e, inspector.Config{Writable: options.Writable, Hosts: options.Hosts})}
}

// ServeHTTP serves the page and its data, whatever the path. It refuses
// requests from other origins and under other host names.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) { h.inspector.ServeHTTP(w, r) }

// Pace returns how much of a tick's dt should pass: all of it, or less while the
// page pauses or steps. A game that gives the result to Update, and skips its own
// work when it is 0, can be paused from a writable page. Call it once a tick, on
// the goroutine that uses the engine.
func (h *Handler) Pace(dt time.Duration) time.Duration { return h.inspector.Pace(dt) }

// Close detaches the handler from the engine. Call it on the goroutine that
// uses the engine. Later requests for data get 410 Gone.
func (h *Handler) Close() { h.inspector.Close() }
