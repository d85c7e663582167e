package suggest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

func TestOnlyPlausibleMisspellingsGetASuggestion(t *testing.T) {
	known := []string{"FIRE", "Strength", "Stärke", "max", "HP", ""}
	for name, want := range map[string]string{
		"FIER": "FIRE", "fire": "FIRE", "fir": "FIRE", "Strenght": "Strength", "Strngt": "Strength", "starke": "Stärke",
		"mx": "max", "hp": "HP", "MP": "", "ICE": "", "Stamina": "", "x": "", "": "",
	} {
		got, ok := suggest.Nearest(name, known)
		assert.Equal(t, want, got, name)
		assert.Equal(t, want != "", ok, name)
	}
}

func TestTheOrderOfKnownNamesDoesNotMatter(t *testing.T) {
	assert.Equal(t, " (did you mean bold?)", suggest.Hint("gold", []string{"cold", "bold"}))
	assert.Equal(t, " (did you mean bold?)", suggest.Hint("gold", []string{"bold", "cold"}))
}

func TestHugeNamesAreNotCompared(t *testing.T) {
	huge := strings.Repeat("a", 1<<20)
	assert.Empty(t, suggest.Hint(huge, []string{huge + "b"}))
	assert.Empty(t, suggest.Hint(huge[:64], []string{huge, huge[:65]}))
	assert.NotEmpty(t, suggest.Hint(huge[:64], []string{huge[:63]}))
}
