package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestTheDocsTellTheTruth follows each page as a reader would. A yaml block
// that starts with "# NAME.yaml" is saved under that name, and any other must
// run cleanly alone. A csv block is saved under its first line.
// A console block must show just what its commands print,
// and a go block must be part of an example of package rules.
//
// With UPDATE_DOCS=1 it rewrites the console blocks instead.
func TestTheDocsTellTheTruth(t *testing.T) {
	examples, err := os.ReadFile("../../rules/example_test.go")
	require.NoError(t, err)
	for _, name := range []string{"actions.md", "command.md", "concepts.md", "designers.md", "generated.md", "recipes.md", "rule-files.md", "tables.md"} {
		t.Run(name, func(t *testing.T) {
			path, err := filepath.Abs("../../docs/" + name)
			require.NoError(t, err)
			data, err := os.ReadFile(path)
			require.NoError(t, err)
			page := strings.ReplaceAll(string(data), "\r\n", "\n")
			inFolderWith(t)
			block := regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")
			followed := block.ReplaceAllStringFunc(page, func(whole string) string {
				switch match := block.FindStringSubmatch(whole); match[1] {
				case "yaml":
					followYAML(t, match[2])
				case "csv":
					title, _, _ := strings.Cut(match[2], "\n")
					require.NoError(t, os.WriteFile(title, []byte(match[2]), 0o600))
				case "go":
					assert.Contains(t, strings.Join(strings.Fields(string(examples)), " "), strings.Join(strings.Fields(match[2]), " "))
				case "console":
					return "```console\n" + transcript(match[2]) + "```"
				}
				return whole
			})
			if os.Getenv("UPDATE_DOCS") != "" {
				require.NoError(t, os.WriteFile(path, []byte(followed), 0o600))
			} else {
				assert.Equal(t, page, followed, "if the new output is right, run this test with UPDATE_DOCS=1")
			}
		})
	}
}

func followYAML(t *testing.T, text string) {
	if name := regexp.MustCompile(`^# (\w+\.yaml)\n`).FindStringSubmatch(text); name != nil {
		require.NoError(t, os.WriteFile(name[1], []byte(text), 0o600))
	} else {
		assert.Equal(t, outcome{}, invoke(text, "run", "-"), text)
	}
}

// transcript runs the commands of a console block, and returns them with their output.
func transcript(block string) string {
	var screen strings.Builder
	for line := range strings.Lines(block) {
		if args, ok := strings.CutPrefix(line, "$ gauge "); ok {
			screen.WriteString(line)
			args, head, _ := strings.Cut(args, "| head -")
			var output strings.Builder
			execute(newApp(strings.NewReader(""), &output, &output), strings.Fields(strings.ReplaceAll(args, `"`, "")))
			lines := slices.Collect(strings.Lines(output.String()))
			if n, err := strconv.Atoi(strings.TrimSpace(head)); err == nil {
				lines = lines[:min(n, len(lines))]
			}
			screen.WriteString(strings.Join(lines, ""))
		}
	}
	return screen.String()
}
