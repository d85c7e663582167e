package gaugeecs_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAGameCompilesOnlyItsOwnECS(t *testing.T) {
	if _, err := exec.LookPath("go"); err != nil {
		t.Skip("the go command is not available:", err)
	}
	const arche, ark = "github.com/mlange-42/arche/", "github.com/mlange-42/ark/"
	for folder, c := range map[string]struct{ own, other string }{".": {arche, ark}, "./ark": {ark, arche}} {
		out, err := exec.Command("go", "list", "-deps", folder).Output()
		require.NoError(t, err)
		assert.Contains(t, string(out), c.own)
		for _, unwanted := range []string{c.other, "arche-model", "arche-serde", "yaml"} {
			assert.NotContains(t, string(out), unwanted, folder)
		}
	}
}
