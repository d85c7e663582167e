package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/files"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// An exit is the error of a command that has already said what went wrong.
type exit int

const (
	exitFailed   exit = 1 // an expect failed or a command was refused
	exitUnusable exit = 2 // a file or an argument cannot be used
)

func (e exit) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

// An app is what every subcommand shares: the streams and the way to write to them.
type app struct {
	stdin  io.Reader
	stdout *bufio.Writer
	stderr io.Writer
	// interactive is whether a person is at standard input and output.
	interactive bool
	colour      bool
	// chosen holds the NAME=OPTION of each --choose.
	chosen []string
	files  *files.Store
	// warned holds the warnings so far, for a report to repeat.
	warned []string
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	return &app{
		stdin: stdin, stdout: bufio.NewWriter(stdout), stderr: stderr, files: files.Disk(stdin),
		interactive: isTerminal(stdin) && isTerminal(stdout),
		colour:      isTerminal(stderr) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && enableColour(stderr),
	}
}

func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// The terminal's codes for the two kinds of message.
const (
	red    = "1;31"
	yellow = "1;33"
)

func (a *app) say(kind, colour string, p document.Problem) {
	_ = a.stdout.Flush() // keeps the two streams in order; the last flush reports any error
	place := p.Position.String() + ": "
	if kind += ":"; a.colour {
		kind = "\x1b[" + colour + "m" + kind + "\x1b[0m"
	}
	fmt.Fprintln(a.stderr, place+kind, strings.TrimPrefix(p.Error(), place))
}

func (a *app) warn(p document.Problem) {
	a.say("warning", yellow, p)
	if len(a.warned) < document.MaxProblems {
		a.warned = append(a.warned, strings.TrimPrefix(p.Error(), argument("").Position().String()+": "))
	}
}

// fail writes problems, and returns code if there are any.
func (a *app) fail(code exit, problems ...document.Problem) error {
	for _, p := range problems {
		a.say("error", red, p)
	}
	if len(problems) == 0 {
		return nil
	}
	return code
}

// failWith is fail for an error that may be a problem. Any other passes through.
func (a *app) failWith(code exit, err error) error {
	if problem := (document.Problem{}); errors.As(err, &problem) {
		return a.fail(code, problem)
	}
	return err
}

// read reads files as one rule set. The name - stands for standard input.
func (a *app) read(paths []string) *rulefile.Set {
	return a.files.Read(paths)
}

// load loads files into a new engine, without running their scripts.
func (a *app) load(paths []string) (*script.Runner, *rulefile.Set, error) {
	set := a.read(paths)
	runner, err := a.loadSet(set, a.warn)
	return runner, set, err
}

func (a *app) loadSet(set *rulefile.Set, warn func(document.Problem)) (*script.Runner, error) {
	runner := script.New(gauge.New(), a.stdout, warn)
	runner.Chosen = composed(a.chosen)
	return runner, a.fail(exitUnusable, runner.Load(set)...)
}

// atLeast checks the number of arguments, and shows the usage line if there are too few.
func atLeast(n int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) < n {
			return fmt.Errorf("too few arguments; write: gauge %s", command.Use)
		}
		return nil
	}
}
