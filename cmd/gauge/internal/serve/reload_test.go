package serve

import (
	"bytes"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const keep = `
templates:
  hero:
    attributes:
      Level: {base: 5, min: 1}
      Strength: 20
      Crit: 1.5
      MaxHealth: Strength * 10 + Level * 10
      Health: {min: 0, max: MaxHealth, pool: clamp}
      Speed: {base: 100, max: Strength * 10}
effects:
  ring: {params: {power: 2}, modifiers: [Luck += $power + snapshot(Strength)]}
script: |
  spawn ada hero
  spawn bob hero
  apply ada ring
  do bob: Health -= 20
`

func (d *desk) set(owner, attribute string, base float64) {
	require.NoError(d.t, d.entity(owner).SetBaseByName(attribute, base))
	d.tick(0)
}

func (d *desk) values(owner string, attributes ...string) (values []float64) {
	for _, name := range attributes {
		values = append(values, d.entity(owner).GetByName(name))
	}
	return values
}

func TestAfterASaveThePageShowsWhatTheFilesGive(t *testing.T) {
	for name, test := range map[string]struct {
		old, new, why, attribute string
		want                     float64
	}{
		"an attribute goes":         {"      Crit: 1.5\n", "", "the files no longer give Crit of ada", "Crit", 0},
		"an attribute loses a base": {"Crit: 1.5", "Crit: {min: 0}", "the files no longer give Crit of ada a base", "Crit", 0},
		"a parameter's default":     {"power: 2", "power: 7", "a parameter of the running effect ring has changed", "Luck", 27},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, keep)
			d.edit(test.old, test.new)
			assert.Contains(t, d.settle()[0], "started afresh: "+test.why)
			assert.Equal(t, test.want, d.entity("ada").GetByName(test.attribute))
		})
	}
}

func TestAFormulaThatTheScriptHasUsedIsReloadedInPlaceWithAWarning(t *testing.T) {
	d := newDesk(t, keep)
	d.set("bob", "Crit", 9)
	d.edit("Strength: 20", "Strength: 40")
	assert.Equal(t, "reloaded", d.settle()[0])
	assert.Equal(t, []float64{22, 9}, append(d.values("ada", "Luck"), d.values("bob", "Crit")...))
	outdated := "camp.yaml:14:3: " + errOutdated.Error()
	assert.Contains(t, d.shown(), outdated)

	d.edit("Crit: 1.5", "Crit: 2")
	assert.Contains(t, d.shown(), outdated, "the snapshot is still the old one")
	d.edit("Strength: 40", "Strength: 20")
	assert.NotContains(t, d.shown(), outdated)
}

func TestAFormulaIsEditedInTheMiddleOfAFight(t *testing.T) {
	d := newArena(t)
	d.tick(5 * time.Second)
	health := d.values("grok", "Health")
	text, err := os.ReadFile("combat.yaml")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile("combat.yaml", bytes.Replace(text, []byte("Damage: Power"), []byte("Damage: Power * 2"), 1), 0o600))
	assert.Equal(t, []string{"reloaded"}, d.settle())
	assert.Equal(t, health, d.values("grok", "Health"))
	assert.Equal(t, 2*d.values("ada", "Power")[0], d.values("ada", "Damage")[0])
	assert.Equal(t, 115.0, controls{d.Server}.Progress().Wait)
}

func TestAPoolIsKeptWhereEditsMovedItsMaxAndOtherwiseFollowsTheFiles(t *testing.T) {
	d := newDesk(t, keep)
	d.set("ada", "Strength", 30)
	d.edit("Level * 10", "Level * 20", "base: 100", "base: 120")
	assert.Equal(t, "reloaded", d.settle()[0])
	assert.Equal(t, []float64{250, 400, 120}, d.values("ada", "Health", "MaxHealth", "Speed"))
	assert.Equal(t, []float64{280, 300, 120}, d.values("bob", "Health", "MaxHealth", "Speed"))
}

func TestAFullPoolStaysFullWhateverItsMaxComesToRead(t *testing.T) {
	d := newDesk(t, keep)
	d.set("ada", "Crit", 10)
	d.edit("Level * 10", "Level * 10 + Crit * 2", "base: 5", "base: 6")
	assert.Equal(t, "reloaded", d.settle()[0])
	assert.Equal(t, []float64{280, 280}, d.values("ada", "Health", "MaxHealth"))
}

func TestABaseNeverBecomesAnOffsetNorAnOffsetABase(t *testing.T) {
	d := newDesk(t, keep)
	d.edit("Crit: 1.5", "Crit: 2")
	d.settle()
	d.edit("Crit: 2", "Crit: 2 + 0")
	d.settle()
	assert.Equal(t, []float64{2}, d.values("ada", "Crit"))

	for _, step := range []struct {
		old, new string
		want     float64
	}{{"Crit: 2 + 0", "Crit: 3", 3}, {"Crit: 3", "Crit: Level - 1", 4}} {
		d.set("ada", "Crit", 50)
		d.edit(step.old, step.new)
		assert.Contains(t, d.settle()[0], "started afresh: Crit of ada has gained or lost its formula")
		assert.Equal(t, []float64{step.want}, d.values("ada", "Crit"))
	}
}

const school = `
constants: {Bonus: 2, Spare: 1}
groups: {gems: [1, 0.5]}
templates:
  mage:
    attributes: {Level: 1, Mana: 50, Power: Level * Bonus + Spare}
    modifiers: [Ward += 8 group gems, Ward += 4 group gems]
    triggers: [{after: rest, do: [Mana += 5]}]
instants: {rest: []}
effects: {focus: {params: {gain: 3}, modifiers: [Level += $gain]}}
abilities: {bolt: {cost: {Mana: 10}}}
script: [spawn ada mage]
`

func TestEachKindOfRuleIsReloadedInPlaceAndStartsAfreshWhenItGoes(t *testing.T) {
	for name, test := range map[string]struct {
		edit            []string
		said, attribute string
		want            float64
	}{
		"a constant":         {[]string{"Bonus: 2", "Bonus: 3"}, "reloaded", "Power", 31},
		"a group":            {[]string{"0.5", "0.25"}, "reloaded", "Ward", 9},
		"a trigger":          {[]string{"Mana += 5", "Mana += 7"}, "reloaded", "Mana", 47},
		"an ability":         {[]string{"Mana: 10", "Mana: 20"}, "reloaded", "Mana", 35},
		"a declared rename":  {[]string{"Level", "Rank", "focus", "zeal", "script:", "renamed: {attributes: {Level: Rank}, effects: {focus: zeal}}\nscript:"}, "reloaded", "Power", 21},
		"a retirement":       {[]string{"effects: {focus: {params: {gain: 3}, modifiers: [Level += $gain]}}", "retired: {effects: [focus]}"}, "reloaded", "Power", 15},
		"a constant's going": {[]string{", Spare: 1", "", " + Spare", ""}, "reloaded, and started afresh: the files no longer have the constant Spare", "Power", 2},
		"a group's going":    {[]string{"groups: {gems: [1, 0.5]}", ""}, "reloaded, and started afresh: the files no longer have the group gems", "Ward", 8},
		"an ability's going": {[]string{"bolt", "beam"}, "reloaded, and started afresh: the files no longer have the ability bolt", "Power", 3},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, school)
			d.set("ada", "Level", 7)
			focus, _ := d.world.engine().Effect("focus")
			_, err := d.entity("ada").Apply(focus)
			require.NoError(t, err)
			d.edit(test.edit...)
			assert.Equal(t, test.said, d.settle()[0])
			_ = d.world.runner.Line("use ada bolt") // which one case has taken away
			require.NoError(t, d.world.runner.Line("do ada rest"))
			assert.Equal(t, []float64{test.want}, d.values("ada", test.attribute))
		})
	}
}

func TestSavingATableReloadsIt(t *testing.T) {
	d := newDesk(t, "templates: {monster: {attributes: {Level: 1, Health: Level * 10}}}\ntables: {monsters.csv: {rows: templates, extends: monster}}")
	require.Len(t, d.errors, 1, "the table is missing, and is watched for")
	save := func(text string) []string {
		require.NoError(t, os.WriteFile("monsters.csv", []byte(text), 0o600))
		return d.settle()
	}
	save("name,Level\norc,2\nelf,3\n")
	d.set("elf", "Level", 9)
	assert.Equal(t, []string{"reloaded"}, save("name,Level\norc,4\nelf,5\n"))
	assert.Equal(t, []float64{40, 90}, append(d.values("orc", "Health"), d.values("elf", "Health")...))

	save("name,Level\norc,4\nelf,five\n")
	require.Len(t, d.errors, 1)
	assert.Equal(t, []string{"monsters.csv", "elf,", "five"}, []string{d.errors[0].File, d.errors[0].Before, d.errors[0].After})

	assert.Contains(t, save("name,Level\norc,4\nelf,5\nimp,6\n")[0], "the files give other entities")
	assert.Equal(t, []float64{60}, d.values("imp", "Health"))
}
