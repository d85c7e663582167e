package model_test

import (
	"testing"

	"github.com/archegauge/arche-gauge/internal/testing/random"
)

func TestRulesThatActAgreeWithModel(t *testing.T) {
	random.Check(t, 400, 50, func(script *random.Script, g random.Game) {
		s := g.Style()
		s.Acts = true
		newRig(script, s, g.Rules(s)).play(g, withSaves(s))
	})
}
