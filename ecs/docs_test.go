package gaugeecs_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheManualQuotesCompiledExamples(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		return strings.Join(strings.Fields(string(data)), " ")
	}
	examples := read("example_test.go") + read("ark/example_test.go")
	snippets := regexp.MustCompile("```go (.*?) ```").FindAllStringSubmatch(read("../docs/ecs.md"), -1)
	require.NotEmpty(t, snippets)
	for _, snippet := range snippets {
		assert.True(t, strings.Contains(examples, snippet[1]), "no example has: %s", snippet[1])
	}
}
