package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const released = `
type ID uint32
type Key struct { Attribute ID; hidden int }
type Engine struct { Key }
type Listener interface { Hear(Key) }
const Limit = 100
var Default map[ID][]Key
func (k Key) Name(ids ...ID) string { return "" }
func Local[T any](e *Engine) *T { return nil }
`

// onlyImport gives one package for any path.
type onlyImport struct{ pkg *types.Package }

func (i onlyImport) Import(string) (*types.Package, error) { return i.pkg, nil }

func compile(t *testing.T, name, source string, imported *types.Package) *types.Package {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name+".go", "package "+name+"\n"+source, 0)
	require.NoError(t, err)
	config := types.Config{Importer: onlyImport{imported}}
	pkg, err := config.Check("game/"+name, files, []*ast.File{file}, nil)
	require.NoError(t, err)
	return pkg
}

func moduleOf(packages ...*types.Package) *module { return &module{path: "game", packages: packages} }

func TestOnlyAChangeThatCanStopAProgramFromCompilingIsABreak(t *testing.T) {
	record := moduleOf(compile(t, "gauge", released, nil)).facts(nil)
	for _, c := range []struct{ old, new, broken string }{
		{"hidden int", "Query uint64", ""},
		{"ids ...ID", "names ...ID", ""},
		{"[T any](e *Engine) *T", "[U any](e *Engine) *U", ""},
		{"const Limit", "type Alias = Key; func New() {}; const Limit", ""},
		{"Attribute ID", "Attribute uint32", "field gauge.Key.Attribute gauge.ID"},
		{"hidden int", "hidden []int", "comparable gauge.Key"},
		{"ID uint32", "ID uint64", "type gauge.ID uint32"},
		{"struct { Key }", "struct { Key Key }", "embedded gauge.Engine.Key gauge.Key"},
		{"Hear(Key)", "Hear(Key); Close()", "type gauge.Listener interface{Hear(gauge.Key)}"},
		{"= 100", "= 10", "const gauge.Limit untyped int = 100"},
		{"var Default", "var standard", "var gauge.Default map[gauge.ID][]gauge.Key"},
		{"(k Key)", "(k *Key)", "method gauge.Key.Name(...gauge.ID) (string)"},
		{"ids ...ID", "ids []ID", "method *gauge.Engine.Name(...gauge.ID) (string)"},
		{"T any", "T comparable", "func gauge.Local[interface{}](*gauge.Engine) (*$0)"},
	} {
		broken := moduleOf(compile(t, "gauge", strings.Replace(released, c.old, c.new, 1), nil)).breaks(record)
		if c.broken == "" {
			require.Empty(t, broken, c.new)
		} else {
			require.Contains(t, broken, c.broken)
		}
	}
}

func TestATypeThatMovesBehindAnAliasIsStillChecked(t *testing.T) {
	record := moduleOf(compile(t, "gauge", released, nil)).facts(nil)
	moved := func(underlying string) []string {
		data := compile(t, "data", "type Name "+underlying, nil)
		source := `import "game/data"` + strings.Replace(released, "type ID uint32", "type ID = data.Name", 1)
		return moduleOf(data, compile(t, "gauge", source, data)).breaks(record)
	}
	require.Empty(t, moved("uint32"))
	require.Equal(t, []string{"type gauge.ID uint32"}, moved("uint64"))
}
