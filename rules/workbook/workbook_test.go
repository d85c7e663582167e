package workbook_test

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
	"github.com/archegauge/arche-gauge/rules/workbook"
)

func folder(tables string, book []byte) rules.Source {
	return rules.FS(fstest.MapFS{"r.yaml": {Data: []byte("tables: {" + tables + "}")}, "b.xlsx": {Data: book}}, "r.yaml")
}

func load(tables string, book []byte) (*gauge.Engine, error) {
	e := gauge.New()
	return e, rules.Load(e, workbook.With(folder(tables, book)))
}

func assertValues(t *testing.T, e *gauge.Engine, template string, want map[string]float64) {
	t.Helper()
	found, ok := e.Template(template)
	require.True(t, ok, template)
	entity, err := e.Spawn(found)
	require.NoError(t, err)
	for formula, x := range want {
		got, err := entity.Eval(formula)
		require.NoError(t, err)
		assert.Equal(t, x, got, formula)
	}
}

// fromLibreOffice has two sheets. Units has a title, a row of types, a percentage that is shown
// without decimals, formulas, a merged cell, and a column with a date and an error.
func fromLibreOffice(t testing.TB) []byte {
	data, err := os.ReadFile("testdata/libreoffice.xlsx")
	require.NoError(t, err)
	return data
}

const units = "b.xlsx#units: {rows: templates, skip: 1, enums: {Armour: Material}, ignore: Changed}"

func TestASheetGivesItsStoredNumbers(t *testing.T) {
	e, err := load(units+", b.xlsx#Growth curves: {rows: curves, kind: linear}", fromLibreOffice(t))
	require.NoError(t, err)
	assertValues(t, e, "bat", map[string]float64{"Speed": 1.125, "Dodge": 0.125, "Gold": 15000, "Flying": 1, "life(2)": 200})
	assertValues(t, e, "rät", map[string]float64{"Speed": 4, "Dodge": 0, "Armour": expr.EnumNumber("Material", "half-plate")})
}

func TestTheSheetMustBeClear(t *testing.T) {
	for tables, want := range map[string]string{
		"b.xlsx: {rows: templates}":                "r.yaml:1:10: table b.xlsx: the workbook has 2 sheets (Units, Growth curves)",
		"b.xlsx#Unit: {rows: templates}":           "did you mean Units?",
		"b.xlsx#Units: {rows: templates, skip: 1}": `b.xlsx#Units:4:7: cell G4: column "Changed": it holds a date`,
		"b.ods#Units: {rows: templates}":           "save it as .xlsx",
	} {
		_, err := load(tables, fromLibreOffice(t))
		assert.ErrorContains(t, err, want)
	}
	assert.ErrorContains(t, rules.Load(gauge.New(), folder(units, fromLibreOffice(t))), "workbook.With")
}

// written returns a workbook from the library, in which edit fills in the cell B2.
func written(t *testing.T, edit func(f *excelize.File) error) []byte {
	f := excelize.NewFile()
	require.NoError(t, f.SetSheetRow("Sheet1", "A1", &[]string{"id", "A", "B"}))
	require.NoError(t, f.SetSheetRow("Sheet1", "A2", &[]any{7, 0, "0,5"}))
	require.NoError(t, edit(f))
	var out bytes.Buffer
	require.NoError(t, f.Write(&out))
	return out.Bytes()
}

func formatted(x float64, code string) func(*excelize.File) error {
	return func(f *excelize.File) error {
		style, _ := f.NewStyle(&excelize.Style{CustomNumFmt: &code})
		_ = f.SetCellStyle("Sheet1", "B2", "B2", style)
		return f.SetCellValue("Sheet1", "B2", x)
	}
}

func TestARowOfTotalsIsWarnedOfAtItsCell(t *testing.T) {
	book := written(t, func(f *excelize.File) error { return f.SetSheetRow("Sheet1", "A3", &[]any{"Total", 0, 0.5}) })
	var warnings []string
	e := gauge.New()
	e.SetReportHandler(func(r gauge.Report) { warnings = append(warnings, r.Err.Error()) })
	require.NoError(t, rules.Load(e, workbook.With(folder(`b.xlsx: {columns: lookups, lookup: f, enums: {id: Unit, "*": Stat}}`, book))))
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], `cell A3: column "id": this row looks like one of totals`)
}

func TestAFormatChangesNoNumber(t *testing.T) {
	for _, code := range []string{"0%", "#,##0", `0 "days"`, `0.0\s`, "[Red]0;[Blue]0", "0.00E+00", "General", `[$USD] 0`} {
		e, err := load("b.xlsx: {rows: templates}", written(t, formatted(1.125, code)))
		require.NoError(t, err, code)
		assertValues(t, e, "7", map[string]float64{"A": 1.125, "B": 0.5})
	}
}

// rewritten returns a workbook with one of its parts changed.
func rewritten(t *testing.T, book []byte, name string, change func(string) string) []byte {
	archive, err := zip.NewReader(bytes.NewReader(book), int64(len(book)))
	require.NoError(t, err)
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	for _, part := range archive.File {
		if part.Name != name {
			require.NoError(t, writer.Copy(part))
			continue
		}
		r, _ := part.Open()
		text, _ := io.ReadAll(r)
		w, _ := writer.Create(name)
		_, err := io.WriteString(w, change(string(text)))
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	return out.Bytes()
}

const sheet = "xl/worksheets/sheet1.xml"

func withCell(t *testing.T, xml string) []byte {
	return rewritten(t, written(t, func(*excelize.File) error { return nil }), sheet, func(text string) string {
		const zero = `<c r="B2"><v>0</v></c>`
		require.Contains(t, text, zero)
		return strings.Replace(text, zero, xml, 1)
	})
}

func TestACellWithoutAValueIsAnErrorThatNamesIt(t *testing.T) {
	date := func(f *excelize.File) error { return f.SetCellValue("Sheet1", "B2", time.Unix(1e9, 0).UTC()) }
	formula := func(f *excelize.File) error {
		_ = f.SetCellValue("Sheet1", "B2", nil)
		return f.SetCellFormula("Sheet1", "B2", "1+1")
	}
	for _, c := range []struct {
		book  []byte
		cause string
	}{
		{written(t, date), "a date"},
		{written(t, formatted(0.5, "[h]")), "a date or a time"},
		{written(t, formula), "a formula with no stored value"},
		{withCell(t, `<c r="B2"><f>1+1</f><v/></c>`), "a formula with no stored value"},
		{withCell(t, `<c r="B2" t="e"><f>1/0</f><v>#DIV/0!</v></c>`), "the spreadsheet's error #DIV/0!"},
	} {
		_, err := load("b.xlsx: {rows: templates}", c.book)
		assert.ErrorContains(t, err, `b.xlsx#Sheet1:2:2: cell B2: column "A": it holds `+c.cause)
	}
}

func TestTextMayStandInItsCell(t *testing.T) {
	e, err := load("b.xlsx: {rows: templates}", withCell(t, `<c t="inlineStr"><is><r><t>B * </t></r><r><t>4</t></r><rPh><t>x</t></rPh></is></c>`))
	require.NoError(t, err)
	assertValues(t, e, "7", map[string]float64{"A": 2})
}

func TestADamagedOrOversizedWorkbookIsRefusedInLittleMemory(t *testing.T) {
	good := fromLibreOffice(t)
	replaced := func(part, old, new string) []byte {
		return rewritten(t, good, part, func(text string) string { return strings.Replace(text, old, new, 1) })
	}
	flipped := bytes.Clone(good)
	flipped[bytes.Index(good, []byte(sheet))+100] ^= 1
	var huge bytes.Buffer
	writer := zip.NewWriter(&huge)
	_, _ = writer.CreateRaw(&zip.FileHeader{Name: sheet, Method: zip.Deflate, UncompressedSize64: 1 << 30})
	require.NoError(t, writer.Close())

	for i, c := range []struct {
		book  []byte
		cause string
	}{
		{nil, "no workbook"},
		{[]byte("id,A\nx,1"), "ends in .csv"},
		{[]byte("\xd0\xcf\x11\xe0 and so on"), "password"},
		{good[:len(good)/2], "damaged"},
		{flipped, "damaged"},
		{rewritten(t, good, sheet, func(text string) string { return text[:strings.LastIndex(text, "<row")] }), "cut short"},
		{replaced(sheet, `r="A1"`, `r="A999999999"`), "damaged"},
		{replaced(sheet, `t="s"><v>0<`, `t="s"><v>-1<`), "its text is missing"},
		{huge.Bytes(), "unpacks to more than"},
		{replaced("xl/sharedStrings.xml", "<si>", strings.Repeat("<si/>", 1_000_000)+"<si>"), "more than 1000000"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := load(units, c.book)
		runtime.ReadMemStats(&after)
		assert.ErrorContains(t, err, c.cause, i)
		assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(10<<20), i)
	}
}

func TestAGameThatReadsNoWorkbookDoesNotLinkTheLibrary(t *testing.T) {
	const module = "github.com/archegauge/arche-gauge/"
	linked, err := exec.Command("go", "list", "-deps", module+"rules", module+"inspect").Output()
	require.NoError(t, err)
	assert.Contains(t, string(linked), "authoring/rulefile")
	assert.NotContains(t, string(linked), "excelize")
}

func FuzzWorkbook(f *testing.F) {
	f.Add(`<c r="B2" t="s" s="1"><f>A1</f><v>0</v></c>`)
	f.Fuzz(func(t *testing.T, cell string) {
		if _, err := load("b.xlsx: {rows: templates}", withCell(t, cell)); err != nil {
			require.Regexp(t, `^(r\.yaml|b\.xlsx#Sheet1):[1-9]\d*:[1-9]\d*: `, err.Error())
		}
	})
}
