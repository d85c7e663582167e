package layers

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The files of package gauge are in rooms, by the first word of their names. A room may use what those
// on its own floor or below it declare. seam_above.go is the one way up.
func floors() [][]string {
	return [][]string{
		{"doc", "types", "errors", "numbers", "engine", "check", "report", "entity", "node", "modifier", "eval", "write", "read", "explain"},
		{"seam", "observe", "spawn", "update", "act", "ask", "rules", "save", "reload", "sandbox", "preview", "compact"},
	}
}

// upperFields are the fields of Engine that belong to the upper floor.
func upperFields() []string {
	return []string{"exec", "caller", "observers", "recorder", "prober", "previewer", "saver", "origin", "sandboxes"}
}

func floorOf(file string) int {
	room, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(file), ".go"), "_")
	return slices.IndexFunc(floors(), func(rooms []string) bool { return slices.Contains(rooms, room) })
}

// declared returns the functions, methods, types and fields of a file that are not exported.
func declared(file *ast.File) (names []string) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			names = append(names, n.Name.Name)
			return false
		case *ast.TypeSpec:
			names = append(names, n.Name.Name)
		case *ast.Field:
			for _, name := range n.Names {
				names = append(names, name.Name)
			}
		}
		return true
	})
	return slices.DeleteFunc(names, ast.IsExported)
}

// used returns the names that a file selects or calls.
func used(file *ast.File) (names []string) {
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			names = append(names, n.Sel.Name)
		case *ast.CallExpr:
			if function, isName := n.Fun.(*ast.Ident); isName && function.Obj == nil {
				names = append(names, function.Name)
			}
		}
		return true
	})
	return names
}

// reachesUp lists where the lower floor uses a name that only the upper declares.
func reachesUp(files map[string]*ast.File) (found []string) {
	owner := map[string]string{}
	for path, file := range files {
		for _, name := range declared(file) {
			isOpen := floorOf(path) == 0 || filepath.Base(path) == "seam_above.go"
			if _, known := owner[name]; isOpen {
				owner[name] = ""
			} else if !known {
				owner[name] = filepath.Base(path)
			}
		}
	}
	for _, field := range upperFields() {
		owner[field] = "the upper floor"
	}
	for _, path := range slices.Sorted(maps.Keys(files)) {
		if floorOf(path) != 0 || filepath.Base(path) == "engine.go" { // That one puts the floors together.
			continue
		}
		for _, name := range used(files[path]) {
			if owner[name] != "" && !slices.Contains([]string{"len", "copy", "append", "min", "max", "make", "delete", "clear"}, name) {
				found = append(found, fmt.Sprintf("%s uses %s of %s", filepath.Base(path), name, owner[name]))
			}
		}
	}
	return found
}

func TestTheValuesOnlyReachUpThroughTheirSeam(t *testing.T) {
	paths, err := filepath.Glob("../../../gauge/*.go")
	require.NoError(t, err)
	files := map[string]*ast.File{}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		assert.GreaterOrEqual(t, floorOf(path), 0, "%s is in no room", path)
		files[path], err = parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
	}
	require.Empty(t, reachesUp(files))

	files["write_bad.go"], err = parser.ParseFile(token.NewFileSet(), "", "package gauge; func (e *Engine) bad() { e.exec.Enter(); e.wakeAll() }", 0)
	require.NoError(t, err)
	require.Equal(t, []string{"write_bad.go uses exec of the upper floor", "write_bad.go uses wakeAll of sandbox.go"}, reachesUp(files))
}
