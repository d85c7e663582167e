package serve

import (
	"net"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/testing/browser"
)

// run serves until the test ends, and returns the page's address.
func (d *desk) run() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(d.t, err)
	done := make(chan error)
	go func() { done <- d.Run(d.t.Context(), listener) }()
	d.t.Cleanup(func() { assert.NoError(d.t, <-done) })
	return "http://" + listener.Addr().String() + "/"
}

func value(attribute string) string { return "[data-attribute=" + attribute + "] .value" }

func setBase(tab *browser.Tab, attribute, text string) {
	tab.Type("[data-attribute="+attribute+"] input", text)
	tab.Press("Enter")
}

func TestThePage(t *testing.T) {
	tab := browser.Start(t)
	tab.Run("a designer works in it", func(t *testing.T) { aDesignerWorks(t, tab) })
	tab.Run("the script's time passes in it", func(t *testing.T) { aScriptIsWatched(t, tab) })
}

const bout = `templates: {orc: {attributes: {Health: 100, Pain: 10, Turns: 0}}}
effects:
  burn: {every: 1s, do: [Health -= Pain]}
  plan: {every: 1, clock: turn, do: [Turns += 1]}
script:
  - spawn a orc
  - apply a burn
  - apply a plan
  - tick 1h until a Health <= -3000
  - advance a turn 900
`

func aScriptIsWatched(t *testing.T, tab *browser.Tab) {
	d := newDesk(t, bout)
	tab.Open(d.run())
	tab.Match(".run b", "^burn,plan")
	tab.Click("#pace button", "Pause")
	tab.See("#status", "paused")
	tab.Click("#restart", "")
	tab.Click("#fresh button", "Dismiss")
	shown := "#time, " + value("Health") + ", " + value("Turns")
	tab.See(shown+", .run b", "0.00 s,100,0,burn,plan")
	tab.See("#script :is(.dim, pre)", "camp.yaml:9,tick 1h until a Health <= -3000")
	tab.Click("#pace button", "+1 s")
	tab.See(shown, "1.00 s,90,0")

	t.Log("a formula is edited in the middle of it")
	d.edit("-= Pain]", "-= Pain * 2]", "Turns: 0", "Turns: 0, Saved: 1")
	tab.See(value("Saved"), "1")
	tab.Click("#pace button", "+1 s")
	tab.See(shown+", #notices", "2.00 s,,70,0")

	t.Log("a wait is skipped, and a named clock is stepped")
	tab.Click("#skip", "")
	tab.See(shown, "156.00 s,-3010,0")
	tab.Click("#pace button", "Step")
	tab.See(shown+", #script .left", "156.00 s,899 steps,-3010,1")
}

func aDesignerWorks(t *testing.T, tab *browser.Tab) {
	d := newDesk(t, camp(t))
	address := d.run()
	tab.Open(address)
	tab.See("#entities .name", "ada,blade,orc1,orc2,troll")
	tab.See(".effect b, .effect .stacks", "burn,×2,battle_cry")
	first := tab.Wait(`document.querySelector(".effect .left").textContent`, `^\d+\.\d s$`)
	tab.Wait(`parseFloat(document.querySelector(".effect .left").textContent) < parseFloat("`+first+`")`, "true")

	t.Log("a value under tags, with its breakdown and graph")
	tab.Click(value("Attack"), "24")
	tab.Click("#tags button", "PHYSICAL")
	tab.See("#breakdown tbody td:last-child", "34.1,40.92,41,")
	tab.Match("#breakdown .left-out", "its condition is false")
	tab.See("#graph .name", "Attack,Damage,Level,increased 0.2,Health,MaxHealth,Strength,+= 6")
	tab.Wait(`document.querySelectorAll("#graph .edge").length`, "^10$")

	t.Log("a base spreads, flashes and is plotted")
	tab.Wait(`(animate => Element.prototype.animate = function (...args) {
		this.dataset.flashed = "";
		return animate.apply(this, args);
	})(Element.prototype.animate)`, "")
	setBase(tab, "Strength", "44")
	tab.See(value("Attack")+" [data-flashed], "+value("Armor")+" [data-flashed]", "57")
	tab.Wait(`document.querySelector("#plot").ariaLabel`, "^Between 41 and 57 ")
	tab.Press("ArrowUp")
	tab.Press("ArrowUp")
	tab.See(value("Strength"), "52")
	setBase(tab, "Strength", "lots")
	tab.Match("#toast", "“lots” is not a number")

	t.Log("the graph leads to other entities")
	tab.Click("#graph .node", "blade")
	tab.See("#entity h2, #detail h2", "bladesword,Damage{PHYSICAL}44")
	tab.Click(".link button", "ada")

	t.Log("saves reload, and errors are shown in place")
	d.edit("Agility * 2", "Agility * 3")
	tab.See(value("Armor"), "47")
	d.edit("Damage{FIRE}", "Damage{<b>FIER}")
	tab.Match(".notice.error", `^camp.yaml:24:16 .*"<b>FIER".*- Damage\{<b>FIER\} \+= 10$`)
	tab.See(value("Strength"), "52")

	t.Log("a fresh start keeps the selection, drops a tag that is gone, and offers the edits that it dropped")
	d.edit("<b>FIER", "FIRE", "PHYSICAL", "SHARP")
	tab.See("#tags button", "SHARP,ELEMENTAL,FIRE,all tags")
	tab.See("#notices p, "+value("Strength"), "Started afresh, because the files no longer have the tag PHYSICAL. That dropped Strength = 46 on ada.,26")
	tab.Click("#fresh button", "Put the bases back")
	tab.See("#notices, "+value("Strength"), ",52")
	tab.Click("#restart", "")
	tab.See(value("Strength"), "26")

	tab.Click("#fresh button", "Dismiss")
	tab.See("#notices", "")

	t.Log("time stands still, and moves in steps")
	tab.Click("#pace button", "Pause")
	tab.See("#status", "paused")
	tab.Click("#restart", "")
	tab.See("#time, .effect .left", "0.00 s,40.0 s,1 min 30 s")
	tab.Click("#pace button", "+1 s")
	tab.See("#time, "+value("Health")+", .effect .left", "1.00 s,316,39.0 s,1 min 29 s")
	tab.Click("#pace button", "Resume")
	tab.See("#status", "live")

	t.Log("a bookmark")
	tab.Open("about:blank")
	tab.Open(address + "#owner=blade&attribute=Damage&tags=FIRE")
	tab.See("#detail h2", "Damage{FIRE}32.2")
}

// TestScreenshot makes the picture in the docs, at the absolute path in GAUGE_SCREENSHOT.
func TestScreenshot(t *testing.T) {
	path := os.Getenv("GAUGE_SCREENSHOT")
	if path == "" {
		t.Skip("GAUGE_SCREENSHOT is not set")
	}
	tab := browser.Start(t)
	d := newArena(t)
	tab.Open(d.run() + "#owner=ada&attribute=Health")
	tab.Wait(`parseFloat(document.querySelector("#time").textContent) > 6`, "true")
	tab.Click("#pace button", "Pause")
	tab.Match("#pace button", "^Resume")
	tab.Screenshot(path)
}
