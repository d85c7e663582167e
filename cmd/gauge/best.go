package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/best"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/report"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// bestFlags are those that need reading before they go into a problem.
type bestFlags struct {
	maximize, minimize, format string
	requirements               []string
	all                        *pflag.FlagSet
}

func bestCommand(app *app) *cobra.Command {
	var f bestFlags
	problem := best.Problem{Workers: runtime.GOMAXPROCS(0)}
	command := &cobra.Command{
		Use:   "best FILE... --maximize MEASURE",
		Short: "Search the files' choices for the best build",
		Long: `Best looks for the build with the highest, or lowest, mean of one measure. A build
is one option for each of the files' choices:

  choices:
    ring: {power: apply p ring_power, haste: apply p ring_haste, none: []}
    trinket: {each: apply p *, of: trinket, take: 2}
    Refresh: 0.5..3 step 0.5

The script runs an option with "choose ring", and a choice with a constant's name
sets that constant. --choose keeps a choice out of the search.

Builds are compared on the same luck, and those that fall behind are dropped early.
The figures come from fresh runs. The result depends on the seed alone, never on
the cores. Ctrl-C prints the best so far.`,
		Example: `  gauge best mage.yaml gear.yaml fight.yaml --maximize dps
  gauge best mage.yaml gear.yaml fight.yaml --minimize "time to kill" --require "mana left >= 100"`,
		Args: atLeast(1),
		RunE: func(command *cobra.Command, paths []string) error {
			return app.best(command.Context(), &problem, &f, paths)
		},
	}
	flags := command.Flags()
	f.all = flags
	flags.StringVar(&f.maximize, "maximize", "", "look for the highest mean of this `MEASURE`")
	flags.StringVar(&f.minimize, "minimize", "", "look for the lowest mean of this `MEASURE`")
	flags.StringArrayVar(&f.requirements, "require", nil, "rule out builds by a mean, as `'MEASURE >= X'`; may be repeated")
	flags.IntVar(&problem.Budget, "budget", 100_000, "the most runs to play in all")
	flags.IntVar(&problem.Top, "top", 5, "how many builds to list")
	flags.Uint64Var(&problem.Seed, "seed", 0, "the `NUMBER` that the luck of all runs comes from")
	flags.StringVarP(&f.format, "format", "f", "table", "table, json or html")
	return command
}

func (f *bestFlags) fillIn(problem *best.Problem) error {
	if (f.maximize == "") == (f.minimize == "") {
		return errors.New("give either --maximize MEASURE or --minimize MEASURE")
	}
	problem.Measure = notation.Unquote(compose(f.maximize + f.minimize))
	problem.Minimize = f.minimize != ""
	for _, text := range composed(f.requirements) {
		requirement, err := best.ParseRequirement(text)
		if err != nil {
			return err
		}
		problem.Requirements = append(problem.Requirements, requirement)
	}
	return nil
}

func (a *app) best(ctx context.Context, problem *best.Problem, f *bestFlags, paths []string) error {
	write, known := map[string]func(report.Search, io.Writer) error{
		"table": report.Search.Text, "json": report.Search.JSON, "html": report.Search.HTML,
	}[f.format]
	if !known {
		return fmt.Errorf("--format is table, json or html, not %q", f.format)
	}
	if err := f.fillIn(problem); err != nil {
		return err
	}
	side, set, err := a.side(paths)
	if err != nil {
		return err
	}
	// The files are kept now, since a long search leaves time to edit them.
	texts, err := a.files.Behind(set)
	if err != nil {
		return err
	}
	problem.Side = side
	result, err := a.search(ctx, problem)
	if err != nil {
		return err
	}
	command := commandLine([]string{"best"}, pathsOf(set), spelt(f.all, "format"))
	origin := report.Origin{Command: command, Files: texts, Warnings: a.warned}
	return write(report.Search{Result: result, Origin: origin, SimCommand: a.simCommandFor(result, set)}, a.stdout)
}

func (a *app) search(ctx context.Context, problem *best.Problem) (*best.Result, error) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	bar := progressBar{terminal: a.stderr}
	if isTerminal(a.stderr) {
		problem.Progress = bar.draw
	}
	result, err := problem.Search(ctx)
	bar.erase()
	var failure sim.Failure
	switch {
	case errors.As(err, &failure):
		return nil, a.fail(exitFailed, failure.Problem)
	case errors.Is(err, best.ErrNoBuild):
		return nil, a.fail(exitFailed, argument("").Problem(err))
	case err != nil:
		return nil, a.failWith(exitUnusable, err)
	}
	for _, warning := range result.Warnings {
		a.warn(warning)
	}
	return result, nil
}

// simCommandFor returns the command that simulates the best build.
func (a *app) simCommandFor(result *best.Result, set *rulefile.Set) string {
	var chosen []string
	for i, name := range result.Choices {
		if strings.ContainsAny(name, "=`") {
			name = expr.QuoteName(name)
		}
		chosen = append(chosen, name+"="+result.Builds[0].Options[i])
	}
	// A constant can be chosen without being a choice.
	for _, flag := range composed(a.chosen) {
		name, _, _ := argument(flag).Cut('=')
		if !slices.Contains(result.Choices, notation.Unquote(name.Value)) {
			chosen = append(chosen, flag)
		}
	}
	flags := repeated("--choose", chosen)
	if result.Seed != 0 {
		flags = append(flags, "--seed", strconv.FormatUint(result.Seed, 10))
	}
	return commandLine([]string{"sim"}, pathsOf(set), flags)
}
