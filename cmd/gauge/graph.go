package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/diagram"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

func graphCommand(app *app) *cobra.Command {
	var isTemplate bool
	var format string
	var references []string
	command := &cobra.Command{
		Use:   "graph FILE... NAME",
		Short: "Draw which attributes feed which, as DOT or Mermaid",
		Long: `Graph prints the attributes of an entity with their values, and an arrow from each
input to what reads it. It follows aliases into other entities, and shows an
attribute with tagged modifiers under each of their queries too. Constants, stacks
and counts are inputs as well.

` + subjectHelp,
		Example: `  gauge graph rules.yaml hero | dot -Tsvg > hero.svg
  gauge graph rules.yaml sword --of "Damage{FIRE|MELEE}" --format mermaid`,
		Args: atLeast(2),
		RunE: func(_ *cobra.Command, args []string) error {
			write, ok := map[string]func(*diagram.Diagram) string{"dot": (*diagram.Diagram).DOT, "mermaid": (*diagram.Diagram).Mermaid}[format]
			if !ok {
				return fmt.Errorf("--format is dot or mermaid, not %q", format)
			}
			s, err := app.subject(args, isTemplate)
			if err != nil {
				return err
			}
			roots, err := s.roots(references)
			if err != nil {
				return app.failWith(exitUnusable, err)
			}
			_, err = app.stdout.WriteString(write(diagram.Trace(s.runner.Engine(), roots)))
			return err
		},
	}
	command.Flags().StringVarP(&format, "format", "f", "dot", "dot or mermaid")
	command.Flags().StringArrayVar(&references, "of", nil, "draw only what feeds this `REFERENCE`; may be repeated")
	templateFlag(command, &isTemplate)
	return command
}

// roots returns the values that the references name, or else all of the subject's.
func (s subject) roots(references []string) ([]diagram.Value, error) {
	if len(references) == 0 {
		return s.values(), nil
	}
	e := s.runner.Engine()
	var roots []diagram.Value
	for _, reference := range references {
		ref, sources, err := s.resolve(reference)
		if err != nil {
			return nil, err
		}
		if !script.ReadsAttribute(e, ref) {
			return nil, fmt.Errorf("nothing feeds %s; give --of an attribute", ref.Text)
		}
		for _, source := range sources {
			roots = append(roots, diagram.Value{Entity: source, Attribute: e.ID(ref.Name), Query: ref.Tags})
		}
	}
	return roots, nil
}
