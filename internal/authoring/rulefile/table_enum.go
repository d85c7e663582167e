package rulefile

import (
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// An enumIndex finds the enums and members that the tables have defined so far.
type enumIndex struct {
	places   map[string]int // in Rules.Enums
	byNumber map[float64]enumMember
	// byFolded goes by the constant's name in lower case.
	byFolded map[string][]enumMember
	// byLook has the first member for each result of [look].
	byLook map[string]enumMember
}

type enumMember struct {
	enum, name string
	at         document.Text
}

func (m enumMember) constant() string { return m.enum + "." + m.name }

// defineHeadingEnum makes a member of each heading of a matrix. Like any heading, one
// may differ in case from the only member that fits, so the cells of all tables go first.
func (d *decoder) defineHeadingEnum(t *table) {
	if t.headingEnum.Value == "" {
		return
	}
	for _, c := range t.Header.Cells {
		if !t.counts(c) {
			continue
		}
		alike := d.enums.byFolded[strings.ToLower(t.headingEnum.Value+"."+notation.Unquote(c.Value))]
		if len(alike) == 1 && alike[0].enum == t.headingEnum.Value {
			c.Value = alike[0].name
			t.headings[c.Column()] = c
		}
		d.defineMember(t.headingEnum, t, c)
	}
}

// defineEnums makes a member of each different cell in the table's columns of words.
func (d *decoder) defineEnums(t *table) {
	if len(t.enums) == 0 {
		return
	}
	for _, row := range t.Rows {
		for _, c := range row.Cells {
			// A row with nothing else in it is a caption, unless the first cell alone makes a rule.
			enum, isEnum := t.enums[c.Column()]
			if isEnum && (t.hasData(row) || t.form.rule() != "") {
				d.defineMember(enum, t, c)
			}
		}
	}
}

func (d *decoder) defineMember(enum document.Text, t *table, c document.Cell) {
	m := enumMember{enum: enum.Value, name: notation.Unquote(c.Value)}
	number := expr.EnumNumber(m.enum, m.name)
	other, taken := d.enums.byNumber[number]
	if taken && other.enum == m.enum && other.name == m.name {
		return
	}
	m.at = t.Text(c)
	constant := m.constant()
	plain, isConstant := d.declared[declaration{"constant", constant}]
	switch {
	case m.name == "":
		d.report(m.at, fmt.Errorf("the name of this member of %s is blank", m.enum))
		return
	case spreadsheetError.MatchString(m.name):
		d.reportOnce(finding{t, c.Column(), m.name}, m.at, fmt.Errorf("%s is a spreadsheet's error, not a word; mend the cell there", m.name))
		return
	case taken:
		d.report(m.at, fmt.Errorf("%s would have the same number as %s at %s; spell one of them differently", constant, other.constant(), other.at.Position()))
		return
	}
	put(&d.enums.byNumber, number, m)
	if isConstant {
		d.report(m.at, fmt.Errorf("constant %q is already defined at %s", constant, plain.text.Position()))
		return
	}
	d.checkEncoding(m.at)
	d.checkLookalike(m)
	folded := strings.ToLower(constant)
	put(&d.enums.byFolded, folded, append(d.enums.byFolded[folded], m))
	d.family.constants[constant] = true

	index, known := d.enums.places[m.enum]
	if !known {
		index = len(d.Rules.Enums)
		put(&d.enums.places, m.enum, index)
		d.places[Path("enums").Index(index)] = enum
		d.Rules.Enums = append(d.Rules.Enums, gauge.Enum{Name: m.enum})
		d.members = append(d.members, nil)
	}
	d.Rules.Enums[index].Members = append(d.Rules.Enums[index].Members, m.name)
	d.members[index] = append(d.members[index], m.at)
}

// checkLookalike warns of a new member that is probably an earlier one, typed in another way.
func (d *decoder) checkLookalike(m enumMember) {
	key := look(m.constant())
	if first, found := d.enums.byLook[key]; found {
		d.warn(m.at, fmt.Errorf("%s is not the same as %s at %s; spell them alike if it should be", m.constant(), first.constant(), first.at.Position()))
		return
	}
	put(&d.enums.byLook, key, m)
}

var joiners = strings.NewReplacer("-", " ", "_", " ")

// look leaves out what a reader overlooks in a word: its case, the width of its letters, what joins
// its parts, and a stop at its end. Other signs stay, since the grades A, A+ and A- do differ.
func look(word string) string {
	word = strings.ToLower(norm.NFKC.String(word))
	return joiners.Replace(strings.TrimRight(word, ".,;"))
}

// memberNumber returns the number of a constant such as Type.none, if some table defines it.
func (d *decoder) memberNumber(constant string) (float64, bool) {
	enum, name, _ := strings.Cut(constant, ".")
	number := expr.EnumNumber(enum, name)
	return number, d.enums.byNumber[number].constant() == constant && name != ""
}

// placeOfMember returns the first cell of a member, for a path such as enums/0/members/3.
func (s *Set) placeOfMember(p Path) (document.Text, bool) {
	steps := strings.Split(string(p), "/")
	if len(steps) != 4 || steps[0] != "enums" {
		return document.Text{}, false
	}
	enum, ok := indexInto(s.members, steps[1])
	if !ok {
		return document.Text{}, false
	}
	return indexInto(enum, steps[3])
}

// indexInto returns the item that a step of a path stands for.
func indexInto[T any](list []T, step string) (item T, ok bool) {
	i, err := strconv.Atoi(step)
	if err != nil || i < 0 || i >= len(list) {
		return item, false
	}
	return list[i], true
}
