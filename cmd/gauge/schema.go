package main

import (
	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/rules"
)

func schemaCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema, with which editors complete rule files",
		Long: `Schema prints the JSON Schema of rule files. Save it beside them, and start each
YAML file with this line:

  # yaml-language-server: $schema=rules.schema.json

In a JSON file, add the key "$schema": "rules.schema.json".`,
		Example: "  gauge schema > rules.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := app.stdout.WriteString(rules.Schema())
			return err
		},
	}
}
