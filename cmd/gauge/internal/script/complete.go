package script

import (
	"slices"
	"strings"
	"unicode"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// Complete returns the ways to finish the last word of a line, sorted, and the
// part of the line that comes before that word.
func (r *Runner) Complete(line string) (head string, completions []string) {
	head = strings.TrimRightFunc(line, func(c rune) bool { return unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_' || c == '.' })
	if strings.Count(line, "`")%2 == 1 {
		head = line[:strings.LastIndexByte(line, '`')]
	}
	partial := strings.ToLower(strings.TrimPrefix(line[len(head):], "`"))
	for _, name := range r.candidates(head) {
		if strings.HasPrefix(strings.ToLower(name), partial) {
			completions = append(completions, expr.QuoteName(name))
		}
	}
	slices.Sort(completions)
	return head, slices.Compact(completions)
}

// candidates returns the names that may follow the start of a line.
func (r *Runner) candidates(head string) []string {
	words := strings.Fields(strings.ReplaceAll(strings.TrimLeft(head, "! \t"), ":", " : "))
	if len(words) == 0 {
		var names []string
		for _, verb := range Verbs() {
			names = append(names, verb.Name)
		}
		return names
	}
	verb, position := words[0], len(words)
	switch {
	case verb == "save" && position == 2:
		return []string{"bases"}
	case verb == "save" || verb == "load":
		return r.slotNames()
	case verb == "tick" || verb == "spawn" && position == 1:
		return nil
	case position == 1 || verb == "link" && position > 2 || strings.HasSuffix(head, "=") && !strings.Contains(head, ":"):
		return r.Names()
	case strings.LastIndexByte(head, '{') > strings.LastIndexByte(head, '}'):
		return r.engine.Tags().Names()
	}
	entity, _ := r.engine.ByOwner(notation.Unquote(words[1]))
	switch {
	case verb == "spawn":
		return r.Templates()
	case verb == "apply":
		return r.effects()
	case verb == "do" && position == 2:
		return r.instants()
	case verb == "link" || verb == "unlink" || strings.HasSuffix(head, "@"):
		return entity.Aliases()
	case verb == "remove" || verb == "enable" || verb == "disable" || verb == "add" && position == 2:
		var names []string
		for _, m := range entity.Modifiers() {
			if m.Source != "" {
				names = append(names, m.Source)
			}
		}
		for _, effect := range entity.Effects() {
			names = append(names, effect.Name)
		}
		return names
	}
	return entity.Names()
}
