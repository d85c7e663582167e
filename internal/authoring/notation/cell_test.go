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
		{',', "", "1,5%", 0.015, ""},
		{',', "1.250.000", "15.000", 15000, ""},
		{',', "0,5", "15.000", 15000, ""},
		{',', "1,250,000", "15,000", 15000, ""},
		{',', "1,250,000", "15.000", 15, ""},
		{',', "1.2.3", "15.000", 15, ""},
		{',', "Level * 1.5", "15,000", 0, "thousands"},
		{',', "", "10 - 20", 0, "range"},
		{',', "", "0.5 -1.5", 0, "range"},
		{',', "", "10% - 20%", 0, "range"},
		{',', "", "Level - 20", 0, "not a number"},
		{';', "", "1.200", 0, "ambiguous"},
		{';', "", "1.200E+03", 1200, ""},
		{';', "1 200,5", "1.200", 1200, ""},
		{',', "", "1,2,3", 0, "decimal comma"},
		{',', "", "1 2", 0, "thousands"},
		{',', "", "(5)", 0, "brackets"},
		{',', "", "2024-01-02", 0, "date"},
		{',', "", "1/2/24", 0, "date"},
		{',', "", "1/4", 0, "not a number"},
		{';', "", "1,200", 1.2, ""},
		{';', "", "0.125", 0.125, ""},
		{';', "", "1'200.5", 1200.5, ""},
		{';', "0.5", "1,200", 1200, ""},
		{';', "0.5", "1.200", 1.2, ""},
		{'\t', "0.5", "1.125", 1.125, ""},
		{'\t', "0,5", "1,125", 1.125, ""},
		{'\t', "0.5", "1,125", 1125, ""},
		{'\t', "1.250", "1.125", 0, "ambiguous"},
	} {
		locale := Locale{Separator: c.separator, Decimal: DecimalMark(c.other)}
		got, err := locale.Number(c.cell)
		if c.cause != "" {
			assert.ErrorContains(t, err, c.cause, c.cell)
		} else if assert.NoError(t, err, c.cell) {
			assert.Equal(t, c.want, got, c.cell)
		}
	}
}
