package inspector

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyLoopbackAndListedHostsAreAnswered(t *testing.T) {
	g := newGame(t, Config{Hosts: []string{"DevKit.test:80", "2001:db8::1", ""}})
	for want, hosts := range map[int][]string{
		http.StatusOK: {"localhost", "LOCALHOST.:80", "game.localhost:1", "127.0.0.1:6060", "127.1.2.3", "[::1]:80", "[::1]",
			"devkit.test:7", "[2001:DB8:0::1]:80"},
		http.StatusForbidden: {"", "example.test", "localhost.example.test", "127.0.0.1.example.test", "notlocalhost", "0.0.0.0:80",
			"192.0.2.1", "a.devkit.test", "localhost:80@example.test"},
	} {
		for _, host := range hosts {
			for _, query := range []string{"", "op=search", "op=frame"} {
				r := get(query)
				r.Host = host
				assert.Equal(t, want, g.status(r), "%q ?%s", host, query)
			}
		}
	}
}

func TestOtherOriginsAreRefused(t *testing.T) {
	g := newGame(t, Config{Writable: true, Script: restarter(func() {}), Hosts: []string{"devkit.test"}})
	for want, headers := range map[int][]string{
		http.StatusOK: {"Origin http://localhost", "Origin https://localhost", "Sec-Fetch-Site same-origin", "Sec-Fetch-Site none"},
		http.StatusForbidden: {"Origin http://example.test", "Origin http://localhost:81", "Origin http://devkit.test", "Origin null", "Origin ",
			"Origin :%", "Sec-Fetch-Site cross-site", "Sec-Fetch-Site same-site"},
	} {
		for _, header := range headers {
			for _, r := range []*http.Request{get(""), get("op=frame"), post("restart", "{}")} {
				name, value, _ := strings.Cut(header, " ")
				r.Header.Set(name, value)
				assert.Equal(t, want, g.status(r), "%s %s", header, r.URL)
			}
		}
	}
}

func TestBehindAProxyThatDropsThePortTheBrowsersVerdictCounts(t *testing.T) {
	g := newGame(t, Config{Writable: true, Script: restarter(func() {})})
	for site, want := range map[string]int{"same-origin": http.StatusOK, "same-site": http.StatusForbidden, "cross-site": http.StatusForbidden, "": http.StatusForbidden} {
		r := post("restart", "{}")
		r.Header.Set("Origin", "http://localhost:8080")
		r.Header.Set("Sec-Fetch-Site", site)
		response, _ := g.serve(r)
		assert.Equal(t, want, response.Code, site)
		assert.Equal(t, site == "", strings.Contains(response.Body.String(), "$http_host"), "only then is the proxy to blame")
	}
}

func TestALinkFromElsewhereOpensThePageAlone(t *testing.T) {
	g := newGame(t, Config{})
	for query, want := range map[string]int{"": http.StatusOK, "op=frame": http.StatusForbidden} {
		r := get(query)
		r.Header.Set("Sec-Fetch-Site", "cross-site")
		r.Header.Set("Sec-Fetch-Dest", "document")
		assert.Equal(t, want, g.status(r))
	}
}

func TestThePageAllowsOnlyItsOwnScriptAndStyle(t *testing.T) {
	response, updates := newGame(t, Config{}).serve(get(""))
	assert.Zero(t, updates)
	policy := response.Header().Get("Content-Security-Policy")
	assert.Contains(t, policy, "default-src 'none'")
	assert.NotContains(t, policy, "unsafe")
	assert.NotRegexp(t, `innerHTML|\bsrc=|@import`, response.Body.String())
}

func setBase(id, attribute, base string) *http.Request {
	return post("base", fmt.Sprintf(`{"entity": %q, "attribute": %q, "base": %s}`, id, attribute, base))
}

func TestNothingIsWrittenUnlessTheGameAllowsIt(t *testing.T) {
	g := newGame(t, Config{})
	ada := g.spawn("hero", "ada")
	f := g.look("owner=ada")
	assert.False(t, f.Writable)
	assert.Equal(t, http.StatusForbidden, g.status(setBase(f.Entity.ID, "Strength", "1")))
	g.Pace(0)
	for _, op := range []string{"restart", "skip", "redo", "dismiss", "pace", "clear", "do", "apply", "end", "use", "advance"} {
		assert.Equal(t, http.StatusForbidden, g.status(post(op, "{}")), op)
	}
	assert.Equal(t, 20.0, ada.GetByName("Strength"))
}

func TestABaseIsSetOrRefusedWithNoChange(t *testing.T) {
	g := newGame(t, Config{Writable: true})
	ada := g.spawn("hero", "ada")
	id, before := g.look("owner=ada").Entity.ID, g.e.Checksum()
	form := setBase(id, "Strength", "1")
	form.Header.Set("Content-Type", "text/plain")
	for want, requests := range map[int][]*http.Request{
		http.StatusBadRequest: {setBase(id, "Strength", "null"), setBase(id, "Strength", "1e999"), setBase(id, "Strength", `"1"`),
			setBase(id, strings.Repeat("x", maxBody), "1"), post("base", "")},
		http.StatusNotFound: {setBase(id, "Strenght", "1"), setBase(id, "Damage", "1"), setBase("", "Strength", "1"),
			post("restart", "{}"), post("advance", `{"clock": "turn", "everyone": true}`), post("end", `{"entity": "`+id+`"}`), get("op=drop")},
		http.StatusMethodNotAllowed:     {get("op=base"), post("frame", "{}")},
		http.StatusUnsupportedMediaType: {form},
	} {
		for i, r := range requests {
			assert.Equal(t, want, g.status(r), "request %d", i)
		}
	}
	require.Equal(t, before, g.e.Checksum())
	assert.Equal(t, http.StatusOK, g.status(setBase(id, "Strength", "30")))
	assert.Equal(t, 300.0, ada.GetByName("MaxHealth"))
}
