package save

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/expr"
)

// Formula renames the attributes that a formula reads, and the effects and
// abilities in its stacks() and remaining(). All else stays as it is written.
// So does a retired name, which reads as 0.
func (p *Patch) Formula(text string) string { return (&pass{Patch: p}).formula(text, nil) }

// formula does not compile the text, which would take the rules' tags and
// functions. parts maps the short names that a composite's formula may use to
// their new ones.
func (p *pass) formula(text string, parts map[string]string) string {
	if p.Empty() {
		return text
	}
	var out strings.Builder
	copied := 0
	namesEffect := false
	for at := 0; at < len(text); {
		name, n := expr.ScanName(text[at:])
		if n == 0 {
			at += otherLength(text[at:])
			continue
		}
		to := name
		after := strings.TrimLeftFunc(text[at+n:], unicode.IsSpace)
		switch {
		case namesEffect:
			to = p.effectOrAbility(name)
			namesEffect = false
		case text[at] != '`' && expr.QuoteName(name) != name: // It is a keyword.
		case strings.HasPrefix(after, "("):
			namesEffect = (name == "stacks" || name == "remaining") && (p.IsFunction == nil || !p.IsFunction(name))
		case parts[name] != "" && !hasAlias(after):
			to = parts[name]
		default:
			to = p.rename(key{kind: KindAttribute, name: name})
		}
		if to != name {
			out.WriteString(text[copied:at])
			out.WriteString(quoteBetween(text[:at], to, text[at+n:]))
			copied = at + n
		}
		at += n
	}
	return out.String() + text[copied:]
}

func (p *pass) effectOrAbility(name string) string {
	if to := p.rename(key{kind: KindEffect, name: name}); to != name {
		return to
	}
	return p.rename(key{kind: KindAbility, name: name})
}

// otherLength measures the start of a text that does not start with a name:
// tags, an alias, a parameter, a number, or else one byte.
func otherLength(text string) int {
	rest := text[1:]
	switch b := text[0]; {
	case b == '{':
		_, rest, _ = strings.Cut(rest, "}")
	case b == '`':
		rest = "" // It is blank or never closed, so this is no formula.
	case b == '@' || b == '$':
		rest = strings.TrimLeftFunc(rest, unicode.IsSpace)
		_, n := expr.ScanName(rest)
		rest = rest[n:]
	case '0' <= b && b <= '9':
		rest = strings.TrimLeft(rest, "0123456789._eE")
	}
	return len(text) - len(rest)
}

// hasAlias reports whether what follows a name is "@" or "{TAGS}@".
func hasAlias(after string) bool {
	if strings.HasPrefix(after, "{") {
		_, after, _ = strings.Cut(after, "}")
	}
	return strings.HasPrefix(strings.TrimSpace(after), "@")
}

// quoteBetween quotes a name, and keeps it apart from a keyword that backticks alone set off.
func quoteBetween(before, name, after string) string {
	quoted := expr.QuoteName(name)
	if last, _ := utf8.DecodeLastRuneInString(before); unicode.IsLetter(last) {
		quoted = " " + quoted
	}
	if next, _ := utf8.DecodeRuneInString(after); unicode.IsLetter(next) {
		quoted += " "
	}
	return quoted
}
