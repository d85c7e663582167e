package inspector

import (
	"fmt"
	"mime"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
)

// hosts is the set of names allowed besides loopback. Checking the Host keeps
// out a web page whose own name has been pointed at this machine.
type hosts map[string]bool

func newHosts(names []string) hosts {
	h := hosts{}
	for _, name := range names {
		h[hostName(name)] = true
	}
	delete(h, "")
	return h
}

// hostName returns one spelling of a host, without its port.
func hostName(host string) string {
	if _, err := netip.ParseAddr(host); err != nil {
		host = (&url.URL{Host: host}).Hostname()
	}
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().String()
	}
	return strings.TrimSuffix(strings.ToLower(host), ".")
}

func isLoopback(name string) bool {
	address, err := netip.ParseAddr(name)
	return err == nil && address.IsLoopback() || name == "localhost" || strings.HasSuffix(name, ".localhost")
}

// admit refuses a foreign Host, and whatever another origin asks for except
// following a link to the page, which shows that origin nothing.
func (h hosts) admit(r *http.Request, isPage bool) error {
	if name := hostName(r.Host); !isLoopback(name) && !h[name] {
		return refusal{http.StatusForbidden, fmt.Sprintf(
			"the inspector does not answer to the host %.80q; open it as localhost, or allow that name with Options.Hosts or gauge serve --host", name)}
	}
	// The browser's own verdict comes first, since a proxy may have changed the Host's port.
	switch r.Header.Get("Sec-Fetch-Site") {
	case "none", "same-origin":
		return nil
	case "":
		return sameOrigin(r)
	}
	if isPage && r.Header.Get("Sec-Fetch-Dest") == "document" {
		return nil
	}
	return refusal{http.StatusForbidden, foreign}
}

const foreign = "the inspector refuses requests from other origins"

// sameOrigin judges a request without Sec-Fetch-Site, which browsers send only over HTTPS and to localhost.
func sameOrigin(r *http.Request) error {
	for _, origin := range r.Header.Values("Origin") {
		if u, err := url.Parse(origin); err != nil || !strings.EqualFold(u.Host, r.Host) {
			return refusal{http.StatusForbidden, fmt.Sprintf(
				"%s, and %.80q is not %.80q; a proxy must pass Host on with its port (in nginx, $http_host)", foreign, origin, r.Host)}
		}
	}
	return nil
}

// admitWrite asks for JSON, which no browser sends across origins without leave.
func (in *Inspector) admitWrite(r *http.Request) error {
	if !in.writable {
		return refusal{http.StatusForbidden, "the inspector is read-only"}
	}
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return refusal{http.StatusUnsupportedMediaType, "send application/json"}
	}
	return nil
}
