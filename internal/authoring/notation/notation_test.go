package notation

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestNumbersReadAsPeopleMeanThem(t *testing.T) {
	for text, want := range map[string]float64{
		"5": 5, " -2.5 ": -2.5, "+3": 3, ".5": 0.5, "5.": 5, "1e3": 1000, "1E-2": 0.01,
		"010": 10, "08": 8, "1_000": 1000, "1_000.5": 1000.5, "0x1F": 31, "0o17": 15,
	} {
		got, err := Number(text)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}

func TestAmbiguousNumbersNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"1,5": "decimal comma", "-1.000,5": "decimal comma", "1 000": "thousands separator", "1'000": "thousands separator",
		"15%": "0.15", "7 %": "0.07", "−5": "typographic minus", "“5”": "typographic quote",
		"NaN": "not a finite", "-inf": "not a finite", ".inf": "not a finite", "-.Inf": "not a finite", "1e999": "too large",
	} {
		_, err := Number(text)
		assert.ErrorContains(t, err, want, text)
		assert.NotErrorIs(t, err, ErrNotNumber, text)
	}
}

func TestFormulasAreNotNumbers(t *testing.T) {
	for _, text := range []string{"Strength", "1 + 2", "7 % 3", "min(1,5)", "Influence", "`a–b`", ""} {
		_, err := Number(text)
		assert.ErrorIs(t, err, ErrNotNumber, text)
	}
}

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"6s": 6 * time.Second, "6 s": 6 * time.Second, "250ms": 250 * time.Millisecond, "1m30s": 90 * time.Second,
		"1m 30s": 90 * time.Second, "0": 0, "0.1": 100 * time.Millisecond, "1e3": 1000 * time.Second, "-1s": -time.Second, "5µs": 5000,
	} {
		got, err := Duration(text)
		assert.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for _, text := range []string{"soon", "2 days", "1,5s", "1 5s", "1m30", "3000000h", "1e30", "NaN"} {
		_, err := Duration(text)
		assert.Error(t, err, text)
	}
}

func TestFormulasHaveNoUnit(t *testing.T) {
	for _, text := range []string{"2 * s", "1e3", "$seconds", "1 and s", "Haste", "2"} {
		assert.False(t, HasUnit(text), text)
	}
}

func TestIntegers(t *testing.T) {
	n, err := Integer("3.0")
	assert.NoError(t, err)
	assert.Equal(t, 3, n)
	_, err = Integer("1.5")
	assert.ErrorContains(t, err, "whole")
	_, err = Integer("1e12")
	assert.ErrorContains(t, err, "limit")
}

func TestBackticksHideSeparators(t *testing.T) {
	assert.Equal(t, 9, Index("`a#``#b` # c", '#'))
	assert.Equal(t, "a`b", Unquote(" ` a``b` "))
}
