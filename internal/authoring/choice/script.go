package choice

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
)

// nameIn returns NAME if a line is "choose NAME".
func nameIn(line document.Text) (name document.Text, isChoose bool) {
	const verb = "choose"
	if !strings.HasPrefix(line.Value, verb) || strings.IndexFunc(line.Value, unicode.IsSpace) != len(verb) {
		return name, false
	}
	return line.From(len(verb)).Trim(), true
}

// chosenBy returns the choice that a line makes, or nil.
func (s *Space) chosenBy(line document.Text) *Choice {
	name, isChoose := nameIn(line)
	i, known := s.places[notation.Unquote(name.Value)]
	if !isChoose || !known {
		return nil
	}
	return &s.Choices[i]
}

// Script returns lines with each "choose NAME" replaced by what it runs in a build.
func (s *Space) Script(lines []document.Text, build Build) []document.Text {
	return s.expand(nil, lines, build)
}

func (s *Space) expand(script, lines []document.Text, build Build) []document.Text {
	for _, line := range lines {
		if c := s.chosenBy(line); c != nil {
			script = s.expand(script, c.In(build).Lines, build)
		} else {
			script = append(script, line)
		}
	}
	return script
}

// Reached returns the names of the choices that lines make in any build.
func (s *Space) Reached(lines []document.Text) map[string]bool {
	reached := map[string]bool{}
	s.reach(lines, reached)
	return reached
}

func (s *Space) reach(lines []document.Text, reached map[string]bool) {
	for _, line := range lines {
		c := s.chosenBy(line)
		if c == nil || reached[c.Name] {
			continue
		}
		reached[c.Name] = true
		for _, option := range c.Options {
			s.reach(option.Lines, reached)
		}
	}
}

// checkChoosing makes sure that choosing comes to an end, since an option may make further choices.
func (r *reader) checkChoosing(script []document.Text) {
	sizes := map[*Choice]int{}
	for i := range r.Choices {
		r.sizeOf(&r.Choices[i], sizes)
	}
	total := 0
	for _, line := range script {
		c := r.chosenBy(line)
		total += sizes[c]
		if total > maxSize {
			r.fail(line, fmt.Errorf("the script's choices can run more than the limit of %d lines", maxSize))
			return
		}
	}
}

// sizeOf returns the most lines that a choice can run, or any number past the limit.
func (r *reader) sizeOf(c *Choice, sizes map[*Choice]int) int {
	const beingSized = -1
	size, known := sizes[c]
	if size == beingSized {
		r.fail(c.At, fmt.Errorf("an option of choice %s leads to choosing %[1]s again", c.Name))
		sizes[c] = 0
		return 0
	} else if known {
		return size
	}
	sizes[c] = beingSized
	for _, option := range c.Options {
		lines := len(option.Lines)
		for _, line := range option.Lines {
			if inner := r.chosenBy(line); inner != nil {
				lines = min(lines+r.sizeOf(inner, sizes), maxSize+1)
			}
		}
		size = max(size, lines)
	}
	sizes[c] = size
	return size
}
