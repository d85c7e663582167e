package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/vary"
	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

func sweepCommand(app *app) *cobra.Command {
	var isTemplate bool
	var step, format string
	var varied, formulas []string
	command := &cobra.Command{
		Use:   "sweep FILE... NAME --vary ATTRIBUTE=FROM..TO",
		Short: "Vary bases, and print formulas as a table, CSV or SVG plot",
		Long: `Sweep sets one base to each number of a range, and prints what some formulas then
come to. Without --print, it prints the attributes that move. No time passes, so
one row does not affect the next. A further --vary moves with the first: when that
is halfway through its range, so is this.

` + subjectHelp,
		Example: `  gauge sweep rules.yaml hero --vary Level=1..20 --print MaxHealth --print "Damage{FIRE}"
  gauge sweep rules.yaml hero --vary Armor=0..500 --step 25 --format svg > armor.svg`,
		Args: atLeast(2),
		RunE: func(_ *cobra.Command, args []string) error {
			write, ok := map[string]func(chart.Chart, io.Writer) error{"table": chart.Chart.Table, "csv": chart.Chart.CSV, "svg": chart.Chart.SVG}[format]
			if !ok {
				return fmt.Errorf("--format is table, csv or svg, not %q", format)
			}
			ranges, err := vary.Parse(composed(varied), step)
			if err != nil {
				return err
			}
			s, err := app.subject(args, isTemplate)
			if err != nil {
				return err
			}
			result, err := s.sweep(app, ranges, composed(formulas))
			if err != nil {
				return app.failWith(exitUnusable, err)
			}
			return write(result, app.stdout)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&varied, "vary", nil, "a base and its range, as `ATTRIBUTE=FROM..TO`; may be repeated")
	flags.StringVar(&step, "step", "1", "the `NUMBER` by which the first --vary moves from row to row")
	flags.StringArrayVarP(&formulas, "print", "p", nil, "a `FORMULA` to print; may be repeated")
	flags.StringVarP(&format, "format", "f", "table", "table, csv or svg")
	templateFlag(command, &isTemplate)
	return command
}

func (s subject) sweep(app *app, ranges []vary.Range, formulas []string) (chart.Chart, error) {
	result := chart.Chart{Companions: len(ranges) - 1}
	for _, r := range ranges {
		attribute := notation.Unquote(r.Name)
		warning, err := vary.Check(s.entity, attribute)
		if err == nil {
			_, err = vary.Set(s.entity, attribute, r.Bases[0])
		}
		if err != nil {
			return result, err
		} else if warning != nil {
			app.warn(argument(attribute).Problem(warning))
		}
		result.Columns = append(result.Columns, attribute)
	}
	varied := slices.Clone(result.Columns)
	result.Title = s.name + " by " + strings.Join(varied, " and ")
	if err := s.checkFormulas(formulas); err != nil {
		return result, err
	}
	if result.Columns = append(result.Columns, formulas...); len(formulas) == 0 {
		for _, v := range s.values() {
			if v.Query != 0 || !slices.Contains(varied, s.runner.Engine().Name(v.Attribute)) {
				result.Columns = append(result.Columns, s.reference(v))
			}
		}
	}
	warned := make([]bool, len(ranges))
	for step := range ranges[0].Bases {
		var row []float64
		for i, r := range ranges {
			warning, err := vary.Set(s.entity, varied[i], r.Bases[step])
			if err != nil {
				return result, err
			} else if warning != nil && !warned[i] {
				warned[i] = true
				app.warn(argument(varied[i]).Problem(warning))
			}
			row = append(row, r.Bases[step])
		}
		for _, formula := range result.Columns[len(varied):] {
			x, err := s.entity.Eval(formula)
			if err != nil {
				return result, fmt.Errorf("with %s at %s: %w", varied[0], num.Format(row[0]), err)
			}
			row = append(row, x)
		}
		result.Rows = append(result.Rows, row)
	}
	if len(formulas) == 0 {
		if result = result.Moving(); len(result.Columns) == len(varied) {
			return result, fmt.Errorf("no other attribute of %s moves with %s; choose what to show with --print", s.name, strings.Join(varied, " and "))
		}
	}
	return result, nil
}

func (s subject) checkFormulas(formulas []string) error {
	env := script.Env(s.runner.Engine())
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
