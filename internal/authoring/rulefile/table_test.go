package rulefile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

const parents = `
constants: {Large: 3}
templates:
  monster: {strict: true, attributes: {Str: 10, Speed: 1, Size: 0, Hit: {parts: [added], formula: added}}}
  loose: {attributes: {MaxHealth: 1, Mana: 1}}
effects:
  weapon: {params: {damage: 1, duration: 0}}
abilities:
  spell: {cost: {Mana: 5}}
`

func withTable(spec, csv string) *Set {
	return Read(FS(fstest.MapFS{
		"rules/r.yaml":     {Data: []byte("tables: {data/t.csv: {" + spec + "}}" + parents)},
		"rules/data/t.csv": {Data: []byte(csv)},
	}, "rules/*.yaml"))
}

const monsters = "rows: templates, extends: monster, ignore: [Note*]"

func utf16(text string) string {
	encoded := []byte{0xFF, 0xFE}
	for _, r := range text {
		encoded = append(encoded, byte(r), byte(r>>8))
	}
	return string(encoded)
}

func TestATableMeansTheSameHoweverItWasSaved(t *testing.T) {
	number, formula := gauge.Number, gauge.Formula
	want := []gauge.TemplateSpec{
		{Name: "orc", Extends: "monster", Defaults: []gauge.Default{{Attribute: "Str", Value: number(1200)}, {Attribute: "Speed", Value: number(0.15)}}},
		{Name: "rät", Extends: "monster", Defaults: []gauge.Default{{Attribute: "Speed", Value: formula("min(Str, Large)")}, {Attribute: "Size", Value: number(1)}}},
	}
	const clean = "id,Str,Speed,Size\norc,1200,0.15,\nrät,,\"min(Str, Large)\",1\n"
	for name, csv := range map[string]string{
		"clean":               clean,
		"BOM and CRLF":        "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                  strings.ReplaceAll(clean, "\n", "\r"),
		"decomposed":          strings.ReplaceAll(clean, "ä", "a\u0308"),
		"semicolons":          "id;Str;Speed;Size\norc;1 200;0,15;\nrät;;min(Str, Large);TRUE",
		"sep line":            "sep=;\nid;Str;Speed;Size\norc;1.200,00;15 %\nrät;;min(Str, Large);1",
		"tabs in UTF-16":      utf16("id\tStr\tSpeed\tSize\r\norc\t1,2E+03\t15%\t\r\nrät\t\tmin(Str, Large)\ttrue\r\n"),
		"quotes and blanks":   ` "id" , Str ,"Speed","Size"` + "\n orc\u00a0,\"1,200.0\" , .15, \"\"\nrät, , \"min(Str, Large)\" ,1",
		"empty rows, columns": ",,,,,\n,id,Str,Speed,Size,,\n\n,orc,1200,0.15,,,\n,,,,,,\n,rät,,\"min(Str, Large)\",1,,\n",
		"title":               "\"Monsters, v2\",,,\nby the team\n" + clean,
		"header twice":        strings.Replace(clean, "rät", "id,Str,Speed,Size\nrät", 1),
		"notes":               "id,Notes,Str,Speed,Size,Notes\norc,\"say \"\"hi\"\" , a\nb\",1200,0.15,,5\" nail \xe9\n,only a note\nrät,,,\"min(Str, Large)\",1",
	} {
		for _, spec := range []string{monsters, monsters + ", name: id"} {
			set := withTable(spec, csv)
			if assert.Empty(t, set.problems, name) {
				assert.Equal(t, want, set.Rules.Templates[2:], name)
				assert.Equal(t, []string{"rules/data/t.csv"}, set.Tables)
			}
		}
	}
	set := withTable(monsters+", name: id", "Monsters,2024\nStr,Speed,id,Size\n1200,0.15,orc\n,\"min(Str, Large)\",rät,1")
	assert.Equal(t, want, set.Rules.Templates[2:], "any column may be the name")
}

// marked returns a text without its §, and the line and column that this marked.
func marked(text string) (plain, place string) {
	before, after, _ := strings.Cut(text, "§")
	return before + after, fmt.Sprintf("%d:%d: ", strings.Count(before, "\n")+1, len([]rune(before[strings.LastIndex(before, "\n")+1:]))+1)
}

func assertOneAt(t *testing.T, found []document.Problem, place, cause, input string) {
	t.Helper()
	if assert.Len(t, found, 1, input) {
		assert.True(t, strings.HasPrefix(found[0].Error(), place), "%s\nwant it at %s, got %v", input, place, found[0])
		assert.ErrorContains(t, found[0], cause, input)
	}
}

func TestAProblemInATableHasItsFileLineAndColumn(t *testing.T) {
	const weapons, spells, curves = "rows: effects, extends: weapon", "rows: abilities, extends: spell", "columns: curves, kind: step"
	for _, c := range [][3]string{
		{monsters, "id,§Strr\na,1\nb,2", `column "Strr": not an attribute of the strict template monster (did you mean Str?); if the column is no part of the rules, list it under ignore`},
		{monsters, "id,§Strr\na,", "did you mean Str?"},
		{monsters, "id,Size\na,§Larg\nb,Larg", `column "Size": "Larg" is a word, not a number (did you mean Large?)`},
		{monsters, "id,Notes,Size\né,\"x\ny\", \"Str@Pet + `Speed` + §Sped\"", "did you mean Speed?"},
		{monsters, "id,Hit,Size\na,added * 2,§added", `"added" is a word`},
		{"rows: templates", "id,A,B\na,1,A\nb,,§A * 2", "attribute of b"},
		{monsters, "id,Size\na,§yes", "write TRUE"},
		{monsters, "id,Size\na,\"§1,200\"", "thousands separator"},
		{monsters, "id;Size\na;§1.200", "write 1200, or else 1.2000"},
		{monsters, "id\tSize\na\t§1,200", "ambiguous"},
		{monsters, "id,Size,Str\na,§1,5,\nb,1,2", "a comma may have split"},
		{monsters, "id,Size\na,§min(1, 2)", "in quotes"},
		{monsters, "id,Size\na,§10-20", "a range"},
		{monsters, "id,Size\na,§#DIV/0!", "spreadsheet's error"},
		{monsters, "id,Size\na,§NaN", "not a finite"},
		{monsters, "id,Size\na,1\n§a,2", "already defined at rules/data/t.csv:2:1"},
		{monsters, "id,Size\n§monster,1", "already defined at rules/r.yaml"},
		{monsters, "id,Size,§Size\na,1,2", "already at rules/data/t.csv:1:4"},
		{monsters, "id,Size\n,§1", "no name"},
		{monsters, "id,Size,\na,1,§x\nb,1,y", "no heading"},
		{monsters, "id,Size\na,§\"1\nb,\"2\"", "quote is not closed"},
		{monsters, "id,Size\ncaf§\xe9,1", "UTF-8"},
		{monsters, "id,extends,Size\na,§monstr,Str\nb,monstr", "did you mean monster?"},
		{monsters, "id,§Size{FIRE}\na,1", "no tags"},
		{monsters, "§id|Size\na|1", "only one column"},
		{monsters, "§a,1\nb,2", "add a row of headings"},
		{monsters, "§", "empty"},
		{monsters, "§PK\x03\x04\x00", "workbook"},
		{monsters + ", name: name", "§Nmae,Size\na,1", "did you mean Nmae?"},
		{weapons, "id,§damag\na,1\nb,1", "did you mean damage?"},
		{weapons, "id,damage,§$damage\na,1,2", "already at"},
		{weapons, "id,§evry\na,", "did you mean every?"},
		{weapons, "id,every\na,§2 days", `column "every": a: every: "2 days" is not a duration`},
		{weapons, "id;damage\na;§1.200", "ambiguous"},
		{spells, "id,§cost\na,1", "cost.Mana"},
		{curves, "x,a\n1,§Large", "not a number"},
		{curves, "x,a\n1,1\n§1.0,2", "on line 2 too"},
		{curves, "x,a,§b\n1,1,", "no points"},
		{curves, "x,a\n,§1", "no x"},
	} {
		csv, place := marked(c[1])
		for _, ending := range []string{"\n", "\r\n"} {
			assertOneAt(t, withTable(c[0], strings.ReplaceAll(csv, "\n", ending)).problems, "rules/data/t.csv:"+place, c[2], c[1])
		}
	}
}

func TestAProblemOfATablesEntryIsInTheRuleFile(t *testing.T) {
	for entry, cause := range map[string]string{
		"§t.csv: {}":                                          "give either rows",
		"t.csv: {rows: §template}":                            "did you mean templates?",
		"t.csv: {rows: templates, kind: §step}":               "only with columns: curves",
		"t.csv: {rows: templates, extends: §nobody}":          "unknown template",
		"§t.csv: {columns: curves}":                           "need a kind",
		"§u.csv: {rows: templates}":                           "cannot read",
		"§dir: {rows: templates}":                             "not a plain file",
		"§../t.csv: {rows: templates}":                        "cannot read",
		"t.csv: {rows: templates}, §./t.csv: {rows: effects}": "already listed",
	} {
		text, place := marked("tables: {" + entry + "}")
		set := Read(FS(fstest.MapFS{"r.yaml": {Data: []byte(text)}, "t.csv": {Data: []byte("id,A\na,1\nb,2")}, "dir/f": {}}, "r.yaml"))
		assertOneAt(t, set.problems, "r.yaml:"+place, cause, entry)
	}
}

func TestATableThatIsTooLargeIsRefused(t *testing.T) {
	assertOneAt(t, withTable(monsters, strings.Repeat(",", document.MaxCells+1)).problems, "rules/data/t.csv:1:1", "more than", "")
	assertOneAt(t, withTable(monsters, strings.Repeat("a,", document.MaxColumns+1)).problems, "rules/data/t.csv:1:2001", "more than", "")
}

func TestRowsOfEffectsAndAbilitiesFillParametersAndKeys(t *testing.T) {
	set := withTable("rows: effects, extends: weapon", `id;Extends;damage;duration;every;labels;modifiers;do;max_stacks;x-icon
bow;axe;roll(1, 6);;;;;;0
axe;;15%;2;1,5s;a, b;"Str += 1; Size += 2";Str -= 1;;15%`)
	require.Empty(t, set.problems)
	assert.Equal(t, []gauge.EffectSpec{
		{Name: "bow", Extends: "axe", ParamFormulas: map[string]string{"damage": "roll(1, 6)"}, Unset: []string{"max_stacks"}},
		{
			Name: "axe", Extends: "weapon", Params: map[string]float64{"damage": 0.15, "duration": 2}, Every: gauge.Number(1.5), Labels: []string{"a", "b"},
			Modifiers: []gauge.Modifier{must(gauge.ParseModifier("Str += 1")), must(gauge.ParseModifier("Size += 2"))},
			Do:        []string{"Str -= 1"}, Extras: map[string]string{"x-icon": "15%"},
		},
	}, set.Rules.Effects[1:])

	set = withTable("rows: abilities, extends: spell", "id,extends,cost.Mana,cost.Rage,cooldown\nb,a,7\na,,,2,6s\nc")
	require.Empty(t, set.problems)
	assert.Equal(t, []gauge.AbilitySpec{
		{Name: "b", Extends: "a", Cost: map[string]gauge.Value{"Mana": gauge.Number(7), "Rage": gauge.Number(2)}},
		{Name: "a", Extends: "spell", Cost: map[string]gauge.Value{"Mana": gauge.Number(5), "Rage": gauge.Number(2)}, Cooldown: gauge.Number(6)},
		{Name: "c", Extends: "spell"},
	}, set.Rules.Abilities[1:])
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestEachColumnIsACurveWithoutItsBlankCells(t *testing.T) {
	for _, csv := range []string{"Level,xp,life\n1,0,100\n2,300,\n4,900,250", ";xp;life\n4;900;250\n1;0;100\n2;300"} {
		set := withTable("columns: curves, kind: linear", csv)
		require.Empty(t, set.problems)
		assert.Equal(t, []gauge.Curve{
			{Name: "xp", Kind: expr.Linear, Points: []expr.Point{{X: 1, Y: 0}, {X: 2, Y: 300}, {X: 4, Y: 900}}},
			{Name: "life", Kind: expr.Linear, Points: []expr.Point{{X: 1, Y: 100}, {X: 4, Y: 250}}},
		}, set.Rules.Curves)
	}
}

func TestThePathOfADefaultLeadsToItsCell(t *testing.T) {
	set := withTable(monsters, "id,Str,Notes,Speed,Size\na,,x,2,Str * 2")
	assert.Equal(t, `rules/data/t.csv:2:8: column "Size": `+assert.AnError.Error(), set.Place("templates/2/defaults/1").Problem(assert.AnError).Error())
	assert.Equal(t, "2", set.PlaceAttribute("a", "Speed").Value)
	assert.Equal(t, "a", set.PlaceAttribute("a", "Str").Value)
}

func TestATableWarnsOfWhatItCannotRefuse(t *testing.T) {
	for _, c := range [][3]string{
		{"rows: templates, extends: loose", "id,§max health,Other\na,1,1\nb,1,1", "beside MaxHealth"},
		{monsters, "id,Str\na,2 * §Str", "cannot build on it"},
		{monsters, "§id,Str", "no rows"},
		{monsters, "id,Size,Str\na,Large,1\nb,§Str,1", "list it under enums"},
		{monsters + ", enums: {Size: S}", "id,Size\na,big\nb,§Big", "not the same as S.big"},
		{monsters + ", enums: {Size: S}", "id,Size\n§string,enum\nb,big", "skip: 1"},
	} {
		csv, place := marked(c[1])
		set := withTable(c[0], csv)
		assert.Empty(t, set.problems)
		assertOneAt(t, set.Warnings, "rules/data/t.csv:"+place, c[2], c[1])
	}
}

func TestASnapshotHoldsTheTablesToo(t *testing.T) {
	dir := t.TempDir()
	rules, table := filepath.Join(dir, "r.yaml"), filepath.Join(dir, "t.csv")
	require.NoError(t, os.WriteFile(rules, []byte("tables: {t.csv: {rows: templates}}"), 0o600))
	missing := Capture(Snapshot{}, rules)
	assert.ErrorIs(t, Read(missing.Source()).problems[0], os.ErrNotExist)
	assert.True(t, Capture(missing, rules).Equal(missing))

	require.NoError(t, os.WriteFile(table, []byte("id,A\nfirst,1"), 0o600))
	first := Capture(missing, rules)
	require.NoError(t, os.WriteFile(table, []byte("id,A\nsecond,1"), 0o600))
	assert.False(t, first.Equal(missing))
	assert.False(t, Capture(first, rules).Equal(first))
	assert.Equal(t, "first", Read(first.Source()).Rules.Templates[0].Name)
	assert.Equal(t, "id,A\nfirst,1", string(first.File(table).Data))
}

func FuzzTable(f *testing.F) {
	f.Add("id,Str,Size\n a , \"1,200.5\" ,\"min(Str, \"\"x\"\")\"\nb,15%")
	f.Add("T\nid;extends;damage;every;labels;cost.Mana\na;a;1,5;1,5s;x, y;Str{")
	f.Add("\tx\n1\t1.200\n\"")
	f.Fuzz(func(t *testing.T, csv string) {
		for _, spec := range []string{monsters, "rows: templates, name: id", "rows: effects, extends: weapon", "rows: abilities", "columns: curves, kind: step",
			"rows: lookups, keys: [id], values: {f: Str}", `columns: lookups, lookup: f, enums: {"*": E}`, curvesDown, monsters + ", skip: 1, keep: S*, enums: {Size: E}"} {
			for _, p := range withTable(spec, csv).Check(gauge.New()) {
				require.Regexp(t, `^rules/(data/t\.csv|r\.yaml):[1-9]\d*:[1-9]\d*: [^\n]+$`, p.Error())
			}
		}
	})
}
