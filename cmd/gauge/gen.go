package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/generate"
)

func genCommand(app *app) *cobra.Command {
	var packageName, output string
	command := &cobra.Command{
		Use:   "gen FILE... --package NAME",
		Short: "Write Go with the rules' names, for the compiler to check",
		Long: `Gen writes a Go file with a field for each attribute, alias, clock, tag and
template, a constant for each member of an enum, and a call with typed arguments
for each instant, effect and ability. The game binds it to its engine with Bind.

A name is an alias if a template's formula follows it or a script links it, and a
role if some rule or script gives it as one. Any other is taken for an alias if
it starts with a capital.`,
		Example: `  gauge gen rules/*.yaml --package names --output names/names.go`,
		Args:    atLeast(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			if packageName == "" {
				return errors.New("say which Go package the file is for, as in --package names")
			}
			runner, set, err := app.load(paths)
			if err != nil {
				return err
			}
			source, err := generate.File(packageName, runner.Engine(), set.Script)
			if err != nil {
				return err
			}
			if output == "" {
				_, err = app.stdout.Write(source)
				return err
			}
			return replaceGenerated(output, source)
		},
	}
	command.Flags().StringVar(&packageName, "package", "", "the `NAME` of the Go package")
	command.Flags().StringVarP(&output, "output", "o", "", "write to `FILE` instead of standard output")
	return command
}

// replaceGenerated writes a file, unless that would destroy one that a person wrote.
func replaceGenerated(path string, source []byte) error {
	old, _ := os.ReadFile(path) // if it cannot be read, writing it says why
	header, _, _ := bytes.Cut(source, []byte("\n"))
	if len(old) > 0 && !bytes.Contains(old, header) {
		return fmt.Errorf("%s was not written by gauge gen, so it is left as it is", path)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, source, 0o666)
}
