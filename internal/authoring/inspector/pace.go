package inspector

import (
	"fmt"
	"net/http"
	"time"
)

// maxStep is the longest step that the page can ask for.
const maxStep = time.Hour

// pace is how much time the page lets pass. The inspector never calls Update or
// blocks the game, so a pause works only where the game asks [Inspector.Pace].
type pace struct {
	obeyed bool // the game has called Pace
	paused bool
	// ticks and left are what the steps asked for still have to run.
	ticks int
	left  time.Duration
}

// Pace returns how much of a tick's dt should pass.
func (in *Inspector) Pace(dt time.Duration) time.Duration {
	p := &in.pace
	switch p.obeyed = true; {
	case !p.paused || dt <= 0:
		return dt
	case p.ticks > 0:
		p.ticks--
		return dt
	}
	dt = min(dt, p.left)
	p.left -= dt
	return dt
}

// Paused reports whether the page has stopped time.
func (in *Inspector) Paused() bool { return in.pace.paused }

type paceWrite struct {
	Paused bool `json:"paused"`
	// Tick and Seconds are a step to take while paused: one whole tick, or exactly that long.
	Tick    bool    `json:"tick"`
	Seconds float64 `json:"seconds"`
}

func (in *Inspector) servePace(_ http.ResponseWriter, r *http.Request) error {
	var write paceWrite
	if err := decode(r.Body, &write); err != nil {
		return err
	}
	if write.Seconds < 0 || write.Seconds > maxStep.Seconds() {
		return refusal{http.StatusBadRequest, fmt.Sprintf("a step must be of 0 to %g seconds", maxStep.Seconds())}
	}
	return in.queue.do(r.Context(), func() error {
		p := &in.pace
		switch {
		case !p.obeyed:
			return refusal{http.StatusConflict, "the game cannot be paused, since it does not call Handler.Pace"}
		case !write.Paused || !write.Tick && write.Seconds == 0:
			p.ticks, p.left = 0, 0
		case write.Tick:
			p.ticks++
		default:
			p.left = min(p.left+time.Duration(write.Seconds*float64(time.Second)), maxStep)
		}
		p.paused = write.Paused
		return nil
	})
}
