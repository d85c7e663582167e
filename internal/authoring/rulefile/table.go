package rulefile

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// A table is one entry under tables, with its file.
type table struct {
	*document.Table
	file document.Text
	// kind is "template", "effect", "ability" or "curve".
	kind string
	// extends and curveKind are blank if they are not given.
	extends, curveKind document.Text
	ignore             []string

	// headings holds, by column, the headings that are not ignored, but for the key and parents.
	headings map[int]document.Cell
	parents  int // the column called extends, or -1
	locale   *notation.Locale
	keys     []string // that a cell of an effect or ability can hold
}

type parsedTable struct {
	*document.Table
	name     string
	problems []document.Problem
}

func (d *decoder) tableList(n *document.Node) {
	for _, p := range d.pairs(n, "tables", "a map from the paths of CSV files to what each holds") {
		if file, ok := d.name(p.Key, "the path of a table"); ok {
			d.table(file, p)
		}
	}
}

func (d *decoder) table(file document.Text, entry document.Pair) {
	t, what := &table{file: file, parents: -1}, "table "+notation.Short(file.Value)
	var rows, columns, key document.Text
	text := func(into *document.Text, name string) func(*document.Node) {
		return func(n *document.Node) {
			*into, _ = d.name(n, what+": "+name)
			into.Value = notation.Unquote(into.Value)
		}
	}
	before := len(d.problems)
	d.fields(entry.Value, "tables", what, fields{
		"rows":    text(&rows, "rows"),
		"columns": text(&columns, "columns"),
		"name":    text(&key, "name"),
		"extends": text(&t.extends, "extends"),
		"kind":    text(&t.curveKind, "kind"),
		"ignore":  func(n *document.Node) { t.ignore = d.names(n, what+": ignore") },
	})
	if len(d.problems) > before || isBroken(entry.Value) {
		return
	}
	if at, err := t.setKind(rows, columns); err != nil {
		d.report(at, fmt.Errorf("%s: %w", what, err))
		return
	}
	parsed, done := d.tables[entry.Key]
	if !done {
		parsed = d.parseTable(file, key.Value)
		d.tables[entry.Key] = parsed
	}
	d.problems = append(d.problems, parsed.problems...)
	if parsed.name != "" {
		d.Tables = append(d.Tables, parsed.name)
	}
	if t.Table = parsed.Table; t.Table != nil && d.readHeadings(t) {
		d.waiting = append(d.waiting, t)
	}
}

// setKind works out what the table holds, and refuses the keys that do not go with that.
func (t *table) setKind(rows, columns document.Text) (at document.Text, err error) {
	t.kind = map[string]string{"templates": "template", "effects": "effect", "abilities": "ability"}[rows.Value]
	switch {
	case (rows.Value == "") == (columns.Value == ""):
		return t.file, errors.New("give either rows (templates, effects or abilities) or columns: curves")
	case rows.Value != "" && t.kind == "":
		return rows, fmt.Errorf("rows cannot be %q%s", notation.Short(rows.Value), choices(rows.Value, []string{"templates", "effects", "abilities"}))
	case rows.Value != "" && t.curveKind.Value != "":
		return t.curveKind, errors.New("kind goes only with columns: curves")
	case rows.Value != "":
		return at, nil
	case columns.Value != "curves":
		return columns, fmt.Errorf("columns can only be curves, not %q", notation.Short(columns.Value))
	case t.extends.Value != "":
		return t.extends, errors.New("extends goes only with rows")
	case t.curveKind.Value == "":
		return t.file, errors.New("its curves need a kind: step or linear")
	case t.curveKind.Value != "step" && t.curveKind.Value != "linear":
		return t.curveKind, fmt.Errorf("unknown kind %q%s", notation.Short(t.curveKind.Value), choices(t.curveKind.Value, []string{"step", "linear"}))
	}
	t.kind = "curve"
	return at, nil
}

// parseTable reads a table's file. What keeps it from being opened is a problem of the rule file.
func (d *decoder) parseTable(file document.Text, key string) (parsed parsedTable) {
	refuse := func(err error) { parsed.problems = []document.Problem{file.Problem(err)} }
	if d.folder == nil {
		refuse(fmt.Errorf("table %s is found beside its rule file, and this text comes from no folder; load it by its path, or from an fs.FS", notation.Short(file.Value)))
		return parsed
	}
	d.folder(file.Value)(func(name string, r io.Reader, err error) {
		switch {
		case slices.Contains(d.Tables, name):
			refuse(fmt.Errorf("table %s is already listed", name))
		case len(d.Tables) >= maxTables:
			refuse(fmt.Errorf("there are more than %d tables", maxTables))
		case err != nil:
			parsed.name = name
			refuse(fmt.Errorf("table %s: %w", name, err))
		default:
			parsed.name = name
			parsed.Table, parsed.problems = document.ReadTable(name, r, document.Layout{Key: key})
		}
	})
	return parsed
}

const maxTables = 10_000

// readHeadings finds the columns that count, and reports whether they can be told apart.
func (d *decoder) readHeadings(t *table) bool {
	before := len(d.problems)
	t.headings = map[int]document.Cell{}
	first := map[string]document.Cell{}
	for _, c := range t.Header.Cells {
		name := t.heading(c)
		if c.Column() != t.Key && t.ignores(c.Value) {
			continue
		}
		if t.kind == "effect" || t.kind == "ability" {
			name = paramName(name)
		}
		if other, repeated := first[name]; repeated {
			d.report(t.Text(c), fmt.Errorf("this heading is already at %s; rename one of them, or list it under ignore", t.Text(other).Position()))
			continue
		}
		first[name] = c
		switch {
		case c.Column() == t.Key:
		case name == "extends" && t.kind != "curve":
			t.parents = c.Column()
		default:
			d.name(document.NodeOf(document.Scalar, t.Text(c)), "a heading")
			t.headings[c.Column()] = c
		}
	}
	t.keys, t.locale = d.cellKeys(t.kind), &notation.Locale{Separator: t.Separator}
	for _, row := range t.Rows {
		for _, c := range row.Cells {
			if _, counts := t.headings[c.Column()]; counts || c.Column() == t.Key && t.kind == "curve" {
				t.locale.Decimal = cmp.Or(t.locale.Decimal, notation.DecimalMark(c.Value))
			}
		}
	}
	if len(t.Rows) == 0 {
		d.warn(t.Text(t.Header.Cells[0]), errors.New("the table has no rows below its header"))
	}
	return len(d.problems) == before
}

// heading returns the name that a heading stands for.
func (t *table) heading(c document.Cell) string {
	if strings.EqualFold(c.Value, "extends") {
		return "extends"
	}
	return notation.Unquote(c.Value)
}

func (t *table) ignores(heading string) bool {
	return slices.ContainsFunc(t.ignore, func(entry string) bool {
		prefix, isPattern := strings.CutSuffix(entry, "*")
		return entry == heading || isPattern && strings.HasPrefix(heading, prefix)
	})
}

// hasData reports whether a row has a cell in a column that counts.
func (t *table) hasData(row document.Row) bool {
	return slices.ContainsFunc(row.Cells, func(c document.Cell) bool {
		_, counts := t.headings[c.Column()]
		return counts || c.Column() == t.parents
	})
}

// orIgnore ends each message about a column that may not have been meant for the rules at all.
const orIgnore = "; if the column is no part of the rules, list it under ignore"

// expandTables turns the tables into rules. Every row is declared before any is
// read, since a row may extend one that comes later.
func (d *decoder) expandTables() {
	var rows []*tableRow
	for _, t := range d.waiting {
		if t.kind == "curve" {
			d.curveTable(t)
		} else {
			rows = d.declareRows(rows, t)
		}
	}
	count := map[string]int{} // specs are large, so growing their slices step by step would cost several times their size
	for _, row := range rows {
		count[row.table.kind]++
	}
	d.Rules.Templates = slices.Grow(d.Rules.Templates, count["template"])
	d.Rules.Effects = slices.Grow(d.Rules.Effects, count["effect"])
	d.Rules.Abilities = slices.Grow(d.Rules.Abilities, count["ability"])
	reader := rowReader{decoder: d, refused: map[finding]bool{}, columns: map[finding]column{}}
	for _, row := range rows {
		if !d.full() {
			reader.read(row)
		}
	}
	for _, t := range d.waiting {
		reader.checkBlankColumns(t)
	}
}
