package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/combatlog"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/report"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// replayFlags say which run to replay, and how to narrow its log.
type replayFlags struct {
	run             uint64
	entities, rules []string
	from, to        string
}

func (f *replayFlags) define(flags *pflag.FlagSet) {
	flags.Uint64Var(&f.run, "replay", 0, "play only the run of this `NUMBER`, and print its log")
	flags.StringArrayVar(&f.entities, "entity", nil, "narrow the log to what involves the entity of this `NAME`; may be repeated")
	flags.StringArrayVar(&f.rules, "rule", nil, "narrow the log to the ability, effect, instant or trigger of this `NAME`; may be repeated")
	flags.StringVar(&f.from, "from", "", "start the log at this `TIME`")
	flags.StringVar(&f.to, "to", "", "end the log at this `TIME`")
}

func (f *replayFlags) filter(side *sim.Side, v *sim.Variant) (combatlog.Filter, error) {
	filter := combatlog.Filter{Entities: composed(f.entities), Rules: composed(f.rules)}
	var badFrom, badTo error
	filter.From, badFrom = seconds("--from", f.from, 0)
	filter.To, badTo = seconds("--to", f.to, math.Inf(1))
	if badFrom == nil && badTo == nil && filter.To < filter.From {
		badTo = errors.New("--to lies before --from")
	}
	return filter, errors.Join(badFrom, badTo,
		checkKnown("--entity", "the script spawns no entity", filter.Entities, v.Spawns()),
		checkKnown("--rule", "no rule is called", filter.Rules, ruleNames(side)))
}

func seconds(flag, text string, otherwise float64) (float64, error) {
	if text == "" {
		return otherwise, nil
	}
	duration, err := notation.Duration(text)
	if err != nil {
		return 0, fmt.Errorf("in %s, %w", flag, err)
	}
	return float64(duration) / 1e9, nil
}

func checkKnown(flag, lack string, names, known []string) error {
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("%s: %s %q%s", flag, lack, name, suggest.Hint(name, known))
		}
	}
	return nil
}

// ruleNames returns all that a record of the log can have.
func ruleNames(side *sim.Side) []string {
	var names []string
	add := func(name string, triggers []gauge.Trigger) {
		names = append(names, name)
		for _, trigger := range triggers {
			if trigger.Name != "" {
				names = append(names, trigger.Name)
			}
		}
	}
	for _, layer := range side.Layers {
		for _, template := range layer.Rules.Templates {
			add(template.Name, template.Triggers)
		}
		for _, effect := range layer.Rules.Effects {
			add(effect.Name, effect.Triggers)
		}
		for _, instant := range layer.Rules.Instants {
			add(instant.Name, nil)
		}
		for _, ability := range layer.Rules.Abilities {
			add(ability.Name, nil)
		}
	}
	return names
}

func (s *simulation) replay(f *replayFlags, format string) error {
	if format == "html" {
		return s.replayAsPage(f.run)
	}
	v := s.job.Telling(f.run)
	filter, err := f.filter(s.job.Side, v)
	if err != nil {
		return err
	}
	narrowed := func(take func(combatlog.Record)) func(combatlog.Record) {
		return combatlog.WithoutIdlePeriods(filter.Narrow(take))
	}
	if format == "json" {
		err = s.replayAsJSON(v, f.run, narrowed)
	} else {
		err = s.replayAsText(v, f.run, narrowed)
	}
	var failure sim.Failure
	if errors.As(err, &failure) {
		return s.fail(exitFailed, failure.Problem)
	}
	return s.failWith(exitUnusable, err)
}

// A narrowing stands between a log and what takes its records.
type narrowing func(take func(combatlog.Record)) func(combatlog.Record)

func (s *simulation) replayAsText(v *sim.Variant, run uint64, narrowed narrowing) error {
	if v.Label != "" {
		fmt.Fprintf(s.stdout, "# run %d with %s\n", run, notation.Printable(v.Label))
	}
	return s.job.Replay(v, run, sim.Watcher{
		Warn: s.warn,
		Attach: func(runner *script.Runner) {
			runner.Out = s.stdout
			combatlog.Follow(runner, narrowed(combatlog.Printer(s.stdout, runner.Engine())))
		},
		Measured: func(name string, x float64) {
			fmt.Fprintf(s.stdout, "%s = %s\n", notation.Printable(name), num.Format(x))
		},
	})
}

func (s *simulation) replayAsJSON(v *sim.Variant, run uint64, narrowed narrowing) error {
	out := struct {
		Run      uint64             `json:"run"`
		With     string             `json:"with,omitempty"`
		Measures []combatlog.Named  `json:"measures"`
		Log      []combatlog.Record `json:"log"`
	}{run, v.Label, []combatlog.Named{}, []combatlog.Record{}}
	failed := s.job.Replay(v, run, sim.Watcher{
		Warn: s.warn,
		Attach: func(runner *script.Runner) {
			combatlog.Follow(runner, narrowed(func(r combatlog.Record) { out.Log = append(out.Log, r) }))
		},
		Measured: func(name string, x float64) {
			out.Measures = append(out.Measures, combatlog.Named{Name: name, Value: x})
		},
	})
	return errors.Join(report.Indented(s.stdout, out), failed)
}

// replayAsPage writes the page of a job that has only this run.
func (s *simulation) replayAsPage(run uint64) error {
	s.job.First = run
	s.job.Runs = 1
	s.job.UntilError = 0
	flags := s.options.flags
	flags.Lookup("until-error").Changed = false
	if err := errors.Join(flags.Set("first-run", strconv.FormatUint(run, 10)), flags.Set("runs", "1")); err != nil {
		return err
	}
	record, err := s.play(0, 1)
	if err != nil {
		return err
	}
	return s.report(record, "html")
}
