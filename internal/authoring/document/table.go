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
)

// MaxCells limits the separators and line ends of a table, and with them the memory that it takes.
const MaxCells = 2_000_000

// MaxColumns limits the cells of one row that are not blank.
const MaxColumns = 1000

// A Table is a spreadsheet that was saved as text. What stands above its
// header is left out, and so are blank cells and rows.
type Table struct {
	// Separator is a comma, a semicolon or a tab.
	Separator rune
	Header    Row
	Rows      []Row
	// Key is the column that the rows go by.
	Key int

	name, text string
	lines      []int // the offset at which each line starts
}

// A Row holds the cells that are not blank, from left to right.
type Row struct {
	Cells []Cell
	width int // counts the blank ones too
}

// A Cell is one value of a table, without its quotes and the blanks around it.
type Cell struct {
	Value string
	// Small, since a table may have millions of cells.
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

// ReadTable reads text as [Read] does, and parts it into cells. The header is the
// first row that has the heading key. Without one, it is the first row that is no
// title, and the key is the first column. The table is nil if there is a problem.
func ReadTable(name string, r io.Reader, key string) (*Table, []Problem) {
	text, err := decode(r)
	if err != nil {
		return nil, []Problem{{Start(name), err}}
	}
	if strings.Contains(text, "\x00") {
		return nil, []Problem{{Start(name), errors.New("this is not text, but perhaps a workbook, or UTF-16 without a byte order mark; save it as CSV in UTF-8")}}
	}
	t := &Table{name: name, text: text}
	if err := t.chooseSeparator(); err != nil {
		return nil, []Problem{{Start(name), err}}
	}
	t.quoteBlanks()
	offset := 0
	for line := range strings.Lines(t.text) {
		t.lines, offset = append(t.lines, offset), offset+len(line)
	}
	problems := t.split()
	if problems == nil {
		problems = t.findHeader(key)
	}
	if problems == nil {
		problems = t.strayCells()
	}
	if problems != nil {
		return nil, problems
	}
	return t, nil
}

func (t *Table) reader(separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(t.text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = separator, -1, true
	r.LazyQuotes = true // for 5" nails; split checks the cells that start with a quote
	return r
}

// chooseSeparator takes the one that parts the most of the first rows. A comma
// comes last, since it also stands inside the numbers and formulas of the others.
func (t *Table) chooseSeparator() error {
	const sample = 100
	marks, most := strings.Count(t.text, "\n"), 0
	t.Separator = ','
	for _, separator := range "\t;," {
		if marks += strings.Count(t.text, string(separator)); marks > MaxCells {
			return fmt.Errorf("the table has more than %d cells; split it into several files", MaxCells)
		}
		r, parted := t.reader(separator), 0
		for range sample {
			if record, _ := r.Read(); len(record) > 1 {
				parted++
			}
		}
		if parted > most {
			t.Separator, most = separator, parted
		}
	}
	return nil
}

// quoteBlanks moves the blanks around a quoted cell inside its quotes, where
// CSV allows them. No other character moves.
func (t *Table) quoteBlanks() {
	if strings.Contains(t.text, ` "`) || strings.Contains(t.text, `" `) {
		quoted := regexp.MustCompile(`(?m)(^|` + string(t.Separator) + `)( *)"((?:[^"]|"")*)"( *)`)
		t.text = quoted.ReplaceAllString(t.text, `$1"$2$3$4"`)
	}
}

// split fills Rows with every row that is not blank.
func (t *Table) split() []Problem {
	r := t.reader(t.Separator)
	var cells []Cell
	for {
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
				cells = append(cells, Cell{value, int32(i), int32(offset + len(field) - len(rest))})
			}
		}
		if len(cells) > MaxColumns {
			return []Problem{t.Text(cells[MaxColumns]).Problem(fmt.Errorf("the row has more than %d cells that are not blank", MaxColumns))}
		} else if len(cells) > 0 {
			t.Rows = append(t.Rows, Row{slices.Clone(cells), len(record)})
		}
	}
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

func (o cellOrigin) heading() string {
	heading, _ := o.table.Header.Cell(o.Column())
	return heading.Value
}

func (o cellOrigin) locate(offset int) Position {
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
