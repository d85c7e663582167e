package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/lint"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

func checkCommand(app *app) *cobra.Command {
	var strict bool
	var saves []string
	command := &cobra.Command{
		Use:   "check FILE...",
		Short: "Find errors and likely mistakes",
		Long: `Check lists every error in the files, and the first command of their scripts that
is refused. It does not test what the scripts expect. It also warns of:

  - a name that only a script or a stand-in defines, or that a script reads and
    nothing defines
  - an alias, source, group or clock that is nearly the name of another
  - a variable or role that no run gives, and a trigger that nothing sets off
  - a trigger whose tags no run has, as when a line lacks {*}
  - remaining() of an effect that has no duration
  - an ability that reads what its cost has just taken all of
  - a cycle, with its path
  - a tag or group that no modifier has, a key that does nothing, and a choice
    that no script makes
  - max(A@Alias, 0), which is a sum, and a rank that goes stale
  - a child that misspells an attribute of its strict parent
  - a min above its max, and a decimal comma that splits an argument
  - a rename that leads nowhere

It prints nothing when all is well.

With --save it also lists what loading that save, of either form, would rename,
drop, orphan or refuse. A refusal exits with 1.`,
		Example: `  gauge check --strict rules/*.yaml
  gauge check rules/*.yaml --save slot1.sav`,
		Args: atLeast(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			set := app.read(paths)
			result := lint.CheckWith(set, lint.Options{Chosen: composed(app.chosen)})
			if err := app.fail(exitUnusable, result.Unusable...); err != nil {
				return err
			}
			for _, warning := range result.Warnings {
				app.warn(warning)
			}
			_ = app.fail(exitFailed, result.Refused...)
			code, loses := app.checkSaves(set, saves)
			if len(result.Refused) > 0 || strict && (loses || len(result.Warnings) > 0) {
				code = max(code, exitFailed)
			}
			if code == 0 {
				return nil
			}
			return code
		},
	}
	command.Flags().BoolVar(&strict, "strict", false, "exit with 1 if there are warnings, or a save would lose something")
	command.Flags().StringArrayVar(&saves, "save", nil, "tell what loading the save in `FILE` would do with its names; may be repeated")
	return command
}

// checkSaves prints what each save would undergo. It returns the worst exit
// code, and whether a load would lose something that is not retired.
func (a *app) checkSaves(set *rulefile.Set, paths []string) (worst exit, loses bool) {
	if len(paths) == 0 {
		return 0, false
	}
	runner := script.New(gauge.New(), io.Discard, func(document.Problem) {}) // the check has shown the warnings
	runner.Chosen = composed(a.chosen)
	if a.fail(exitUnusable, runner.Load(set)...) != nil {
		return exitUnusable, false
	}
	for _, path := range paths {
		notes, err := checkSave(runner.Engine(), path)
		code := exitUnusable
		for _, note := range notes {
			fmt.Fprintf(a.stdout, "%s: %s\n", path, note)
			loses = loses || note.Fate == gauge.FateOrphaned || note.Fate == gauge.FateSuperseded
			if note.Fate == gauge.FateRefused {
				code = exitFailed // the file is sound, and the rules can be mended
			}
		}
		if err != nil {
			a.say("error", red, document.Problem{Position: document.Start(path), Err: err})
			worst = max(worst, code)
		}
	}
	return worst, loses
}

func checkSave(e *gauge.Engine, path string) ([]gauge.SaveNote, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return e.CheckSave(file)
}
