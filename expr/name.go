package expr

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// ScanName reads the plain or backticked name at the very start of text, and
// returns it with the number of bytes it takes up there. A backticked name is
// trimmed. n is 0 if there is no name, or its backticks are blank or unclosed.
func ScanName(text string) (name string, n int) {
	if !strings.HasPrefix(text, "`") {
		n = plainLength(text)
		return text[:n], n
	}
	n = backtickedLength(text)
	if n == 0 {
		return "", 0
	}
	name = strings.TrimSpace(strings.ReplaceAll(text[1:n-1], "``", "`"))
	if name == "" {
		return "", 0
	}
	return name, n
}

// QuoteName returns name as it is written in a formula: in backticks, if it
// needs them.
func QuoteName(name string) string {
	if name != "" && plainLength(name) == len(name) && !isKeyword(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

func isKeyword(word string) bool {
	return word == "and" || word == "or" || word == "not" || word == "true" || word == "false"
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// plainLength returns the length of the plain name at the start of text.
func plainLength(text string) int {
	for i, r := range text {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z' || r == '_':
		case r < utf8.RuneSelf:
			if i == 0 || r != '.' && !isDigit(byte(r)) {
				return i
			}
		case unicode.IsLetter(r):
		// Many scripts cannot spell a word without combining marks.
		case i == 0 || !unicode.IsDigit(r) && !unicode.IsMark(r):
			return i
		}
	}
	return len(text)
}

// backtickedLength returns the length of text up to and including the backtick
// that closes the one it starts with, or 0 if none does.
func backtickedLength(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] != '`' {
			continue
		}
		if i++; i == len(text) || text[i] != '`' {
			return i
		}
	}
	return 0
}
