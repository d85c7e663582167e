package serve

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/lint"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/script"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// maxProblems is how many errors, and how many warnings, are shown.
const maxProblems = 50

// A world is an engine with the entities that some files describe.
type world struct {
	runner *script.Runner
	origin
}

// An origin is the part of a world that a hot reload replaces.
type origin struct {
	files files
	set   *rulefile.Set
	// showcase is set if the script made no entity, so that there is one of each template.
	showcase bool
	// start holds the bases as they were when the script ended.
	start    map[baseOf]float64
	warnings []document.Problem
}

type baseOf struct{ owner, attribute string }

// build makes a world from files, or returns their errors and an empty one.
func build(from files) (*world, []document.Problem) {
	w := &world{origin: origin{files: from, set: rulefile.Read(from.source)}}
	w.runner = script.New(gauge.New(), io.Discard, w.warn)
	if problems := w.runner.Load(w.set); len(problems) > 0 {
		w.set = rulefile.Read()
		return w, problems[:min(len(problems), maxProblems)]
	}
	for _, warning := range lint.Check(w.set).Warnings {
		w.warn(warning)
	}
	// Trying other numbers is bound to break an expect, so the script goes on past a failure.
	for line := range slices.Chunk(w.set.Script, 1) {
		if problem := (document.Problem{}); errors.As(w.runner.Run(line), &problem) {
			w.warn(problem)
		}
	}
	if w.showcase = w.engine().Stats().Entities == 0; w.showcase {
		w.spawnEachTemplate()
	}
	w.engine().SetReportHandler(w.report)
	w.update(0)
	w.start = w.bases()
	return w, nil
}

func (w *world) engine() *gauge.Engine { return w.runner.Engine() }

func (w *world) update(dt time.Duration) {
	if _, err := w.engine().Update(dt); err != nil {
		w.warn(w.set.Place("").Problem(err))
		_, _ = w.engine().Update(0) // time is stuck, but the page can still say why
	}
}

// report places a report, once the script is over, at the attribute that it is about.
func (w *world) report(r gauge.Report) {
	template := cmp.Or(r.Entity.Template().Name(), r.Subject)
	w.warn(w.set.PlaceAttribute(template, r.Attribute).Problem(fmt.Errorf("%s: %w", strings.Trim(r.Subject+": "+r.Attribute, ": "), r.Err)))
}

func (w *world) warn(p document.Problem) {
	gist := p.Err
	if errors.Is(gist, gauge.ErrCycle) { // every entity of a template has its cycle
		gist = cmp.Or(errors.Unwrap(gist), gist)
	}
	same := func(other document.Problem) bool { return strings.HasSuffix(other.Err.Error(), gist.Error()) }
	if len(w.warnings) < maxProblems && !slices.ContainsFunc(w.warnings, same) {
		w.warnings = append(w.warnings, p)
	}
}

func (w *world) spawnEachTemplate() {
	for _, spec := range w.set.Rules.Templates {
		place := w.set.PlaceAttribute(spec.Name, "")
		w.runner.At(place)
		template, _ := w.engine().Template(spec.Name)
		a, err := w.engine().Spawn(template)
		if err == nil {
			err = a.SetOwner(spec.Name)
		}
		if err != nil {
			w.warn(place.Problem(err))
		}
	}
}

func (w *world) bases() map[baseOf]float64 {
	bases := map[baseOf]float64{}
	for a := range w.engine().Each {
		for _, name := range a.Names() {
			bases[baseOf{a.Owner(), name}] = a.Base(w.engine().ID(name))
		}
	}
	return bases
}
