//go:build !js

package mirror_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAClientLinksNeitherTheEngineNorAnotherModule(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".").Output()
	require.NoError(t, err)
	packages := strings.ReplaceAll(string(out), "github.com/archegauge/arche-gauge/", "")
	assert.ElementsMatch(t, []string{"internal/base/num", "internal/base/wire", "replica/internal/message", "replica/mirror"}, strings.Fields(packages))
}
