package inspector

import "net/http"

// A Script is what plays a world that was made from rule files. Its methods are
// called inside an Update, so Restart and Skip must put off their work.
type Script interface {
	Progress() Progress
	// Restart starts afresh from the files.
	Restart()
	// Skip lets all the time pass that the script is waiting for, as fast as it can.
	Skip()
}

// Progress says where a script stands.
type Progress struct {
	// Line is the one that waits for time, at Place. It is blank once the script has ended.
	Line  string `json:"line"`
	Place string `json:"place"`
	// Wait, in seconds, or else Steps is what that line has left.
	Wait  float64 `json:"wait"`
	Steps int     `json:"steps"`
}

// serveScript returns the handler of a request that calls one method of the script.
func (in *Inspector) serveScript(method func(Script)) func(http.ResponseWriter, *http.Request) error {
	return func(_ http.ResponseWriter, r *http.Request) error {
		if in.script == nil {
			return refusal{http.StatusNotFound, "there is no script"}
		}
		return in.queue.do(r.Context(), func() error {
			method(in.script)
			return nil
		})
	}
}
