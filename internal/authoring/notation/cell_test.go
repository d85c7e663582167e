package notation

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestACellIsANumberOnlyWhereItLeavesNoDoubt(t *testing.T) {
	for _, c := range []struct {
		separator   rune
		other, cell string
		want        float64
		cause       string
	}{
		{',', "", "1.200", 1.2, ""},
		{',', "", "−1,234,567", -1234567, ""},
		{',', "", "14.3%", 0.143, ""},
		{',', "", "False", 0, ""},
		{',', "", "007", 7, ""},
		{',', "", "1,200", 0, "thousands"},
		{',', "", "1,5%", 0, "decimal comma"},
		{',', "", "1,2,3", 0, "decimal comma"},
		{',', "", "1 2", 0, "thousands"},
		{',', "", "(5)", 0, "brackets"},
		{',', "", "2024-01-02", 0, "date"},
		{',', "", "1/2/24", 0, "date"},
		{',', "", "1/4", 0, "not a number"},
		{';', "", "1,200", 1.2, ""},
		{';', "", "0.125", 0.125, ""},
		{';', "", "1'200.5", 1200.5, ""},
		{';', "0.5", "1,200", 0, "ambiguous"},
		{';', "0.5", "1.200", 0, "ambiguous"},
		{'\t', "0.5", "1.125", 1.125, ""},
		{'\t', "0,5", "1,125", 1.125, ""},
		{'\t', "0.5", "1,125", 0, "ambiguous"},
		{'\t', "1.250", "1.125", 0, "ambiguous"},
	} {
		locale := NewLocale(c.separator)
		locale.Learn(c.other)
		got, err := locale.Number(c.cell)
		if c.cause != "" {
			assert.ErrorContains(t, err, c.cause, c.cell)
		} else if assert.NoError(t, err, c.cell) {
			assert.Equal(t, c.want, got, c.cell)
		}
	}
}
