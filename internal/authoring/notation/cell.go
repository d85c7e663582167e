package notation

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// A Locale reads the numbers of one table, as its spreadsheet wrote them.
//
// The only real doubt is one mark before exactly three digits: 1,200 and 1.200
// are each a fraction in one half of the world, and over a thousand in the other.
type Locale struct {
	separator rune
	// comma and point are set once a number has shown that mark to be a decimal one.
	comma, point bool
}

// NewLocale returns the locale of a table whose cells have the given separator.
func NewLocale(separator rune) *Locale { return &Locale{separator: separator} }

var (
	// number is a sign, digits with marks among them, and an exponent.
	number = regexp.MustCompile(`^([-+]?)([.,]?\d(?:[\d.,'’ \x{a0}\x{202f}]*\d)?)([eE][-+]?\d+)?$`)
	// thousands is a whole number in groups of three.
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}((\.\d{3})+|(,\d{3})+|(['’ \x{a0}\x{202f}]\d{3})+)$`)
	// lookalike is a date, a range or an accountant's negative. Each is also a formula, with a value that nobody meant.
	lookalike = regexp.MustCompile(`^(\d+-\d+|\d+[-/.]\d+[-/.]\d+|0\d/\d+|\d+/0\d|\([\d.,]+%?\))$`)
)

// Learn notes the decimal mark that a cell uses, if it leaves no doubt.
func (l *Locale) Learn(cell string) {
	if news := !l.comma && strings.Contains(cell, ",") || !l.point && strings.Contains(cell, "."); !news || l.separator == ',' {
		return
	}
	if parts := number.FindStringSubmatch(strings.TrimSpace(strings.TrimSuffix(cell, "%"))); parts != nil && !thousands.MatchString(parts[2]) {
		if i := strings.LastIndexAny(parts[2], ".,"); i >= 0 && strings.Count(parts[2], parts[2][i:i+1]) == 1 {
			l.comma, l.point = l.comma || parts[2][i] == ',', l.point || parts[2][i] == '.'
		}
	}
}

// Number reads a cell as [Number] does, and also TRUE, FALSE, a percentage, and
// the marks that leave no doubt.
func (l *Locale) Number(cell string) (float64, error) {
	switch {
	case l.isPlain(cell):
		return strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	case strings.EqualFold(cell, "true"):
		return 1, nil
	case strings.EqualFold(cell, "false"):
		return 0, nil
	case cell[0] == '#':
		return 0, fmt.Errorf("%s is a spreadsheet's error, not a value; mend the cell there", Short(cell))
	}
	text, percent := strings.CutSuffix(strings.Replace(cell, "−", "-", 1), "%")
	if parts := number.FindStringSubmatch(strings.TrimSpace(text)); parts != nil {
		digits, err := l.digits(parts[2])
		switch {
		case err == nil && percent && parts[3] == "":
			return Number(parts[1] + digits + "e-2") // one rounding, where dividing has two
		case err == nil && !percent:
			return Number(parts[1] + digits + parts[3])
		case err != nil && !errors.Is(err, ErrNotNumber):
			return 0, err
		}
	}
	if lookalike.MatchString(cell) {
		return 0, fmt.Errorf("%s may be a date, a range or a negative in brackets; write one plain number, or a formula with blanks around its operators", Short(cell))
	}
	return Number(cell)
}

// isPlain spares most cells the regular expressions: those of a few digits and
// at most one mark, which is clearly a decimal one.
func (l *Locale) isPlain(cell string) bool {
	whole, fraction, marked := strings.Cut(cell, ".")
	if !marked && l.separator != ',' {
		whole, fraction, _ = strings.Cut(cell, ",")
	}
	notDigit := func(r rune) bool { return r < '0' || r > '9' }
	return whole != "" && len(cell) < 20 && (l.separator == ',' || len(fraction) != 3) &&
		!strings.ContainsFunc(whole, notDigit) && !strings.ContainsFunc(fraction, notDigit)
}

// digits returns a number with a decimal point and no other mark.
func (l *Locale) digits(s string) (string, error) {
	whole, fraction := s, "0"
	last := strings.LastIndexAny(s, ".,")
	if last >= 0 && strings.Count(s, s[last:last+1]) == 1 {
		whole, fraction = s[:last], s[last+1:]
		if err := l.checkMark(s, s[last]); err != nil {
			return "", err
		}
	}
	if thousands.MatchString(whole) {
		whole = strings.Join(strings.FieldsFunc(whole, func(r rune) bool { return r < '0' || r > '9' }), "")
	}
	if strings.Trim(whole+fraction, "0123456789") != "" {
		return "", ErrNotNumber
	}
	return whole + "." + fraction, nil
}

// checkMark refuses a number whose last mark may not be a decimal one.
func (l *Locale) checkMark(s string, mark byte) error {
	var sure bool
	switch {
	case l.separator == ',':
		sure = mark == '.' || strings.Contains(s, ".")
		if !sure {
			return Comma(s)
		}
	case !thousands.MatchString(s):
		sure = true
	case l.separator == ';':
		sure = mark == ',' && (l.comma || !l.point)
	default: // tabs are saved in every locale, so only the other cells can tell
		sure = l.comma == (mark == ',') && l.point == (mark == '.')
	}
	if sure {
		return nil
	}
	return fmt.Errorf("%s is ambiguous here: its %q may be a decimal mark or a thousands separator; write %s, or else %s0",
		s, mark, strings.Replace(s, string(mark), "", 1), s)
}

// Time returns a time such as 1,5s with a decimal point, if the table may have decimal commas.
func (l *Locale) Time(cell string) string {
	digits := strings.TrimRight(cell, "abcdefghijklmnopqrstuvwxyzµμ ")
	if plain, err := l.digits(digits); err == nil && strings.Contains(digits, ",") {
		return plain + cell[len(digits):]
	}
	return cell
}
