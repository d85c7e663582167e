package serve

import (
	"io"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/authoring/xlsx"
)

// maxProblems is how many errors, and how many warnings, are shown.
const maxProblems = 50

// skipFor is how long one tick may spend on skipping.
const skipFor = 50 * time.Millisecond

// A world is an engine with the entities that some files describe.
type world struct {
	runner   *script.Runner
	playback *script.Playback
	// skipping is set from a click on Skip until the line that waited is done.
	skipping bool
	faults   faults
	// born is the files that the world was made from, before any hot reload.
	born rulefile.Snapshot
	origin
}

// An origin is the part of a world that a hot reload replaces.
type origin struct {
	files rulefile.Snapshot
	set   *rulefile.Set
	// script is the set's, with the lines of each choice in place.
	script []document.Text
	// start holds the bases, and owners the entities, as they were when the script first waited for time.
	start  bases
	owners []string
	// remarks are the warnings about the files, which hold for as long as those do.
	remarks []document.Problem
}

// load makes a world that has not begun. If the files have errors, it has no rules.
func load(from rulefile.Snapshot, chosen []string) (*world, []document.Problem) {
	w := &world{born: from, origin: origin{files: from, set: xlsx.ReadRules(from.Source())}}
	w.runner = script.New(gauge.New(), io.Discard, w.remark)
	w.runner.Chosen = chosen
	problems := w.runner.Load(w.set)
	if len(problems) > 0 {
		w.set = rulefile.Read()
	} else {
		w.script = w.runner.Expand(w.set.Script)
	}
	// Trying other numbers is bound to break an expect, so a failure is only a warning.
	w.playback = w.runner.Playback(w.script, w.remark)
	w.engine().SetReportHandler(w.report)
	return w, problems[:min(len(problems), maxProblems)]
}

// begin plays the script up to the first line that waits for time.
func (w *world) begin() {
	w.update(0)
	if w.engine().Stats().Entities == 0 && !slices.ContainsFunc(w.playback.Rest(), isSpawn) {
		for _, spec := range w.set.Rules.Templates {
			if err := w.spawn(spec.Name); err != nil {
				w.remark(w.set.PlaceAttribute(spec.Name, "").Problem(err))
			}
		}
		w.update(0)
	}
	w.start = w.bases()
	w.owners = w.runner.Names()
}

func isSpawn(line document.Text) bool {
	command, _ := script.Parse(line)
	return command.Verb.Name == "spawn"
}

func (w *world) engine() *gauge.Engine { return w.runner.Engine() }

// spawn makes an entity that is named after its template.
func (w *world) spawn(name string) error {
	template, _ := w.engine().Template(name)
	a, err := w.engine().Spawn(template)
	if err != nil {
		return err
	}
	return a.SetOwner(name)
}

// skip goes on skipping for a moment, after which the page has its turn.
func (w *world) skip() {
	for end := time.Now().Add(skipFor); w.skipping && time.Now().Before(end); {
		w.skipping = !w.playback.Hurry()
	}
}

func (w *world) update(dt time.Duration) {
	w.faults.stuck = w.playback.Pass(dt)
	if w.faults.stuck != nil {
		_, _ = w.engine().Update(0) // time is stuck, but the page can still say why
	}
}
