package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/report"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/vary"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// mostRunsUntilError is where --until-error gives up, unless --runs says otherwise.
const mostRunsUntilError = 1_000_000

// simFlags are those that need reading before they go into a job.
type simFlags struct {
	weights, varied, against []string
	untilError, step, format string
	replay                   uint64
	// ownFiles is how many arguments came before the first --against.
	ownFiles int
	given    func(flag string) bool
}

func simCommand(app *app) *cobra.Command {
	var f simFlags
	job := sim.Job{Workers: runtime.GOMAXPROCS(0)}
	command := &cobra.Command{
		Use:   "sim FILE...",
		Short: "Play the scripts many times, and sum up what they print",
		Long: `Sim plays the files' script many times, each run with luck of its own. Each print
is a measure, named by "as NAME" or else by its text. For each, sim shows the mean
with its 95% error, percentiles and a histogram. It also shows who dealt and healed
what, by which rule, and each effect's uptime.

--weigh and --against play every run again on the same luck, so that even a small
difference shows. The result depends on the seed alone, never on the cores.`,
		Example: `  gauge sim rules.yaml duel.yaml --until-error 0.5%
  gauge sim rules.yaml duel.yaml --weigh ada:Strength=10 --weigh ada:Crit=0.05
  gauge sim rules.yaml duel.yaml --against old/rules.yaml --format html > patch.html
  gauge sim rules.yaml duel.yaml --vary ada:Level=1..20 --format csv`,
		Args: atLeast(1),
		RunE: func(_ *cobra.Command, paths []string) error { return app.simulate(&job, &f, paths) },
	}
	flags := command.Flags()
	f.given = flags.Changed
	flags.IntVarP(&job.Runs, "runs", "n", 1000, "how many runs to play; with --until-error, the most")
	flags.Uint64Var(&job.Seed, "seed", 0, "the `NUMBER` that the luck of all runs comes from")
	flags.Uint64Var(&job.First, "first-run", 0, "the `NUMBER` of the first run, to share a job among machines")
	flags.StringVar(&f.untilError, "until-error", "", "play until each error is at most this `SHARE` of its mean, such as 0.5%")
	flags.StringArrayVar(&f.weights, "weigh", nil, "say what a point of a stat is worth, as `ENTITY:ATTRIBUTE=STEP`; may be repeated")
	flags.Func("against", "compare with this `FILE` and all that are named after it", func(path string) error {
		if f.against == nil {
			f.ownFiles = flags.NArg()
		}
		f.against = append(f.against, path)
		return nil
	})
	flags.StringArrayVar(&f.varied, "vary", nil, "a base and its range, as `[ENTITY:]ATTRIBUTE=FROM..TO`; may be repeated")
	flags.StringVar(&f.step, "step", "1", "the `NUMBER` by which the first --vary moves from row to row")
	flags.StringSliceVar(&job.Credit, "credit", []string{"attacker", "caster", "healer", "source"}, "the `ROLES` that say who dealt or healed")
	flags.Uint64Var(&f.replay, "replay", 0, "play only the run of this `NUMBER`, and print its log")
	flags.StringVarP(&f.format, "format", "f", "table", "table, csv, json or html")
	return command
}

func (a *app) simulate(job *sim.Job, f *simFlags, paths []string) error {
	write, ok := map[string]func(io.Writer, *sim.Result) error{"table": report.Text, "csv": report.CSV, "json": report.JSON, "html": report.HTML}[f.format]
	if !ok {
		return fmt.Errorf("--format is table, csv, json or html, not %q", f.format)
	}
	if err := f.fillIn(job); err != nil {
		return err
	}
	if err := a.loadBuilds(job, f, paths); err != nil {
		return err
	}
	warnings, err := job.Check()
	if err != nil {
		return err
	}
	for _, warning := range warnings {
		a.warn(argument("").Problem(warning))
	}
	var failure sim.Failure
	if f.given("replay") {
		if err = job.Replay(f.replay, a.stdout, a.warn); errors.As(err, &failure) {
			return a.fail(exitFailed, failure.Problem)
		}
		return err
	}
	if job.UntilError > 0 && !f.given("runs") {
		job.Runs = min(mostRunsUntilError, job.MostRuns())
	}
	result, err := a.play(job)
	if errors.As(err, &failure) {
		failure.Err = fmt.Errorf("%w; to see its log, add --replay %d", failure.Err, failure.Run)
		return a.fail(exitFailed, failure.Problem)
	} else if err != nil {
		return err
	}
	return write(a.stdout, result)
}

func (a *app) play(job *sim.Job) (*sim.Result, error) {
	bar := progressBar{terminal: a.stderr}
	if isTerminal(a.stderr) {
		job.Progress = bar.draw
	}
	result, warnings, err := job.Play()
	bar.erase()
	for _, warning := range warnings {
		a.warn(warning)
	}
	if err == nil && result.Imprecise {
		a.warn(argument("").Problem(fmt.Errorf("an error is still above --until-error after %d runs, which is the most; a mean near 0 may never reach it", result.Runs)))
	}
	if err == nil && len(result.Rows[0].Measures) == 0 {
		a.warn(job.Build.Script[0].Problem(errors.New(`the script measures nothing; add a line such as "print ada Health as health"`)))
	}
	return result, err
}

func (f *simFlags) fillIn(job *sim.Job) (err error) {
	if job.Runs < 1 {
		return errors.New("--runs must be at least 1")
	}
	job.Tally, job.Credit = f.format != "csv", composed(job.Credit)
	for _, flag := range composed(f.weights) {
		weight, err := sim.ParseWeight(flag)
		if err != nil {
			return err
		}
		job.Weights = append(job.Weights, weight)
	}
	if f.given("until-error") {
		text, isPercentage := strings.CutSuffix(strings.TrimSpace(f.untilError), "%")
		if job.UntilError, err = notation.Number(text); err != nil {
			return fmt.Errorf("in --until-error, %w", err)
		} else if isPercentage {
			job.UntilError /= 100
		}
		if job.UntilError <= 0 || job.UntilError >= 1 {
			return errors.New("--until-error must be above 0 and below 100%; write it as 0.5% or 0.005")
		}
	}
	if f.given("vary") || f.given("step") {
		job.Varied, err = vary.Parse(composed(f.varied), f.step)
	}
	return err
}

// loadBuilds reads the files. Those of --against may leave out the rules or the script, to share the others'.
func (a *app) loadBuilds(job *sim.Job, f *simFlags, paths []string) error {
	own := cmp.Or(f.ownFiles, len(paths))
	others := slices.Concat(f.against, paths[own:])
	if slices.Contains(paths[:own], "-") && slices.Contains(others, "-") {
		return errors.New("standard input can be read only once")
	}
	_, set, err := a.load(paths[:own])
	if err != nil {
		return err
	}
	if job.Build = (sim.Build{Rules: set, Script: set.Script}); len(set.Script) == 0 {
		return errors.New("the files have no script to play")
	}
	if len(others) == 0 {
		return nil
	}
	_, other, err := a.load(others)
	job.Against = &sim.Build{Rules: other, Script: other.Script}
	if len(other.Script) == 0 {
		job.Against.Script = set.Script
	}
	if reflect.ValueOf(other.Rules).IsZero() {
		job.Against.Rules = set
	}
	return err
}
