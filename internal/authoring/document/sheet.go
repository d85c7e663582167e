package document

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A Workbook is an opened file of sheets. It is an interface so that only the
// programs that read workbooks link the code for it.
type Workbook interface {
	// Sheets returns the names of the sheets, in the order of their tabs.
	Sheets() []string
	// Cells returns the filled cells of a sheet, row by row and from left to right.
	Cells(sheet string) ([]SheetCell, error)
}

// A SheetCell is a cell as a [Workbook] holds it. Rows and columns count from 0.
type SheetCell struct {
	Value       string
	Row, Column int32
	Kind        CellKind
}

// A CellKind says what a cell holds. All the cells of a CSV file are [Written].
type CellKind uint8

// The kinds of cell.
const (
	Written    CellKind = iota // text, which may spell a number
	Stored                     // a number, in the form that [strconv.ParseFloat] reads
	Date                       // a date or a time of day
	Failed                     // an error such as #REF!
	Uncomputed                 // a formula whose value the file does not hold
)

// Fault returns why the rules cannot use a cell of a workbook, or nil.
func (c Cell) Fault() error {
	switch c.Kind {
	case Date:
		return errors.New("it holds a date or a time, which a spreadsheet also makes of 1/2 or 3-4; format the cell as a number or as text, and type it again")
	case Failed:
		return fmt.Errorf("it holds the spreadsheet's error %s, not a value; mend the cell there", c.Value)
	case Uncomputed:
		return errors.New("it holds a formula with no stored value; open the workbook in a spreadsheet program, recalculate, and save it")
	}
	return nil
}

// ReadSheet makes a table of a sheet's cells, as [ReadTable] does of text. The line
// and column of a position are then those of the sheet.
func ReadSheet(name string, cells []SheetCell, layout Layout) (*Table, []Problem) {
	t := &Table{name: name, isSheet: true}
	bytes := 0
	for _, c := range cells {
		// Many cells can share one long text, so the size of the file does not bound this.
		bytes += len(c.Value)
		if bytes > MaxBytes {
			return nil, []Problem{{Start(name), fmt.Errorf("the sheet holds more than the limit of %d MiB of text; split it into several", MaxBytes>>20)}}
		}
		value := strings.TrimFunc(norm.NFC.String(strings.ReplaceAll(c.Value, "\r\n", "\n")), isPadding)
		if value == "" {
			continue
		}
		if len(t.Rows) == 0 || t.Rows[len(t.Rows)-1].number != int(c.Row) {
			t.Rows = append(t.Rows, Row{number: int(c.Row)})
		}
		row := &t.Rows[len(t.Rows)-1]
		row.Cells = append(row.Cells, Cell{Value: value, Kind: c.Kind, column: c.Column, offset: c.Row})
		if len(row.Cells) > MaxColumns {
			return nil, t.tooWide(row.Cells)
		}
	}
	return t.arrange(layout)
}

// address returns what a spreadsheet calls a cell of a sheet, such as AB7.
func (c Cell) address() string {
	letters := ""
	for n := c.Column() + 1; n > 0; n = (n - 1) / 26 {
		letters = string(rune('A'+(n-1)%26)) + letters
	}
	return letters + strconv.Itoa(int(c.offset)+1)
}
