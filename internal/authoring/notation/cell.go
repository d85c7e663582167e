package notation

import (
	"cmp"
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
// The table's other cells settle it, if any of them shows its decimal mark.
type Locale struct {
	// Separator parts the table's cells. It is a weaker clue, for when no cell shows the mark.
	Separator rune
	// Decimal is the table's decimal mark, or 0 if no cell shows it. See [DecimalMark].
	Decimal byte
}

var (
	// number is a sign, digits with marks among them, and an exponent.
	number = regexp.MustCompile(`^([-+]?)([.,]?\d(?:[\d.,'’ \x{a0}\x{202f}]*\d)?)([eE][-+]?\d+)?$`)
	// thousands is a whole number in groups of three.
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}((\.\d{3})+|(,\d{3})+|(['’ \x{a0}\x{202f}]\d{3})+)$`)
	// lookalike is a date, a range or an accountant's negative. Each is also a formula, with a value that nobody meant.
	lookalike = regexp.MustCompile(`^(-?\d[\d.,]*%?\s*-\s*\d[\d.,]*%?|\d+[-/.]\d+[-/.]\d+|0\d/\d+|\d+/0\d|\([\d.,]+%?\))$`)
)

// DecimalMark returns the decimal mark that a cell shows its table to have, or 0
// if it leaves doubt. 0.5 and 1,250,000 show a point, and 1.250 shows nothing.
func DecimalMark(cell string) byte {
	if !strings.ContainsAny(cell, ".,") {
		return 0
	}
	if mark, ok := plainMark(cell); ok {
		return mark
	}
	parts, _ := numberParts(cell)
	if parts == nil {
		return 0
	}
	digits, exponent := parts[2], parts[3]
	last := strings.LastIndexAny(digits, ".,")
	mark := digits[last]
	switch {
	case strings.Count(digits, string(mark)) > 1 && thousands.MatchString(digits):
		return otherMark(mark)
	case exponent == "" && thousands.MatchString(digits):
		return 0
	case isDigits(digits[last+1:]) && (isDigits(digits[:last]) || thousands.MatchString(digits[:last]) && strings.Count(digits, string(mark)) == 1):
		return mark
	}
	return 0
}

func otherMark(mark byte) byte {
	if mark == '.' {
		return ','
	}
	return '.'
}

// isDigits reports whether s has nothing but digits.
func isDigits(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// plainMark spares most cells the regular expressions: those of a few digits and
// at most one mark, which is clearly a decimal one. It returns that mark, or 0.
func plainMark(cell string) (mark byte, isPlain bool) {
	whole, fraction := cell, ""
	if i := strings.IndexAny(cell, ".,"); i >= 0 {
		mark = cell[i]
		whole, fraction = cell[:i], cell[i+1:]
	}
	isClear := mark == 0 || fraction != "" && (len(fraction) != 3 || whole == "0")
	return mark, isClear && whole != "" && len(cell) < 20 && isDigits(whole) && isDigits(fraction)
}

// numberParts returns the matches of number, or nil, and whether a percent sign follows.
func numberParts(cell string) (parts []string, percent bool) {
	text, percent := strings.CutSuffix(strings.Replace(cell, "−", "-", 1), "%")
	return number.FindStringSubmatch(strings.TrimSpace(text)), percent
}

// Number reads a cell as [Number] does, and also TRUE, FALSE, a percentage, and
// marks as the table has them.
func (l Locale) Number(cell string) (float64, error) {
	if _, ok := plainMark(cell); ok {
		return strconv.ParseFloat(strings.Replace(cell, ",", ".", 1), 64)
	}
	switch {
	case strings.EqualFold(cell, "true"):
		return 1, nil
	case strings.EqualFold(cell, "false"):
		return 0, nil
	case cell[0] == '#':
		return 0, fmt.Errorf("%s is a spreadsheet's error, not a value; mend the cell there", Short(cell))
	}
	if parts, percent := numberParts(cell); parts != nil {
		sign, exponent := parts[1], parts[3]
		digits, err := l.digits(parts[2], DecimalMark(cell))
		switch {
		case err == nil && percent && exponent == "":
			return Number(sign + digits + "e-2") // one rounding, where dividing has two
		case err == nil && !percent:
			return Number(sign + digits + exponent)
		case err != nil && !errors.Is(err, ErrNotNumber):
			return 0, err
		}
	}
	if lookalike.MatchString(cell) {
		return 0, fmt.Errorf("%s may be a date, a range or a negative in brackets; write one plain number, and give the ends of a range a column each", Short(cell))
	}
	return Number(cell)
}

// digits returns a number with a decimal point and no other mark. shown is the
// decimal mark that the number itself shows, if any.
func (l Locale) digits(s string, shown byte) (string, error) {
	decimal := cmp.Or(shown, l.Decimal)
	if decimal == 0 && strings.ContainsAny(s, ".,") {
		if !thousands.MatchString(s) {
			return "", ErrNotNumber
		}
		var err error
		decimal, err = l.guessMark(s)
		if err != nil {
			return "", err
		}
	}
	whole, fraction, _ := strings.Cut(s, string(decimal))
	if thousands.MatchString(whole) {
		whole = strings.Join(strings.FieldsFunc(whole, func(r rune) bool { return r < '0' || r > '9' }), "")
	}
	if !isDigits(whole) || !isDigits(fraction) {
		return "", ErrNotNumber
	}
	return whole + "." + cmp.Or(fraction, "0"), nil
}

// guessMark returns the decimal mark of a number such as 1.200, where only the separator can tell.
func (l Locale) guessMark(s string) (byte, error) {
	mark := s[strings.IndexAny(s, ".,")]
	switch {
	case l.Separator == ',' && mark == '.', l.Separator == ';' && mark == ',':
		return mark, nil
	case l.Separator == ',':
		return 0, Comma(s)
	}
	return 0, ambiguous(s, mark)
}

func ambiguous(s string, mark byte) error {
	return fmt.Errorf("%s is ambiguous here: its %q may be a decimal mark or a thousands separator; write %s, or else %s0",
		s, mark, strings.Replace(s, string(mark), "", 1), s)
}

// Time returns a time such as 1,5s with a decimal point. A time is text to a
// spreadsheet, so it need not have the table's mark, unless that leaves doubt.
func (l Locale) Time(cell string) (string, error) {
	digits := strings.TrimRight(cell, "abcdefghijklmnopqrstuvwxyzµμ ")
	last := strings.LastIndexAny(digits, ".,")
	if last < 0 {
		return cell, nil
	}
	shown := DecimalMark(digits)
	if shown == 0 && l.Decimal == otherMark(digits[last]) && thousands.MatchString(digits) {
		return cell, ambiguous(digits, digits[last])
	}
	plain, err := l.digits(digits, shown)
	if err != nil || !strings.Contains(digits, ",") {
		return cell, nil // Duration says what is wrong with it, if anything
	}
	return plain + cell[len(digits):], nil
}
