package serve

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (d *desk) shown() (texts []string) {
	d.settle()
	for _, p := range d.warnings {
		texts = append(texts, p.Error())
	}
	return texts
}

func TestAFaultIsShownAtItsAttributeForAsLongAsItHolds(t *testing.T) {
	d := newDesk(t, `templates:
  orc:
    attributes:
      Level: 0
      Share: 1
      Range: {min: 1, max: Level}
    modifiers: [Share /= Level]
script: [spawn a orc, spawn b orc, print a Share]`)
	faults := func(owner string) []string {
		return []string{
			"camp.yaml:5:7: " + owner + ": Share: /= Level is left out: it is not finite, divides by 0 or panicked",
			"camp.yaml:6:7: " + owner + ": Range: min 1 is left out: min is above max",
			"camp.yaml:6:7: " + owner + ": Range: max Level is left out: min is above max",
		}
	}
	assert.ElementsMatch(t, faults("a"), d.shown())
	d.set("a", "Level", 2)
	assert.ElementsMatch(t, faults("b"), d.shown())
	d.set("b", "Level", 2)
	assert.Empty(t, d.shown())
	d.set("a", "Level", 0)
	assert.ElementsMatch(t, faults("a"), d.shown(), "the engine reports it only once")
	d.edit("Share: 1", "Share: 2")
	assert.ElementsMatch(t, faults("a"), d.shown(), "an edit outlives a hot reload, and so does its fault")
}

func TestARunThatFailedIsShownForAWhile(t *testing.T) {
	d := newDesk(t, `
templates: {orc: {attributes: {Level: 0, Gold: 1}}}
effects: {tax: {duration: 2s, every: 2s, do: [Gold /= Level]}}
script: [spawn a orc, apply a tax]`)
	d.tick(2 * time.Second)
	require.Len(t, d.shown(), 1)
	assert.Contains(t, d.shown()[0], "at 2.00 s: a: tax")
	d.tick(eventLife + 1)
	assert.Empty(t, d.shown())
}

func TestOneWarningOnTwoLinesIsListedForEach(t *testing.T) {
	d := newDesk(t, `templates: {orc: {attributes: {Level: 2}}}
script:
  - spawn a orc
  - expect a Level is 3
  - expect a Level is 3`)
	require.Len(t, d.warnings, 2)
	assert.Equal(t, []int{4, 5}, []int{d.warnings[0].Line, d.warnings[1].Line})
}

func TestACycleIsToldOnceHoweverManyHaveIt(t *testing.T) {
	d := newDesk(t, "templates: {orc: {attributes: {A: B, B: A}}}\nscript: [spawn a orc, print a A, spawn b orc]")
	require.Len(t, d.said, 1)
	assert.Contains(t, d.said[0], "cycle A -> B -> A")
}
