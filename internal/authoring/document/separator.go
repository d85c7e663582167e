package document

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// separators are those that a table may have without saying so. A comma comes last,
// since it also stands inside the numbers and formulas of the others.
const separators = "\t;,"

// separatorLine is Excel's way to name the separator. A tab there was trimmed as a trailing blank.
var separatorLine = regexp.MustCompile(`^(?i)"?sep=([^\w"\n]?)"?[,;]*\n`)

// chooseSeparator takes the one that the first line names, or else the one that
// parts the most of the first rows.
func (t *Table) chooseSeparator() error {
	t.Separator = likeliestSeparator(t.text)
	if named := separatorLine.FindStringSubmatch(t.text); named != nil {
		t.text = t.text[len(named[0])-1:] // the line end stays, so that no other line moves
		t.Separator = '\t'
		if named[1] != "" {
			t.Separator, _ = utf8.DecodeRuneInString(named[1])
		}
	}
	marks := 0
	for _, r := range t.text {
		if r == t.Separator || r == '\n' || r == '\t' || r == ';' || r == ',' {
			marks++
		}
	}
	if marks > MaxCells {
		return fmt.Errorf("the table has more than %d cells; split it into several files", MaxCells)
	}
	return nil
}

// likeliestSeparator does not look inside quoted cells, which may hold any marks and many lines.
func likeliestSeparator(text string) rune {
	const sample = 100
	var parted [len(separators)]int
	var inRow [len(separators)]bool
	startsCell := true
	for i, rows := 0, 0; i < len(text) && rows < sample; i++ {
		switch which := strings.IndexByte(separators, text[i]); {
		case which >= 0:
			if !inRow[which] {
				parted[which]++
			}
			inRow[which] = true
			startsCell = true
		case text[i] == '\n':
			clear(inRow[:])
			rows++
			startsCell = true
		case text[i] == '"' && startsCell:
			// This stops on the closing quote. If that is the first of a pair, the second opens again.
			i += 1 + strings.IndexByte(text[i+1:], '"')
		case text[i] != ' ':
			startsCell = false
		}
	}
	best, most := ',', 0
	for which, separator := range separators {
		if parted[which] > most {
			best, most = separator, parted[which]
		}
	}
	return best
}
