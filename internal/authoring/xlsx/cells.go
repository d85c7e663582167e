package xlsx

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// Cells returns the filled cells of a sheet, row by row and from left to right.
func (w *workbook) Cells(sheet string) ([]document.SheetCell, error) {
	data := w.sheets[sheet]
	filled := bytes.Count(data, []byte("</c>"))
	if filled > document.MaxCells {
		return nil, fmt.Errorf("it has more than %d cells; split it into several", document.MaxCells)
	}
	r := sheetReader{workbook: w, cells: make([]document.SheetCell, 0, filled)}
	if err := r.read(xml.NewDecoder(bytes.NewReader(data))); err != nil {
		return nil, damaged(err)
	}
	return fillMerges(r.cells, r.merges)
}

// A sheetReader follows the XML of one sheet.
type sheetReader struct {
	*workbook
	cells  []document.SheetCell
	merges []merge
	// open names the elements that have begun and not ended.
	open []string
	// row and column count from 1. They are those of the cell that is being read.
	row, column int
	cell        rawCell
	// complete is set once the cells have been read to their end.
	complete bool
}

// A rawCell is what the XML says of a cell.
type rawCell struct {
	kind                 string // the attribute t
	style                int
	value                []byte
	hasValue, hasFormula bool
}

// maxDepth is far more than the elements of any sheet nest.
const maxDepth = 100

func (r *sheetReader) read(decoder *xml.Decoder) error {
	for {
		token, err := decoder.RawToken()
		if err == io.EOF && r.complete && len(r.open) == 0 {
			return nil
		} else if err == io.EOF {
			return errors.New("the sheet is cut short")
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = r.begin(token)
		case xml.EndElement:
			err = r.end(token.Name.Local)
		case xml.CharData:
			// A t that is deeper in is a reading aid for Japanese, and no part of the text.
			if r.isIn("c", "v") || r.isIn("is", "t") || r.isIn("r", "t") {
				r.cell.value = append(r.cell.value, token...)
			}
		}
		if err != nil {
			return err
		}
	}
}

// isIn reports whether the innermost two elements have these names.
func (r *sheetReader) isIn(outer, inner string) bool {
	n := len(r.open)
	return n >= 2 && r.open[n-2] == outer && r.open[n-1] == inner
}

func (r *sheetReader) begin(element xml.StartElement) (err error) {
	r.open = append(r.open, element.Name.Local)
	switch {
	case len(r.open) > maxDepth:
		return errors.New("the sheet is nested too deep")
	case r.isIn("sheetData", "row"):
		r.column = 0
		r.row, err = strconv.Atoi(cmp.Or(attribute(element, "r"), strconv.Itoa(r.row+1)))
	case r.isIn("row", "c"):
		r.cell = rawCell{kind: attribute(element, "t"), value: r.cell.value[:0]}
		r.cell.style, _ = strconv.Atoi(attribute(element, "s")) // without one it has the first
		r.column++
		if address := attribute(element, "r"); address != "" {
			r.column, r.row, err = excelize.CellNameToCoordinates(address)
		}
	case r.isIn("c", "v"), r.isIn("c", "is"):
		r.cell.hasValue = true
	case r.isIn("c", "f"):
		r.cell.hasFormula = true
	case r.isIn("mergeCells", "mergeCell"):
		r.noteMerge(attribute(element, "ref"))
	}
	return err
}

func attribute(element xml.StartElement, name string) string {
	i := slices.IndexFunc(element.Attr, func(a xml.Attr) bool { return a.Name.Local == name })
	if i < 0 {
		return ""
	}
	return element.Attr[i].Value
}

func (r *sheetReader) end(name string) error {
	if len(r.open) == 0 || r.open[len(r.open)-1] != name {
		return fmt.Errorf("the element %s ends, but has not begun", notation.Short(name))
	}
	endsCell := r.isIn("row", "c")
	r.complete = r.complete || r.isIn("worksheet", "sheetData")
	r.open = r.open[:len(r.open)-1]
	if !endsCell {
		return nil
	}
	value, kind, err := r.content(&r.cell)
	if err == nil && value != "" {
		err = r.add(document.SheetCell{Value: value, Kind: kind, Row: int32(r.row - 1), Column: int32(r.column - 1)})
	}
	if err != nil {
		return fmt.Errorf("row %d, column %d: %w", r.row, r.column, err)
	}
	return nil
}

func (r *sheetReader) add(cell document.SheetCell) error {
	if r.row < 1 || r.row > excelize.TotalRows || r.column > excelize.MaxColumns {
		return errors.New("a sheet has no such cell")
	}
	if len(r.cells) > 0 && byPlace(cell, r.cells[len(r.cells)-1]) <= 0 {
		return errors.New("the cell is out of order")
	}
	r.cells = append(r.cells, cell)
	return nil
}

// content returns what a cell holds. The value is blank if the cell is.
func (w *workbook) content(c *rawCell) (value string, kind document.CellKind, err error) {
	value = string(c.value)
	isText := c.kind == "str" || c.kind == "inlineStr"
	// A formula may give an empty text. Writers that cannot calculate store nothing, or a 0 and ask for a recalculation.
	if c.hasFormula && (!c.hasValue || value == "" && !isText || value == "0" && w.uncalculated) {
		return "=", document.Uncomputed, nil
	}
	if isText || value == "" {
		return value, document.Written, nil
	}
	switch c.kind {
	case "s":
		index, err := strconv.Atoi(strings.TrimSpace(value))
		if err != nil || index < 0 || index >= len(w.texts) {
			return "", 0, errors.New("its text is missing")
		}
		return w.texts[index], document.Written, nil
	case "b":
		truth, err := strconv.ParseBool(value)
		return strings.ToUpper(strconv.FormatBool(truth)), document.Written, err
	case "e":
		return notation.Short(value), document.Failed, nil
	case "d":
		return value, document.Date, nil
	}
	x, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil || !num.Finite(x) {
		return "", 0, fmt.Errorf("%q is stored as a number", notation.Short(value))
	}
	if c.style >= 0 && c.style < len(w.showsDate) && w.showsDate[c.style] {
		return value, document.Date, nil
	}
	return num.Format(x), document.Stored, nil
}
