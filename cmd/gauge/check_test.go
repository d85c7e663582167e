package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestCheckTellsWhatASaveWouldUndergo(t *testing.T) {
	e := gauge.New()
	hero, err := e.Spawn(e.MustTemplate(gauge.TemplateSpec{Name: "hero", Attributes: []gauge.Attribute{{Name: "XP", Base: gauge.Number(5)}}}))
	require.NoError(t, err)
	require.NoError(t, hero.SetOwner("ann"))
	var snapshot, bases strings.Builder
	require.NoError(t, e.SaveSnapshot(&snapshot))
	require.NoError(t, e.SaveBases(&bases))
	const patched = "templates: {hero: {attributes: {Exp: 0}}}\n"
	inFolderWith(t, "snapshot", snapshot.String(), "bases", bases.String(), "cut", snapshot.String()[:20])

	for _, c := range []struct {
		rules, save, want string
		code, strictCode  int
	}{
		{"templates: {hero: {attributes: {XP: 0}}}", "snapshot", "^$", 0, 0},
		{patched + "renamed: {attributes: {XP: Exp}}", "snapshot", "^snapshot: .*XP.* renamed .*Exp.*\n$", 0, 0},
		{patched + "renamed: {attributes: {XP: Exp}}", "bases", "^bases: .*XP.* renamed .*Exp.*\n$", 0, 0},
		{patched + "retired: {attributes: [XP]}", "bases", "^bases: .*XP.*\n$", 0, 0},
		{patched, "bases", "^bases: .*XP.*\n$", 0, 1},
		{"templates: {knight: {attributes: {XP: 0}}}", "snapshot", "^snapshot: .*hero.*\n$", 1, 1},
	} {
		got := invoke(c.rules, "check", "-", "--save", c.save)
		assert.Regexp(t, c.want, got.stdout, c.rules)
		assert.Equal(t, c.code == 1, strings.Contains(got.stderr, "under renamed"), got.stderr)
		assert.Equal(t, c.code, got.code, c.rules)
		assert.Equal(t, c.strictCode, invoke(c.rules, "check", "--strict", "-", "--save", c.save).code, c.rules)
	}
	got := invoke(patched, "check", "-", "--save", "cut", "--save", "missing")
	assert.Equal(t, 2, got.code)
	assert.Regexp(t, "^cut:.* error: .*cut off.*\nmissing:.* error: .*\n$", got.stderr)
}
