package rulefile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

const creature = "templates:\n  creature: {strict: true, attributes: {Str: 10, Dex: 10, Health: {min: 0, max: 100, pool: ratio}}}\n"

func child(attributes string) string {
	return creature + "  orc: {extends: creature, attributes: {" + attributes + "}}"
}

func TestASlipLoadsAndIsReportedAtItsPlace(t *testing.T) {
	for input, cause := range map[string]string{
		"§":                "empty",
		"§# to do\n---\n":  "empty",
		child("§Strr: 18"): "did you mean Str?",
	} {
		text, place := marked(input)
		var reported []document.Problem
		e := gauge.New()
		e.SetReportHandler(func(r gauge.Report) { reported = append(reported, r.Err.(document.Problem)) })
		assert.Empty(t, read(text).Check(e), input)
		assert.Empty(t, reported, "a check reports nothing")
		assert.Empty(t, read(text).Load(e), input)
		assertOneAt(t, reported, "f:"+place, cause, input)
	}
}

func TestWhatIsMeantIsNoSlip(t *testing.T) {
	for _, text := range []string{
		"{}",
		child("Str: 18, Mana: 5"),
		child("Def: {base: 1}"),
		child("Def: 1, Dex: 2"),
		child("Def: 1, Armor: Def * 2"),
		child("Health: {base: 50, min: null, max: null, pool: null}"),
		child("Health: 50"),
		"templates: {a: {attributes: {Str: 1}}, b: {extends: a, attributes: {Strr: 1}}}",
	} {
		assert.Empty(t, read(text).Warnings, text)
	}
}

func TestAChildIsComparedWithTheParentThatTheEngineHolds(t *testing.T) {
	e := gauge.New()
	var reports []string
	e.SetReportHandler(func(r gauge.Report) { reports = append(reports, r.String()) })
	require.Empty(t, read(creature).Load(e))
	require.Empty(t, read("templates: {orc: {extends: creature, attributes: {Strr: 18}}}").Load(e))
	require.Len(t, reports, 1)
	assert.Contains(t, reports[0], "f:1:51: orc: its strict parent creature has no attribute Strr")
}
