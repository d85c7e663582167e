package browser

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Display sets the size of the window, and the colour scheme: "light" or "dark".
func (tab *Tab) Display(width, height int, scheme string) {
	tab.do("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false})
	tab.do("Emulation.setEmulatedMedia", object{"features": []object{{"name": "prefers-color-scheme", "value": scheme}}})
}

// Run runs a subtest in a blank page of this tab, since starting a browser takes longer than most tests.
func (tab *Tab) Run(name string, test func(t *testing.T)) {
	parent := tab.t
	parent.Run(name, func(t *testing.T) {
		tab.t = t
		defer func() { tab.t = parent }()
		defer tab.Open("about:blank")
		tab.Display(1280, 800, "dark")
		test(t)
	})
}

// Do evaluates a JavaScript expression once, and waits for it if it is a promise.
func (tab *Tab) Do(expression string) {
	tab.t.Helper()
	got := call[struct{ ExceptionDetails json.RawMessage }](tab, "Runtime.evaluate", object{"expression": expression, "awaitPromise": true})
	require.Empty(tab.t, string(got.ExceptionDetails), expression)
}

// Open goes to a URL.
func (tab *Tab) Open(url string) { tab.do("Page.navigate", object{"url": url}) }

// Wait waits until a JavaScript expression, as a string, matches a regular expression, and returns it.
func (tab *Tab) Wait(expression, pattern string) string {
	tab.t.Helper()
	wanted := regexp.MustCompile(pattern)
	for deadline := time.Now().Add(timeout); ; time.Sleep(20 * time.Millisecond) {
		// An error here is most likely a page that is still loading.
		reply := tab.exchange("Runtime.evaluate", object{"expression": "String(" + expression + ")"})
		var got struct{ Result struct{ Type, Value string } }
		if json.Unmarshal(reply.Result, &got) == nil && got.Result.Type == "string" && wanted.MatchString(got.Result.Value) {
			return got.Result.Value
		}
		if time.Now().After(deadline) {
			tab.t.Fatalf("%s never matched %q; the last reply was %s%s", expression, pattern, reply.Result, reply.Error)
		}
	}
}

// See waits until the elements that match a selector have exactly this text, joined by commas.
func (tab *Tab) See(selector, text string) {
	tab.t.Helper()
	tab.Match(selector, "^"+regexp.QuoteMeta(text)+"$")
}

// Match is See for a regular expression.
func (tab *Tab) Match(selector, pattern string) {
	tab.t.Helper()
	tab.Wait(all(selector)+".map(e => e.textContent)", pattern)
}

func all(selector string) string { return fmt.Sprintf("[...document.querySelectorAll(%q)]", selector) }

// Click clicks, with the mouse, the first element that matches a selector and contains the text, once it shows.
func (tab *Tab) Click(selector, text string) {
	tab.t.Helper()
	var x, y float64
	_, err := fmt.Sscan(tab.Wait(fmt.Sprintf(`(e => {
		e.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = e.getBoundingClientRect();
		return box.width > 0 && (box.x + box.width / 2) + " " + (box.y + box.height / 2);
	})(%s.find(e => e.textContent.includes(%q)))`, all(selector), text), " "), &x, &y)
	require.NoError(tab.t, err)
	for _, kind := range []string{"mousePressed", "mouseReleased"} {
		tab.do("Input.dispatchMouseEvent", object{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1})
	}
}

// Type clicks a field and types over its text.
func (tab *Tab) Type(selector, text string) {
	tab.t.Helper()
	tab.Click(selector, "")
	tab.do("Input.dispatchKeyEvent", object{"type": "keyDown", "commands": []string{"selectAll"}})
	tab.Insert(text)
}

// Insert types in the field that has the focus, over its selection or at its caret.
func (tab *Tab) Insert(text string) { tab.do("Input.insertText", object{"text": text}) }

// Choose picks the option of a select that has this text.
func (tab *Tab) Choose(selector, text string) {
	tab.t.Helper()
	tab.Wait(fmt.Sprintf(`(e => {
		e.value = [...e.options].find(option => option.text === %q).value;
		return e.dispatchEvent(new Event("change"));
	})(document.querySelector(%q))`, text, selector), "true")
}

// Press presses a key, such as "Enter".
func (tab *Tab) Press(key string) {
	for _, kind := range []string{"keyDown", "keyUp"} {
		// The browser moves the focus by a key's code, not its name.
		tab.do("Input.dispatchKeyEvent", object{"type": kind, "key": key, "windowsVirtualKeyCode": map[string]int{"Tab": 9}[key]})
	}
}

// Screenshot saves the window as a PNG.
func (tab *Tab) Screenshot(path string) {
	tab.t.Helper()
	shot := call[struct{ Data []byte }](tab, "Page.captureScreenshot", object{"format": "png"})
	require.NoError(tab.t, os.WriteFile(path, shot.Data, 0o644))
}
