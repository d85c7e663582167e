package main

import (
	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/lint"
)

func checkCommand(app *app) *cobra.Command {
	var strict bool
	command := &cobra.Command{
		Use:   "check FILE...",
		Short: "Find errors and likely mistakes",
		Long: `Check lists every error in the files, and the first command of their scripts that
is refused. It does not test what the scripts expect. It also warns of:

  - a name that nothing defines, with the nearest one that something does
  - an alias, source or clock that is nearly the name of another
  - a cycle, with its path
  - a tag that no modifier or query has
  - an effect that stacks but never uses $stacks, or has a key that does nothing
  - a min above its max, and a decimal comma that splits an argument

It prints nothing when all is well.`,
		Example: "  gauge check --strict rules/*.yaml",
		Args:    atLeast(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			result := lint.Check(app.read(paths))
			if err := app.fail(exitUnusable, result.Unusable...); err != nil {
				return err
			}
			for _, warning := range result.Warnings {
				app.warn(warning)
			}
			if err := app.fail(exitFailed, result.Refused...); err != nil || !strict || len(result.Warnings) == 0 {
				return err
			}
			return exitFailed
		},
	}
	command.Flags().BoolVar(&strict, "strict", false, "exit with 1 if there are warnings")
	return command
}
