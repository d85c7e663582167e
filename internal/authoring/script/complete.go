package script

import (
	"slices"
	"strings"
	"unicode"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge"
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
	// A game's own names come first, so a function is offered only where none of them fits.
	if verb, _, _ := strings.Cut(strings.TrimLeft(head, "! \t"), " "); len(completions) == 0 && partial != "" && takesFormula(verb, head) {
		for _, function := range []string{"stacks(", "remaining(", "count(", "max(", "min(", "random(", "roll(", "dice(", "chance(", "pick(", "same("} {
			if strings.HasPrefix(function, partial) {
				completions = append(completions, function)
			}
		}
	}
	slices.Sort(completions)
	return head, slices.Compact(completions)
}

func takesFormula(verb, head string) bool {
	position := len(strings.Fields(head))
	return (verb == "print" || verb == "expect") && position > 1 || verb == "tick" && position > 3 || strings.Contains(head, ":")
}

// candidates returns the names that may follow the start of a line.
func (r *Runner) candidates(head string) []string {
	words := strings.Fields(strings.NewReplacer(":", " : ", ";", " ; ").Replace(strings.TrimLeft(head, "! \t")))
	if len(words) == 0 {
		return names(Verbs(), func(v Verb) string { return v.Name })
	}
	if words[0] == "tick" && len(words) == 2 {
		return []string{"until"}
	} else if words[0] == "tick" && len(words) > 2 {
		words = words[2:] // until takes what print does
	}
	verb, position := words[0], len(words)
	switch {
	case verb == "save" && position == 2:
		return []string{"bases"}
	case verb == "choose":
		return r.space.Names()
	case verb == "save" || verb == "load":
		return r.slotNames()
	case verb == "tick" || verb == "seed" || verb == "spawn" && position == 1:
		return nil
	case position == 1 || verb == "link" && position > 2 || strings.HasSuffix(head, "=") && !strings.Contains(head, ":") && verb != "print" && verb != "expect":
		return r.Names()
	case strings.LastIndexByte(head, '{') > strings.LastIndexByte(head, '}'):
		return r.engine.Tags().Names()
	}
	entity, _ := r.engine.ByOwner(notation.Unquote(words[1]))
	switch {
	case verb == "spawn":
		return r.Templates()
	case verb == "link" || verb == "unlink" || strings.HasSuffix(head, "@"):
		return entity.Aliases()
	case verb == "base" || verb == "explain":
		return entity.Names()
	case position == 2 && verb != "print" && verb != "expect" && verb != "until":
		return r.objects(verb, entity)
	case verb == "do" && position > 3:
		if names, ok := r.inLine(words, entity); ok {
			return names
		}
	}
	return r.inFormula(head, words, entity)
}

// objects returns the names that a verb takes after its entity.
func (r *Runner) objects(verb string, entity gauge.Attributes) []string {
	switch verb {
	case "do":
		return r.instants()
	case "apply":
		return r.effects()
	case "use":
		return r.abilities()
	}
	var found []string
	for _, m := range entity.Modifiers() {
		if m.Source != "" {
			found = append(found, m.Source)
		}
	}
	for _, effect := range entity.Effects() {
		found = append(append(found, effect.Name), effect.Labels...)
	}
	return found
}

// inLine returns what follows the verb of a line that is written in place, or its WHO.
func (r *Runner) inLine(words []string, entity gauge.Attributes) (found []string, ok bool) {
	startsLine := func(i int) bool {
		return (words[i-1] == ":" || words[i-1] == ";") && slices.Contains([]string{"do", "apply", "use", "remove"}, words[i])
	}
	switch last := len(words) - 1; {
	case startsLine(last):
		return append(entity.Aliases(), "self"), true
	case startsLine(last - 1):
		return r.objects(words[last-1], entity), true
	}
	return nil, false
}

func (r *Runner) inFormula(head string, words []string, entity gauge.Attributes) []string {
	rules := r.engine.Rules()
	switch {
	case strings.HasSuffix(head, "$"):
		return []string{timeName}
	case words[0] == "add" && words[len(words)-1] == "group":
		return names(rules.Groups, func(g gauge.Group) string { return g.Name })
	case strings.HasSuffix(head, "stacks(") || strings.HasSuffix(head, "remaining("):
		found := slices.Concat(r.effects(), r.abilities())
		for _, effect := range rules.Effects {
			found = append(found, effect.Labels...)
		}
		for _, ability := range rules.Abilities {
			found = append(append(found, "casting"), ability.Labels...)
		}
		return found
	}
	return slices.Concat(entity.Names(), names(rules.Constants, func(c gauge.Constant) string { return c.Name }), names(rules.Curves, func(c gauge.Curve) string { return c.Name }))
}
