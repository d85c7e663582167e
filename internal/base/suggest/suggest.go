// Package suggest finds the known name that a misspelt one was meant to be.
package suggest

import (
	"unicode"
	"unicode/utf8"
)

// maxRunes bounds the quadratic comparison. Longer names get no suggestion.
const maxRunes = 64

// Nearest returns the known name closest to name, if one is close enough to be
// a misspelling. Case is ignored. Of equally close names the alphabetically
// first wins, so the order of known does not matter.
func Nearest(name string, known []string) (string, bool) {
	var nameBuf, otherBuf [maxRunes]rune
	want := fold(nameBuf[:0], name)
	if len(want) == 0 {
		return "", false
	}
	best, fewest := "", maxRunes
	for _, candidate := range known {
		other := fold(otherBuf[:0], candidate)
		// One slip in three letters, and never more than three.
		allowed := min(max(len(want), len(other))/3, 3)
		if len(other) == 0 || max(len(want)-len(other), len(other)-len(want)) > allowed {
			continue
		}
		edits := distance(want, other)
		if edits <= allowed && (edits < fewest || edits == fewest && candidate < best) {
			best, fewest = candidate, edits
		}
	}
	return best, best != ""
}

// Hint returns " (did you mean FIRE?)", ready to append to an error message,
// or "" when no known name is near.
func Hint(name string, known []string) string {
	if nearest, ok := Nearest(name, known); ok {
		return " (did you mean " + nearest + "?)"
	}
	return ""
}

// fold appends name in lower case to buf, or returns nil if it is too long.
func fold(buf []rune, name string) []rune {
	if len(name) > maxRunes*utf8.UTFMax {
		return nil
	}
	for _, r := range name {
		if len(buf) == maxRunes {
			return nil
		}
		buf = append(buf, unicode.ToLower(r))
	}
	return buf
}

// distance counts the insertions, deletions, replacements and swaps of
// neighbours that turn a into b.
func distance(a, b []rune) int {
	var rows [3][maxRunes + 1]int
	older, above, row := &rows[0], &rows[1], &rows[2]
	for j := range len(b) + 1 {
		above[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, above, row = above, row, older
	}
	return above[len(b)]
}
