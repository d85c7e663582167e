package inspector

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxWaiting    = 64
	jobsPerUpdate = 4
	// patience is how long a request waits for an Update.
	patience = 3 * time.Second

	// What a job costs depends on the game's formulas and Go functions, which no
	// count can bound. So a slow Update takes no further job, and is followed by
	// a rest in proportion.
	slow       = 4 * time.Millisecond
	restFactor = 10
	maxRest    = 2 * time.Second
)

var (
	errPaused = refusal{http.StatusServiceUnavailable, "the game has not called Update, so nothing was read or written"}
	errBusy   = refusal{http.StatusTooManyRequests, "too many requests are waiting for the game's Update"}
	errClosed = refusal{http.StatusGone, "the game has closed the inspector"}
)

// A queue carries work from requests to the engine's goroutine.
type queue struct {
	// pending is all that an Update looks at while no job waits.
	pending  atomic.Bool
	patience time.Duration
	now      func() time.Time
	// restUntil belongs to the engine's goroutine.
	restUntil time.Time

	mu     sync.Mutex
	jobs   []*job
	closed bool
}

type job struct {
	run  func() error
	done chan error
}

func newQueue() *queue { return &queue{patience: patience, now: time.Now} }

// do has the next Update call run, and returns its error. If do gives up
// waiting, run is never called.
func (q *queue) do(ctx context.Context, run func() error) error {
	j := &job{run, make(chan error, 1)}
	if err := q.add(j); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, q.patience)
	defer cancel()
	select {
	case err := <-j.done:
		return err
	case <-ctx.Done():
	}
	if q.withdraw(j) {
		return errPaused
	}
	return <-j.done
}

func (q *queue) add(j *job) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.closed:
		return errClosed
	case len(q.jobs) >= maxWaiting:
		return errBusy
	}
	q.jobs = append(q.jobs, j)
	q.pending.Store(true)
	return nil
}

// withdraw reports whether the job was still waiting.
func (q *queue) withdraw(j *job) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.jobs, j)
	if i >= 0 {
		q.remove(i)
	}
	return i >= 0
}

// next takes the oldest job, or returns nil.
func (q *queue) next() *job {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.jobs) == 0 {
		return nil
	}
	j := q.jobs[0]
	q.remove(0)
	return j
}

func (q *queue) remove(i int) {
	q.jobs = slices.Delete(q.jobs, i, i+1)
	q.pending.Store(len(q.jobs) > 0)
}

func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, j := range q.jobs {
		j.done <- errClosed
	}
	q.jobs, q.closed = nil, true
	q.pending.Store(false)
}

// work does the jobs of one Update.
func (q *queue) work() {
	if !q.pending.Load() {
		return
	}
	start := q.now()
	if start.Before(q.restUntil) {
		return
	}
	// The count is taken first, or a search could queue its next step in time for this same Update.
	for range min(q.waiting(), jobsPerUpdate) {
		if j := q.next(); j != nil {
			j.done <- j.perform()
		}
		if now := q.now(); now.Sub(start) > slow {
			q.restUntil = now.Add(min(restFactor*now.Sub(start), maxRest))
			return
		}
	}
}

func (q *queue) waiting() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.jobs)
}

// perform turns a panic into the request's error: looking must not end the game.
func (j *job) perform() (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the inspector panicked: %v", p)
		}
	}()
	return j.run()
}
