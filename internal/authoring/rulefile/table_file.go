package rulefile

import (
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

const maxTables = 10_000

// A parsedTable is the outcome of reading a table's file. Table is nil if there are problems.
type parsedTable struct {
	*document.Table
	name     string
	problems []document.Problem
}

// tableFile returns the cells of a table, or nil. They are kept under the entry's
// key, so that the file is read once however often the set is decoded.
func (d *decoder) tableFile(e *tableEntry, key *document.Node) *document.Table {
	parsed, done := d.tables[key]
	if !done {
		var err error
		parsed, err = d.parseTable(e)
		if err != nil {
			parsed.problems = []document.Problem{e.file.Problem(err)}
		}
		d.tables[key] = parsed
	}
	d.problems = append(d.problems, parsed.problems...)
	if parsed.name != "" {
		d.Tables = append(d.Tables, parsed.name)
	}
	// A table may give lookups beside whatever else it gives.
	if parsed.Table == nil || e.form == lookupRows {
		return parsed.Table
	}
	if d.listed[parsed.name] {
		d.report(e.file, fmt.Errorf("table %s is already listed", parsed.name))
		return nil
	}
	d.listed[parsed.name] = true
	return parsed.Table
}

// workbookPath parts FILE.xlsx#SHEET into the file and the sheet.
var workbookPath = regexp.MustCompile(`^(?is)(.*?\.xls[xm])(?:#(.*))?$`)

// parseTable reads a table's file. Its error is a problem of the rule file, and not of the table.
func (d *decoder) parseTable(e *tableEntry) (parsed parsedTable, err error) {
	file, sheet := e.file.Value, ""
	inWorkbook := workbookPath.FindStringSubmatch(file)
	if inWorkbook != nil {
		file, sheet = inWorkbook[1], inWorkbook[2]
	}
	switch {
	case d.folder.table == nil:
		return parsed, fmt.Errorf("table %s is found beside its rule file, and this text comes from no folder; load it by its path, or from an fs.FS", notation.Short(file))
	case len(d.Tables) >= maxTables:
		return parsed, fmt.Errorf("there are more than %d tables", maxTables)
	case inWorkbook == nil && isOtherWorkbook(file):
		return parsed, fmt.Errorf("table %s: this kind of workbook cannot be read; save it as .xlsx", notation.Short(file))
	}
	d.folder.table(file)(func(name string, r io.Reader, openErr error) {
		parsed.name = name
		switch {
		case openErr != nil:
			err = openErr
		case inWorkbook != nil:
			parsed, err = d.parseSheet(name, r, sheet, e.layout())
		default:
			parsed.Table, parsed.problems = document.ReadTable(name, r, e.layout())
		}
		if err != nil {
			err = fmt.Errorf("table %s: %w", name, err)
		}
	})
	return parsed, err
}

func isOtherWorkbook(file string) bool {
	file, _, _ = strings.Cut(file, "#")
	return slices.Contains([]string{".xls", ".xlsb", ".ods", ".numbers"}, strings.ToLower(path.Ext(file)))
}

// An openedWorkbook is the last one that was read. The sheets of one workbook
// are usually listed together, and holding no more than one bounds the memory.
type openedWorkbook struct {
	document.Workbook
	name string
	err  error
}

func (d *decoder) parseSheet(name string, r io.Reader, sheet string, layout document.Layout) (parsed parsedTable, err error) {
	parsed.name = name
	if d.folder.openWorkbook == nil {
		return parsed, errors.New("this program does not read workbooks; load the rules through workbook.With, of package rules/workbook, or save the sheet as CSV")
	}
	if d.workbook.name != name {
		d.workbook = openedWorkbook{name: name}
		d.workbook.Workbook, d.workbook.err = d.folder.openWorkbook(r)
	}
	if d.workbook.err != nil {
		return parsed, d.workbook.err
	}
	sheet, err = findSheet(d.workbook.Sheets(), sheet)
	if err != nil {
		return parsed, err
	}
	cells, err := d.workbook.Cells(sheet)
	if err != nil {
		return parsed, fmt.Errorf("sheet %s: %w", sheet, err)
	}
	parsed.name = name + "#" + sheet
	parsed.Table, parsed.problems = document.ReadSheet(parsed.name, cells, layout)
	return parsed, nil
}

// findSheet returns the sheet that a name stands for. No name stands for the only one.
func findSheet(sheets []string, name string) (string, error) {
	name = strings.TrimSpace(name)
	switch {
	case len(sheets) == 0:
		return "", errors.New("the workbook has no sheets")
	case name == "" && len(sheets) == 1:
		return sheets[0], nil
	}
	for _, sheet := range sheets {
		// A workbook cannot have two sheets whose names differ only in case.
		if strings.EqualFold(norm.NFC.String(strings.TrimSpace(sheet)), name) {
			return sheet, nil
		}
	}
	all := notation.Short(strings.Join(sheets, ", "))
	if name == "" {
		return "", fmt.Errorf("the workbook has %d sheets (%s); name one after the file, with no blank before the #, as in #%s", len(sheets), all, sheets[0])
	}
	return "", fmt.Errorf("there is no sheet %q%s; the sheets are %s", notation.Short(name), suggest.Hint(name, sheets), all)
}
