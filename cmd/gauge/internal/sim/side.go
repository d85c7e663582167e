package sim

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/choice"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/authoring/standin"
)

// A Side is rules that are known to load, and the script to play under them.
type Side struct {
	// Name tells it from the side that it is compared with.
	Name string
	// Layers are loaded in turn, so a later one replaces the rules that it shares with an earlier one.
	Layers []*rulefile.Set
	Script []document.Text
	Space  *choice.Space
	// Build holds the options that were chosen for all runs.
	Build choice.Build

	// commands has each line of the script and of the choices, parsed.
	commands map[document.Text]*script.Command
}

// NewSide returns a side, or the problems that keep it from loading. It passes warn what the load warns of.
func NewSide(layers []*rulefile.Set, lines []document.Text, choices []rulefile.Choice, warn func(document.Problem)) (*Side, []document.Problem) {
	all := rulefile.Set{Script: lines, Choices: choices}
	for _, layer := range layers {
		all.Rules.Constants = append(all.Rules.Constants, layer.Rules.Constants...)
		all.Rules.Effects = slices.DeleteFunc(all.Rules.Effects, definedIn(layer))
		all.Rules.Effects = append(all.Rules.Effects, layer.Rules.Effects...)
	}
	space, problems := choice.Read(&all)
	s := &Side{Layers: layers, Script: lines, Space: space, commands: map[document.Text]*script.Command{}}
	for _, line := range slices.Concat(lines, space.Lines) {
		command, _ := script.Parse(line)
		s.commands[line] = &command
		line.Position() // a text works out its places when first asked, which workers must not race for
	}
	_, unusable := s.load(nil, warn)
	return s, layers[0].Sort(append(problems, unusable...))
}

func definedIn(set *rulefile.Set) func(gauge.EffectSpec) bool {
	names := map[string]bool{}
	for _, effect := range set.Rules.Effects {
		names[effect.Name] = true
	}
	return func(effect gauge.EffectSpec) bool { return names[effect.Name] }
}

// load returns a new engine's runner, with the rules loaded under a build's constants.
func (s *Side) load(build choice.Build, warn func(document.Problem)) (*script.Runner, []document.Problem) {
	runner := script.New(gauge.New(), io.Discard, warn)
	problems := runner.Declare(slices.Concat(s.Script, s.Space.Lines))
	for _, layer := range s.Layers {
		rules := *build.Rules(layer)
		rules.Script = nil
		rules.Choices = nil
		if len(problems) > 0 {
			return runner, rules.Check(runner.Engine(), problems...)
		}
		problems = runner.Load(&rules)
	}
	if len(problems) > 0 || len(s.Layers) == 1 {
		return runner, problems
	}
	// A layer that builds on another is read again from its files, which brings back its own constants.
	if err := runner.Engine().LoadRules(gauge.Rules{Constants: constantsOf(build)}); err != nil {
		problems = append(problems, s.Layers[0].Place("").Problem(err))
	}
	standin.Refresh(runner.Engine())
	return runner, problems
}

func constantsOf(build choice.Build) []gauge.Constant {
	var constants []gauge.Constant
	for _, name := range slices.Sorted(maps.Keys(build)) {
		if option := build[name]; option.SetsConstant {
			constants = append(constants, gauge.Constant{Name: name, Value: gauge.Number(option.Value)})
		}
	}
	return constants
}

// A Variant is one way in which runs are played.
type Variant struct {
	// Label tells it from the others in a message. It is blank for the only one.
	Label string
	// Measures names each print of the script.
	Measures []string

	side     *Side
	build    choice.Build
	commands []*script.Command
	// constants spells out those of the build. Variants that agree in them can share an engine.
	constants string
	settings  []setting
	weight    *Weight
	isTallied bool
}

// Variant returns the side with some further options chosen.
func (s *Side) Variant(more choice.Build) *Variant {
	v := &Variant{side: s, build: choice.Build{}}
	maps.Copy(v.build, s.Build)
	maps.Copy(v.build, more)
	for _, constant := range constantsOf(v.build) {
		v.constants += fmt.Sprintf("%q=%s ", constant.Name, constant.Value)
	}
	for _, line := range s.Space.Script(s.Script, v.build) {
		v.commands = append(v.commands, s.commands[line])
	}
	v.Measures = measuresOf(v.commands)
	return v
}

// describe names one run of the variant.
func (v *Variant) describe(run uint64) string {
	if v.Label == "" {
		return fmt.Sprintf("run %d", run)
	}
	return fmt.Sprintf("run %d with %s", run, v.Label)
}

func isMeasure(c *script.Command) bool { return c.Verb.Name == "print" && !c.MustFail }

// measuresOf returns the name of each print. One that is taken gets a number.
func measuresOf(commands []*script.Command) []string {
	var names []string
	taken, repeats := map[string]bool{}, map[string]int{}
	for _, c := range commands {
		if !isMeasure(c) {
			continue
		}
		given := notation.Unquote(c.Name.Value)
		if given == "" {
			given = c.Entity.Value + " " + c.Body.Value
		}
		name := given
		for taken[name] {
			repeats[given]++
			name = fmt.Sprintf("%s (%d)", given, repeats[given]+1)
		}
		taken[name] = true
		names = append(names, name)
	}
	return names
}

// Spawns returns the names of the entities that the script spawns.
func (v *Variant) Spawns() []string {
	var names []string
	for _, c := range v.commands {
		if c.Verb.Name == "spawn" && !c.MustFail {
			names = append(names, notation.Unquote(c.Entity.Value))
		}
	}
	return names
}

// notable returns the attributes that are surely no scratch: those with a bound, and those that the script looks at.
func (v *Variant) notable() map[string]bool {
	names := map[string]bool{}
	for _, layer := range v.side.Layers {
		for _, template := range layer.Rules.Templates {
			for _, attribute := range template.Attributes {
				if attribute.Min.String() != "" || attribute.Max.String() != "" {
					names[attribute.Name] = true
				}
			}
		}
	}
	for _, c := range v.commands {
		if isMeasure(c) || c.Verb.Name == "tick" {
			for _, name := range Words(c.Body.Value) {
				names[name] = true
			}
		}
	}
	return names
}

// Words returns whatever could be a name in a line of a script.
func Words(line string) []string {
	var words []string
	for line != "" {
		name, length := expr.ScanName(line)
		if length > 0 {
			words = append(words, strings.TrimSpace(name))
		}
		line = line[max(length, 1):]
	}
	return words
}
