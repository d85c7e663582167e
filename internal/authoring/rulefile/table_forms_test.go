package rulefile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
)

const (
	longTable  = "rows: lookups, keys: [unit, stat], values: {stat_of: value}"
	matrix     = `columns: lookups, lookup: versus, enums: {Attack: Element, "*": Element}`
	curvesDown = "rows: curves, kind: linear"
)

func sound(t *testing.T, spec, csv string) gauge.Rules {
	t.Helper()
	set := withTable(spec, csv)
	require.Empty(t, set.problems, csv)
	require.Empty(t, set.Warnings, csv)
	return set.Rules
}

func defaultOf(attribute string, x float64) gauge.Default {
	return gauge.Default{Attribute: attribute, Value: gauge.Number(x)}
}

func TestAStudiosTableNeedsNoScript(t *testing.T) {
	rules := sound(t, "rows: templates, extends: monster, skip: 2, keep: [SPEED, s*], notes: title, enums: {size: Size}", `---,Title,speed,,Junk,Junk,Size
string,string,float,,int,int,enum
,,,,,,
orc,"An orc, “big”",2,x,1,y,extra-large
rat,,3,,,,`)
	assert.Equal(t, []gauge.TemplateSpec{
		{
			Name: "orc", Extends: "monster", Extras: map[string]string{"x-Title": "An orc, “big”"},
			Defaults: []gauge.Default{defaultOf("Speed", 2), defaultOf("Size", expr.EnumNumber("Size", "extra-large"))},
		},
		{Name: "rat", Extends: "monster", Defaults: []gauge.Default{defaultOf("Speed", 3)}},
	}, rules.Templates[2:])
	assert.Equal(t, []gauge.Enum{{Name: "Size", Members: []string{"extra-large"}}}, rules.Enums)
}

func TestHeadingsMatchInAnyCase(t *testing.T) {
	rules := sound(t, "rows: templates, extends: loose, name: id, ignore: notes", "ID,EXTENDS,maxhealth,Notes,Text\nb,a,2,x,Has {MaxHealth}\na,,1")
	assert.Equal(t, gauge.TemplateSpec{Name: "b", Extends: "a", Text: "Has {MaxHealth}", Defaults: []gauge.Default{defaultOf("MaxHealth", 2)}}, rules.Templates[2])

	rules = sound(t, "rows: effects, extends: weapon, enums: {Damage: Kind}", "id,Damage,EVERY,X-icon\naxe,cut,2,a.png")
	assert.Equal(t, gauge.EffectSpec{
		Name: "axe", Extends: "weapon", Params: map[string]float64{"damage": expr.EnumNumber("Kind", "cut")},
		Every: gauge.Number(2), Extras: map[string]string{"x-icon": "a.png"},
	}, rules.Effects[1])

	rules = sound(t, "rows: abilities, extends: spell", "id,Cost.mana,cost.str\nbolt,7,1")
	assert.Equal(t, map[string]gauge.Value{"Mana": gauge.Number(7), "Str": gauge.Number(1)}, rules.Abilities[1].Cost)
}

func TestNamesCanBeAnEnumToo(t *testing.T) {
	rules := sound(t, "rows: templates, extends: monster, enums: {id: Unit}", "id,Str\norc,1")
	assert.Equal(t, []gauge.Default{defaultOf("Str", 1)}, rules.Templates[2].Defaults)
	assert.Equal(t, []string{"orc"}, rules.Enums[0].Members)

	rules = sound(t, "rows: templates, extends: monster, enums: {Size: Size}", "Size,Str\nhuge,1")
	assert.Equal(t, defaultOf("Size", expr.EnumNumber("Size", "huge")), rules.Templates[2].Defaults[0], "where the parent has that attribute")
}

func TestAWordThatIsTypedInTwoWaysGetsAWarning(t *testing.T) {
	const spec = monsters + ", enums: {Size: Size}"
	for _, word := range []string{"Extra-large", "extra-large.", "ｅｘｔｒａ－ｌａｒｇｅ", "extra large", "extra_large"} {
		set := withTable(spec, "id,Size\na,extra-large\nb,"+word)
		assert.Empty(t, set.problems, word)
		assertOneAt(t, set.Warnings, "rules/data/t.csv:3:3", "is not the same as Size.extra-large at rules/data/t.csv:2:3", word)
	}
	assert.Len(t, sound(t, spec, "id,Size\na,A\nb,A+\nc,A-\nd,1.5\ne,15").Enums[0].Members, 5)
}

func lookupOf(rows ...[3]float64) expr.Lookup {
	var all []expr.LookupRow
	for _, row := range rows {
		all = append(all, expr.LookupRow{Keys: row[:2], Value: row[2]})
	}
	return must(expr.NewLookup(2, all))
}

func TestALongTableMakesAFunctionOfEachValue(t *testing.T) {
	rules := sound(t, "rows: lookups, keys: [unit, stat], values: {a: value, b: Tier}, enums: {tier: Tier}, default: Tier.low",
		"Stats\nname;stat;unit;value;tier;\norc;1;7;0,5;low;stray\norc;2;7;1.500;\n;;;;;only a remark")
	low := expr.EnumNumber("Tier", "low")
	assert.True(t, lookupOf([3]float64{7, 1, 0.5}, [3]float64{7, 2, 1500}).WithDefault(low).Equal(rules.Lookups[0].Table))
	assert.True(t, lookupOf([3]float64{7, 1, low}).WithDefault(low).Equal(rules.Lookups[1].Table))
}

func TestAMatrixGoesByItsFirstColumnAndThenItsHeading(t *testing.T) {
	fire, ice := expr.EnumNumber("Element", "fire"), expr.EnumNumber("Element", "ice")
	want := lookupOf([3]float64{fire, fire, 0.5}, [3]float64{fire, ice, 2}, [3]float64{ice, ice, 1})
	assert.True(t, want.Equal(sound(t, matrix, "Attack,Fire,ICE\nfire,50%,2\nice,,1").Lookups[0].Table))
	for _, enums := range []string{`{"*": Element}`, `{"": Element, "*": Element}`} {
		assert.True(t, want.Equal(sound(t, "columns: lookups, lookup: f, enums: "+enums, ",fire,ice\nfire,50%,2\nice,,1").Lookups[0].Table))
	}
	sameAsHeader := sound(t, "columns: lookups, lookup: f", "1,1,2\n1,1,2").Lookups[0].Table
	assert.True(t, lookupOf([3]float64{1, 1, 1}, [3]float64{1, 2, 2}).Equal(sameAsHeader))
}

func TestEachRowCanBeACurve(t *testing.T) {
	for _, csv := range []string{"---,1.0,2.5,10.0\nlife,100,,250\nxp,0,5,9", "Growth\n;10;1;2,5\nlife;250;100\nxp;9;0;5"} {
		assert.Equal(t, []gauge.Curve{
			{Name: "life", Kind: expr.Linear, Points: []expr.Point{{X: 1, Y: 100}, {X: 10, Y: 250}}},
			{Name: "xp", Kind: expr.Linear, Points: []expr.Point{{X: 1, Y: 0}, {X: 2.5, Y: 5}, {X: 10, Y: 9}}},
		}, sound(t, curvesDown, csv).Curves)
	}
}

func TestOneTableHasOneWayOfWritingNumbers(t *testing.T) {
	const note = "\"slow, but strong\nweak to fire, ice\ndrops hide, teeth\na, b\""
	for csv, want := range map[string]float64{
		"id,Str\na,15.000\nb,1.250.000":                 15000,
		"id,Str,Notes\na,15.000,1.250.000":              15,
		"id,Str,Size\na,\"15,000\",0.5":                 15000,
		"id;Str;Notes\na;1,5;" + note + "\nb;2,5;":      1.5,
		"sep=|\nid|Str|Notes\na|1,5|x, y; z\nb|2|x, y;": 1.5,
		"sep=\t\r\nid\tStr\r\na\t1,5":                   1.5,
	} {
		assert.Equal(t, defaultOf("Str", want), sound(t, monsters, csv).Templates[2].Defaults[0], csv)
	}
}

// many returns 300 rows, which is more than the engine lists problems for.
func many(format string) string {
	var rows strings.Builder
	for i := range 300 {
		rows.WriteString("\n" + strings.ReplaceAll(format, "#", fmt.Sprint(i)))
	}
	return rows.String()
}

func TestOneCauseGivesOneMessageWithItsCure(t *testing.T) {
	const weapons = "rows: effects, extends: weapon"
	for _, c := range [][3]string{
		{monsters, "id,Str,Speed\nstring,§int,float" + many("r#,1,2"), "skip: 1"},
		{monsters + ", skip: 1", "id,Str,Speed\nstring,int,float\nIts name,§How strong it is,Pace (m/s)" + many("r#,1,2"), "skip: 2"},
		{longTable, "unit,stat,value\n,,§%" + many("#,1,2"), "skip: 1"},
		{longTable, "unit,stat,value\n§int,int,float" + many("#,1,2"), "skip: 1"},
		{monsters, "id,Size\na,§helm\nb,Large\nc,Str\nd,half-elf" + many("r#,word#"), "enums: {Size: Size}"},
		{"rows: templates", "id,Story\na,\"§Slow, but strong – and “big”.\"" + many("r#,Gives +# to all allies"), "under notes"},
		{monsters, "id,§Title" + many("r#,The #th"), "under notes"},
		{longTable, "unit,stat,value\n1,§hp,1" + many("#,atk,2"), "enums: {stat: Stat}"},
		{monsters, "id,stat,Str\n1,1,1\n§1,2,1" + many("2,#,1"), "rows: lookups"},
		{monsters, "§Name,1,2\nlife,1,2", "rows: curves"},
		{monsters + ", name: Name", "Name,§1,2\nlife,1,2", "rows: curves"},
		{"columns: curves, kind: step", "Growth\n§Name,1,2\nlife,1,2", "rows: curves"},
		{monsters, "§[\n  {\"id\": \"a\", \"Str\": 1}\n]", "is JSON"},
		{monsters, "id;Str\na;1,5\nb;§2.5\nc;3.5", "1,5 at rules/data/t.csv:2:3"},
		{monsters, "id,Str\na,§10 - 20", "a range"},
		{monsters, "id,Str,§STR\na,1,2", "sets Str too"},
		{monsters + ", enums: {Size: S}", "id,Size,Str\na,half-elf,2 * (Size == §S.half-elf)", "write `S.half-elf`"},
		{monsters + ", enums: {Size: S}", "id,Size\na,#ff0000\nb,§#N/A\nc,#N/A", "spreadsheet's error"},
		{weapons, "id,damage\na,1 + §flor(1)" + many("r#,flor(#)"), "did you mean floor?"},
		{weapons, "id,damage\na,§sharp" + many("r#,word#"), "enums: {damage: Damage}"},
		{weapons, "id,damage,every\nstring,§int,float" + many("r#,1,"), "skip: 1"},
		{weapons, "id,damage\na,Str * §Larg" + many("r#,Larg * #"), "did you mean Large?"},
		{weapons, "id,on_end\nkarate-chop,apply self §karate-chop", "write `karate-chop`"},
		{weapons + ", enums: {damage: T}", "id,damage,until\na,half elf,Size == §T.half elf", "write `T.half elf`"},
		{weapons + ", enums: {damage: T}", "id,damage,until\na,half-elf,Size == §T.half-elf", "write `T.half-elf`"},
		{weapons, "id;damage;every\na;0,5;§1.500s", "ambiguous"},
		{longTable, "unit,stat,value\n1,2,3\n§1.0,2," + many("1,2,#"), "same keys as the one at rules/data/t.csv:2:1"},
		{longTable, "unit,stat,value\n§1,,3\n2,,3", `key "stat" is blank`},
		{"columns: lookups, lookup: f", "x,§fire,ice\n1,1,2", `enums: {"*": Element}`},
		{`columns: lookups, lookup: f, enums: {"*": E}`, "Attack,fire,ice\n§fire,1,2\nice,1,2", "enums: {Attack: E}"},
		{matrix, "Attack,fire\nfire,1\n§fire,2", "on line 2 too"},
		{curvesDown, "Name,1,§1.0\na,1,2", "the same number"},
		{curvesDown, "Level,§life,xp\n1,1,2", "columns: curves"},
	} {
		csv, place := marked(c[1])
		assertOneAt(t, withTable(c[0], csv).Check(gauge.New()), "rules/data/t.csv:"+place, c[2], c[1][:min(len(c[1]), 80)])
	}
}

func TestTotalsThatWouldLoadGetOneWarningInEveryForm(t *testing.T) {
	const row, column = "this row looks like one of totals", "this column looks like one of totals"
	for _, c := range [][3]string{
		{matrix, "Attack,fire,ice\nfire,1,2\nice,3,4\n§Total,4,6", row},
		{matrix, "Attack,fire,ice,§Total\nfire,1,2,3\nice,3,4,7", column},
		{`columns: lookups, lookup: f, enums: {"*": E}`, ",fire,ice\nfire,1,2\nice,3,4\n§Sum,4,6", row},
		{curvesDown, "Name,1,2\nlife,1,2\nxp,3,4\n\n§TOTAL,4,6", row},
		{longTable + ", enums: {unit: Unit, stat: Stat}", "unit,stat,value\norc,hp,1\norc,§total,1\nrat,hp,2\nrat,total,2", row},
		{monsters, "id,Str\norc,1\n§Subtotal,1\nrat,2\nGrand total,3", row},
		{"rows: effects, extends: weapon", "id,damage\naxe,1\nbow,2\n§Totals:,3", row},
		{"rows: abilities, extends: spell", "id,cost.Mana\nbolt,1\nnova,2\n§Total,3", row},
	} {
		csv, place := marked(c[1])
		set := withTable(c[0], csv)
		assert.Empty(t, set.problems, csv)
		assertOneAt(t, set.Warnings, "rules/data/t.csv:"+place, c[2], csv)
	}
}

func TestTotalsAmongKeysThatAreNumbersAreOneError(t *testing.T) {
	for _, c := range [][2]string{
		{"columns: lookups, lookup: f", "x,1,2\n1,1,2\n2,3,4\n§Total,4,6"},
		{"columns: curves, kind: step", "Level,life\n1,5\n§Total,5"},
		{longTable, "unit,stat,value\n1,1,2\n1,2,3\n§Total,,5"},
	} {
		csv, place := marked(c[1])
		set := withTable(c[0], csv)
		assert.Empty(t, set.Warnings, csv)
		assertOneAt(t, set.Check(gauge.New()), "rules/data/t.csv:"+place, "one of totals; delete it", csv)
	}
}

func TestWhatOnlyResemblesTotalsLoadsWithoutAWarning(t *testing.T) {
	assert.Equal(t, "Total", sound(t, curvesDown, "Name,1,2\nlife,1,2\n`Total`,1,2").Curves[1].Name)
	assert.Len(t, sound(t, curvesDown, "Name,1,2\nsmall,1,2\nmedium,2,4\ntotal_xp,3,6\nTotal").Curves, 3)
	assert.Len(t, sound(t, "columns: curves, kind: step", "Level,xp,Total\n1,5,5\n2,6,11").Curves, 2)
	assert.Equal(t, []string{"fire", "Sum"}, sound(t, matrix+", ignore: Total", "Attack,fire,`Sum`,Total\nfire,1,2,3\n`Sum`,3,4,7").Enums[0].Members)
}

func TestAColumnOfMistakesShowsOnlyItsFirstFew(t *testing.T) {
	problems := withTable(monsters, "id,Str"+many("r#,1-#")).Check(gauge.New())
	require.Len(t, problems, maxPerColumn)
	assert.ErrorContains(t, problems[maxPerColumn-1], "not shown")
}

func TestAColumnOfWordsIsNeverToldToBecomeConstants(t *testing.T) {
	problems := withTable("rows: templates", "id,type,belt\na,helm,0\nb,boots,0\nc,belt,1").Check(gauge.New())
	require.Len(t, problems, 1)
	assert.ErrorContains(t, problems[0], "enums: {type: Type}")
	assert.NotContains(t, problems[0].Error(), "constant")
}

func TestAKeyThatFitsNoHeadingOrFormIsRefused(t *testing.T) {
	for spec, cause := range map[string]string{
		"rows: templates, keep: [§Sped]":                         "did you mean Speed?",
		"rows: templates, notes: [§ab]":                          `fits both "Ab" and "AB"`,
		"rows: templates, enums: {'§*': E}":                      "only with columns: lookups",
		"rows: templates, skip: §-1":                             "below 0",
		"rows: templates, default: §0":                           "only with rows: lookups or columns: lookups",
		"rows: lookups, keys: [id, §id], values: {f: Speed}":     "twice",
		"rows: lookups, keys: [a, b, c, d, §e], values: {f: g}":  "at most 4",
		"rows: lookups, keys: id, values: {f: §Sped}":            "did you mean Speed?",
		"rows: lookups, keys: id, values: {f: Ab}, default: §no": "neither a number",
	} {
		text, place := marked("tables: {data/t.csv: {" + spec)
		set := withTable(strings.TrimPrefix(text, "tables: {data/t.csv: {"), "id,Speed,Ab,AB\n1,1,1,1")
		assertOneAt(t, set.problems, "rules/r.yaml:"+place, cause, spec)
	}
}
