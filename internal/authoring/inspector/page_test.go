package inspector

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/browser"
)

// A stage is a game that runs by itself, with its page in a browser. No time passes unless the test lets it.
type stage struct {
	*game
	tab     *browser.Tab
	address string
	// turn is held to act as the game, or to keep it from calling Update.
	turn sync.Mutex
	// lockedOut makes each write wait for a word from the test, and then time out.
	lockedOut atomic.Pointer[chan struct{}]
	// blind leaves all questions unanswered, while writes go through.
	blind atomic.Bool
}

func newStage(t *testing.T, tab *browser.Tab, rules string) *stage {
	s := &stage{game: newGameOf(t, rules, Config{Writable: true}), tab: tab}
	s.queue.patience = 5 * time.Second
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Host = "localhost" // as behind a proxy that drops the port
		if word := s.lockedOut.Load(); word != nil && r.Method == http.MethodPost {
			<-*word
			http.Error(w, errPaused.message, errPaused.status)
			return
		}
		if s.blind.Load() && r.Method == http.MethodGet {
			<-r.Context().Done()
			return
		}
		s.ServeHTTP(w, r)
	}))
	s.address = server.URL + "/"
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ; t.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
			s.play(func() { _, _ = s.e.Update(0) })
		}
	}()
	t.Cleanup(func() { <-done; s.Close(); server.Close() })
	return s
}

func (s *stage) play(act func()) {
	s.turn.Lock()
	defer s.turn.Unlock()
	act()
}

func (s *stage) enter(template, owner string) (a gauge.Attributes) {
	s.play(func() { a = s.spawn(template, owner) })
	return a
}

func (s *stage) pass(dt time.Duration) {
	s.play(func() {
		_, err := s.e.Update(dt)
		require.NoError(s.t, err)
	})
}

func (s *stage) open(fragment string) { s.tab.Open(s.address + fragment) }

func cell(attribute, part string) string {
	return fmt.Sprintf("[data-attribute='%s'] %s", attribute, part)
}

func TestThePage(t *testing.T) {
	tab := browser.Start(t)
	for _, test := range []struct {
		name, rules string
		run         func(*testing.T, *stage)
	}{
		{"Back undoes each choice, and a dependency keeps the tags", armoury, backUndoesEachChoice},
		{"it never shows another entity than the chosen", armoury, neverAnotherEntity},
		{"the plot leaves out what it did not sample", armoury, plotHasGaps},
		{"no write lands after it has said that nothing was written", armoury, noLateWrites},
		{"arrow keys step from the last base written", armoury, arrowsOutrunFrames},
		{"numbers do not mislead", ledger, numbersDoNotMislead},
		{"names and numbers are whole at every width", ledger, wholeAtEveryWidth},
		{"a fight is tried", duel, aFightIsTried},
		{"a turn-based game is played", skirmish, turnsAreTaken},
		{"a cast shows its own time, and says that it was broken", skirmish, aCastIsBroken},
		{"the log has all that an action set off, and outlasts a look elsewhere", skirmish, theLogIsWhole},
		{"the log says why", skirmish, theLogSaysWhy},
		{"a base is taken off a formula", armoury, aBaseIsTakenOff},
		{"enums show by name, and rules by their text", skirmish, namesAndTexts},
		{"typing replaces a base that is moving", armoury, typingIntoAMovingBase},
		{"bases come back in any order, after any number of fresh starts", armoury, basesComeBack},
		{"search puts the best match first", armoury, theBestMatchIsFirst},
		{"an unknown tag leaves the others", armoury, anUnknownTagIsDropped},
		{"the graph and Pause are in view", ledger, allIsInReach},
	} {
		tab.Run(test.name, func(t *testing.T) { test.run(t, newStage(t, tab, test.rules)) })
	}
}

const headings = "#entity h2, #detail h2"

func backUndoesEachChoice(t *testing.T, s *stage) {
	ada, blade, tab := s.enter("hero", "ada"), s.enter("sword", "blade"), s.tab
	s.play(func() { require.NoError(t, blade.Link(s.e.ID("Wielder"), ada)) })
	s.open("")
	steps := []struct{ selector, text, shown string }{
		{"#entities button", "ada", "adahero"}, // which is on show already, and adds no step
		{"#entities button", "blade", "bladesword"},
		{"#attributes button", "Damage", "bladesword,Damage5"},
		{"#tags button", "PHYSICAL", "bladesword,Damage{PHYSICAL}15"},
		{"#breakdown .chip", "Strength", "adahero,Strength{PHYSICAL}20"},
	}
	for _, step := range steps {
		tab.Click(step.selector, step.text)
		tab.See(headings, step.shown)
	}
	for i := len(steps) - 2; i >= 0; i-- {
		tab.Do("history.back()")
		tab.See(headings, steps[i].shown)
	}
	tab.Do("history.forward()")
	tab.See(headings, steps[1].shown)
}

func neverAnotherEntity(t *testing.T, s *stage) {
	ada, tab := s.enter("hero", "ada"), s.tab
	s.enter("hero", "bob")
	s.enter("sword", "")
	s.open("")

	t.Log("Enter opens the hit of what is typed now")
	tab.See(headings, "adahero")
	s.play(func() {
		tab.Type("#search", "bob")
		tab.Press("Enter")
	})
	tab.See(headings, "bobhero")

	t.Log("while the game stands still, the panel does not keep the old choice")
	tab.Type("#search", "a")
	tab.Click("#attributes button", "Might")
	tab.See(headings+", #entities .name", "ada,bobhero,Might220")
	s.play(func() {
		tab.Click("#attributes button", "Strength")
		tab.See("#detail", "Waiting for the game…")
		tab.Click("#tags button", "FIRE")
		tab.See("#entity .stale h2", "bobhero")
		tab.Click("#entities button", "ada")
		tab.See("#entity", "Waiting for the game…")
	})
	tab.See(headings, "adahero,Strength{FIRE}20")

	t.Log("a respawn under the owner id is followed")
	s.play(func() { require.NoError(t, ada.Despawn()) })
	tab.See("#entity h2", "adaherodespawned")
	s.enter("sword", "ada")
	tab.See("#entity h2", "adasword")

	t.Log("a bookmark to a missing one")
	s.open("#owner=eve")
	tab.See("#entity", "No live entity has the owner id “eve”.")

	t.Log("one without an owner id survives a reload of the page, and is not swapped in a new world")
	tab.Type("#search", "#")
	tab.Click("#entities button", "sword#3")
	tab.See("#entity h2", "sword#3sword")
	tab.Do("location.reload()")
	tab.See("#entities .name, #entity h2", "ada,bob,sword#3,sword#3sword")
	s.play(func() {
		s.e = newGame(t, Config{}).e
		s.spawn("hero", "zoe")
		s.Attach(s.e, "")
	})
	tab.See("#entities .name, #entity h2", "zoe,sword#3sworddespawned")
}

func plotHasGaps(_ *testing.T, s *stage) {
	s.enter("hero", "ada")
	// The page's clock is the test's, so that a busy machine makes no gap of its own.
	const strokes = `document.querySelector("#plot .line").getAttribute("d").replace(/[^MH]/g, "")`
	s.open("#owner=ada")
	s.tab.See(headings, "adahero")
	s.tab.Do("{ window.clock = 1e7; performance.now = () => clock += 10; }")
	s.tab.Click("#tags button", "FIRE") // which starts the series over
	s.tab.Click("#attributes button", "Might")
	s.tab.Wait(strokes, "^MH$")
	s.tab.Do("clock += 3000")
	s.tab.Wait(strokes, "^MHMH$")
	s.tab.Do("clock += 120000")
	s.tab.Wait(strokes, "^MH$")
}

func noLateWrites(t *testing.T, s *stage) {
	ada, tab := s.enter("hero", "ada"), s.tab
	s.open("#owner=ada")
	tab.Click(cell("Strength", "input"), "")
	word := make(chan struct{})
	s.lockedOut.Store(&word)
	for range 3 {
		tab.Press("ArrowUp")
	}
	word <- struct{}{} // the first write is waiting
	s.lockedOut.Store(nil)
	close(word)
	tab.Match("#toast", "nothing was read or written")
	tab.Wait(`document.activeElement.value`, "^20$")

	// Writes keep their order, so once this one shows, the others would have too.
	tab.Type(cell("Health", "input"), "7")
	tab.Press("Enter")
	tab.See(cell("Health", ".value")+", #toast", "7,")
	s.play(func() { assert.Equal(t, 20.0, ada.GetByName("Strength")) })
}

func arrowsOutrunFrames(_ *testing.T, s *stage) {
	s.enter("hero", "ada")
	s.open("#owner=ada")
	s.tab.Click(cell("Strength", "input"), "")
	s.blind.Store(true)
	for _, want := range []string{"21", "22"} {
		s.tab.Press("ArrowUp")
		s.tab.Wait(`!document.activeElement.edited && document.activeElement.value`, want)
	}
}

const ledger = `
templates:
  the_merchant_of_many_wares:
    attributes:
      Luck: {base: 0.9996, round: floor}
      Odds: 0.29996
      Third: 1 / 3
      Sum: 0.1 + 0.2
      Debt: 0
      Level: {base: 5, min: 1, max: 60}
      Gold: 1234567.25
      Damage.increased.physical: 7654321
      Damage.increased.elemental: -1234567
      Damage: Damage.increased.physical + Damage.increased.elemental + Gold
effects:
  ward: {duration: $life, params: {life: 100}}
`

func numbersDoNotMislead(t *testing.T, s *stage) {
	a, tab := s.enter("the_merchant_of_many_wares", "ada"), s.tab
	s.open("#owner=ada&attribute=Luck")
	tab.See("#breakdown td:last-child", "0.9996,0")
	tab.See(cell("Odds", ".value")+","+cell("Sum", ".value")+","+cell("Third", ".value"), "0.29996,0.3,0.333")
	tab.Wait(fmt.Sprintf("[%q, %q].map(row => document.querySelector(row).value)", cell("Debt", "input"), cell("Sum", "input")), "^0,$")

	t.Log("Tab sets a base, Escape does not, and a clamp is told")
	tab.Type(cell("Debt", "input"), "3")
	tab.Press("Escape")
	tab.Press("Tab")
	tab.Type(cell("Level", "input"), "99")
	tab.Press("Tab")
	tab.See(cell("Debt", ".value")+","+cell("Level", ".value")+", #toast", "0,60,Level cannot be 99: its bounds made it 60.")

	t.Log("each instance of an effect has its own scale")
	s.play(func() {
		ward, _ := s.e.Effect("ward")
		for _, life := range []float64{100, 4} {
			_, err := a.Apply(ward, gauge.Param(s.e.ID("life"), life))
			require.NoError(t, err)
		}
	})
	const meters = `[...document.querySelectorAll(".effect .meter div")].map(e => e.style.width)`
	tab.Wait(meters, "^100%,100%$")
	s.pass(2 * time.Second)
	tab.Wait(meters, "^98%,50%$")
}

// spills lists the texts that are cut, that leave their cell, node or plot, or that run into the next.
const spills = `(() => {
	const all = selector => [...document.querySelectorAll(selector)], box = e => e.getBoundingClientRect();
	const leaves = (e, parent) => box(e).left < box(parent).left - 1 || box(e).right > box(parent).right + 1;
	return [
		...all("html, #entity, #detail, #attributes :is(button, input), #entities button").filter(e => e.scrollWidth > e.clientWidth + 1),
		...all("#attributes button, #entities .name").filter(e => box(e).width < 20),
		...all(".value span").filter(e => leaves(e, e.parentNode)),
		...all("#plot text").filter(e => leaves(e, e.parentNode)),
		...all(".node .number").filter(e => box(e).left < box(e.parentNode.querySelector(".name")).right),
	].map(e => e.tagName + " " + (e.value ?? e.textContent).slice(0, 40));
})()`

func wholeAtEveryWidth(_ *testing.T, s *stage) {
	s.enter("the_merchant_of_many_wares", "")
	s.open("#attribute=Damage")
	s.tab.See("#graph .name", "Damage,Damage.increased.physical,Damage.increased.elemental,Gold")
	for _, width := range []int{1280, 800, 360} {
		s.tab.Display(width, 800, "light")
		s.tab.Wait(fmt.Sprintf("innerWidth === %d && 'spills: ' + %s", width, spills), "^spills: $")
	}
}
