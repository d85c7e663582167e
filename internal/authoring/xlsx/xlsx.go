// Package xlsx reads the sheets of .xlsx workbooks for [document.ReadSheet]. It is
// apart from that package so that only the programs that want workbooks link it.
//
// The library excelize opens the workbook and reads its strings and styles. The cells
// are read here: its row iterator tells neither a cell's type nor that a sheet is
// damaged, and its other calls take memory for every blank cell.
package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
)

const (
	// maxUnpacked limits all the parts of a workbook together.
	maxUnpacked = 64 << 20
	// maxElements limits the strings, styles and whatever else is outside the sheets.
	// The library keeps each as an object many times the size of its text.
	maxElements = 1_000_000
)

// A workbook is the parts of a file that its cells refer to.
type workbook struct {
	names  []string
	sheets map[string][]byte // the XML of each, by name
	texts  []string          // that cells share
	// showsDate says, by the index of a style, whether it shows a number as a date or a time.
	showsDate []bool
	// uncalculated is set by programs that write formulas without working them out.
	uncalculated bool
}

// Open reads a workbook. One that is damaged or too large is refused.
func Open(r io.Reader) (document.Workbook, error) {
	data, err := io.ReadAll(io.LimitReader(r, document.MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if err := checkArchive(data); err != nil {
		return nil, err
	}
	w, err := readParts(data)
	if err != nil {
		return nil, damaged(err)
	}
	return w, nil
}

func (w *workbook) Sheets() []string { return w.names }

func damaged(cause error) error {
	return fmt.Errorf("the workbook is damaged (%w); open it in a spreadsheet program and save it again", cause)
}

// checkArchive checks the limits and the checksums, before the library takes memory for anything.
func checkArchive(data []byte) error {
	switch {
	case len(data) > document.MaxBytes:
		return fmt.Errorf("the workbook is larger than the limit of %d MiB; split it into several", document.MaxBytes>>20)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return errors.New("the workbook has a password, or is in the old .xls format; save it as a plain .xlsx")
	case !bytes.HasPrefix(data, []byte("PK")):
		return errors.New("this is no workbook, although its name says so; if it is text, give it a name that ends in .csv")
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return damaged(err)
	}
	room := uint64(maxUnpacked)
	for _, part := range archive.File {
		if part.UncompressedSize64 > room {
			return fmt.Errorf("the workbook unpacks to more than the limit of %d MiB; split it into several", maxUnpacked>>20)
		}
		room -= part.UncompressedSize64
	}
	elements := 0
	for _, part := range archive.File {
		count, err := countElements(part)
		if err != nil {
			return damaged(fmt.Errorf("%s: %w", part.Name, err))
		}
		if folder := path.Dir(part.Name); folder != "xl/worksheets" && folder != "xl/media" {
			elements += count
		}
		if elements > maxElements {
			return fmt.Errorf("the workbook has more than %d texts, styles and other entries beside its cells; split it into several", maxElements)
		}
	}
	return nil
}

// countElements reads a part to its end, which is also what has its checksum and size checked.
func countElements(part *zip.File) (int, error) {
	r, err := part.Open()
	if err != nil {
		return 0, err
	}
	defer r.Close()
	var counter elementCounter
	_, err = io.Copy(&counter, r)
	return counter.count, err
}

// An elementCounter counts the "<" that no "/" follows.
type elementCounter struct {
	count int
	last  byte
}

func (c *elementCounter) Write(chunk []byte) (int, error) {
	if len(chunk) == 0 {
		return 0, nil
	}
	c.count += bytes.Count(chunk, []byte("<")) - bytes.Count(chunk, []byte("</"))
	if c.last == '<' && chunk[0] == '/' {
		c.count--
	}
	c.last = chunk[len(chunk)-1]
	return len(chunk), nil
}

func readParts(data []byte) (w *workbook, err error) {
	// The library trusts the indexes in a file, and a game must outlive a bad one at a hot reload.
	defer func() {
		if cause := recover(); cause != nil {
			w, err = nil, fmt.Errorf("%v", cause)
		}
	}()
	// With both limits alike, nothing is written to temporary files.
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked})
	if err != nil {
		return nil, err
	}
	defer file.Close()

	w = &workbook{sheets: map[string][]byte{}, showsDate: dateStyles(file)}
	calculation, err := file.GetCalcProps()
	if err != nil {
		return nil, err
	}
	w.uncalculated = calculation.FullCalcOnLoad != nil && *calculation.FullCalcOnLoad
	if err := w.findSheets(file); err != nil {
		return nil, err
	}
	if len(w.names) > 0 {
		w.texts, err = sharedTexts(file, w.names[0])
	}
	return w, err
}

// part returns the bytes of one file in the archive, or nil.
func part(file *excelize.File, name string) []byte {
	value, _ := file.Pkg.Load(name)
	data, _ := value.([]byte)
	return data
}

// findSheets finds the XML of each sheet of cells. It leaves out those that are one chart.
func (w *workbook) findSheets(file *excelize.File) error {
	var links struct {
		All []struct {
			ID     string `xml:"Id,attr"`
			Type   string `xml:"Type,attr"`
			Target string `xml:"Target,attr"`
		} `xml:"Relationship"`
	}
	if err := xml.Unmarshal(part(file, "xl/_rels/workbook.xml.rels"), &links); err != nil {
		return fmt.Errorf("its list of sheets cannot be read: %w", err)
	}
	targets := map[string]string{}
	for _, link := range links.All {
		if !strings.HasSuffix(link.Type, "/worksheet") {
			continue
		}
		name, fromRoot := strings.CutPrefix(link.Target, "/")
		if !fromRoot {
			name = path.Join("xl", name)
		}
		targets[link.ID] = name
	}
	for _, sheet := range file.WorkBook.Sheets.Sheet {
		if name, hasCells := targets[sheet.ID]; hasCells {
			w.names = append(w.names, sheet.Name)
			w.sheets[sheet.Name] = part(file, name)
		}
	}
	return nil
}

// sharedTexts returns the texts that cells refer to by number. The library reads them on the way to a sheet's first row.
func sharedTexts(file *excelize.File, anySheet string) ([]string, error) {
	// It is shown no cells, so that it reads nothing else.
	file.Pkg.Range(func(key, _ any) bool {
		if name, _ := key.(string); path.Dir(name) == "xl/worksheets" {
			file.Pkg.Store(name, []byte("<worksheet/>"))
		}
		return true
	})
	rows, err := file.Rows(anySheet)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	if _, err := rows.Columns(); err != nil {
		return nil, err
	}
	texts := make([]string, len(file.SharedStrings.SI))
	for i, item := range file.SharedStrings.SI {
		texts[i] = item.String()
	}
	return texts, nil
}
