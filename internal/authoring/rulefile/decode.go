package rulefile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// A decoder fills a set. After a problem it carries on with a harmless stand-in,
// so that the engine can check the rest without raising false alarms.
type decoder struct {
	*Set
	document int // counts the documents so far
	declared map[declaration]declared
	folder   folder // of the file being decoded
	// Tables and slips wait until all files are decoded, since they depend on parents and constants.
	waiting   []*table
	checks    []func()
	family    *family
	listed    map[string]bool // the names of the tables that have been read
	workbook  openedWorkbook
	enums     enumIndex
	diagnosis diagnosis
	// found holds what has been found in the columns of tables, so that it is said once.
	found map[finding]bool
	// comparisons counts the names that were searched for suggestions.
	comparisons int
}

// decode makes a set of parsed files. held is what the engine has already.
func decode(in input, held gauge.Rules) *Set {
	set := &Set{
		input:        in,
		places:       map[Path]document.Text{},
		attributes:   map[[2]string]document.Text{},
		rows:         map[Path]*tableRow{},
		templateRows: map[string]*tableRow{},
		tablesRead:   map[*document.Table]*table{},
	}
	d := decoder{Set: set, declared: map[declaration]declared{}, listed: map[string]bool{}, found: map[finding]bool{}}
	d.diagnosis.set = set
	d.Rules.CheckNames = true
	for _, f := range in.ruleFiles {
		d.Files = append(d.Files, f.name)
		d.problems = append(d.problems, f.problems...)
		d.folder = f.folder
		d.checkEmpty(f)
		for _, root := range f.roots {
			d.root(root)
		}
	}
	d.family = newFamily(d.Rules, held)
	d.expandTables()
	for _, check := range d.checks {
		check()
	}
	d.addExtraInstants()
	d.Warnings, d.needsEngine = d.Sort(d.Warnings), d.family.missed
	d.causes = d.diagnosis.causes
	return d.Set
}

// later puts off a check until every rule is known.
func (d *decoder) later(check func()) { d.checks = append(d.checks, check) }

type declaration struct{ kind, name string }

type declared struct {
	text     document.Text
	document int
	index    int
}

// fields maps the keys that a map may have to what reads each value.
type fields map[string]func(value *document.Node)

func (d *decoder) root(n *document.Node) {
	d.document++
	// Keys that start with x- are a place for YAML anchors; $schema is for editors.
	rest := *n
	rest.Pairs = slices.DeleteFunc(slices.Clone(n.Pairs), func(p document.Pair) bool {
		return strings.HasPrefix(p.Key.Value, "x-") || p.Key.Value == "$schema"
	})
	d.fields(&rest, "", "a rule file", fields{
		"tags":      d.tags,
		"curves":    d.section("curve", d.curve),
		"templates": d.section("template", d.template),
		"instants":  d.section("instant", d.instant),
		"effects":   d.section("effect", d.effect),
		"abilities": d.section("ability", d.ability),
		"constants": d.section("constant", d.constant),
		"groups":    d.section("group", d.group),
		"tables":    d.tableList,
		"renamed":   d.renamed,
		"retired":   d.retired,
		"script":    func(n *document.Node) { d.Script = append(d.Script, d.scriptLines(n, "script")...) },
		"choices":   d.section("choice", d.choice),
		"stand_ins": d.section("stand_in", d.standIn),
	})
}

// section returns the reader of a map from names to rules of one kind.
func (d *decoder) section(kind string, read func(name document.Text, value *document.Node)) func(*document.Node) {
	return func(n *document.Node) {
		for _, p := range d.pairs(n, plural(kind), "a map from names to "+plural(kind)) {
			if name, ok := d.name(p.Key, "the name of this "+kind); ok && d.declare(kind, name) {
				read(name, p.Value)
			}
		}
	}
}

func plural(kind string) string {
	if kind == "ability" {
		return "abilities"
	}
	return kind + "s"
}

// declare claims a name for a rule. It reports, and returns false for, one that is taken.
func (d *decoder) declare(kind string, name document.Text) bool {
	key := declaration{kind, notation.Unquote(name.Value)}
	first, repeated := d.declared[key]
	if repeated {
		d.report(name, fmt.Errorf("%s %q is already defined at %s", kind, key.name, first.text.Position()))
	} else {
		d.declared[key] = declared{text: name}
	}
	return !repeated
}

// scriptLines reads the commands of a script, without their comments.
func (d *decoder) scriptLines(n *document.Node, what string) (script []document.Text) {
	for _, item := range items(n) {
		if !d.isLine(item, what) {
			continue
		}
		lines := item.Text().Lines()
		if n.Kind == document.Scalar && n.Folds() && isJoined(item.Text()) {
			d.report(item.Text(), fmt.Errorf(`YAML joins these lines into one; start them with "%s: |"`, what))
			continue
		}
		script = append(script, lines...)
	}
	return script
}

// isJoined reports whether a line of the text was several in the file.
func isJoined(text document.Text) bool {
	start := 0
	for value := range strings.Lines(text.Value) {
		line := text.Slice(start, start+len(value)).Trim()
		if line.Value != "" && line.Position().Line != line.From(len(line.Value)).Position().Line {
			return true
		}
		start += len(value)
	}
	return false
}

func (d *decoder) full() bool { return len(d.problems) > document.MaxProblems }

func (d *decoder) report(at document.Text, err error) {
	if d.full() {
		return
	}
	if p, isNew := d.diagnosis.problem(at, err); isNew {
		d.problems = append(d.problems, p)
	}
}

func (d *decoder) warn(at document.Text, err error) {
	if len(d.Warnings) < maxWarnings {
		d.Warnings = append(d.Warnings, at.Problem(err))
	}
}

// maxWarnings keeps one slip in every row of a table from flooding a game's log.
const maxWarnings = 100

// maxComparisons bounds the search for suggestions, which is quadratic in a huge rule set.
const maxComparisons = 2_000_000

// nearest returns the known name that a wrong one was meant to be, if there is one.
func (d *decoder) nearest(name string, known func() []string) (string, bool) {
	if d.comparisons > maxComparisons {
		return "", false
	}
	names := known()
	d.comparisons += len(names)
	return suggest.Nearest(name, names)
}

// hint is nearest, ready to append to a message.
func (d *decoder) hint(name string, known func() []string) string {
	if near, ok := d.nearest(name, known); ok {
		return " (did you mean " + near + "?)"
	}
	return ""
}

// misfit reports a value of the wrong shape.
func (d *decoder) misfit(n *document.Node, what, want string) {
	var got string
	switch n.Kind {
	case document.Broken:
		return
	case document.Null:
		got = "nothing"
	case document.Scalar:
		got = fmt.Sprintf("%q", notation.Short(n.Value))
	case document.List:
		got = "a list"
	case document.Map:
		got = "a map"
	}
	d.report(n.Text(), fmt.Errorf("%s must be %s, not %s", what, want, got))
}

// pairs returns the entries of a map. Nothing counts as an empty map.
func (d *decoder) pairs(n *document.Node, what, want string) []document.Pair {
	if colon := notation.Index(n.Value, ':'); colon > 0 && n.Folds() {
		d.report(n.Text().From(colon), fmt.Errorf("%s: YAML needs a space after this colon", what))
	} else if n.Kind != document.Map && n.Kind != document.Null {
		d.misfit(n, what, want)
	}
	return n.Pairs
}

// isBroken reports whether a value, or any part of it, has a problem that the file's reader reported.
func isBroken(n *document.Node) bool {
	return n.Kind == document.Broken || slices.ContainsFunc(n.Items, isBroken) ||
		slices.ContainsFunc(n.Pairs, func(p document.Pair) bool { return isBroken(p.Value) })
}

// items returns the items of a list. One value alone counts as a list of one.
func items(n *document.Node) []*document.Node {
	if n.Kind == document.List {
		return slices.DeleteFunc(slices.Clone(n.Items), func(item *document.Node) bool { return item.Kind == document.Null })
	} else if n.Kind == document.Null {
		return nil
	}
	return []*document.Node{n}
}

// fields reads a map with fixed keys. A key that is null counts as absent. One
// that is just blank is read, since that is an empty list but a forgotten number.
func (d *decoder) fields(n *document.Node, path Path, what string, known fields) {
	keys := func() []string { return slices.Sorted(maps.Keys(known)) }
	if n.Kind != document.Map {
		d.pairs(n, what, "a map with some of the keys "+strings.Join(keys(), ", "))
	}
	for _, p := range n.Pairs {
		key := strings.TrimSpace(p.Key.Value)
		read, ok := known[key]
		if !ok {
			if _, ok := d.name(p.Key, "a key"); ok && !d.full() {
				d.report(p.Key.Text(), fmt.Errorf("unknown key %q in %s%s", notation.Short(key), what, choices(key, keys())))
			}
		} else if p.Value.Kind != document.Null || p.Value.Value == "" {
			d.places[path.Key(key)] = p.Value.Text().Trim()
			read(p.Value)
		}
	}
}

// extras takes the x- keys out of a map, and returns them and the rest of it.
func extras(n *document.Node) (notes map[string]string, rest *document.Node) {
	others := *n
	others.Pairs = nil
	for _, p := range n.Pairs {
		key := strings.TrimSpace(p.Key.Value)
		if !strings.HasPrefix(key, "x-") {
			others.Pairs = append(others.Pairs, p)
			continue
		}
		switch p.Value.Kind {
		case document.Scalar:
			put(&notes, key, p.Value.Value)
		case document.List, document.Map:
			put(&notes, key, p.Value.JSON())
		}
	}
	return notes, &others
}

// choices names the known word nearest to a wrong one, or else all of them.
func choices(word string, known []string) string {
	if hint := suggest.Hint(word, known); hint != "" {
		return hint
	}
	return " (the choices are " + strings.Join(known, ", ") + ")"
}
