package rules_test

import (
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/rules"
)

func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(rules.Schema()))
	require.NoError(t, err)
	compiler := jsonschema.NewCompiler()
	require.NoError(t, compiler.AddResource("rules.schema.json", document))
	schema, err := compiler.Compile("rules.schema.json")
	require.NoError(t, err)
	return schema
}

func parse(t *testing.T, text string) (value any) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &value))
	return value
}

// loadedWithScript loads a file as the command does, for which a name is also defined if the script sets it.
func loadedWithScript(t *testing.T, source rules.Source) *gauge.Engine {
	t.Helper()
	e := gauge.New()
	require.Empty(t, script.New(e, io.Discard, func(document.Problem) {}).Load(rulefile.Read(rulefile.Handle(source).Source())))
	return e
}

func TestEveryScenarioFitsTheSchemaAndMeansTheSameAsJSON(t *testing.T) {
	schema := compileSchema(t)
	paths, err := filepath.Glob("../scenarios/*.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		value := parse(t, string(data))
		assert.NoError(t, schema.Validate(value), path)

		asJSON, err := json.MarshalIndent(value, "\t", "\t")
		require.NoError(t, err)
		fromYAML := loadedWithScript(t, rules.Files(path))
		fromJSON := loadedWithScript(t, rules.Reader("f.json", strings.NewReader(string(asJSON))))
		require.Len(t, fromJSON.Rules().Templates, len(fromYAML.Rules().Templates))
		assert.ElementsMatch(t, fromYAML.Rules().Effects, fromJSON.Rules().Effects, path)
		for _, template := range fromYAML.Rules().Templates {
			want, got := spawn(t, fromYAML, template.Name), spawn(t, fromJSON, template.Name)
			for _, name := range want.Names() {
				assert.Equal(t, want.GetByName(name), got.GetByName(name), "%s: %s", path, name)
			}
		}
	}
}

func TestTheSchemaRefusesWhatTheLoaderDoes(t *testing.T) {
	schema := compileSchema(t)
	for _, mistake := range []string{
		"template: {}",
		"templates: {t: {attributes: {A: [1]}}}",
		"templates: {t: {attributes: {A: {base: B}}}}",
		"templates: {t: {attributes: {A: {max: 1, pool: keep}}}}",
		"templates: {t: {modifiers: [{A: 1}]}}",
		"curves: {c: {kind: step, points: [[1, 2, 3]]}}",
		"effects: {e: {stacking: pile}}",
		"effects: {e: {max_stacks: 1.5}}",
	} {
		assert.Error(t, schema.Validate(parse(t, mistake)), mistake)
		assert.NotEmpty(t, problems(t, text(mistake)))
	}
}

func TestSchemaLoaderAndReferenceKnowTheSameKeys(t *testing.T) {
	type object struct{ Properties map[string]json.RawMessage }
	var schema struct {
		object
		Definitions map[string]object
	}
	require.NoError(t, json.Unmarshal([]byte(rules.Schema()), &schema))
	delete(schema.Properties, "$schema")
	reference, err := os.ReadFile("../docs/rule-files.md")
	require.NoError(t, err)
	for probe, o := range map[string]object{
		"zzzzzz: 1":                                      schema.object,
		"curves: {c: {zzzzzz: 1}}":                       schema.Definitions["curve"],
		"abilities: {a: {zzzzzz: 1}}":                    schema.Definitions["ability"],
		"effects: {e: {triggers: {zzzzzz: 1}}}":          schema.Definitions["trigger"],
		"tables: {t.csv: {zzzzzz: 1}}":                   schema.Definitions["table"],
		"choices: {c: {each: a, zzzzzz: 1}}":             schema.Definitions["each"],
		"instants: {i: {do: a, zzzzzz: 1}}":              schema.Definitions["instant"],
		"renamed: {zzzzzz: 1}":                           schema.Definitions["renamed"],
		"retired: {zzzzzz: 1}":                           schema.Definitions["retired"],
		"templates: {t: {zzzzzz: 1}}":                    schema.Definitions["template"],
		"effects: {e: {zzzzzz: 1}}":                      schema.Definitions["effect"],
		"templates: {t: {attributes: {A: {zzzzzz: 1}}}}": schema.Definitions["attribute"],
	} {
		keys := slices.Sorted(maps.Keys(o.Properties))
		assert.ErrorContains(t, problems(t, text(probe)), "(the choices are "+strings.Join(keys, ", ")+")")
		for _, key := range keys {
			assert.Contains(t, string(reference), "`"+key+"`")
		}
	}
}
