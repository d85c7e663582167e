package main

import (
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/against"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/files"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/vary"
	"github.com/archegauge/arche-gauge/internal/authoring/choice"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

// mostRunsUntilError is where --until-error gives up, unless --runs says otherwise.
const mostRunsUntilError = 1_000_000

// simOptions are the flags of sim that decide its result. A shard carries them to merge.
type simOptions struct {
	runs                   int
	seed, first            uint64
	untilError, step       string
	weights, varied, shown []string
	credit, split          []string

	flags *pflag.FlagSet
}

func newSimOptions() *simOptions {
	flags := pflag.NewFlagSet("sim", pflag.ContinueOnError)
	o := &simOptions{flags: flags}
	flags.IntVarP(&o.runs, "runs", "n", 1000, "how many runs to play; with --until-error, the most")
	flags.Uint64Var(&o.seed, "seed", 0, "the `NUMBER` that the luck of all runs comes from")
	flags.Uint64Var(&o.first, "first-run", 0, "the `NUMBER` of the first run")
	flags.StringVar(&o.untilError, "until-error", "", "play until each error is at most this `SHARE` of its mean, such as 0.5%")
	flags.StringArrayVar(&o.weights, "weigh", nil, "say what a point of a stat is worth, as `ENTITY:ATTRIBUTE=STEP`; may be repeated")
	flags.StringArrayVar(&o.varied, "vary", nil, "a constant or base and its range, as `[ENTITY:]NAME=FROM..TO`; may be repeated")
	flags.StringVar(&o.step, "step", "1", "the `NUMBER` by which the first --vary moves from row to row")
	flags.StringSliceVar(&o.credit, "credit", []string{"attacker", "caster", "healer", "source"}, "the `ROLES` that say who dealt or healed")
	flags.StringSliceVar(&o.split, "split", nil, "split each rule's amounts by `tags` or targets, or both")
	flags.StringArrayVar(&o.shown, "attribute", nil, "show the tables of the attribute of this `NAME`, even if it looks like scratch")
	return o
}

// spelt returns the flags of a set that were given, in one fixed order and spelling.
func spelt(flags *pflag.FlagSet, leftOut ...string) []string {
	var words []string
	flags.VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed || slices.Contains(leftOut, flag.Name) {
			return
		}
		values := []string{flag.Value.String()}
		if list, isList := flag.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		if len(values) == 0 {
			values = []string{""}
		}
		for _, value := range values {
			words = append(words, "--"+flag.Name, value)
		}
	})
	return words
}

func repeated(flag string, values []string) []string {
	var words []string
	for _, value := range values {
		words = append(words, flag, value)
	}
	return words
}

// commandLine returns a command of gauge as one types it into a shell.
func commandLine(parts ...[]string) string {
	plain := regexp.MustCompile(`^[\pL\pN_./:=,+%@-]+$`)
	words := []string{"gauge"}
	for _, word := range slices.Concat(parts...) {
		if !plain.MatchString(word) {
			word = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// pathsOf returns a set's files as arguments.
func pathsOf(set *rulefile.Set) []string {
	paths := slices.Clone(set.Files)
	if i := slices.Index(paths, files.Stdin); i >= 0 {
		paths[i] = "-"
	}
	return paths
}

// job reads the options, and leaves the sides to be filled in.
func (o *simOptions) job() (job *sim.Job, err error) {
	if o.runs < 1 {
		return nil, errors.New("--runs must be at least 1")
	}
	job = &sim.Job{Runs: o.runs, Seed: o.seed, First: o.first, Shown: composed(o.shown), Workers: runtime.GOMAXPROCS(0)}
	job.Tally, err = o.tally()
	if err != nil {
		return nil, err
	}
	for _, flag := range composed(o.weights) {
		weight, err := sim.ParseWeight(flag)
		if err != nil {
			return nil, err
		}
		job.Weights = append(job.Weights, weight)
	}
	if o.flags.Changed("until-error") {
		job.UntilError, err = parseShare(o.untilError)
		if err != nil {
			return nil, err
		}
	}
	if o.flags.Changed("vary") || o.flags.Changed("step") {
		job.Varied, err = vary.Parse(composed(o.varied), o.step)
	}
	return job, err
}

func (o *simOptions) tally() (*tally.Options, error) {
	options := &tally.Options{Credit: composed(o.credit)}
	for _, by := range o.split {
		switch strings.TrimSpace(by) {
		case "tags":
			options.ByTags = true
		case "targets":
			options.ByTargets = true
		default:
			return nil, fmt.Errorf("--split takes tags or targets, not %q", by)
		}
	}
	return options, nil
}

func parseShare(flag string) (float64, error) {
	text, isPercentage := strings.CutSuffix(strings.TrimSpace(flag), "%")
	share, err := notation.Number(text)
	if err != nil {
		return 0, fmt.Errorf("in --until-error, %w", err)
	}
	if isPercentage {
		share /= 100
	}
	if share <= 0 || share >= 1 {
		return 0, errors.New("--until-error must be above 0 and below 100%; write it as 0.5% or 0.005")
	}
	return share, nil
}

// side loads files to be played many times.
func (a *app) side(paths []string) (*sim.Side, *rulefile.Set, error) {
	set := a.read(paths)
	side, problems := sim.NewSide([]*rulefile.Set{set}, set.Script, set.Choices, a.warn)
	if len(problems) > 0 {
		return nil, nil, a.fail(exitUnusable, problems...)
	}
	if len(set.Script) == 0 {
		return nil, nil, errors.New("the files have no script to play")
	}
	var err error
	side.Build, err = side.Space.Pick(composed(a.chosen))
	return side, set, err
}

// simulation loads the files of both sides, and checks the options against them.
func (a *app) simulation(o *simOptions, own, others []string) (*simulation, error) {
	job, err := o.job()
	if err != nil {
		return nil, err
	}
	s := &simulation{app: a, options: o, job: job}
	job.Side, s.own, err = a.side(own)
	if err == nil && len(others) > 0 {
		err = s.loadOtherSide(others)
	}
	if err != nil {
		return nil, err
	}
	s.texts, err = a.files.Behind(s.sets()...)
	if err != nil {
		return nil, err
	}
	warnings, err := job.Check()
	for _, warning := range warnings {
		a.warn(argument("").Problem(warning))
	}
	if job.UntilError > 0 && !o.flags.Changed("runs") {
		job.Runs = min(mostRunsUntilError, job.MostRuns())
	}
	return s, err
}

func (s *simulation) loadOtherSide(paths []string) error {
	s.other = s.read(paths)
	side, ownName, problems := against.Side(s.files, s.own, s.other, s.warn)
	if len(problems) > 0 {
		return s.fail(exitUnusable, problems...)
	}
	s.job.Side.Name = ownName
	s.job.Against = side
	// The other side may lack a choice or a constant, and then has nothing to choose.
	chosen := slices.DeleteFunc(composed(s.chosen), func(flag string) bool {
		_, err := side.Space.Pick([]string{flag})
		return errors.Is(err, choice.ErrUnknown)
	})
	var err error
	side.Build, err = side.Space.Pick(chosen)
	if err != nil {
		return fmt.Errorf("in the files of --against: %w", err)
	}
	return nil
}
