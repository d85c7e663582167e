package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/combatlog"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

func runCommand(app *app) *cobra.Command {
	var log, keepGoing bool
	command := &cobra.Command{
		Use:   "run FILE...",
		Short: "Run the scripts of rule files",
		Long: `Run reads the files as one rule set, then runs their scripts in order. It stops
at the first expect that fails or command that is refused. Without --log, standard
output has only what print and explain write.

` + scriptHelp(),
		Example: "  gauge run rules/*.yaml tests/burn.yaml\n  gauge run --log rules/*.yaml duel.yaml",
		Args:    atLeast(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			runner, set, err := app.load(paths)
			if err != nil {
				return err
			}
			if log {
				combatlog.Follow(runner, combatlog.Printer(app.stdout, runner.Engine()))
			}
			var failed error
			for _, line := range runner.Expand(set.Script) {
				c, _ := script.Parse(line)
				if err := runner.Do(&c); err != nil {
					// An expect changes nothing, while after any other failure the rest would only mislead.
					if failed = app.failWith(exitFailed, err); !keepGoing || c.Verb.Name != "expect" {
						break
					}
				}
			}
			return failed
		},
	}
	command.Flags().BoolVar(&log, "log", false, "print every instant, effect, trigger and ability that runs, under its cause")
	command.Flags().BoolVarP(&keepGoing, "keep-going", "k", false, "go on after an expect that fails, to list them all")
	return command
}

func scriptHelp() string {
	var b strings.Builder
	b.WriteString("A script has one command to a line. E is an entity's name, and # starts a comment.\n\n")
	for _, verb := range script.Verbs() {
		b.WriteString(helpRow(verb.Name+" "+verb.Usage, verb.Help))
	}
	b.WriteString(helpRow("! COMMAND", "fail unless the command is refused"))
	b.WriteString("\nA modifier is TARGET[{TAGS}] OP FORMULA [when FORMULA] [priority N] [group NAME],\nwhere OP is one of += -= increased more *= /= =.\n\n")
	b.WriteString(`A LINE is TARGET[@role] OP FORMULA, $x OP FORMULA, do, apply, use or remove with
self, a role or an alias for E, stacks(NAME) -= FORMULA or remaining(NAME) OP FORMULA.
It may start with then or else, and end with when, by, limit and times FORMULA.
It may roll, with random(), roll(lo, hi), dice(n, sides), chance(p) and pick(w1, w2...).

A FORMULA may read constants, $time, stacks(NAME), remaining(NAME), max(A@Alias),
min(A@Alias) and count(@Alias).`)
	return b.String()
}

func helpRow(usage, help string) string {
	const column = 26
	if len(usage) > column {
		return fmt.Sprintf("  %s\n  %*s  %s\n", usage, column, "", help)
	}
	return fmt.Sprintf("  %-*s  %s\n", column, usage, help)
}
