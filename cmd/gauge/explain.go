package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func explainCommand(app *app) *cobra.Command {
	var isTemplate bool
	var depth int
	command := &cobra.Command{
		Use:   "explain FILE... NAME REFERENCE",
		Short: "Show why a value is what it is",
		Long: `Explain prints the breakdown of one value: its base, each modifier with its source
and inputs, what was left out and why, and the clamping and rounding.

` + subjectHelp,
		Example: `  gauge explain rules.yaml hero MaxHealth
  gauge explain rules.yaml sword "Damage{FIRE|MELEE}" --depth 3`,
		Args: atLeast(3),
		RunE: func(_ *cobra.Command, args []string) error {
			if depth < 0 {
				return errors.New("--depth cannot be negative")
			}
			reference := args[len(args)-1]
			s, err := app.subject(args[:len(args)-1], isTemplate)
			if err != nil {
				return err
			}
			if _, _, err = s.resolve(reference); err == nil {
				s.runner.Depth = depth
				err = s.runner.Explain(s.entity, argument(reference))
			}
			return app.failWith(exitUnusable, err)
		},
	}
	command.Flags().IntVarP(&depth, "depth", "d", 1, "how many levels of inputs to break down as well")
	templateFlag(command, &isTemplate)
	return command
}
