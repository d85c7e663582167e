package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/peterh/liner"
	"github.com/spf13/cobra"
	"golang.org/x/text/transform"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

func replHelp() string {
	return scriptHelp() + "\n\nThe prompt also takes:\n\n" +
		helpRow("list [E]", "list the entities, or one's values and effects") +
		helpRow("reload", "load the files again; entities keep their state") +
		helpRow("help", "show this") +
		helpRow("quit", "leave, as Ctrl-D does")
}

func replCommand(app *app) *cobra.Command {
	var runScript bool
	command := &cobra.Command{
		Use:   "repl [FILE...]",
		Short: "Type script commands at a prompt",
		Long: `Repl loads the files and takes commands one at a time. Tab completes names, the
arrow keys and Ctrl-R go through the history, and a failure does not end the session.

` + replHelp(),
		Example: "  gauge repl --script rules.yaml",
		RunE: func(_ *cobra.Command, paths []string) error {
			if slices.Contains(paths, "-") {
				return errors.New("the prompt reads its commands from standard input, so the rules must come from files")
			}
			runner, set, err := app.load(paths)
			if err != nil {
				return err
			}
			s := session{app: app, runner: runner, paths: paths}
			if runScript {
				s.note(runner.Run(set.Script))
			}
			if app.interactive {
				return s.prompt()
			}
			return s.pipe()
		},
	}
	command.Flags().BoolVarP(&runScript, "script", "s", false, "run the files' scripts first")
	return command
}

// A session is one sitting at the prompt.
type session struct {
	*app
	runner *script.Runner
	paths  []string
	lines  int
	failed bool
}

// pipe takes commands that no person is typing, and fails if any of them did.
func (s *session) pipe() error {
	lines := bufio.NewScanner(transform.NewReader(s.stdin, document.Decoder()))
	lines.Buffer(nil, document.MaxBytes)
	for lines.Scan() && s.take(lines.Text()) {
	}
	if s.failed && lines.Err() == nil {
		return exitFailed
	}
	return lines.Err()
}

func (s *session) prompt() error {
	fmt.Fprintln(s.stdout, `Type "help" for the commands. Tab completes, and Ctrl-D leaves.`)
	if err := s.stdout.Flush(); err != nil {
		return err
	}
	editor, err := newEditor()
	if err != nil {
		return err
	}
	defer editor.Close()
	editor.SetCtrlCAborts(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(s.complete)
	defer keepHistory(editor)()
	for {
		line, err := editor.Prompt("gauge> ")
		switch {
		case errors.Is(err, liner.ErrPromptAborted):
			continue
		case errors.Is(err, io.EOF):
			fmt.Fprintln(s.stdout)
			return nil
		case err != nil:
			return err
		case strings.TrimSpace(line) != "":
			editor.AppendHistory(line)
		}
		if !s.take(line) {
			return nil
		}
	}
}

// keepHistory loads the lines of earlier sessions, and returns what saves them
// again. History is a convenience, so a session goes on without it.
func keepHistory(editor *liner.State) (save func()) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return func() {}
	}
	path := filepath.Join(cache, "arche-gauge", "history")
	if old, err := os.ReadFile(path); err == nil {
		_, _ = editor.ReadHistory(strings.NewReader(string(old)))
	}
	return func() {
		var history strings.Builder
		if _, err := editor.WriteHistory(&history); err == nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil {
			_ = os.WriteFile(path, []byte(history.String()), 0o600)
		}
	}
}

func (s *session) complete(line string, cursor int) (head string, completions []string, tail string) {
	before, tail := string([]rune(line)[:cursor]), string([]rune(line)[cursor:])
	head, completions = s.runner.Complete(compose(before))
	for _, word := range []string{"help", "list", "quit", "reload"} {
		if strings.HasPrefix(word, before) {
			completions = append(completions, word)
		}
	}
	if head == "" && len(completions) == 1 && tail == "" {
		completions[0] += " " // a command's arguments come next
	}
	return head, completions, tail
}

// take runs one line, and returns whether the session goes on.
func (s *session) take(line string) bool {
	s.lines++
	text, _, _ := document.Typed("input", s.lines, compose(line)).Cut('#')
	end := strings.IndexFunc(text.Value+" ", unicode.IsSpace)
	switch text.Value[:end] {
	case "":
	case "quit", "exit":
		return false
	case "help":
		fmt.Fprint(s.stdout, replHelp())
	case "list":
		s.note(s.list(text.From(end).Trim()))
	case "reload":
		if s.fail(exitUnusable, s.runner.Load(s.read(s.paths))...) != nil {
			s.failed = true
		}
	default:
		s.note(s.runner.Run([]document.Text{text}))
	}
	return s.stdout.Flush() == nil
}

func (s *session) note(err error) {
	if s.failWith(exitFailed, err) != nil {
		s.failed = true
	}
}

func (s *session) list(text document.Text) error {
	name := notation.Unquote(text.Value)
	if name == "" {
		for _, name := range s.runner.Names() {
			fmt.Fprintln(s.stdout, notation.Printable(name))
		}
		return nil
	}
	entity, ok := s.runner.Engine().ByOwner(name)
	if !ok {
		return text.Problem(fmt.Errorf("unknown entity %q%s", name, suggest.Hint(name, s.runner.Names())))
	}
	s.runner.At(text)
	table := tabwriter.NewWriter(s.stdout, 0, 0, 2, ' ', 0)
	for _, attribute := range entity.Names() {
		fmt.Fprintf(table, "%s\t%s\n", notation.Printable(attribute), num.Format(entity.GetByName(attribute)))
	}
	for effect := range entity.EachEffect {
		fmt.Fprintf(table, "effect %s\t%s\n", notation.Printable(effect.Name), notation.Printable(script.Describe(effect)))
	}
	return table.Flush()
}
