package rulefile

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/archegauge/arche-gauge/expr"
)

// A reference is an attribute or a constant that a formula names.
type reference struct {
	name, alias string
	offset      int
}

// references yields what a formula reads. It goes by the words alone, since
// compiling would need the functions that only the game's engine knows.
func references(formula string) iter.Seq[reference] {
	return func(yield func(reference) bool) {
		for rest := formula; rest != ""; {
			name, n := expr.ScanName(rest)
			if n == 0 {
				rest = skipToken(rest)
				continue
			}
			ref, quoted := reference{name: name, offset: len(formula) - len(rest)}, rest[0] == '`'
			rest = strings.TrimSpace(rest[n:])
			switch {
			case !quoted && slices.Contains([]string{"and", "or", "not", "true", "false"}, name):
			case strings.HasPrefix(rest, "("):
				if name == "stacks" || name == "remaining" { // these name an effect
					_, rest = scanName(rest[1:])
				} else if name == "same" { // and this names entities
					_, rest, _ = strings.Cut(rest, ")")
				}
			default:
				if strings.HasPrefix(rest, "{") {
					rest = strings.TrimSpace(skipToken(rest))
				}
				if alias, ok := strings.CutPrefix(rest, "@"); ok {
					ref.alias, rest = scanName(alias)
				}
				if !yield(ref) {
					return
				}
			}
		}
	}
}

func scanName(s string) (name, rest string) {
	s = strings.TrimSpace(s)
	name, n := expr.ScanName(s)
	return name, s[n:]
}

// skipToken skips a query, a parameter, an alias, a number or else one byte.
func skipToken(s string) (rest string) {
	switch c := s[0]; {
	case c == '{':
		_, rest, _ = strings.Cut(s, "}")
	case c == '$' || c == '@':
		_, rest = scanName(s[1:])
	case '0' <= c && c <= '9':
		rest = strings.TrimLeftFunc(s, func(r rune) bool { return unicode.IsDigit(r) || unicode.IsLetter(r) || r == '.' || r == '_' })
	default:
		rest = s[1:]
	}
	return rest
}
