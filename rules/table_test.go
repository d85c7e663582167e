package rules_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

func folder(yaml, csv string) rules.Source {
	return rules.FS(fstest.MapFS{"r.yaml": {Data: []byte(yaml)}, "t.csv": {Data: []byte(csv)}}, "*.yaml")
}

const monster = `
constants: {Large: 3}
templates:
  monster:
    strict: true
    attributes:
      Size: 1
      Attack: Size * 2
      Health: {base: 80, min: 0, max: Size * 100, pool: clamp}
      Dodge: {max: 0.5}
effects:
  weapon: {params: {damage: 1, duration: 0}, modifiers: Attack += $damage + $duration}
`

const monsterTable = "tables: {t.csv: {rows: templates, extends: monster}}"

func TestACellReplacesBaseAndFormulaAndKeepsTheRest(t *testing.T) {
	e := loaded(t, folder(monsterTable+monster, "id,extends,Size,Attack,Health,Dodge,x-icon\nboss,ogre,,7,500,40%\nogre,,Large,,,,o.png\nrat"))
	for name, want := range map[string][4]float64{"rat": {1, 2, 80, 0}, "ogre": {3, 6, 80, 0}, "boss": {3, 7, 300, 0.4}} {
		a := spawn(t, e, name)
		assert.Equal(t, want, [4]float64{a.GetByName("Size"), a.GetByName("Attack"), a.GetByName("Health"), a.GetByName("Dodge")}, name)
	}
	ogre, _ := e.Template("ogre")
	assert.Equal(t, "o.png", ogre.Extra("x-icon"))
}

func TestATableMayUseTheParentsAndConstantsThatTheEngineHolds(t *testing.T) {
	e := loaded(t, text(monster))
	require.NoError(t, rules.Load(e, folder(monsterTable, "id,Size,Attack\nogre,Large,Size * 10")))
	require.NoError(t, rules.Load(e, folder("tables: {t.csv: {rows: effects, extends: weapon}}", "id,damage,duration\naxe,Large,100")))
	ogre := spawn(t, e, "ogre")
	axe, _ := e.Effect("axe")
	_, err := ogre.Apply(axe)
	require.NoError(t, err)
	assert.Equal(t, 133.0, ogre.GetByName("Attack"), "the parent's parameter hides the key duration")
	assert.ErrorContains(t, rules.Load(e, folder(monsterTable, "id,Sise\nrat,1")), "did you mean Size?")
}

func TestAReloadReadsTheTableAgainAndABadOneChangesNothing(t *testing.T) {
	e := loaded(t, folder(monsterTable+monster, "id,Attack\nrat,Size * 5"))
	rat := spawn(t, e, "rat")
	require.NoError(t, rules.Load(e, folder(monsterTable+monster, "id,Attack\nrat,Size * 6")))
	assert.Equal(t, 6.0, rat.GetByName("Attack"))
	require.Error(t, rules.Load(e, folder(monsterTable+monster, "id,Attack\nrat,Size * 7\nbat,Sise")))
	assert.Equal(t, 6.0, rat.GetByName("Attack"))
}

func TestWhatTheEngineFindsIsShownAtItsCell(t *testing.T) {
	for _, c := range [][3]string{
		{"templates, extends: monster", "id,Size,Attack\na,,2 * flor(Size)", `t.csv:2:8: column "Attack": `},
		{"templates, extends: monster", "id,extends\na,a", `t.csv:2:3: column "extends": `},
		{"templates, extends: monster", "id,Size,Dodge\na,,80%", `t.csv:2:4: column "Dodge": `},
		{"templates", "id,Large\na,1", `t.csv:2:3: column "Large": `},
		{"effects, extends: weapon", "id,damage\na,1 + flor(2)", `t.csv:2:7: column "damage": `},
		{"effects", "id,stacking\na,stak", `t.csv:2:3: column "stacking": `},
		{"abilities", "id,cost.Mana\na,flor(1)", `t.csv:2:3: column "cost.Mana": `},
		{"abilities", "id,do\na,A = 1; B = flor(1)", `t.csv:2:14: column "do": `},
	} {
		found := problems(t, folder("tables: {t.csv: {rows: "+c[0]+"}}"+monster, c[1]))
		assert.True(t, len(found) == 1 && strings.HasPrefix(found.Error(), c[2]), "%s\nwant one at %s, got %v", c[1], c[2], found)
	}
}

func TestALookupFollowsAReloadAndReportsWhatItLacks(t *testing.T) {
	const yaml = `
tables: {t.csv: {rows: lookups, keys: [kind, level], values: {life: hp}, enums: {kind: Kind}}}
templates: {orc: {attributes: {Level: 1, Health: "life(Kind.orc, Level)"}}}`
	e := loaded(t, folder(yaml, "kind,level,hp\norc,1,10"))
	var reports []string
	e.SetReportHandler(func(r gauge.Report) { reports = append(reports, r.String()) })
	orc := spawn(t, e, "orc")
	assert.Equal(t, 10.0, orc.GetByName("Health"))
	require.NoError(t, rules.Load(e, folder(yaml, "kind,level,hp\nelf,1,5\norc,1,20")))
	assert.Equal(t, 20.0, orc.GetByName("Health"))
	assert.Empty(t, reports)

	require.NoError(t, orc.SetBaseByName("Level", 2))
	assert.Zero(t, orc.GetByName("Health"))
	e.Update(0)
	require.Len(t, reports, 1)
	assert.Contains(t, reports[0], "has no row")
}

// BenchmarkTable loads 10,000 rows. Each has one formula, and the parent has a formula or a modifier for each column.
func BenchmarkTable(b *testing.B) {
	for _, c := range []struct {
		kind    string
		columns int
		// A line with %d is repeated for each column.
		parent []string
	}{
		{"templates", 30, []string{"    strict: true", "    attributes:", "      A%d: 10", "      B%d: floor((A%[1]d - 10) / 2)"}},
		{"effects", 10, []string{"    params:", "      A%d: 0", "    modifiers:", "      - A%d += $A%[1]d"}},
	} {
		var yaml, csv strings.Builder
		fmt.Fprintf(&yaml, "tables: {t.csv: {rows: %s, extends: parent}}\n%[1]s:\n  parent:\n", c.kind)
		for _, line := range c.parent {
			if !strings.Contains(line, "%d") {
				fmt.Fprintln(&yaml, line)
				continue
			}
			for column := range c.columns {
				fmt.Fprintf(&yaml, line+"\n", column)
			}
		}
		csv.WriteString("id")
		for column := range c.columns {
			fmt.Fprintf(&csv, ",A%d", column)
		}
		for row := range 10_000 {
			fmt.Fprintf(&csv, "\nr%d,A1 * %d", row, row%10)
			for column := 1; column < c.columns; column++ {
				fmt.Fprintf(&csv, ",%v", float64(row*column%200)/2)
			}
		}
		source := folder(yaml.String(), csv.String())
		b.Run(c.kind, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				require.NoError(b, rules.Load(gauge.New(), source))
			}
		})
	}
}

// BenchmarkLookup loads a long table of 100,000 rows.
func BenchmarkLookup(b *testing.B) {
	var csv strings.Builder
	csv.WriteString("unit,level,value")
	for row := range 100_000 {
		fmt.Fprintf(&csv, "\nu%d,%d,%v", row/100, row%100, float64(row)/8)
	}
	source := folder("tables: {t.csv: {rows: lookups, keys: [unit, level], values: {f: value}, enums: {unit: Unit}}}", csv.String())
	b.ReportAllocs()
	for b.Loop() {
		require.NoError(b, rules.Load(gauge.New(), source))
	}
}
