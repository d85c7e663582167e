package xlsx

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

// A merge is one cell that spans several rows of a column. The file has its value
// only in the first, but whoever made it sees that value in every one.
// Cells that are merged across columns are titles, and stay as they are.
type merge struct{ column, top, bottom int32 }

// noteMerge takes a range such as B2:B4.
func (r *sheetReader) noteMerge(area string) {
	from, to, _ := strings.Cut(area, ":")
	left, top, errFrom := excelize.CellNameToCoordinates(from)
	right, bottom, errTo := excelize.CellNameToCoordinates(to)
	if errFrom == nil && errTo == nil && left == right && top < bottom {
		r.merges = append(r.merges, merge{int32(left - 1), int32(top - 1), int32(bottom - 1)})
	}
}

func byPlace(a, b document.SheetCell) int {
	return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Column, b.Column))
}

// fillMerges repeats each merged value in the rows that it spans, but for those that are otherwise empty.
func fillMerges(cells []document.SheetCell, merges []merge) ([]document.SheetCell, error) {
	var copies []document.SheetCell
	for _, m := range merges {
		first, filled := slices.BinarySearchFunc(cells, document.SheetCell{Row: m.top, Column: m.column}, byPlace)
		if !filled {
			continue
		}
		for cell := cells[first]; ; {
			next, _ := slices.BinarySearchFunc(cells, document.SheetCell{Row: cell.Row + 1}, byPlace)
			if next == len(cells) || cells[next].Row > m.bottom {
				break
			}
			if len(cells)+len(copies) >= document.MaxCells {
				return nil, errors.New("it has too many merged cells; split it into several")
			}
			cell.Row = cells[next].Row
			copies = append(copies, cell)
		}
	}
	if copies == nil {
		return cells, nil
	}
	// A value that is hidden under a merge gives way to the one that is shown.
	all := append(copies, cells...)
	slices.SortStableFunc(all, byPlace)
	return slices.CompactFunc(all, func(a, b document.SheetCell) bool { return byPlace(a, b) == 0 }), nil
}
