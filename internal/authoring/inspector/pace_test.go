package inspector

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestThePagePausesAndStepsAGameThatAsksForThePace(t *testing.T) {
	g := newGame(t, Config{Writable: true})
	assert.False(t, g.look("").Pausable)
	assert.Equal(t, http.StatusConflict, g.status(post("pace", `{"paused": true}`)))

	const tick = 400 * time.Millisecond
	assert.Equal(t, tick, g.Pace(tick))
	assert.True(t, g.look("").Pausable)
	for _, step := range []struct {
		body string
		want []time.Duration
	}{
		{`{"paused": true}`, []time.Duration{0, 0}},
		{`{"paused": true, "tick": true}`, []time.Duration{tick, 0}},
		{`{"paused": true, "seconds": 1}`, []time.Duration{tick, tick, tick / 2, 0}},
		{`{"paused": true, "seconds": 60}`, []time.Duration{tick}},
		{`{"paused": false}`, []time.Duration{tick, tick}},
		{`{"paused": true}`, []time.Duration{0}}, // resuming forgot the rest of the minute
	} {
		require.Equal(t, http.StatusOK, g.status(post("pace", step.body)))
		for _, want := range step.want {
			assert.Equal(t, want, g.Pace(tick), step.body)
		}
	}
	for _, body := range []string{`{"seconds": -1}`, `{"seconds": 1e30}`, `[]`} {
		assert.Equal(t, http.StatusBadRequest, g.status(post("pace", body)), body)
	}
	assert.True(t, g.look("").Paused)
	g.Close()
	assert.Equal(t, tick, g.Pace(tick), "a closed inspector holds nothing up")
}
