package serve

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// maxProblems is how many errors, and how many warnings, are shown.
const maxProblems = 50

// A world is an engine with the entities that some files describe.
type world struct {
	runner *script.Runner
	faults faults
	origin
}

// An origin is the part of a world that a hot reload replaces.
type origin struct {
	files rulefile.Snapshot
	set   *rulefile.Set
	// start holds the bases as they were when the script ended.
	start bases
	// remarks are the warnings about the files, which hold for as long as those do.
	remarks []document.Problem
}

// build makes a world from files, or returns their errors and an empty one.
func build(from rulefile.Snapshot) (*world, []document.Problem) {
	w := &world{origin: origin{files: from, set: rulefile.Read(from.Source())}}
	w.runner = script.New(gauge.New(), io.Discard, w.remark)
	if problems := w.runner.Load(w.set); len(problems) > 0 {
		w.set = rulefile.Read()
		return w, problems[:min(len(problems), maxProblems)]
	}
	var at document.Text
	w.engine().SetReportHandler(func(r gauge.Report) {
		if !w.faults.suspect(r) {
			w.remark(at.Problem(errors.New(r.String())))
		}
	})
	// Trying other numbers is bound to break an expect, so the script goes on past a failure.
	for line := range slices.Chunk(w.set.Script, 1) {
		at = line[0]
		if problem := (document.Problem{}); errors.As(w.runner.Run(line), &problem) {
			w.remark(problem)
		}
	}
	if w.engine().Stats().Entities == 0 {
		for _, spec := range w.set.Rules.Templates {
			at = w.set.PlaceAttribute(spec.Name, "")
			if err := w.spawn(spec.Name); err != nil {
				w.remark(at.Problem(err))
			}
		}
	}
	w.engine().SetReportHandler(w.report)
	w.update(0)
	w.start = w.bases()
	return w, nil
}

// buildChecked is build for a world that will be shown, with the warnings of gauge check.
func buildChecked(from rulefile.Snapshot) (*world, []document.Problem) {
	w, problems := build(from)
	if len(problems) == 0 {
		w.lint()
	}
	return w, problems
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

func (w *world) update(dt time.Duration) {
	if _, w.faults.stuck = w.engine().Update(dt); w.faults.stuck != nil {
		_, _ = w.engine().Update(0) // time is stuck, but the page can still say why
	}
}
