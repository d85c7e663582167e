// Package browser drives a headless Chromium for tests. It speaks the DevTools
// protocol over a pipe, so it needs no driver and opens no port. Only tests
// import it.
//
// GAUGE_CHROMIUM names the program if it is not on the PATH. Without a browser
// a test is skipped, or fails if GAUGE_BROWSER is "required".
package browser

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// timeout only ends a test that has gone wrong, so it allows for a crowded machine.
const timeout = 30 * time.Second

// A Tab is the one page of a browser, which lasts until the end of its test.
type Tab struct {
	t       *testing.T
	send    *os.File
	receive *os.File
	reader  *bufio.Reader
	session string
	calls   int
	// faults are uncaught exceptions and breaches of the page's security policy.
	faults []string
}

// object is the parameters of a call, whose values are of any JSON type.
type object = map[string]any

// Start starts a browser. The test fails if a script throws or the page's security policy blocks something.
func Start(t *testing.T) *Tab {
	t.Helper()
	program, err := find()
	if err != nil {
		unavailable(t, err)
	}
	// Not t.TempDir, which fails the test if a child of the browser is still writing there.
	profile, err := os.MkdirTemp("", "gauge-browser")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	command := exec.Command(program, "--headless", "--remote-debugging-pipe", "--user-data-dir="+profile, "--disable-gpu", "--disable-quic",
		"--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage")
	if os.Geteuid() == 0 {
		command.Args = append(command.Args, "--no-sandbox") // it will not start as root otherwise
	}
	commands, send, err := os.Pipe()
	require.NoError(t, err)
	receive, replies, err := os.Pipe()
	require.NoError(t, err)
	command.ExtraFiles = []*os.File{commands, replies}
	require.NoError(t, errors.Join(command.Start(), commands.Close(), replies.Close()))

	tab := &Tab{t: t, send: send, receive: receive, reader: bufio.NewReader(receive)}
	t.Cleanup(func() {
		_ = send.Close() // which tells the browser to quit
		kill := time.AfterFunc(5*time.Second, func() { _ = command.Process.Kill() })
		_ = command.Wait()
		kill.Stop()
		_ = receive.Close()
		require.Empty(t, tab.faults, "faults in the page")
	})
	target := call[struct{ TargetID string }](tab, "Target.createTarget", object{"url": "about:blank"})
	tab.session = call[struct{ SessionID string }](tab, "Target.attachToTarget", object{"targetId": target.TargetID, "flatten": true}).SessionID
	tab.do("Runtime.enable", object{})
	tab.do("Log.enable", object{})
	tab.do("Emulation.setFocusEmulationEnabled", object{"enabled": true})
	tab.Display(1280, 800, "dark")
	return tab
}

func find() (string, error) {
	if runtime.GOOS == "windows" {
		return "", errors.New("a browser cannot be given pipes on Windows")
	}
	if name := os.Getenv("GAUGE_CHROMIUM"); name != "" {
		return exec.LookPath(name)
	}
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chromium is on the PATH; install it, or name it in GAUGE_CHROMIUM")
}

func unavailable(t *testing.T, why error) {
	t.Helper()
	if os.Getenv("GAUGE_BROWSER") == "required" {
		t.Fatalf("GAUGE_BROWSER is required, but %v", why)
	}
	// Without -v, go test hides all that a passing package prints.
	if !testing.Verbose() {
		if terminal, err := os.OpenFile("/dev/tty", os.O_WRONLY, 0); err == nil {
			fmt.Fprintf(terminal, "SKIP %s: %v\n", t.Name(), why)
			_ = terminal.Close()
		}
	}
	t.Skipf("skipping the browser test: %v", why)
}

// A message is a reply or an event.
type message struct {
	ID     int
	Result json.RawMessage
	Error  json.RawMessage
	Method string
	Params json.RawMessage
}

func (tab *Tab) do(method string, params object) {
	tab.t.Helper()
	call[struct{}](tab, method, params)
}

func call[Result any](tab *Tab, method string, params object) (result Result) {
	tab.t.Helper()
	reply := tab.exchange(method, params)
	require.Empty(tab.t, string(reply.Error), method)
	require.NoError(tab.t, json.Unmarshal(reply.Result, &result))
	return result
}

// exchange sends a call, and reads up to its reply. Each message ends with a zero byte.
func (tab *Tab) exchange(method string, params object) message {
	tab.t.Helper()
	tab.calls++
	request := object{"id": tab.calls, "method": method, "params": params}
	if tab.session != "" {
		request["sessionId"] = tab.session
	}
	data, err := json.Marshal(request)
	require.NoError(tab.t, err)
	_, err = tab.send.Write(append(data, 0))
	require.NoError(tab.t, errors.Join(err, tab.receive.SetReadDeadline(time.Now().Add(timeout))))
	for {
		data, err := tab.reader.ReadBytes(0)
		require.NoError(tab.t, err, "the browser did not answer %s", method)
		var m message
		require.NoError(tab.t, json.Unmarshal(data[:len(data)-1], &m))
		if m.ID == tab.calls {
			return m
		}
		var log struct{ Entry struct{ Source string } }
		if m.Method == "Runtime.exceptionThrown" || json.Unmarshal(m.Params, &log) == nil && log.Entry.Source == "security" {
			tab.faults = append(tab.faults, string(m.Params))
		}
	}
}
