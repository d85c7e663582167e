package sim

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/vary"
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
	if err := c.check(j.Side, j.Weights); err != nil {
		return nil, err
	}
	if j.Against != nil {
		if err := c.check(j.Against, nil); err != nil {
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

	// The rest is about the side at hand.
	side    *Side
	engine  *gauge.Engine
	spawned map[string]gauge.Attributes
}

func (c *checker) warn(warning error) {
	if warning != nil && !slices.ContainsFunc(c.warnings, func(w error) bool { return w.Error() == warning.Error() }) {
		c.warnings = append(c.warnings, warning)
	}
}

func (c *checker) check(side *Side, weights []Weight) error {
	if len(weights)+len(c.job.Varied) == 0 {
		return nil
	}
	runner, problems := side.load(side.Build, func(document.Problem) {})
	c.side = side
	c.engine = runner.Engine()
	if len(problems) > 0 || !c.spawn(runner) {
		return nil // the first run says what is wrong
	}
	for _, r := range c.job.Varied {
		if err := c.varied(r); err != nil {
			return fmt.Errorf("--vary %s: %w", r.Name, err)
		}
	}
	for _, w := range weights {
		if err := c.weight(w); err != nil {
			return fmt.Errorf("--weigh %s: %w", w.Name, err)
		}
	}
	return nil
}

// spawn makes each entity of the script once, and reports whether that worked.
func (c *checker) spawn(runner *script.Runner) bool {
	c.spawned = map[string]gauge.Attributes{}
	for _, shared := range c.side.Variant(nil).commands {
		command := *shared
		name := notation.Unquote(command.Entity.Value)
		if _, again := c.spawned[name]; command.Verb.Name != "spawn" || command.MustFail || again {
			continue
		}
		if runner.Do(&command) != nil {
			return false
		}
		c.spawned[name], _ = c.engine.ByOwner(name)
	}
	return true
}

func (c *checker) find(name string) (gauge.Attributes, error) {
	entity, ok := c.spawned[name]
	if !ok {
		return entity, fmt.Errorf("the script spawns no entity %q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(c.spawned))))
	}
	return entity, nil
}

func (c *checker) varied(r vary.Range) error {
	s := newSetting(r.Name, 0)
	if c.side.Space.IsConstant(s.attribute) {
		return c.variedConstant(s)
	}
	if s.entity != "" {
		if _, err := c.find(s.entity); err != nil {
			return err
		}
	}
	var known []string
	found := false
	for _, name := range slices.Sorted(maps.Keys(c.spawned)) {
		entity := c.spawned[name]
		known = append(known, entity.Names()...)
		if s.concerns(entity) {
			found = true
			if err := c.variedBase(entity, s.attribute, r.Values); err != nil {
				return err
			}
		}
	}
	if found {
		return nil
	}
	if _, mentioned := c.engine.FindID(s.attribute); mentioned {
		return fmt.Errorf("no entity is spawned with an attribute %q; to create it, write ENTITY:%s", s.attribute, r.Name)
	}
	for _, constant := range c.engine.Rules().Constants {
		known = append(known, constant.Name)
	}
	return fmt.Errorf("the rules have no attribute or constant %q%s", s.attribute, suggest.Hint(s.attribute, known))
}

func (c *checker) variedConstant(s setting) error {
	if s.entity != "" {
		return fmt.Errorf("%s is a constant, which is the same for every entity; write --vary %[1]s=FROM..TO", s.attribute)
	}
	if _, chosen := c.side.Build[s.attribute]; chosen {
		return errors.New("--choose sets it too; give only one of the two")
	}
	return nil
}

func (c *checker) variedBase(entity gauge.Attributes, attribute string, bases []float64) error {
	warning, err := vary.Check(entity, attribute)
	c.warn(warning)
	if err != nil {
		return err
	}
	for _, base := range bases {
		warning, err = vary.Set(entity, attribute, base)
		if warning != nil || err != nil {
			c.warn(warning)
			return err
		}
	}
	return nil
}

func (c *checker) weight(w Weight) error {
	entity, err := c.find(w.entity)
	if err != nil {
		return err
	}
	name := w.modifier.Attribute
	if c.side.Space.IsConstant(name) {
		return fmt.Errorf("%s is a constant; to try other values of it, write --vary %[1]s=FROM..TO", name)
	}
	if _, mentioned := c.engine.FindID(name); !mentioned && !c.scriptMentions(name) {
		c.warn(fmt.Errorf("nothing mentions %q, so it weighs 0%s", name, suggest.Hint(name, entity.Names())))
	}
	_, err = entity.Add(weightSource, w.modifier)
	return err
}

func (c *checker) scriptMentions(name string) bool {
	return slices.ContainsFunc(c.side.Variant(nil).commands, func(command *script.Command) bool {
		return slices.Contains(Words(command.Text.Value), name)
	})
}

func (c *checker) sharedMeasures() error {
	ours, theirs := c.job.Side.Variant(nil).Measures, c.job.Against.Variant(nil).Measures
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
