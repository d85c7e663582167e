package rulefile

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// A row of types or a column of words makes a problem in each of its cells. This
// file turns those into one, which names the key that cures it. It goes by the look
// of the cells, so it only ever changes a message, and never what loads.

// ifLongTable ends the message about a name or key that several rows have.
const ifLongTable = "; if the rows of this table go by several columns together, read it with rows: lookups"

// orLeaveOut ends each message about a column that may not have been meant for the rules at all.
func (t *table) orLeaveOut() string {
	if t.keep != nil {
		return "; if the column is no part of the rules, leave it out of keep"
	}
	return "; if the column is no part of the rules, list it under ignore, or those that are under keep"
}

// unwanted is orLeaveOut for a heading that the parent has no use for.
func (t *table) unwanted(heading document.Cell) string {
	if !t.holdsWords(heading.Column()) {
		return t.orLeaveOut()
	}
	return "; it holds words, so list it under notes if they are text for the game, or under enums once the parent has it" + t.orLeaveOut()
}

// commonCause returns the problem that a cell's error is one case of, if it is, and what all those cases share.
func (s *Set) commonCause(at document.Text, err error) (finding, document.Problem, bool) {
	file, cell := at.Cell()
	t := s.tablesRead[file]
	if t == nil {
		return finding{}, document.Problem{}, false
	}
	if heading, _ := t.Header.Cell(cell.Column()); heading == cell {
		return finding{}, document.Problem{}, false
	}
	if t.isKey(cell) && t.needsNumber(cell) && totalName.MatchString(cell.Value) {
		cause := fmt.Errorf("%q is no number, and this row looks like one of totals; delete it", cell.Value)
		return finding{t, -1, "totals"}, t.Text(cell).Problem(cause), true
	}
	// What looks like a row of types or a word may be a slip of the finger after all.
	hint := suggestion.FindString(err.Error())
	if count := t.describingRows(cell); count > 0 {
		cause := fmt.Errorf("%q is no number%s; if the header has rows of types or descriptions under it, pass over them with skip: %d",
			notation.Short(cell.Value), hint, t.skip+count)
		return finding{t, -1, "skip"}, t.Text(cell).Problem(cause), true
	}
	if t.numeric[cell.Column()] && isWords(cell.Value) && t.holdsWords(cell.Column()) {
		return finding{t, cell.Column(), "words"}, t.Text(cell).Problem(t.wordsError(cell, hint)), true
	}
	return finding{}, document.Problem{}, false
}

var suggestion = regexp.MustCompile(` \(did you mean .*?\?\)`)

// truthHint returns what to write for a cell that only looks like a truth value, or "" for any other.
func truthHint(cell string) string {
	if slices.Contains([]string{"yes", "no", "on", "off"}, strings.ToLower(cell)) {
		return " (for yes and no, write TRUE and FALSE)"
	}
	return ""
}

func (t *table) wordsError(cell document.Cell, hint string) error {
	hint = cmp.Or(truthHint(cell.Value), hint)
	others := ""
	if t.form.rule() != "" {
		others = ", or under notes if it is text for the game"
	}
	if t.form != lookupRows && cell.Column() != t.Key {
		others += t.orLeaveOut()
	}
	return fmt.Errorf("%q is a word, not a number%s; list a column of words under enums, as in %s%s",
		notation.Short(cell.Value), hint, t.enumExample(cell.Column()), others)
}

// enumExample returns the key that would make an enum of a column.
func (t *table) enumExample(column int) string {
	cell, _ := t.Header.Cell(column)
	heading := notation.Short(notation.Unquote(cell.Value))
	enum := []rune(strings.Join(strings.FieldsFunc(heading, func(r rune) bool { return !unicode.IsLetter(r) }), ""))
	if string(enum) != heading || heading == "" {
		heading = fmt.Sprintf("%q", heading)
	}
	if len(enum) == 0 {
		enum = []rune("Kind")
	}
	enum[0] = unicode.ToUpper(enum[0])
	if t.headingEnum.Value != "" && column == t.Key {
		enum = []rune(t.headingEnum.Value)
	}
	return fmt.Sprintf("enums: {%s: %s}", heading, string(enum))
}

var (
	threeWords       = regexp.MustCompile(`\pL[.,:!?]? \pL+[.,:!?]? \pL`)
	operator         = regexp.MustCompile(`[+*{}@$<>=^]|\pL\(|\) ?[-/]| [-/?%] `)
	spreadsheetError = regexp.MustCompile(`^#([\p{Lu}/0]+[!?]|N/A)$`)
	typeName         = regexp.MustCompile(`^(?i)(u?int(eger)?|float|double|number|numeric|decimal|long|short|byte|bool(ean)?|string|text|enum|[iuf])(8|16|32|64)?($|[\[<(?:])`)
)

// isWords reports whether a cell looks more like a word or a sentence than like a formula.
func isWords(cell string) bool {
	if _, err := notation.Number(cell); errors.Is(err, notation.ErrNotFinite) || spreadsheetError.MatchString(cell) {
		return false
	}
	return strings.ContainsFunc(cell, unicode.IsLetter) && (threeWords.MatchString(cell) || !operator.MatchString(cell))
}

func (t *table) isNumber(c document.Cell) bool {
	_, err := t.numberOf(c, document.Text{})
	return err == nil
}

// sample returns enough rows to judge the table by.
func (t *table) sample() []document.Row { return t.Rows[:min(len(t.Rows), 200)] }

// holdsWords reports whether at least half of a column's cells are words.
func (t *table) holdsWords(column int) bool {
	words, filled := 0, 0
	for _, row := range t.Rows {
		c, given := row.Cell(column)
		if !given {
			continue
		}
		if !t.isNumber(c) && isWords(c.Value) {
			words++
		}
		filled++
		if filled == 50 {
			break
		}
	}
	return words > 0 && 2*words >= filled
}

// describingRows returns how many rows at the top describe the columns, if the cell is in one of them, or else 0.
func (t *table) describingRows(cell document.Cell) int {
	const most = 5
	top := t.Rows[:min(len(t.Rows), most)]
	index := slices.IndexFunc(top, func(row document.Row) bool { return slices.Contains(row.Cells, cell) })
	count := 0
	for index >= 0 && count < len(top) && t.describes(count) {
		count++
	}
	if index >= count {
		return 0
	}
	return count
}

// describes reports whether a row has no number, but types or words above the numbers of later rows.
func (t *table) describes(index int) bool {
	_, hasKey := t.Rows[index].Cell(t.Key)
	evidence := 0
	for _, c := range t.Rows[index].Cells {
		if !t.isUsed(c) {
			continue
		}
		if t.isNumber(c) {
			return false
		}
		aboveNumber := slices.ContainsFunc(t.sample()[index+1:], func(row document.Row) bool {
			below, given := row.Cell(c.Column())
			return given && t.isNumber(below)
		})
		switch {
		case !aboveNumber:
		case !hasKey || typeName.MatchString(c.Value) || threeWords.MatchString(c.Value):
			evidence += 2
		case isWords(c.Value):
			evidence++
		}
	}
	return evidence >= 2
}

// checkTypeRow warns of a row of types that loads, since no column needs numbers.
func (d *decoder) checkTypeRow(t *table) {
	if len(t.Rows) < 2 || len(t.Rows[0].Cells) < 2 {
		return
	}
	first := t.Rows[0].Cells
	isOther := func(c document.Cell) bool { return !typeName.MatchString(c.Value) }
	if d.diagnosis.causes[finding{t, -1, "skip"}] == 0 && !slices.ContainsFunc(first, isOther) {
		d.warn(t.Text(first[0]), fmt.Errorf("this row looks like one of types; if it is, pass over it with skip: %d", t.skip+1))
	}
}
