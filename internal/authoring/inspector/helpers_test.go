package inspector

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

const armoury = `
tags: [PHYSICAL, ELEMENTAL, {FIRE: [ELEMENTAL]}]
templates:
  hero:
    attributes:
      Strength: 20
      MaxHealth: Strength * 10
      Health: {min: 0, max: MaxHealth, pool: clamp}
      Might: Strength + MaxHealth
  sword:
    attributes: {Damage: 5}
    modifiers:
      - Damage{PHYSICAL} += Strength@Wielder / 2
      - Damage{ELEMENTAL} += 3
effects:
  burn: {duration: 6s, params: {power: 5}, modifiers: [Strength -= $power]}
`

// A game is an engine with an inspector. The test's goroutine is the game's.
type game struct {
	*Inspector
	t testing.TB
	e *gauge.Engine
}

func newGame(t testing.TB, config Config) *game { return newGameOf(t, armoury, config) }

func newGameOf(t testing.TB, text string, config Config) *game {
	e := gauge.New()
	require.NoError(t, rules.Load(e, rules.Reader("rules.yaml", strings.NewReader(text))))
	g := &game{New(e, config), t, e}
	g.queue.patience = time.Minute
	g.queue.now = func() time.Time { return time.Unix(1, 0) } // no job is slow
	return g
}

func (g *game) spawn(template, owner string) gauge.Attributes {
	t, _ := g.e.Template(template)
	a, err := g.e.Spawn(t)
	require.NoError(g.t, err)
	if owner != "" {
		require.NoError(g.t, a.SetOwner(owner))
	}
	return a
}

func (g *game) update() {
	_, err := g.e.Update(0)
	require.NoError(g.t, err)
}

func get(query string) *http.Request {
	return httptest.NewRequest("GET", "http://localhost/?"+query, nil)
}

func post(op, body string) *http.Request {
	r := httptest.NewRequest("POST", "http://localhost/?op="+op, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	return r
}

// send makes a request on a goroutine of its own.
func (g *game) send(r *http.Request) <-chan *httptest.ResponseRecorder {
	done := make(chan *httptest.ResponseRecorder, 1)
	go func() {
		response := httptest.NewRecorder()
		g.ServeHTTP(response, r)
		done <- response
	}()
	return done
}

// serve makes a request, and gives it as many Updates as it asks for.
func (g *game) serve(r *http.Request) (response *httptest.ResponseRecorder, updates int) {
	done := g.send(r)
	for ; len(done) == 0; runtime.Gosched() {
		if g.queue.waiting() > 0 {
			g.update()
			updates++
		}
	}
	return <-done, updates
}

func (g *game) awaitWaiting(n int) {
	for g.queue.waiting() < n {
		runtime.Gosched()
	}
}

func (g *game) status(r *http.Request) int {
	response, _ := g.serve(r)
	return response.Code
}

func answerTo[Answer answer](g *game, query string) (a Answer) {
	response, _ := g.serve(get(query))
	require.Equal(g.t, http.StatusOK, response.Code, response.Body.String())
	require.NoError(g.t, json.Unmarshal(response.Body.Bytes(), &a))
	return a
}

func (g *game) look(query string) frame { return answerTo[frame](g, "op=frame&"+query) }

func (g *game) find(text string) (names []string) {
	for _, entity := range answerTo[listing](g, "op=search&text="+text).Entities {
		names = append(names, entity.Name)
	}
	return names
}

// A restarter is a script that has ended, and calls a function to start again.
type restarter func()

func (r restarter) Restart()         { r() }
func (restarter) Skip()              {}
func (restarter) Progress() Progress { return Progress{} }
