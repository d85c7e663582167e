// Command gauge lets a designer try, check and explore rule files without
// writing Go. Install it with
//
//	go install github.com/archegauge/arche-gauge/cmd/gauge@latest
//
// and start with "gauge --help". docs/designers.md is a guide to it, and
// docs/command.md its reference.
package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

// version is that of the whole module. The release script names its archives after it.
const version = "v0.3.0"

func main() { os.Exit(execute(newApp(os.Stdin, os.Stdout, os.Stderr), os.Args[1:])) }

func rootCommand(app *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "gauge",
		Short: "Try, check and explore rule files",
		Long: `gauge tries, checks and explores rule files: the YAML or JSON in which a game
keeps its attributes, modifiers and effects. Save this as hero.yaml:

  templates:
    hero:
      attributes:
        Strength: 20
        MaxHealth: Strength * 10 + 50
  script: |
    spawn ada hero
    add ada belt: Strength += 5
    print ada MaxHealth

Several files are one rule set, and - is standard input. Each message starts
with file:line:column. The exit code is 0 when all held, 1 when an expect failed
or a command was refused, and 2 for a file or an argument that cannot be used.`,
		Example: `  gauge run hero.yaml
  gauge explain hero.yaml ada MaxHealth
  gauge sweep hero.yaml ada --vary Strength=10..20 --print MaxHealth`,
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.PersistentFlags().StringArrayVar(&app.chosen, "choose", nil, "take this option of a choice, or this value of a constant, as `NAME=OPTION`; may be repeated")
	root.AddCommand(
		runCommand(app),
		replCommand(app),
		checkCommand(app),
		explainCommand(app),
		graphCommand(app),
		sweepCommand(app),
		simCommand(app),
		bestCommand(app),
		mergeCommand(app),
		serveCommand(app),
		genCommand(app),
		schemaCommand(app),
	)
	return root
}

// execute runs a command line and returns the exit code.
func execute(app *app, args []string) int {
	root := rootCommand(app)
	root.SetArgs(append([]string{}, args...)) // never nil, which would mean os.Args
	root.SetIn(app.stdin)
	root.SetOut(app.stdout)
	root.SetErr(app.stderr)
	command, err := root.ExecuteC()
	if flushErr := app.stdout.Flush(); err == nil {
		err = flushErr
	}
	var code exit
	if err != nil && !errors.As(err, &code) {
		fmt.Fprintf(app.stderr, "gauge: %v\nSee \"%s --help\".\n", err, command.CommandPath())
		code = exitUnusable
	}
	return int(code)
}
