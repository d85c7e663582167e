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
	"github.com/archegauge/arche-gauge/internal/authoring/choice"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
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
		Short: "Vary bases or constants, and print formulas as a table, CSV or SVG plot",
		Long: `Sweep sets a base or a constant to each number of a range, and prints what formulas
then come to. Without --print, it prints the attributes that move. No time passes, so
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
			last := len(args) - 1
			w := sweep{app: app, set: app.read(args[:last]), name: args[last], isTemplate: isTemplate, warned: map[string]bool{}}
			result, err := w.chart(ranges, composed(formulas))
			if err != nil {
				return app.failWith(exitUnusable, err)
			}
			return write(result, app.stdout)
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&varied, "vary", nil, "a base or a constant and its range, as `NAME=FROM..TO`; may be repeated")
	flags.StringVar(&step, "step", "1", "the `NUMBER` by which the first --vary moves from row to row")
	flags.StringArrayVarP(&formulas, "print", "p", nil, "a `FORMULA` to print; may be repeated")
	flags.StringVarP(&format, "format", "f", "table", "table, csv or svg")
	templateFlag(command, &isTemplate)
	return command
}

// A sweep is the subject at each row of what is varied.
type sweep struct {
	app        *app
	set        *rulefile.Set
	name       string
	isTemplate bool
	// bases and constants are the ranges of each kind.
	bases, constants []vary.Range

	subject subject
	// warned holds what has been warned of, since each row would say the same.
	warned map[string]bool
}

func (w *sweep) warn(about string, warning document.Problem) {
	if !w.warned[about] {
		w.warned[about] = true
		w.app.warn(warning)
	}
}

// sort tells the ranges of constants from those of bases, and returns the names of all.
func (w *sweep) sort(ranges []vary.Range) (names []string, err error) {
	space, _ := choice.Read(w.set) // the load says what is wrong with them
	chosen, _ := space.Pick(composed(w.app.chosen))
	for _, r := range ranges {
		r.Name = notation.Unquote(r.Name)
		names = append(names, r.Name)
		if _, isChosen := chosen[r.Name]; isChosen {
			return nil, fmt.Errorf("both --vary and --choose set %s; give only one of the two", r.Name)
		}
		if space.IsConstant(r.Name) {
			w.constants = append(w.constants, r)
		} else {
			w.bases = append(w.bases, r)
		}
	}
	return names, nil
}

// moveTo gives the subject the values of a row. Other constants make other rules, under which the script is run again.
func (w *sweep) moveTo(row int) error {
	if row == 0 || len(w.constants) > 0 {
		if err := w.load(row); err != nil {
			return err
		}
	}
	for _, r := range w.bases {
		warning, err := vary.Set(w.subject.entity, r.Name, r.Values[row])
		if err != nil {
			return err
		}
		if warning != nil {
			w.warn("the bounds of "+r.Name, argument(r.Name).Problem(warning))
		}
	}
	return nil
}

func (w *sweep) load(row int) (err error) {
	build := choice.Build{}
	for _, r := range w.constants {
		build[r.Name] = choice.Constant(r.Values[row])
	}
	w.subject, err = w.app.subjectIn(build.Rules(w.set), w.name, w.isTemplate, func(warning document.Problem) {
		w.warn(warning.Error(), warning)
	})
	if err != nil {
		return err
	}
	for _, r := range w.bases {
		warning, err := vary.Check(w.subject.entity, r.Name)
		if err != nil {
			return err
		}
		if warning != nil {
			w.warn(warning.Error(), argument(r.Name).Problem(warning))
		}
	}
	return nil
}

func (w *sweep) chart(ranges []vary.Range, formulas []string) (chart.Chart, error) {
	varied, err := w.sort(ranges)
	if err == nil {
		err = w.moveTo(0)
	}
	if err == nil {
		err = w.subject.checkFormulas(formulas)
	}
	if err != nil {
		return chart.Chart{}, err
	}
	across := strings.Join(varied, " and ")
	result := chart.Chart{Title: w.subject.name + " by " + across, Columns: slices.Concat(varied, formulas), Companions: len(varied) - 1}
	if len(formulas) == 0 {
		result.Columns = append(result.Columns, w.subject.referencesBut(varied)...)
	}
	for step := range ranges[0].Values {
		row, err := w.row(step, ranges, result.Columns[len(varied):])
		if err != nil {
			return result, err
		}
		result.Rows = append(result.Rows, row)
	}
	if len(formulas) > 0 {
		return result, nil
	}
	result = result.Moving()
	if len(result.Columns) == len(varied) {
		return result, fmt.Errorf("no other attribute of %s moves with %s; choose what to show with --print", w.subject.name, across)
	}
	return result, nil
}

func (w *sweep) row(step int, ranges []vary.Range, formulas []string) (row []float64, err error) {
	if err := w.moveTo(step); err != nil {
		return nil, err
	}
	for _, r := range ranges {
		row = append(row, r.Values[step])
	}
	for _, formula := range formulas {
		x, err := w.subject.entity.Eval(formula)
		if err != nil {
			return nil, fmt.Errorf("with %s at %s: %w", notation.Unquote(ranges[0].Name), num.Format(row[0]), err)
		}
		row = append(row, x)
	}
	return row, nil
}

// referencesBut returns all the subject's values as a formula writes them, except for some plain attributes.
func (s subject) referencesBut(attributes []string) []string {
	var references []string
	for _, v := range s.values() {
		if v.Query != 0 || !slices.Contains(attributes, s.runner.Engine().Name(v.Attribute)) {
			references = append(references, s.reference(v))
		}
	}
	return references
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
