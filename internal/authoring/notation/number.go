package notation

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// ErrNotNumber marks a text that does not even look like a number, and so may
// be a formula.
var ErrNotNumber = errors.New("not a number")

// ErrNotFinite marks NaN and Inf, however they are spelt, and numbers that overflow.
var ErrNotFinite = errors.New("not a finite number")

// Number reads a finite number. A leading zero does not make it octal. What is
// meant as a number but could be read in two ways, such as 1,5 or 15%, is an
// error that says what to write.
func Number(text string) (float64, error) {
	s := strings.TrimSpace(text)
	x, err := strconv.ParseFloat(s, 64)
	switch unsigned := strings.ToLower(strings.TrimLeft(s, "+-")); {
	case errors.Is(err, strconv.ErrRange):
		return 0, fmt.Errorf("%s is too large, and so %w", Short(s), ErrNotFinite)
	case math.IsNaN(x) || math.IsInf(x, 0) || unsigned == ".inf" || unsigned == ".nan":
		return 0, fmt.Errorf("%s is %w", s, ErrNotFinite)
	case err == nil:
		return x, nil
	}
	if n, err := strconv.ParseInt(s, 0, 64); err == nil {
		return float64(n), nil // 0x1F, 0o17, 0b11
	}
	if _, err := Foreign(s); err != nil {
		return 0, err
	}
	if digits, ok := strings.CutSuffix(s, "%"); ok {
		if x, err := strconv.ParseFloat(strings.TrimSpace(digits)+"e-2", 64); err == nil {
			return 0, fmt.Errorf("%s is a percentage; write it as a fraction, %v", Short(s), x)
		}
	}
	if digitsAnd(s, ",.") && strings.Contains(s, ",") {
		return 0, Comma(s)
	}
	if digitsAnd(s, " '\u00a0\u202f.") && strings.ContainsAny(s, " '\u00a0\u202f") {
		return 0, fmt.Errorf("%q has a thousands separator; write the digits together", Short(s))
	}
	return 0, fmt.Errorf("%q is %w", Short(s), ErrNotNumber)
}

// Comma returns the problem with a number that has a comma in it.
func Comma(number string) error {
	return fmt.Errorf("%s has a decimal comma or a thousands separator; write a decimal point, as in 1.5, and thousands together, as in 1500", Short(number))
}

// digitsAnd reports whether s is a sign and digits, with the given separators among them.
func digitsAnd(s, separators string) bool {
	s = strings.TrimLeft(s, "+-")
	return s != "" && isDigit(s[0]) && strings.Trim(s, "0123456789"+separators) == ""
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Integer reads a whole number that fits an int on every platform.
func Integer(text string) (int, error) {
	x, err := Number(text)
	switch {
	case err != nil:
		return 0, err
	case x != math.Trunc(x):
		return 0, fmt.Errorf("%s is not a whole number", Short(text))
	case math.Abs(x) > math.MaxInt32:
		return 0, fmt.Errorf("%s is past the limit of %d", Short(text), math.MaxInt32)
	}
	return int(x), nil
}

// HasUnit reports whether text is numbers with units, such as 6s, 1m 30s or
// 2 days, and so neither a plain number nor a formula.
func HasUnit(text string) bool {
	s := strings.TrimLeft(strings.TrimSpace(text), "+-")
	if s == "" || !isDigit(s[0]) && s[0] != '.' {
		return false
	} else if _, err := Number(s); err == nil {
		return false
	}
	words := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return strings.ContainsRune("0123456789., ", r) })
	for _, word := range words {
		if word == "and" || word == "or" || strings.Trim(word, "abcdefghijklmnopqrstuvwxyzµμ") != "" {
			return false
		}
	}
	return len(words) > 0
}

// Duration reads a time such as 6s, 250ms or 1m30s. A plain number is seconds.
func Duration(text string) (time.Duration, error) {
	if !HasUnit(text) {
		seconds, err := Number(text)
		if errors.Is(err, ErrNotNumber) {
			return 0, notDuration(text)
		} else if err != nil {
			return 0, err
		}
		nanos := math.Round(seconds * 1e9)
		if math.Abs(nanos) >= math.MaxInt64 {
			return 0, notDuration(text)
		}
		return time.Duration(nanos), nil
	}
	if strings.Contains(text, ",") {
		return 0, Comma(text)
	}
	words := strings.Fields(text)
	for i := 1; i < len(words); i++ {
		if last := words[i-1][len(words[i-1])-1]; (isDigit(last) || last == '.') && isDigit(words[i][0]) {
			return 0, notDuration(text) // "1 5s" is not 15s
		}
	}
	d, err := parseDuration(strings.Join(words, ""))
	if err != nil {
		return 0, notDuration(text)
	}
	return d, nil
}

func notDuration(text string) error {
	return fmt.Errorf("%q is not a duration; write one such as 250ms, 6s, 1m30s, 2h or 3d, of at most 292 years", Short(text))
}
