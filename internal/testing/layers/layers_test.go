// Package layers pins which of the project's packages may import which.
package layers

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/archegauge/arche-gauge/"

// allowed gives, for each folder, the other folders that the code in it and below it may import.
func allowed() map[string][]string {
	base := []string{"internal/base"}
	belowCore := slices.Concat(base, []string{"tags", "expr", "graph"})
	// These are what expr and the core both know of columns, so they are below either.
	formulas := slices.Concat(base, []string{"tags", "internal/core/vector", "internal/core/simple", "internal/core/tree"})
	core := slices.Concat(belowCore, []string{"internal/core", "gauge/spec"})
	engine := slices.Concat(belowCore, []string{"gauge"})
	// Tools for rule files read lines by the engine's own grammar, and look into its errors.
	authoring := slices.Concat(engine, []string{"internal/authoring", "internal/core/line", "internal/core/fault"})
	programs := slices.Concat(authoring, []string{"rules", "inspect", "derive", "ecs", "replica"})
	return map[string][]string{
		"internal/base":      nil,
		"tags":               base,
		"graph":              base,
		"expr":               formulas,
		"internal/core":      core,
		"gauge":              core,
		"internal/misspelt":  engine,
		"derive":             slices.Concat(engine, []string{"internal/misspelt"}),
		"replica":            slices.Concat(engine, []string{"internal/misspelt"}),
		"ecs":                slices.Concat(engine, []string{"derive"}),
		"internal/authoring": authoring,
		"rules":              authoring,
		"inspect":            authoring,
		"cmd":                programs,
		"examples":           programs,
		"bench":              programs,
		"internal/testing":   programs,
	}
}

func within(pkg, folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") }

// checkImport returns why the code of one package may not import another, if it may not.
func checkImport(from, to string) error {
	for folder, others := range allowed() {
		if !within(from, folder) {
			continue
		}
		if within(to, folder) || slices.ContainsFunc(others, func(other string) bool { return within(to, other) }) {
			return nil
		}
		return fmt.Errorf("%s imports %s, but %s may only import %s", from, to, folder, strings.Join(others, ", "))
	}
	return fmt.Errorf("%s is in no layer: give its folder a row in this test", from)
}

// Files are parsed rather than built, so that those behind any build tag count. Tests may import anything.
func TestImportsRunDownTheLayers(t *testing.T) {
	root, imports := os.DirFS("../../.."), 0
	require.NoError(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(root, name)
		require.NoError(t, err)
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		require.NoError(t, err)
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if to, ours := strings.CutPrefix(imported, module); ours {
				assert.NoError(t, checkImport(path.Dir(name), to), name)
				imports++
			}
		}
		return nil
	}))
	assert.Greater(t, imports, 100, "the walk missed the project")
}

func TestAnImportAgainstTheLayersIsFound(t *testing.T) {
	for _, pair := range [][2]string{
		{"internal/base/num", "tags"}, {"graph", "internal/core/arena"}, {"internal/core/line", "gauge"},
		{"gauge", "internal/authoring/notation"}, {"ecs/ark", "rules"}, {"replica", "internal/core/arena"},
		{"cmd/gauge", "internal/testing/model"}, {"internal/stray", "tags"}, {"gauge", "gauges"},
	} {
		assert.Error(t, checkImport(pair[0], pair[1]), "%s imports %s", pair[0], pair[1])
	}
}
