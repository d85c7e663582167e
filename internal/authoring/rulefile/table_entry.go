package rulefile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// A form is what a table holds, spelt as its entry says it.
type form string

const (
	templateRows form = "rows: templates"
	effectRows   form = "rows: effects"
	abilityRows  form = "rows: abilities"
	lookupRows   form = "rows: lookups"
	curveRows    form = "rows: curves"
	curveColumns form = "columns: curves"
	lookupMatrix form = "columns: lookups"
)

// rule returns the kind of rule that each row is, or "" for curves and lookups.
func (f form) rule() string {
	switch f {
	case templateRows:
		return "template"
	case effectRows:
		return "effect"
	case abilityRows:
		return "ability"
	}
	return ""
}

// hasNumberHeadings reports whether the headings are values, and not names.
func (f form) hasNumberHeadings() bool { return f == curveRows || f == lookupMatrix }

// formsWith returns the forms that a key goes with, or nil if it goes with all.
func formsWith(key string) []form {
	switch key {
	case "extends", "notes":
		return []form{templateRows, effectRows, abilityRows}
	case "name":
		return []form{templateRows, effectRows, abilityRows, curveRows, curveColumns, lookupMatrix}
	case "kind":
		return []form{curveColumns, curveRows}
	case "keys", "values":
		return []form{lookupRows}
	case "lookup":
		return []form{lookupMatrix}
	case "default":
		return []form{lookupRows, lookupMatrix}
	}
	return nil
}

// A tableEntry is what a rule file says about a table. A text is blank if its key is not given.
type tableEntry struct {
	file document.Text
	form form
	skip int

	nameHeading, extends, curveKind, lookup, fallback document.Text
	ignore, keep, noteHeadings, keyHeadings           []document.Text
	// enumHeadings pairs headings with enums, and values pairs functions with headings.
	enumHeadings, values []namePair
}

// A namePair is one entry of a map from names to names.
type namePair struct{ key, value document.Text }

func (d *decoder) tableList(n *document.Node) {
	for _, p := range d.pairs(n, "tables", "a map from the paths of CSV files and workbooks to what each holds") {
		file, ok := d.name(p.Key, "the path of a table")
		if !ok || !d.table(file, p) {
			d.lacksTable = true
		}
	}
}

// table reads a table as far as its headings, and reports whether all went well.
func (d *decoder) table(file document.Text, p document.Pair) bool {
	entry, ok := d.tableEntry(file, p.Value)
	if !ok {
		return false
	}
	t := &table{tableEntry: entry, Table: d.tableFile(&entry, p.Key), parents: -1}
	if t.Table == nil || !d.readHeadings(t) {
		return false
	}
	d.tablesRead[t.Table] = t
	d.waiting = append(d.waiting, t)
	return true
}

func (d *decoder) tableEntry(file document.Text, n *document.Node) (tableEntry, bool) {
	e := tableEntry{file: file}
	what := "table " + notation.Short(file.Value)
	var rows, columns document.Text
	one := func(into *document.Text, key string) func(*document.Node) {
		return func(n *document.Node) { *into = d.bareName(n, what+": "+key) }
	}
	several := func(into *[]document.Text, key string) func(*document.Node) {
		return func(n *document.Node) { *into = d.headingNames(n, what+": "+key) }
	}
	before := len(d.problems)
	d.fields(n, "tables", what, fields{
		"rows":    one(&rows, "rows"),
		"columns": one(&columns, "columns"),
		"name":    one(&e.nameHeading, "name"),
		"extends": one(&e.extends, "extends"),
		"kind":    one(&e.curveKind, "kind"),
		"lookup":  one(&e.lookup, "lookup"),
		"ignore":  several(&e.ignore, "ignore"),
		"keep":    several(&e.keep, "keep"),
		"notes":   several(&e.noteHeadings, "notes"),
		"keys":    several(&e.keyHeadings, "keys"),
		"skip":    func(n *document.Node) { e.skip = d.rowCount(n, what+": skip") },
		"default": func(n *document.Node) { e.fallback, _ = d.scalar(n, what+": default", "a number") },
		"enums": func(n *document.Node) {
			e.enumHeadings = d.namePairs(n, what+": enums", "a map from headings to the names of enums, such as {Armour: Material}")
		},
		"values": func(n *document.Node) {
			e.values = d.namePairs(n, what+": values", "a map from the names of new functions to headings, such as {price: Cost}")
		},
	})
	if len(d.problems) > before || isBroken(n) {
		return e, false
	}
	at, err := e.setForm(rows, columns)
	if err == nil {
		at, err = e.checkKeys(n)
	}
	if err != nil {
		d.report(at, fmt.Errorf("%s: %w", what, err))
	}
	return e, err == nil
}

// bareName returns a name without its backticks.
func (d *decoder) bareName(n *document.Node, what string) document.Text {
	text, _ := d.name(n, what)
	text.Value = notation.Unquote(text.Value)
	return text
}

// headingNames reads a list of headings, or one alone. It is nil only if it is left blank.
func (d *decoder) headingNames(n *document.Node, what string) []document.Text {
	if n.Kind == document.Null {
		return nil
	}
	names := []document.Text{}
	for _, item := range items(n) {
		if item != n || d.isOneName(item.Text(), what) {
			names = append(names, d.bareName(item, what))
		}
	}
	return names
}

func (d *decoder) namePairs(n *document.Node, what, want string) []namePair {
	var pairs []namePair
	for _, p := range d.pairs(n, what, want) {
		key := p.Key.Text() // "" stands for the blank corner of a sheet
		if p.Key.Kind != document.Scalar || key.Value != "" {
			key = d.bareName(p.Key, what)
		}
		pairs = append(pairs, namePair{key, d.bareName(p.Value, what)})
	}
	return pairs
}

func (d *decoder) rowCount(n *document.Node, what string) int {
	count := d.integer(n, what)
	if count < 0 {
		d.report(n.Text(), fmt.Errorf("%s is a number of rows, and cannot be below 0", what))
	}
	return count
}

func (e *tableEntry) setForm(rows, columns document.Text) (at document.Text, err error) {
	if (rows.Value == "") == (columns.Value == "") {
		return e.file, errors.New("give either rows (templates, effects, abilities, lookups or curves) or columns (curves or lookups)")
	}
	key, given := "rows", rows
	known := []string{"templates", "effects", "abilities", "lookups", "curves"}
	if columns.Value != "" {
		key, given = "columns", columns
		known = []string{"curves", "lookups"}
	}
	if !slices.Contains(known, given.Value) {
		return given, fmt.Errorf("%s cannot be %q%s", key, notation.Short(given.Value), choices(given.Value, known))
	}
	e.form = form(key + ": " + given.Value)
	return at, nil
}

// checkKeys refuses the keys that do not go with the table's form, and asks for those that it needs.
func (e *tableEntry) checkKeys(n *document.Node) (at document.Text, err error) {
	for _, p := range n.Pairs {
		key := strings.TrimSpace(p.Key.Value)
		forms := formsWith(key)
		if forms != nil && !slices.Contains(forms, e.form) && p.Value.Kind != document.Null {
			return p.Value.Text(), fmt.Errorf("%s goes only with %s, not with %s", key, joinForms(forms), e.form)
		}
	}
	isCurves := e.form == curveColumns || e.form == curveRows
	switch kind := e.curveKind.Value; {
	case isCurves && kind == "":
		return e.file, errors.New("its curves need a kind: step or linear")
	case isCurves && kind != "step" && kind != "linear":
		return e.curveKind, fmt.Errorf("unknown kind %q%s", notation.Short(kind), choices(kind, []string{"step", "linear"}))
	case e.form == lookupMatrix && e.lookup.Value == "":
		return e.file, errors.New("a matrix needs the key lookup: the name of the function that it makes")
	case e.form == lookupRows && len(e.keyHeadings) == 0:
		return e.file, fmt.Errorf("its lookups need keys: a list of 1 to %d headings", expr.MaxLookupKeys)
	case len(e.keyHeadings) > expr.MaxLookupKeys:
		return e.keyHeadings[expr.MaxLookupKeys], fmt.Errorf("a lookup has at most %d keys", expr.MaxLookupKeys)
	case e.form == lookupRows && len(e.values) == 0:
		return e.file, errors.New("its lookups need values: a map from the names of new functions to headings, such as {price: Cost}")
	}
	return at, nil
}

func joinForms(forms []form) string {
	names := make([]string, len(forms))
	for i, f := range forms {
		names[i] = string(f)
	}
	return strings.Join(names, " or ")
}

// layout returns what the reader of the file has to know.
func (e *tableEntry) layout() document.Layout {
	picksColumns := e.keep != nil || e.form == lookupRows
	layout := document.Layout{
		Key:            e.nameHeading.Value,
		Skip:           e.skip,
		NumberHeadings: picksColumns || e.form.hasNumberHeadings(),
		Headless:       picksColumns,
	}
	if e.form == lookupRows {
		layout.Key = e.keyHeadings[0].Value
	}
	return layout
}

// cellKeys returns the keys of an effect or ability that a cell can hold.
func cellKeys(known fields) []string {
	isMap := func(key string) bool { return key == "params" || key == "cost" || key == "triggers" }
	return slices.DeleteFunc(slices.Collect(maps.Keys(known)), isMap)
}
