package rules_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

func ExampleLint() {
	const text = `
stand_ins: {draw: []}
effects:
  horn: {rank: 2, on_apply: draw}`
	warnings, err := rules.Lint(nil, rules.Reader("deck.yaml", strings.NewReader(text)))
	fmt.Println(warnings, err)
	// Output: deck.yaml:4:16: horn: rank does nothing without stacking: strongest <nil>
}

func lintText(setup func(*gauge.Engine) error, text string) (rules.Problems, error) {
	return rules.Lint(setup, rules.Reader("f", strings.NewReader(text)))
}

func TestLintLooksIntoFormulasThatCallTheGamesOwnCode(t *testing.T) {
	setup := func(e *gauge.Engine) error {
		e.ID("Level")
		return e.DefineFunc("twice", 1, func(args []float64) float64 { return 2 * args[0] })
	}
	warnings, err := lintText(setup, "tags: FIRE\ntemplates: {t: {attributes: {A: 'twice(B{FIRE}) + Level', B: A}}}")
	require.NoError(t, err)
	require.Len(t, warnings, 1)
	assert.ErrorIs(t, warnings[0], gauge.ErrCycle)
}

func TestLintReturnsWhatIsWrongAsAnError(t *testing.T) {
	_, err := lintText(nil, "effects: {e: {extends: nothing}}")
	assert.ErrorContains(t, err, "f:1:")
	_, err = lintText(nil, "script: spawn a nothing")
	assert.ErrorContains(t, err, `unknown template "nothing"`)
	failure := errors.New("no map")
	_, err = lintText(func(*gauge.Engine) error { return failure }, "{}")
	assert.Equal(t, failure, err)
}
