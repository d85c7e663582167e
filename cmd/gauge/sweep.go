package main

import (
	"errors"
	"fmt"
	"io"
	"math/big"
	"strings"

	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/lint"
	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// maxSweepSteps limits the rows of a sweep.
const maxSweepSteps = 100_000

func sweepCommand(app *app) *cobra.Command {
	var isTemplate bool
	var vary, step, format string
	var formulas []string
	command := &cobra.Command{
		Use:   "sweep FILE... NAME --vary ATTRIBUTE=FROM..TO",
		Short: "Vary one base, and print formulas as a table, CSV or SVG plot",
		Long: `Sweep sets one base to each number of a range, and prints what some formulas then
come to. Without --print, it prints the attributes that move. No time passes, so
one row does not affect the next.

` + subjectHelp,
		Example: `  gauge sweep rules.yaml hero --vary Level=1..20 --print MaxHealth --print "Damage{FIRE}"
  gauge sweep rules.yaml hero --vary Armor=0..500 --step 25 --format svg > armor.svg`,
		Args: atLeast(2),
		RunE: func(_ *cobra.Command, args []string) error {
			write, ok := map[string]func(chart.Chart, io.Writer) error{"table": chart.Chart.Table, "csv": chart.Chart.CSV, "svg": chart.Chart.SVG}[format]
			if !ok {
				return fmt.Errorf("--format is table, csv or svg, not %q", format)
			}
			attribute, bases, err := parseRange(vary, step)
			if err != nil {
				return err
			}
			s, err := app.subject(args, isTemplate)
			if err != nil {
				return err
			}
			result, err := s.sweep(app, attribute, bases, formulas)
			if err != nil {
				return app.failWith(exitUnusable, err)
			}
			return write(result, app.stdout)
		},
	}
	flags := command.Flags()
	flags.StringVar(&vary, "vary", "", "the base and its range, as `ATTRIBUTE=FROM..TO`")
	flags.StringVar(&step, "step", "1", "the `NUMBER` by which each row differs from the last")
	flags.StringArrayVarP(&formulas, "print", "p", nil, "a `FORMULA` to print; may be repeated")
	flags.StringVarP(&format, "format", "f", "table", "table, csv or svg")
	templateFlag(command, &isTemplate)
	return command
}

// parseRange steps in exact decimals, so that 0..1 by 0.1 passes 0.3 and reaches 1.
func parseRange(vary, step string) (attribute string, bases []float64, err error) {
	name, span, _ := argument(vary).Cut('=')
	fromText, toText, found := strings.Cut(span.Value, "..")
	if attribute = notation.Unquote(name.Value); !found || attribute == "" || strings.HasPrefix(toText, ".") {
		return "", nil, errors.New("say what to vary, as in --vary Level=1..20")
	}
	var from, to, by big.Rat
	for _, part := range []struct {
		into *big.Rat
		text string
	}{{&from, fromText}, {&to, toText}, {&by, step}} {
		x, err := notation.Number(part.text)
		if err != nil {
			return "", nil, fmt.Errorf("in --vary or --step, %w", err)
		}
		part.into.SetString(num.Format(x))
	}
	if by.Sign() <= 0 {
		return "", nil, errors.New("--step must be above 0; to count down, put the larger number first in --vary")
	}
	if to.Cmp(&from) < 0 {
		by.Neg(&by)
	}
	var steps big.Rat
	if steps.Quo(steps.Sub(&to, &from), &by).Cmp(big.NewRat(maxSweepSteps, 1)) > 0 {
		return "", nil, fmt.Errorf("that is more than the limit of %d steps; give a larger --step", maxSweepSteps)
	}
	for at := &from; at.Cmp(&to) != by.Sign(); at.Add(at, &by) {
		x, _ := at.Float64()
		bases = append(bases, x)
	}
	return attribute, bases, nil
}

func (s subject) sweep(app *app, attribute string, bases []float64, formulas []string) (chart.Chart, error) {
	e := s.runner.Engine()
	result := chart.Chart{Title: s.name + " by " + attribute, Columns: append([]string{attribute}, formulas...)}
	if _, mentioned := e.FindID(attribute); !mentioned {
		return result, s.lacks(expr.Ref{Name: attribute})
	}
	id := e.ID(attribute)
	lacking := s.lacks(expr.Ref{Name: attribute})
	if err := s.entity.SetBase(id, bases[0]); err != nil {
		return result, err
	}
	if lacking != nil { // not an error, since its formulas may read what the game is to set
		app.warn(argument(attribute).Problem(fmt.Errorf("%w; the sweep creates it", lacking)))
	}
	if err := s.checkFormulas(formulas); err != nil {
		return result, err
	}
	if len(formulas) == 0 {
		for _, v := range s.values() {
			if v.Attribute != id || v.Query != 0 {
				result.Columns = append(result.Columns, s.reference(v))
			}
		}
	}
	warned := false
	for _, base := range bases {
		if err := s.entity.SetBase(id, base); err != nil {
			return result, err
		}
		if stored := s.entity.Base(id); stored != base && !warned {
			warned = true
			app.warn(argument(attribute).Problem(fmt.Errorf("the bounds of %s clamp a base of %s to %s", attribute, num.Format(base), num.Format(stored))))
		}
		row := []float64{base}
		for _, formula := range result.Columns[1:] {
			x, err := s.entity.Eval(formula)
			if err != nil {
				return result, fmt.Errorf("with %s at %s: %w", attribute, num.Format(base), err)
			}
			row = append(row, x)
		}
		result.Rows = append(result.Rows, row)
	}
	if len(formulas) == 0 {
		if result = result.Moving(); len(result.Columns) == 1 {
			return result, fmt.Errorf("no other attribute of %s moves with %s; choose what to show with --print", s.name, attribute)
		}
	}
	return result, nil
}

func (s subject) checkFormulas(formulas []string) error {
	env := lint.Env(s.runner.Engine())
	for _, formula := range formulas {
		program, err := expr.Compile(formula, env)
		if err != nil {
			return rulefile.Fault(argument(formula), err)
		}
		for _, ref := range program.Refs() {
			if err := s.lacks(ref); err != nil {
				return err
			}
		}
	}
	return nil
}
