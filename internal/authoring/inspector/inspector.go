// Package inspector is the live inspector: one page, and the requests it makes.
// Package inspect is its face for games. The serve command uses it directly, to
// swap engines and to show problems with rule files.
//
// All is served from one URL, so that it can be mounted anywhere. The op
// parameter picks the request:
//
//	GET                    the page
//	GET  ?op=search&text=  a listing of entities
//	GET  ?op=effects&text= the effects that can be applied, and the instants that can be run
//	GET  ?op=frame&…       all that the page shows now; see [question]
//	POST ?op=base          sets a base
//	POST ?op=clear         takes a base away
//	POST ?op=do            runs an instant
//	POST ?op=apply         applies an effect
//	POST ?op=end           ends a running effect
//	POST ?op=use           uses an ability
//	POST ?op=advance       moves a named clock
//	POST ?op=pace          pauses, steps or resumes
//	POST ?op=restart       calls [Script.Restart]
//	POST ?op=skip          calls [Script.Skip]
//	POST ?op=redo          sets again the bases that a fresh start dropped
//	POST ?op=dismiss       forgets them
package inspector

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"sync"

	"github.com/archegauge/arche-gauge/gauge"
)

// Config says what an Inspector allows.
type Config struct {
	Writable bool
	// Hosts are the names it answers to, besides those of loopback.
	Hosts []string
	// Script is set for a world that is played from rule files. Such a world is logged from its start.
	Script Script
}

// A Notice is an error or a warning at a place in a rule file.
type Notice struct {
	Warning bool   `json:"warning"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	// Before and After are the line's text on either side of the column.
	Before string `json:"before"`
	After  string `json:"after"`
}

// An Inspector is an [http.Handler]. All its other methods belong on the
// goroutine that uses the engine.
type Inspector struct {
	writable bool
	script   Script
	hosts    hosts
	page     func() page
	queue    *queue

	// Only the engine's goroutine touches these.
	engine  *gauge.Engine
	detach  func()
	ids     *ids
	notices []Notice
	catalog catalog
	log     recorder
	pace    pace
	edits   edits
	seen    bool
}

// New returns an inspector of e.
func New(e *gauge.Engine, config Config) *Inspector {
	in := &Inspector{
		writable: config.Writable, script: config.Script, hosts: newHosts(config.Hosts),
		page: sync.OnceValue(buildPage), queue: newQueue(), detach: func() {},
	}
	in.log.thorough = config.Script != nil
	in.Attach(e, "")
	return in
}

// Attach turns the inspector to another engine. Ids from before mean nothing
// there. The page says why it started afresh, and which edits that dropped.
func (in *Inspector) Attach(e *gauge.Engine, why string) {
	in.detach()
	in.log.stop()
	in.edits.drop(why)
	in.engine = e
	in.ids = newIDs()
	in.catalog = catalog{}
	in.detach = e.OnUpdate(in.update)
	if in.log.thorough {
		in.listen()
	}
}

// update runs at the end of every Update.
func (in *Inspector) update() {
	if in.log.cancels != nil {
		in.closeLog()
	}
	in.queue.work()
}

// Seen reports whether a page has looked yet.
func (in *Inspector) Seen() bool { return in.seen }

// Show replaces the notices on the page. The caller must not change them afterwards.
func (in *Inspector) Show(notices []Notice) { in.notices = notices }

// Close detaches the inspector for good, and fails the requests that wait.
func (in *Inspector) Close() {
	in.detach()
	in.log.stop()
	in.queue.close()
	in.engine, in.ids, in.catalog, in.pace, in.detach = nil, nil, catalog{}, pace{}, func() {}
}

// A refusal is an error with its HTTP status.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	if err := in.route(w, r); err != nil {
		why := refusal{status: http.StatusInternalServerError}
		errors.As(err, &why)
		http.Error(w, err.Error(), why.status)
	}
}

func (in *Inspector) route(w http.ResponseWriter, r *http.Request) error {
	op := r.URL.Query().Get("op")
	if err := in.hosts.admit(r, op == ""); err != nil {
		return err
	}
	method, serve := http.MethodGet, in.servePage
	switch op {
	case "":
	case "search":
		serve = in.serveSearch
	case "effects":
		serve = in.serveEffects
	case "frame":
		serve = in.serveFrame
	case "base":
		method, serve = http.MethodPost, in.serveBase
	case "clear":
		method, serve = http.MethodPost, in.serveClear
	case "do":
		method, serve = http.MethodPost, in.serveDo
	case "apply":
		method, serve = http.MethodPost, in.serveApply
	case "use":
		method, serve = http.MethodPost, in.serveUse
	case "end":
		method, serve = http.MethodPost, in.serveEnd
	case "advance":
		method, serve = http.MethodPost, in.serveAdvance
	case "pace":
		method, serve = http.MethodPost, in.servePace
	case "redo":
		method, serve = http.MethodPost, in.serveRedo
	case "dismiss":
		method, serve = http.MethodPost, in.serveDismiss
	case "restart":
		method, serve = http.MethodPost, in.serveScript(Script.Restart)
	case "skip":
		method, serve = http.MethodPost, in.serveScript(Script.Skip)
	default:
		return refusal{http.StatusNotFound, fmt.Sprintf("unknown op %.40q", op)}
	}
	if r.Method != method && (r.Method != http.MethodHead || op != "") {
		w.Header().Set("Allow", method)
		return refusal{http.StatusMethodNotAllowed, "use " + method}
	}
	if method == http.MethodPost {
		if err := in.admitWrite(r); err != nil {
			return err
		}
	}
	return serve(w, r)
}

// An answer is what a request gets back, as JSON.
type answer interface {
	listing | frame | effectListing | storedBase
}

// consult has the next Update work out an answer, and sends it.
func consult[Answer answer](in *Inspector, w http.ResponseWriter, r *http.Request, work func() (Answer, error)) error {
	var found Answer
	if err := in.queue.do(r.Context(), func() (err error) {
		found, err = work()
		return err
	}); err != nil {
		return err
	}
	return reply(w, found)
}

// reply encodes an answer. That is left to the request's goroutine, to spare the game's.
func reply[Answer answer](w http.ResponseWriter, answer Answer) error {
	data, err := json.Marshal(answer)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(data) // fails only if the browser has gone
	return nil
}

// capped returns at most limit items, and how many that leaves out.
func capped[T any](items []T, limit int) (kept []T, more int) {
	return items[:min(len(items), limit)], max(len(items)-limit, 0)
}

// newest returns the last items, at most limit of them.
func newest[T any](items []T, limit int) []T { return items[max(len(items)-limit, 0):] }
