package chart

import (
	"encoding/xml"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheTableRoundsAndCSVDoesNot(t *testing.T) {
	c := Chart{Columns: []string{"x", "-min(a, b)"}, Rows: [][]float64{{1, 0.30000000000000004}, {10, -5}}}
	var table, csv strings.Builder
	require.NoError(t, c.Table(&table))
	require.NoError(t, c.CSV(&csv))
	assert.Equal(t, "   x  -min(a, b)\n   1         0.3\n  10          -5\n", table.String())
	assert.Equal(t, "x,\"'-min(a, b)\"\n1,0.30000000000000004\n10,-5\n", csv.String())
}

type plot struct {
	Title string   `xml:"title"`
	Texts []string `xml:"text"`
	Dots  []struct {
		X float64 `xml:"cx,attr"`
		Y float64 `xml:"cy,attr"`
	} `xml:"circle"`
}

func draw(t *testing.T, c Chart) (p plot) {
	t.Helper()
	var svg strings.Builder
	require.NoError(t, c.SVG(&svg))
	require.NoError(t, xml.Unmarshal([]byte(svg.String()), &p))
	return p
}

func TestNamesStayTextInAPlot(t *testing.T) {
	const name = `</text><b a="1">&`
	p := draw(t, Chart{Title: name, Columns: []string{name, "a < b"}, Rows: [][]float64{{0, 0}}})
	assert.Equal(t, name, p.Title)
	assert.Subset(t, p.Texts, []string{name, "a < b"})
}

func TestAnyFiniteRangeFitsThePlot(t *testing.T) {
	for _, pair := range [][2]float64{{0, 0}, {0, 1}, {-3, 1e9}, {0, 5e-324}, {1e15, 1e15 + 1}, {-math.MaxFloat64, math.MaxFloat64}, {math.MaxFloat64, math.MaxFloat64}} {
		p := draw(t, Chart{Columns: []string{"x", "y"}, Rows: [][]float64{{pair[0], pair[0]}, {pair[1], pair[1]}}})
		require.Len(t, p.Dots, 2)
		for _, dot := range p.Dots {
			assert.True(t, dot.X > 0 && dot.X < width && dot.Y >= top && dot.Y <= top+plotHeight, "%v is drawn at %v", pair, dot)
		}
		assert.GreaterOrEqual(t, p.Dots[0].Y, p.Dots[1].Y, "more is higher")
		assert.Less(t, len(p.Texts), 30)
	}
}

func TestTicksAreRoundNumbers(t *testing.T) {
	c := Chart{Rows: [][]float64{{1, 12}, {20, 97}}}
	assert.Equal(t, []float64{5, 10, 15, 20}, c.axis(0, 1).Ticks())
	assert.Equal(t, []float64{0, 20, 40, 60, 80, 100}, c.axis(1, 2).Ticks())
	c.Columns = []string{"x", "y"}
	assert.Contains(t, draw(t, c).Texts, "0")
}

func TestAHeadingIsOnePrintableLine(t *testing.T) {
	c := Chart{Columns: []string{"a\x1b[0m\nb", " =1"}}
	var table, csv strings.Builder
	require.NoError(t, c.Table(&table))
	require.NoError(t, c.CSV(&csv))
	assert.Equal(t, "  a [0m b  =1\n", table.String())
	assert.Equal(t, "a [0m b,'=1\n", csv.String())
	long := Chart{Columns: []string{"x", strings.Repeat("W", 200)}, Rows: [][]float64{{0, 0}}}
	assert.Contains(t, draw(t, long).Texts, strings.Repeat("W", 60)+"…")
}

func TestAHistogramsBinsFollowTheGridOfItsNumbers(t *testing.T) {
	var swings []float64
	for i := range 30 {
		swings = append(swings, 0.1*float64(i)+7)
	}
	assert.Equal(t, [][]int{{4, 4, 4, 4, 4, 4, 4, 2}}, NewHistogram(8, swings).Counts)
	assert.Equal(t, [][]int{{2, 1, 0, 0}, {0, 0, 0, 1}}, NewHistogram(8, []float64{0.3, 0.30000000000000004, 1.3}, []float64{3.3}).Counts)
	assert.Equal(t, "█▄ ▄", NewHistogram(8, []float64{1, 1, 2, 4}).Spark())
}

func TestAnyFiniteNumbersMakeAHistogram(t *testing.T) {
	for _, values := range [][]float64{{0}, {3, 3}, {0, 5e-324}, {0, 1e-320, 1e-310}, {1e15, 1e15 + 1}, {0, 1e-8, 1}, {-math.MaxFloat64, math.MaxFloat64}, {math.MaxFloat64}} {
		h := NewHistogram(16, values)
		assert.LessOrEqual(t, len(h.Counts[0]), 16)
		assert.NotEmpty(t, strings.TrimSpace(h.Spark()), values)
	}
}
