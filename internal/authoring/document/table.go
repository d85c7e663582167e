package document

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// MaxCells limits the separators and line ends of a table, and with them the memory that it takes.
const MaxCells = 2_000_000

// MaxColumns limits the cells of one row that are not blank.
const MaxColumns = 1000

// A Table is a sheet of a workbook, or one that was saved as text. What stands above its
// header is left out, and so are blank cells and rows.
type Table struct {
	// Separator is what parts the cells in the text. A workbook has none.
	Separator rune
	Header    Row
	Rows      []Row
	// Key is the column that the rows go by.
	Key int

	name, text string
	lines      []int // the offset at which each line starts
	isSheet    bool
}

// A Row holds the cells that are not blank, from left to right.
type Row struct {
	Cells  []Cell
	width  int // counts the blank ones too
	number int // in the spreadsheet, whose blank rows count too
}

// A Cell is one value of a table, without its quotes and the blanks around it.
type Cell struct {
	Value string
	Kind  CellKind
	// These are small, since a table may have millions of cells. In a workbook, offset is the row.
	column, offset int32
}

// Column counts from 0.
func (c Cell) Column() int { return int(c.column) }

// Cell returns the cell in a column, if it is not blank.
func (r Row) Cell(column int) (Cell, bool) {
	i, found := slices.BinarySearchFunc(r.Cells, column, func(c Cell, column int) int { return c.Column() - column })
	if !found {
		return Cell{}, false
	}
	return r.Cells[i], true
}

// A Layout says how to find the header and the rows of a table.
type Layout struct {
	// Key is the heading of the column that the rows go by. The header is the first
	// row that has it. Without a Key, the header is the first row that is no title,
	// and the key is the first column.
	Key string
	// Skip is how many rows under the header are passed over.
	Skip int
	// NumberHeadings lets numbers be headings. Otherwise they show that the header is missing.
	NumberHeadings bool
	// Headless lets columns have no heading.
	Headless bool
}

// ReadTable reads text as [Read] does, and parts it into cells. The table is nil if there is a problem.
func ReadTable(name string, r io.Reader, layout Layout) (*Table, []Problem) {
	text, err := decode(r)
	if err == nil {
		err = checkIsTable(text)
	}
	t := &Table{name: name, text: text}
	if err == nil {
		err = t.chooseSeparator()
	}
	if err != nil {
		return nil, []Problem{{Start(name), err}}
	}
	t.quoteBlanks()
	offset := 0
	for line := range strings.Lines(t.text) {
		t.lines = append(t.lines, offset)
		offset += len(line)
	}
	if problems := t.split(); problems != nil {
		return nil, problems
	}
	return t.arrange(layout)
}

// startsAsJSON matches the start of an object, or of a list of objects or lists.
var startsAsJSON = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*[\[{\]"])`)

// checkIsTable names the other kinds of file that are taken for tables.
func checkIsTable(text string) error {
	switch {
	case strings.Contains(text, "\x00"):
		return errors.New("this is not text, but perhaps a workbook, or UTF-16 without a byte order mark; save it as CSV in UTF-8, or as a workbook whose name ends in .xlsx")
	case startsAsJSON.MatchString(text):
		return errors.New("this file is JSON, and a table is CSV or a workbook; export it as one of those, or if it is a rule file, load it as one")
	}
	return nil
}

// arrange finds the header among the rows, and checks the others against it.
func (t *Table) arrange(layout Layout) (*Table, []Problem) {
	problems := t.findHeader(layout)
	if problems == nil {
		problems = t.strayCells(layout)
	}
	if problems != nil {
		return nil, problems
	}
	return t, nil
}

// quoteBlanks moves the blanks around a quoted cell inside its quotes, where
// CSV allows them. No other character moves.
func (t *Table) quoteBlanks() {
	if strings.Contains(t.text, ` "`) || strings.Contains(t.text, `" `) {
		quoted := regexp.MustCompile(`(?m)(^|` + regexp.QuoteMeta(string(t.Separator)) + `)( *)"((?:[^"]|"")*)"( *)`)
		t.text = quoted.ReplaceAllString(t.text, `$1"$2$3$4"`)
	}
}

// split fills Rows with every row that is not blank.
func (t *Table) split() []Problem {
	r := csv.NewReader(strings.NewReader(t.text))
	r.Comma = t.Separator
	r.FieldsPerRecord = -1
	r.ReuseRecord = true
	r.LazyQuotes = true // for 5" nails; the cells that start with a quote are checked below
	var cells []Cell
	for number := 0; ; number++ {
		record, err := r.Read()
		if err == io.EOF {
			return nil
		} else if err != nil {
			return []Problem{{Start(t.name), err}}
		}
		cells = cells[:0]
		for i, field := range record {
			line, column := r.FieldPos(i)
			offset := t.lines[line-1] + column - 1
			if t.text[offset] == '"' {
				if offset++; !strings.HasPrefix(t.text[offset:], strings.ReplaceAll(field, `"`, `""`)+`"`) {
					return []Problem{{t.position(offset - 1), errors.New(`this quote is not closed at the end of its cell; inside quotes, a quote is written twice ("")`)}}
				}
			}
			rest := strings.TrimLeftFunc(field, isPadding)
			if value := strings.TrimRightFunc(rest, isPadding); value != "" {
				cells = append(cells, Cell{Value: value, column: int32(i), offset: int32(offset + len(field) - len(rest))})
			}
		}
		if len(cells) > MaxColumns {
			return t.tooWide(cells)
		} else if len(cells) > 0 {
			t.Rows = append(t.Rows, Row{slices.Clone(cells), len(record), number})
		}
	}
}

func (t *Table) tooWide(cells []Cell) []Problem {
	return []Problem{t.Text(cells[MaxColumns]).Problem(fmt.Errorf("the row has more than %d cells that are not blank", MaxColumns))}
}

// isPadding also matches the characters without width that come along with pasted text.
func isPadding(r rune) bool { return unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// Text returns the value of a cell, tied to its place in the file.
func (t *Table) Text(c Cell) Text { return t.TextFor(c, c.Value) }

// TextFor returns another spelling of a cell's value, tied to the cell's place.
func (t *Table) TextFor(c Cell, value string) Text {
	return Text{Value: value, origin: cellOrigin{t, c}}
}

type cellOrigin struct {
	table *Table
	Cell
}

// Cell returns the cell that the text is from, and its table. That is nil for any other text.
func (t Text) Cell() (*Table, Cell) {
	origin, _ := t.origin.(cellOrigin)
	return origin.table, origin.Cell
}

// named puts the cell's heading before an error, and in a workbook its address.
func (o cellOrigin) named(err error) error {
	if heading, headed := o.table.Header.Cell(o.Column()); headed {
		err = fmt.Errorf("column %q: %w", notation.Short(heading.Value), err)
	}
	if o.table.isSheet {
		err = fmt.Errorf("cell %s: %w", o.address(), err)
	}
	return err
}

func (o cellOrigin) locate(offset int) Position {
	if o.table.isSheet {
		return Position{o.table.name, int(o.offset) + 1, o.Column() + 1}
	}
	at := int(o.offset)
	for range min(offset, len(o.Value)) {
		if strings.HasPrefix(o.table.text[at:], `""`) {
			at++
		}
		at = min(at+1, len(o.table.text)-1)
	}
	return o.table.position(at)
}

func (t *Table) position(offset int) Position {
	line := sort.SearchInts(t.lines, offset+1)
	return Position{t.name, line, utf8.RuneCountInString(t.text[t.lines[line-1]:offset]) + 1}
}
