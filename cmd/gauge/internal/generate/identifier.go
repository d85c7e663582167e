package generate

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// exported spells a name as an exported Go identifier: frost_nova as FrostNova,
// Damage.added as DamageAdded and 2-handed as X2Handed.
func exported(name string) string {
	identifier := camelCase(name)
	if first, _ := utf8.DecodeRuneInString(identifier); !unicode.IsUpper(first) {
		return "X" + identifier
	}
	return identifier
}

// camelCase joins the runs of letters and digits in a name, each with a capital.
func camelCase(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		first, size := utf8.DecodeRuneInString(word)
		words[i] = string(unicode.ToUpper(first)) + word[size:]
	}
	return strings.Join(words, "")
}

// A scope hands out identifiers that must all differ. They are final once it is settled.
type scope struct {
	claims map[string][]claim // by the identifier that was asked for
}

type claim struct {
	// owner says what the identifier stands for. It differs between claims.
	owner string
	// identifier is where the result goes. It is nil for a reserved word.
	identifier *string
}

func newScope(reserved ...string) scope {
	s := scope{claims: map[string][]claim{}}
	for _, word := range reserved {
		s.claims[word] = []claim{{}}
	}
	return s
}

// claim asks for an identifier, which settle stores in result.
func (s scope) claim(result *string, wanted, owner string) {
	s.claims[wanted] = append(s.claims[wanted], claim{owner, result})
}

// settle gives every rival for one identifier a suffix made from its own name.
// None keeps the plain one, so that a new rule can never take over the
// identifier by which a game knows another. No wanted identifier has an underscore.
func (s scope) settle() {
	for wanted, rivals := range s.claims {
		for _, c := range rivals {
			if c.identifier == nil {
				continue
			}
			*c.identifier = wanted
			if len(rivals) > 1 {
				hash := sha256.Sum256([]byte(c.owner))
				*c.identifier = fmt.Sprintf("%s_%x", wanted, hash[:4])
			}
		}
	}
}
