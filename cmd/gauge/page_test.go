package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/testing/browser"
)

// show opens the page that a command writes.
func show(t *testing.T, tab *browser.Tab, stdin string, args ...string) {
	t.Helper()
	got := invoke(stdin, append([]string{args[0], "--format=html"}, args[1:]...)...)
	require.Zero(t, got.code, got.stderr)
	path := filepath.Join(t.TempDir(), "page.html")
	require.NoError(t, os.WriteFile(path, []byte(got.stdout), 0o600))
	tab.Open("file://" + path)
	tab.Wait(`location.pathname === "`+path+`" && document.readyState`, "complete")
}

// assertFits checks that nothing needs scrolling sideways, and that no text is too small to read.
func assertFits(tab *browser.Tab) {
	tab.Wait(`[document.documentElement, ...document.querySelectorAll(".scroll")].filter(e => e.scrollWidth > e.clientWidth).map(e => e.innerText.slice(0, 60))`, "^$")
	tab.Wait(`[...document.querySelectorAll("svg text")].map(e => e.getBoundingClientRect().height).filter(height => height > 0 && height < 11)`, "^$")
}

func TestThePage(t *testing.T) {
	tab := browser.Start(t)
	inFolderWith(t, "rules.yaml", skirmish, "old-rules.yaml", strings.Replace(skirmish, "Power: 5", "Power: 4", 1),
		"gear.yaml", "choices: {sword: {sharp: base a Power 9, blunt: []}}\nscript: [choose sword, tick 5s, print b Health as left]")

	for name, width := range map[string]int{"on a desk": 1280, "on a phone": 360} {
		tab.Run("explains itself "+name, func(t *testing.T) {
			tab.Display(width, 800, "light")
			show(t, tab, "", "sim", "rules.yaml", "-n", "50", "--weigh", "a:Powr=1", "--against", "old-rules.yaml")
			assertFits(tab)
			tab.See("body > .command", "gauge sim rules.yaml --runs 50 --weigh a:Powr=1 --against old-rules.yaml")
			tab.Match(".warnings li", `nothing mentions "Powr"`)
			tab.See(".file summary", "rules.yaml,old-rules.yaml")
			tab.Match(".file:not([open]) pre", `^\ntemplates:\n  unit`)
			tab.Wait(`document.body.innerText`, `(?s)difference\s+±95%\s+rules.yaml is.*% higher.*per run\s.*per second\s.*share`)

			tab.Wait(`[...document.querySelectorAll(".run")].map(e => e.offsetHeight > 0)`, "^true,false,false$")
			tab.Click("label", "Lowest")
			tab.Wait(`[...document.querySelectorAll(".run")].map(e => e.offsetHeight > 0)`, "^false,false,true$")
			tab.Match("#run2 .cast title", "^casting bolt, 3 s to 3.5 s,")
			tab.Match("#run2 .ability .mark title", `3.5 s: bolt lands victim=b\nchance\(0.3\) = 0\nHealth of b -= 5, to 95`)
			tab.Match("#run2 .pool title", "3.6 s: Health is 95")

			words := strings.Fields(tab.Wait(`document.querySelector("#extremes p").textContent`, `^The lowest dealt, \d+, was in run \d+: gauge sim`))
			assert.Contains(t, invoke("", words[9:]...).stdout, "dealt = "+strings.TrimSuffix(words[3], ",")+"\n")
		})
		tab.Run("of a sweep stays short "+name, func(t *testing.T) {
			tab.Display(width, 800, "light")
			show(t, tab, "", "sim", "rules.yaml", "-n", "10", "--vary", "a:Power=1..20")
			assertFits(tab)
			tab.Wait(`document.documentElement.scrollHeight < 3000`, "true")
			tab.Wait(`document.querySelectorAll("circle").length`, "^20$")
		})
		tab.Run("of a search lists builds and options "+name, func(t *testing.T) {
			tab.Display(width, 800, "light")
			show(t, tab, "", "best", "rules.yaml", "gear.yaml", "--minimize", "left", "--budget", "200")
			assertFits(tab)
			tab.Wait(`document.body.innerText`, `(?s)1\s+sharp.*2\s+blunt.*sword\s+blunt\s+\+\d`)
		})
	}

	tab.Run("keeps names as text", func(t *testing.T) {
		const name = `</pre></title></svg><img>&lt;`
		rules := "effects: {'" + name + "': {every: 1s, do: '`" + name + "` -= roll(1, 6)'}}\n" +
			"script: ['spawn " + name + "', 'apply " + name + " " + name + "', tick 2s, 'print " + name + " `" + name + "` as " + name + "']"
		quoted := name + ":`" + name + "`"
		for _, flag := range []string{"--weigh=" + quoted + "=1", "--vary=" + quoted + "=1..2"} {
			show(t, tab, rules, "sim", "-", "-n", "50", flag)
			tab.Wait(`document.querySelectorAll("img, script, link").length`, "^0$")
			tab.Match("figure svg > title", name)
			tab.See("#run0 .who", name)
			tab.See("pre", rules)
		}
	})
}
