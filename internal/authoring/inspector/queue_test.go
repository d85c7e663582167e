package inspector

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAnUpdateDoesNothingWhileNobodyLooks(t *testing.T) {
	g := newGame(t, Config{})
	g.spawn("hero", "ada")
	g.look("owner=ada&attribute=Health")
	g.queue.now = func() time.Time { t.Error("the clock was read"); return time.Time{} }
	g.queue.mu.Lock() // an Update that wanted it would hang
	defer g.queue.mu.Unlock()
	assert.Zero(t, testing.AllocsPerRun(100, func() { _, _ = g.e.Update(time.Millisecond) }))
}

func TestAWriteToAPausedGameIsRefusedAndNeverMade(t *testing.T) {
	g := newGame(t, Config{Writable: true})
	ada := g.spawn("hero", "ada")
	id := g.look("owner=ada").Entity.ID
	g.queue.patience = time.Millisecond
	response := <-g.send(setBase(id, "Strength", "1"))
	assert.Equal(t, http.StatusServiceUnavailable, response.Code)
	assert.Contains(t, response.Body.String(), "has not called Update")
	assert.False(t, g.queue.pending.Load())
	g.update()
	assert.Equal(t, 20.0, ada.GetByName("Strength"))
}

func TestAFloodIsRationedAndClosingReleasesIt(t *testing.T) {
	g := newGame(t, Config{})
	codes := make(chan int)
	for range maxWaiting {
		go func() { codes <- (<-g.send(get("op=frame"))).Code }()
	}
	g.awaitWaiting(maxWaiting)
	assert.Equal(t, http.StatusTooManyRequests, (<-g.send(get("op=frame"))).Code)
	g.update()
	g.Close()
	g.Close()
	counts := map[int]int{}
	for range maxWaiting {
		counts[<-codes]++
	}
	assert.Equal(t, map[int]int{http.StatusOK: jobsPerUpdate, http.StatusGone: maxWaiting - jobsPerUpdate}, counts)
	assert.Equal(t, http.StatusGone, g.status(get("op=search")))
}

func TestASlowJobIsFollowedByARest(t *testing.T) {
	now := time.Unix(1, 0)
	g := newGame(t, Config{Writable: true, Script: restarter(func() { now = now.Add(50 * time.Millisecond) })})
	g.queue.now = func() time.Time { return now }
	g.send(post("restart", "{}"))
	g.send(post("restart", "{}"))
	g.awaitWaiting(2)
	for _, step := range []struct {
		after   time.Duration
		waiting int
	}{{0, 1}, {499 * time.Millisecond, 1}, {time.Millisecond, 0}} {
		now = now.Add(step.after)
		g.update()
		assert.Equal(t, step.waiting, g.queue.waiting())
	}
}

func TestAPanicFailsTheRequestAndNotTheGame(t *testing.T) {
	g := newGame(t, Config{Writable: true, Script: restarter(func() { panic("oops") })})
	assert.Equal(t, http.StatusInternalServerError, g.status(post("restart", "{}")))
	assert.Equal(t, http.StatusOK, g.status(get("op=frame")))
}
