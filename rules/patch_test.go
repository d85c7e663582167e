package rules_test

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

func TestAPatchInAFileReachesSavesAndLiveEntities(t *testing.T) {
	const patched = `
renamed: {attributes: {XP: Experience}, templates: {grunt: orc}}
retired: {attributes: [Luck]}
tables: {t.csv: {rows: templates, extends: unit}}
templates: {unit: {follow_defaults: true, attributes: {Experience: 0, Damage: 1}}}`
	check := func(a gauge.Attributes) {
		t.Helper()
		assert.Equal(t, 500.0, a.GetByName("Experience"))
		assert.Equal(t, 180.0, a.GetByName("Damage"))
		assert.Zero(t, a.GetByName("Luck"))
	}
	old := loaded(t, text("templates: {grunt: {follow_defaults: true, attributes: {XP: 0, Luck: 0, Damage: 18}}}"))
	live := spawn(t, old, "grunt")
	require.NoError(t, live.SetOwner("gorm"))
	require.NoError(t, live.SetBaseByName("XP", 500))
	require.NoError(t, live.SetBaseByName("Luck", 7))
	var save bytes.Buffer
	require.NoError(t, old.SaveBases(&save))

	patch := folder(patched, "id,Damage\norc,180")
	next := loaded(t, patch)
	restored := spawn(t, next, "orc")
	require.NoError(t, restored.SetOwner("gorm"))
	_, err := next.LoadBases(&save)
	require.NoError(t, err)
	check(restored)

	require.NoError(t, rules.Load(old, patch))
	check(live)
}
