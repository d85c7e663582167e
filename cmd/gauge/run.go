package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/script"
)

func runCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "run FILE...",
		Short: "Run the scripts of rule files",
		Long: `Run reads the files as one rule set, then runs their scripts in order. It stops
at the first expect that fails or command that is refused. Standard output has
only what print and explain write.

` + scriptHelp(),
		Example: "  gauge run rules/*.yaml tests/burn.yaml",
		Args:    atLeast(1),
		RunE: func(_ *cobra.Command, paths []string) error {
			runner, set, err := app.load(paths)
			if err != nil {
				return err
			}
			return app.failWith(exitFailed, runner.Run(set.Script))
		},
	}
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
It may roll, with random(), roll(lo, hi), dice(n, sides) and chance(p).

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
