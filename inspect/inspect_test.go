package inspect_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/inspect"
	"github.com/archegauge/arche-gauge/internal/testing/browser"
)

// hostile would draw an element, and run a script, if it were ever taken for markup.
const hostile = `<img src=x onerror=alert(1)>"'</script>`

func TestAGameIsInspectedInABrowser(t *testing.T) {
	tab := browser.Start(t)
	e := gauge.New()
	require.NoError(t, e.LoadRules(gauge.Rules{Tags: []gauge.Tag{{Name: hostile}}}))
	grunt := e.MustTemplate(gauge.TemplateSpec{Name: "grunt", Attributes: []gauge.Attribute{{Name: "Level", Base: gauge.Number(3)}}})
	for range 99_999 {
		_, err := e.Spawn(grunt)
		require.NoError(t, err)
	}
	boss, err := e.Spawn(e.MustTemplate(gauge.TemplateSpec{Name: hostile + "s", Attributes: []gauge.Attribute{
		{Name: hostile, Base: gauge.Number(7)},
		{Name: "Power", Formula: "`" + hostile + "` * 2 + Rage"},
		{Name: "Rage", Formula: "Power * 0"},
	}}))
	require.NoError(t, err)
	require.NoError(t, boss.SetOwner(hostile))
	require.NoError(t, boss.Link(e.ID(hostile+"a"), boss))
	_, err = boss.Apply(e.MustEffect(gauge.EffectSpec{
		Name: hostile, Clock: "turn", Duration: gauge.Number(3), Modifiers: []gauge.Modifier{gauge.Flat("Power", 1)},
	}))
	require.NoError(t, err)
	e.SetReportHandler(func(gauge.Report) {}) // the cycle is meant

	handler := inspect.New(e, inspect.Options{})
	mux := http.NewServeMux()
	mux.Handle("/debug/gauge", handler)
	mux.Handle("/stripped/", http.StripPrefix("/stripped/", handler))
	server := httptest.NewServer(mux)
	defer server.Close()

	var game sync.Mutex // held to pause the game, or to act as it
	go func() {
		for t.Context().Err() == nil {
			game.Lock()
			_, _ = e.Update(time.Millisecond)
			game.Unlock()
			time.Sleep(5 * time.Millisecond)
		}
	}()
	play := func(act func() error) {
		game.Lock()
		defer game.Unlock()
		require.NoError(t, act())
	}

	tab.Open(server.URL + "/stripped/")
	tab.See("#count", "100,000 entities, 200 shown")
	tab.Open(server.URL + "/debug/gauge")
	tab.Type("#search", "GRUNT#99999")
	tab.See("#count", "1 of 100,000")
	tab.Click("#entities button", "grunt#99999")
	tab.See("#entity h2, #attributes .value", "grunt#99999grunt,3")
	tab.See("#mode", "read-only")
	tab.See("#attributes input, #restart:not([hidden])", "")

	t.Log("names are text wherever they appear")
	tab.Type("#search", "<img")
	tab.Click("#entities button", hostile)
	tab.Click("#attributes button", "Power")
	tab.See("#entities .name, #attributes tr:first-child th button, .effect b", hostile+","+hostile+","+hostile)
	tab.See("#detail output, .effect .left", "15,3 steps of turn")
	tab.Match("#graph title", regexp.QuoteMeta(hostile+" of "+hostile+" is 7"))
	tab.Wait(`document.querySelectorAll("#graph .back").length`, "^1$")
	tab.Click("#tags button", hostile)
	tab.See("#detail h2 small", "{"+hostile+"}")
	tab.Wait(`document.querySelectorAll("img, script").length`, "^1$")

	t.Log("the game's writes show")
	play(func() error { return boss.SetBaseByName(hostile, 8) })
	tab.See("#attributes tr:first-child .value", "8")

	t.Log("a pause is told, and the values stay")
	play(func() error {
		tab.See("#status", "paused")
		tab.See("#attributes tr:first-child .value", "8")
		return nil
	})
	tab.See("#status", "live")

	t.Log("an heir to the slot is not taken for the entity, but one to the owner id is")
	var heir gauge.Attributes
	play(func() error {
		require.NoError(t, boss.Despawn())
		heir, err = e.Spawn(grunt)
		return err
	})
	tab.See("#entity h2 em", "despawned")
	play(func() error { return heir.SetOwner(hostile) })
	tab.See("#entity h2 :is(small, em), #attributes .value", "grunt,3")

	play(func() error { handler.Close(); return nil })
	tab.See("#banner", "the game has closed the inspector")
}

func TestTheGuideShowsCodeThatCompiles(t *testing.T) {
	guide, err := os.ReadFile("../docs/inspector.md")
	require.NoError(t, err)
	examples, err := os.ReadFile("example_test.go")
	require.NoError(t, err)
	squeeze := func(code []byte) string { return strings.Join(strings.Fields(string(code)), " ") }
	blocks := regexp.MustCompile("(?s)```go(.*?)```").FindAllSubmatch(guide, -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		assert.Contains(t, squeeze(examples), squeeze(block[1]))
	}
}

func TestTheManualsGameIsTheExampleThatCompiles(t *testing.T) {
	words := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	manual, err := os.ReadFile("../docs/inspector.md")
	require.NoError(t, err)
	example, err := os.ReadFile("example_test.go")
	require.NoError(t, err)
	_, block, found := strings.Cut(string(manual), "```go")
	require.True(t, found)
	block, _, _ = strings.Cut(block, "```")
	assert.Contains(t, words(string(example)), words(block))
}
