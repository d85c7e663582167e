package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/files"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/report"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/timeline"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A simulation is a job that is ready to be played.
type simulation struct {
	*app
	options *simOptions
	job     *sim.Job
	// own and other are what the files of each side say by themselves. other is nil without --against.
	own, other *rulefile.Set
	// texts are the files as they were at the start, since a long job leaves time to edit them.
	texts []files.File
}

// simFlags are the flags of sim that say which files to compare with, and what to do with the job.
type simFlags struct {
	against []string
	// ownFiles is how many arguments came before the first --against.
	ownFiles      int
	format, shard string
	replay        replayFlags
	given         func(flag string) bool
}

func simCommand(app *app) *cobra.Command {
	var f simFlags
	options := newSimOptions()
	command := &cobra.Command{
		Use:   "sim FILE...",
		Short: "Play the scripts many times, and sum up what they print",
		Long: `Sim plays the files' script many times, each run with luck of its own. Each print
is a measure, named by "as NAME" or else by its text. For each, sim shows the mean
with its 95% error, percentiles and a histogram. It also shows who dealt and healed
what by which rule, how often each was used, how rolls came up, and each effect's
uptime. --format html adds the timeline of the median, best and worst run.

--weigh and --against play every run again on the same luck, so that even a small
difference shows. The result depends on the seed alone, never on the cores.`,
		Example: `  gauge sim rules.yaml duel.yaml --until-error 0.5%
  gauge sim rules.yaml duel.yaml --weigh ada:Strength=10 --weigh ada:Crit=0.05
  gauge sim rules.yaml duel.yaml --format html --against old/rules.yaml > patch.html
  gauge sim rules.yaml duel.yaml --vary ada:Level=1..20 --format csv
  gauge sim rules.yaml duel.yaml --replay 17 --rule burn --from 10s --to 20s`,
		Args: atLeast(1),
		RunE: func(_ *cobra.Command, paths []string) error { return app.simulate(options, &f, paths) },
	}
	flags := command.Flags()
	f.given = flags.Changed
	flags.AddFlagSet(options.flags)
	flags.Func("against", "compare with this `FILE` and all that are named after it; files that both sides share need not be repeated", func(path string) error {
		if f.against == nil {
			f.ownFiles = flags.NArg()
		}
		f.against = append(f.against, path)
		return nil
	})
	flags.StringVarP(&f.format, "format", "f", "table", "table, csv, json or html")
	flags.StringVar(&f.shard, "shard", "", "play only share `I/N` of the runs, and write it for gauge merge")
	f.replay.define(flags)
	return command
}

func (a *app) simulate(options *simOptions, f *simFlags, paths []string) error {
	if err := f.check(); err != nil {
		return err
	}
	if f.ownFiles == 0 {
		f.ownFiles = len(paths)
	}
	own, others := paths[:f.ownFiles], slices.Concat(f.against, paths[f.ownFiles:])
	if slices.Contains(own, "-") && slices.Contains(others, "-") {
		return errors.New("standard input can be read only once")
	}
	s, err := a.simulation(options, own, others)
	switch {
	case err != nil:
		return err
	case f.given("replay"):
		return s.replay(&f.replay, f.format)
	case f.given("shard"):
		return s.playShard(f.shard)
	case f.format == "csv":
		s.job.Tally = nil
	}
	record, err := s.play(0, s.job.Runs)
	if err != nil {
		return err
	}
	return s.report(record, f.format)
}

// check refuses flags that do not go together.
func (f *simFlags) check() error {
	if _, err := simWriter(f.format); err != nil {
		return err
	}
	for _, flag := range []string{"entity", "rule", "from", "to"} {
		if f.given(flag) && (!f.given("replay") || f.format == "html") {
			return fmt.Errorf("--%s narrows the log of --replay, as a table or as json", flag)
		}
	}
	switch {
	case f.given("replay") && f.format == "csv":
		return errors.New("--replay writes its log with --format table or json, or its timeline with html, but no csv")
	case f.given("shard") && f.given("replay"):
		return errors.New("--replay plays one run, so leave out --shard")
	case f.given("shard") && f.given("until-error"):
		return errors.New("--until-error needs all runs in one place to know when to stop; with --shard, give --runs")
	case f.given("shard") && f.given("format") && f.format != "json":
		return errors.New("a shard is always json; give --format to gauge merge")
	}
	return nil
}

func simWriter(format string) (func(report.Simulation, io.Writer) error, error) {
	switch format {
	case "table":
		return report.Simulation.Text, nil
	case "csv":
		return report.Simulation.CSV, nil
	case "json":
		return report.Simulation.JSON, nil
	case "html":
		return report.Simulation.HTML, nil
	}
	return nil, fmt.Errorf("--format is table, csv, json or html, not %q", format)
}

// play plays the runs between two counts.
func (s *simulation) play(from, to int) (sim.Record, error) {
	bar := progressBar{terminal: s.stderr}
	if isTerminal(s.stderr) {
		s.job.Progress = bar.draw
	}
	record, err := s.job.PlayPart(from, to)
	bar.erase()
	var failure sim.Failure
	if errors.As(err, &failure) {
		failure.Err = fmt.Errorf("%w; to see its log, add --replay %d", failure.Err, failure.Run)
		return record, s.fail(exitFailed, failure.Problem)
	}
	return record, s.failWith(exitUnusable, err)
}

// report sums up the record of all runs, and writes it.
func (s *simulation) report(record sim.Record, format string) error {
	write, err := simWriter(format)
	if err != nil {
		return err
	}
	result := s.job.Result(record)
	for _, warning := range record.Warnings {
		s.warn(warning)
	}
	if result.Imprecise {
		s.warn(argument("").Problem(fmt.Errorf(
			"an error is still above --until-error after %d runs, which is the most; a mean near 0, or a measure that is always 0 or always 1, never reaches it", result.Runs)))
	}
	if len(result.Rows[0].Measures) == 0 {
		s.warn(s.own.Script[0].Problem(errors.New(`the script measures nothing; add a line such as "print ada Health as health"`)))
	}
	origin := report.Origin{Command: s.command(), Files: s.texts, Warnings: s.warned}
	return write(report.Simulation{
		Result: result, Origin: origin, ReplayCommand: s.replayCommand,
		Timeline: func(run uint64) (*timeline.Timeline, error) {
			return timeline.Record(s.job, s.job.Plain(0), run, result.Rows[0].Happened)
		},
	}, s.stdout)
}

func (s *simulation) sets() []*rulefile.Set {
	if s.other == nil {
		return []*rulefile.Set{s.own}
	}
	return []*rulefile.Set{s.own, s.other}
}

// flags returns all that decide the result, but for the files.
func (s *simulation) flags() []string {
	return slices.Concat(repeated("--choose", s.chosen), spelt(s.options.flags))
}

// command returns the one that gives this result.
func (s *simulation) command() string {
	var others []string
	if s.other != nil {
		others = append([]string{"--against"}, pathsOf(s.other)...)
	}
	return commandLine([]string{"sim"}, pathsOf(s.own), s.flags(), others)
}

// replayCommand returns the one that prints the log of a run, at one row of what is varied.
func (s *simulation) replayCommand(row int, run uint64) string {
	flags := repeated("--choose", s.chosen)
	if s.job.Seed != 0 {
		flags = append(flags, "--seed", strconv.FormatUint(s.job.Seed, 10))
	}
	for _, r := range s.job.Varied {
		value := num.Format(r.Values[row])
		flags = append(flags, "--vary", r.Name+"="+value+".."+value)
	}
	return commandLine([]string{"sim"}, pathsOf(s.own), flags, []string{"--replay", strconv.FormatUint(run, 10)})
}
