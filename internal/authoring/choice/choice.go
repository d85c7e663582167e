// Package choice gives meaning to the choices of a rule file. A build is one
// option for each choice. An option is some script lines, which "choose NAME"
// runs, or else a value for a constant.
package choice

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// ErrUnknown marks a name that is no choice.
var ErrUnknown = errors.New("unknown choice")

// A Space is all that a rule set leaves to be chosen.
type Space struct {
	Choices []Choice
	// Lines has each line that any option can run, once.
	Lines []document.Text

	places    map[string]int // in Choices, by name
	constants map[string]bool
}

// A Choice has at least one option.
type Choice struct {
	Name    string
	At      document.Text
	Options []Option
	// takesSeveral is set if each option is several effects, whose order in its name does not matter.
	takesSeveral bool
}

// An Option is one way to make a choice.
type Option struct {
	Name  string
	Lines []document.Text
	// Value is for the constant of the choice's name, if SetsConstant is set.
	Value        float64
	SetsConstant bool
}

// Constant returns the option that gives a constant a value.
func Constant(value float64) Option {
	return Option{Name: num.Format(value), Value: value, SetsConstant: true}
}

// A Build gives options by the name of their choice. A choice that it leaves out
// has its first option, and a constant keeps its own value.
type Build map[string]Option

// Pick reads flags of the form NAME=OPTION. A constant takes any number.
func (s *Space) Pick(flags []string) (Build, error) {
	build := Build{}
	for _, flag := range flags {
		name, option, err := s.pick(flag)
		if _, again := build[name]; again {
			err = fmt.Errorf("%s is chosen twice", name)
		}
		if err != nil {
			return nil, fmt.Errorf("--choose %s: %w", flag, err)
		}
		build[name] = option
	}
	return build, nil
}

func (s *Space) pick(flag string) (name string, option Option, err error) {
	before, after, found := document.Typed("", 1, flag).Cut('=')
	if !found {
		return "", Option{}, errors.New("write NAME=OPTION, as in ring=haste")
	}
	name = notation.Unquote(before.Value)
	if s.constants[name] {
		value, err := notation.Number(after.Value)
		return name, Constant(value), err
	}
	c, err := s.Find(name)
	if err != nil {
		return "", Option{}, err
	}
	option, err = c.find(notation.Unquote(after.Value))
	return name, option, err
}

// Find returns the choice of a name.
func (s *Space) Find(name string) (*Choice, error) {
	if i, ok := s.places[name]; ok {
		return &s.Choices[i], nil
	}
	return nil, fmt.Errorf("%w %q%s", ErrUnknown, notation.Short(name), suggest.Hint(name, s.Names()))
}

// Names returns the names of the choices.
func (s *Space) Names() []string {
	names := make([]string, len(s.Choices))
	for i, c := range s.Choices {
		names[i] = c.Name
	}
	return names
}

// IsConstant reports whether the rules have a constant of a name.
func (s *Space) IsConstant(name string) bool { return s.constants[name] }

func (c *Choice) find(name string) (Option, error) {
	var names []string
	for _, option := range c.Options {
		if option.Name == name || c.takesSeveral && slices.Equal(members(option.Name), members(name)) {
			return option, nil
		}
		names = append(names, option.Name)
	}
	hint := suggest.Hint(name, names)
	if hint == "" {
		hint = "; it has " + notation.Short(strings.Join(names, ", "))
	}
	return Option{}, fmt.Errorf("%s has no option %q%s", c.Name, notation.Short(name), hint)
}

func members(name string) []string {
	names := strings.FieldsFunc(name, func(r rune) bool { return r == '+' || r == ',' || r == ' ' })
	slices.Sort(names)
	return names
}

// In returns the option that is in force in a build.
func (c *Choice) In(build Build) Option {
	if option, ok := build[c.Name]; ok {
		return option
	}
	return c.Options[0]
}

// Rules returns the set with the build's constants.
func (b Build) Rules(set *rulefile.Set) *rulefile.Set {
	if len(b) == 0 {
		return set
	}
	changed := *set
	changed.Rules.Constants = slices.Clone(set.Rules.Constants)
	for i, constant := range changed.Rules.Constants {
		if option := b[constant.Name]; option.SetsConstant {
			changed.Rules.Constants[i].Value = gauge.Number(option.Value)
		}
	}
	return &changed
}
