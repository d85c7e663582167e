package tags_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/tags"
)

func define(t *testing.T, r *tags.Registry, name string, implies ...string) tags.Mask {
	t.Helper()
	mask, err := r.Define(name, implies...)
	require.NoError(t, err)
	return mask
}

func TestWithinIsTheSubsetRule(t *testing.T) {
	assert.True(t, tags.Mask(0).Within(0))
	assert.True(t, tags.Mask(0b01).Within(0b11))
	assert.False(t, tags.Mask(0b11).Within(0b01))
	assert.False(t, tags.Mask(1).Within(0))
	assert.True(t, tags.Mask(1<<63|1).Within(tags.All))
}

func TestImplicationIsTransitive(t *testing.T) {
	var r tags.Registry
	define(t, &r, "MAGIC")
	define(t, &r, "ELEMENTAL", "magic")
	assert.Equal(t, tags.Mask(0b111), define(t, &r, "FIRE", " Elemental "))
}

func TestDefiningAgainIsHarmlessOnlyWithTheSameMeaning(t *testing.T) {
	var r tags.Registry
	define(t, &r, "ELEMENTAL")
	fire := define(t, &r, "Fire", "ELEMENTAL")
	assert.Equal(t, fire, define(t, &r, " FIRE ", "elemental"))
	_, err := r.Define("FIRE")
	assert.ErrorContains(t, err, "already defined")
	_, err = r.Define("ELEMENTAL", "FIRE")
	assert.ErrorContains(t, err, "already defined")
	assert.Equal(t, []string{"ELEMENTAL", "Fire"}, r.Names())
}

func TestABadDefinitionChangesNothing(t *testing.T) {
	var r tags.Registry
	for _, name := range []string{"", " ", "A|B", "*", "A}", "A\nB", "\xff"} {
		_, err := r.Define(name)
		assert.Error(t, err, name)
	}
	_, err := r.Define("FIRE", "HOT")
	assert.EqualError(t, err, `tag "FIRE" implies unknown tag "HOT"`)
	assert.Empty(t, r.Names())
}

func TestThereIsRoomFor64Tags(t *testing.T) {
	var r tags.Registry
	var all tags.Mask
	for i := range 64 {
		all |= define(t, &r, fmt.Sprint("T", i))
	}
	assert.Equal(t, tags.All, all)
	assert.Equal(t, tags.Mask(1<<63), define(t, &r, "T63"))
	_, err := r.Define("T64")
	assert.ErrorContains(t, err, "at most 64")
}

func TestParseReadsWhatFormatWrites(t *testing.T) {
	var r tags.Registry
	melee, elemental := define(t, &r, "MELEE"), define(t, &r, "ELEMENTAL")
	fire, area := define(t, &r, "FIRE", "ELEMENTAL"), define(t, &r, "área")
	bow := define(t, &r, "bow")
	for text, mask := range map[string]tags.Mask{
		"": 0, "ELEMENTAL": elemental, "bow|FIRE|MELEE": melee | fire | bow, "área": area,
	} {
		assert.Equal(t, text, r.Format(mask))
		parsed, err := r.Parse(text)
		require.NoError(t, err)
		assert.Equal(t, mask, parsed)
	}
	parsed, err := r.Parse(" ÁREA | melee|MELEE")
	require.NoError(t, err)
	assert.Equal(t, area|melee, parsed)
	assert.Equal(t, "MELEE", r.Format(melee|1<<40))
	_, err = r.Parse("FIRE||MELEE")
	assert.ErrorContains(t, err, "missing")
}

func TestACloneSharesNothing(t *testing.T) {
	var r tags.Registry
	define(t, &r, "A")
	clone := r.Clone()
	assert.Equal(t, define(t, &r, "B"), define(t, clone, "C", "A")&^1)
	assert.Equal(t, []string{"A", "B"}, r.Names())
	_, err := clone.Parse("B")
	assert.Error(t, err)
}
