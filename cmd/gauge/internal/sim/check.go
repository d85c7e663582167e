package sim

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/vary"
	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// Check tries the job's weights and varied bases on the entities that its
// scripts spawn, so that a slip in a flag is not measured as "no effect".
func (j *Job) Check() (warnings []error, err error) {
	c := checker{job: j}
	if err := c.build(&j.Build, j.Weights); err != nil {
		return nil, err
	}
	if j.Against != nil {
		if err := c.build(j.Against, nil); err != nil {
			return nil, fmt.Errorf("in the files of --against: %w", err)
		}
		if err := c.sharedMeasures(); err != nil {
			return nil, err
		}
	}
	return c.warnings, nil
}

type checker struct {
	job      *Job
	warnings []error
}

func (c *checker) warn(warning error) {
	if warning != nil && !slices.ContainsFunc(c.warnings, func(w error) bool { return w.Error() == warning.Error() }) {
		c.warnings = append(c.warnings, warning)
	}
}

func (c *checker) build(b *Build, weights []Weight) error {
	if len(weights)+len(c.job.Varied) == 0 {
		return nil
	}
	runner := script.New(gauge.New(), io.Discard, func(document.Problem) {})
	runner.Load(b.Rules)
	spawned := map[string]gauge.Attributes{}
	for _, command := range script.ParseAll(b.Script) {
		name := notation.Unquote(command.Entity.Value)
		if _, again := spawned[name]; command.Verb.Name != "spawn" || command.MustFail || again {
			continue
		}
		if runner.Do(&command) != nil {
			return nil // the first run says what is wrong
		}
		spawned[name], _ = runner.Engine().ByOwner(name)
	}
	for _, r := range c.job.Varied {
		if err := c.varied(r, spawned); err != nil {
			return fmt.Errorf("--vary %s: %w", r.Name, err)
		}
	}
	for _, w := range weights {
		if err := c.weight(w, spawned, b); err != nil {
			return fmt.Errorf("--weigh %s: %w", w.Name, err)
		}
	}
	return nil
}

func find(name string, spawned map[string]gauge.Attributes) (gauge.Attributes, error) {
	entity, ok := spawned[name]
	if !ok {
		return entity, fmt.Errorf("the script spawns no entity %q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(spawned))))
	}
	return entity, nil
}

func (c *checker) varied(r vary.Range, spawned map[string]gauge.Attributes) error {
	s := newSetting(r.Name)
	if s.entity != "" {
		if _, err := find(s.entity, spawned); err != nil {
			return err
		}
	}
	var known []string
	found := false
	for _, name := range slices.Sorted(maps.Keys(spawned)) {
		entity := spawned[name]
		if known = append(known, entity.Names()...); !s.concerns(entity) {
			continue
		}
		found = true
		warning, err := vary.Check(entity, s.attribute)
		c.warn(warning)
		warning = nil
		for i := 0; i < len(r.Bases) && err == nil && warning == nil; i++ {
			warning, err = vary.Set(entity, s.attribute, r.Bases[i])
		}
		if c.warn(warning); err != nil {
			return err
		}
	}
	if !found {
		return fmt.Errorf("no entity is spawned with an attribute %q%s; to create it, write ENTITY:%s", s.attribute, suggest.Hint(s.attribute, known), r.Name)
	}
	return nil
}

func (c *checker) weight(w Weight, spawned map[string]gauge.Attributes, b *Build) error {
	entity, err := find(w.entity, spawned)
	if err != nil {
		return err
	}
	name := w.modifier.Attribute
	if !script.ReadsAttribute(entity.Engine(), expr.Ref{Name: name}) {
		return fmt.Errorf("%s is a constant; to try another value of it, use --against", name)
	}
	if _, mentioned := entity.Engine().FindID(name); !mentioned && !b.mentions(name) {
		c.warn(fmt.Errorf("nothing mentions %q, so it weighs 0%s", name, suggest.Hint(name, entity.Names())))
	}
	_, err = entity.Add(weightSource, w.modifier)
	return err
}

func (b *Build) mentions(name string) bool {
	return slices.ContainsFunc(b.Script, func(line document.Text) bool { return strings.Contains(line.Value, name) })
}

func (c *checker) sharedMeasures() error {
	ours, theirs := c.job.Build.measures(), c.job.Against.measures()
	shared := 0
	for _, name := range ours {
		if slices.Contains(theirs, name) {
			shared++
		} else {
			c.warn(fmt.Errorf("the files of --against have no measure %q%s", name, suggest.Hint(name, theirs)))
		}
	}
	if shared == 0 {
		return errors.New(`the files of --against have no measure of the same name; name them alike with "print E FORMULA as NAME"`)
	}
	return nil
}
