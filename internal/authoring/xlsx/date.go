package xlsx

import (
	"regexp"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A workbook stores a date as a number of days. Only the format of its cell tells it from any other number.

// dateStyles returns, by the index of a style, whether it shows a number as a date or a time.
func dateStyles(file *excelize.File) []bool {
	styles := file.Styles
	if styles == nil || styles.CellXfs == nil {
		return nil
	}
	custom := map[int]bool{}
	if styles.NumFmts != nil {
		for _, format := range styles.NumFmts.NumFmt {
			custom[format.NumFmtID] = isDateFormat(format.FormatCode)
		}
	}
	showsDate := make([]bool, len(styles.CellXfs.Xf))
	for i, style := range styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		isDate, isCustom := custom[*style.NumFmtID]
		showsDate[i] = isDate || !isCustom && isBuiltInDate(*style.NumFmtID)
	}
	return showsDate
}

// isBuiltInDate knows the numbered formats of ECMA-376, with those for East Asian and Thai dates.
func isBuiltInDate(id int) bool {
	return 14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id && id <= 58 || 71 <= id && id <= 81
}

var (
	// literal is what a format shows as it is written: a quoted text, or a character that is escaped, repeated or left room for.
	literal = regexp.MustCompile(`"[^"]*"|[\\*_].`)
	// bracketed is a colour, a condition or a currency, unless it is elapsed.
	bracketed = regexp.MustCompile(`\[[^\]]*\]`)
	elapsed   = regexp.MustCompile(`\[(h+|m+|s+)\]`)
)

func isDateFormat(code string) bool {
	code = literal.ReplaceAllString(strings.ToLower(code), "")
	return elapsed.MatchString(code) || strings.ContainsAny(bracketed.ReplaceAllString(code, ""), "ymdhs")
}
