package against

import (
	"slices"

	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
)

// script returns the other side's. If the other files both spawn and print, it is theirs alone.
// Otherwise theirs takes the place of the own scripts that it is a version of.
func (c *comparison) script() []document.Text {
	if len(c.other.Script) == 0 {
		return c.own.Script
	}
	theirs := introduced(c.other.Script)
	isWhole := theirs[name{kind: "spawn"}] && theirs[name{kind: "print"}]
	delete(theirs, name{kind: "spawn"})
	delete(theirs, name{kind: "print"})

	var lines []document.Text
	place := -1
	for _, file := range c.own.Files {
		own := linesOf(c.own.Script, file)
		isReplaced := isWhole || hasNamesake(c.other.Files, file) || overlap(introduced(own), theirs)
		if len(own) == 0 || !isReplaced {
			lines = append(lines, own...)
			continue
		}
		c.replaced[file] = true
		if place < 0 {
			place = len(lines)
		}
	}
	if place < 0 {
		// It adds to the set-up, so it goes before anything happens.
		place = slices.IndexFunc(lines, func(line document.Text) bool {
			command, _ := script.Parse(line)
			return slices.Contains([]string{"do", "use", "tick", "advance", "print"}, command.Verb.Name)
		})
	}
	if place < 0 {
		place = len(lines)
	}
	return slices.Insert(lines, place, c.other.Script...)
}

func linesOf(lines []document.Text, file string) []document.Text {
	return slices.DeleteFunc(slices.Clone(lines), func(line document.Text) bool { return line.Position().File != file })
}

// introduced returns the entities that lines spawn and the measures that they print, and each of those two verbs without a text.
func introduced(lines []document.Text) map[name]bool {
	names := map[name]bool{}
	for _, command := range script.ParseAll(lines) {
		text := notation.Unquote(command.Entity.Value)
		switch verb := command.Verb.Name; {
		case verb == "print" && command.Name.Value != "":
			text = notation.Unquote(command.Name.Value)
		case verb == "print":
			text += " " + command.Body.Value
		case verb != "spawn":
			continue
		}
		names[name{command.Verb.Name, text}] = true
		names[name{kind: command.Verb.Name}] = true
	}
	return names
}
