package inspector

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"io"
	"net/http"
	"strings"
)

var (
	//go:embed page/index.html
	markup string
	//go:embed page/style.css
	style string
	//go:embed page/dom.js
	domScript string
	//go:embed page/plot.js
	plotScript string
	//go:embed page/graph.js
	graphScript string
	//go:embed page/panels.js
	panelsScript string
	//go:embed page/actions.js
	actionsScript string
	//go:embed page/log.js
	logScript string
	//go:embed page/app.js
	appScript string
)

// A page is the whole inspector in one document, with the policy that lets
// just its own script and style run.
type page struct{ html, policy string }

func buildPage() page {
	// A browser hashes the text with bare line feeds, whatever git checked out.
	unix := strings.NewReplacer("\r\n", "\n")
	css, js := unix.Replace(style), unix.Replace(domScript+plotScript+graphScript+panelsScript+actionsScript+logScript+appScript)
	return page{
		html: strings.NewReplacer("/*style*/", css, "/*script*/", js).Replace(markup),
		policy: "default-src 'none'; script-src " + digest(js) + "; style-src " + digest(css) +
			"; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'" +
			"; require-trusted-types-for 'script'; trusted-types 'none'",
	}
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

func (in *Inspector) servePage(w http.ResponseWriter, _ *http.Request) error {
	p := in.page()
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", p.policy)
	_, _ = io.WriteString(w, p.html) // fails only if the browser has gone
	return nil
}
