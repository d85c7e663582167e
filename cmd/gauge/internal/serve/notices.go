package serve

import (
	"strings"

	"golang.org/x/text/transform"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/inspector"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// excerptReach is how many characters of a line are shown on each side of a problem.
const excerptReach = 80

// notices gives each problem the line it is about.
func notices(files rulefile.Snapshot, problems []document.Problem, warning bool) (all []inspector.Notice) {
	lines := map[string][]string{}
	for _, p := range problems {
		if lines[p.File] == nil {
			text, _, _ := transform.Bytes(document.Decoder(), files.File(p.File).Data) // what cannot be decoded has no excerpt
			lines[p.File] = strings.Split(string(text), "\n")
		}
		notice := inspector.Notice{Warning: warning, File: p.File, Line: p.Line, Column: p.Column, Message: p.Err.Error()}
		if p.Line >= 1 && p.Line <= len(lines[p.File]) {
			line := []rune(strings.TrimSuffix(lines[p.File][p.Line-1], "\r"))
			at := min(max(p.Column-1, 0), len(line))
			notice.Before, notice.After = string(line[max(at-excerptReach, 0):at]), string(line[at:min(at+excerptReach, len(line))])
		}
		all = append(all, notice)
	}
	return all
}
