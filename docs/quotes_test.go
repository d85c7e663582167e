package docs

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPagesQuoteCodeThatIsCompiledAndRun(t *testing.T) {
	flat := func(path string) string { return strings.Join(strings.Fields(read(t, path)), " ") }
	for page, sources := range map[string][]string{
		"ecs.md":         {"../ecs/example_test.go", "../ecs/ark/example_test.go"},
		"replication.md": {"../replica/example_test.go", "../examples/prediction/main.go"},
		"saves.md":       {"saves_test.go"},
	} {
		var code string
		for _, source := range sources {
			code += flat(source)
		}
		snippets := regexp.MustCompile("```go (.*?) ```").FindAllStringSubmatch(flat(page), -1)
		require.NotEmpty(t, snippets, page)
		for _, snippet := range snippets {
			assert.True(t, strings.Contains(code, snippet[1]), "%s: no example has: %s", page, snippet[1])
		}
	}
}
