// Package line is the grammar of modifier lines and of the lines of an instant.
// It takes a line apart, and leaves its formulas as text.
package line

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/archegauge/arche-gauge/expr"
)

// An Op is what a line does with its value. The numbers are those of gauge.Op.
type Op uint8

// The operations.
const (
	Add Op = iota
	Subtract
	Increased
	More
	Multiply
	Divide
	Override
)

// A Verb is the kind of a line.
type Verb uint8

// The kinds of line.
const (
	Write     Verb = iota // NAME[@role] OP FORMULA, and every modifier
	Set                   // $NAME OP FORMULA
	Do                    // do WHO NAME[{TAGS}] ARGS
	Apply                 // apply WHO NAME[{TAGS}] ARGS
	Use                   // use WHO NAME[{TAGS}] ARGS
	Remove                // remove WHO NAME [role=WHO…] [oldest|newest|random FORMULA]
	Stacks                // stacks(NAME[@role]) -= FORMULA
	Remaining             // remaining(NAME[@role]) OP FORMULA
	End                   // end
	Call                  // NAME, a Go function
	Refuse                // refuse
)

// A Line is a line taken apart. Names are without backticks and $.
type Line struct {
	Text string
	Verb Verb
	// Name is NAME in the forms above, and where it stands.
	Name Piece
	// Role is what follows @ or, for the verbs that take one, WHO. It is blank for self.
	Role string
	// Tags is what stands between the braces, without any *. PassesQuery is set if there was one.
	Tags        Piece
	PassesQuery bool
	Op          Op
	Value, When Piece
	Roles       []RoleArg
	Params      []ParamArg
	// Then and Else are set if the line starts with that word.
	Then, Else bool
	// By, Limit and Times are the formulas that follow those words.
	By, Limit, Times Piece
	// Which is Oldest, Newest or Random in a line that removes only some effects, and Count is how many.
	Which string
	Count Piece
	// Priority and Group are a modifier's.
	Priority int
	Group    string
}

// The words by which a remove line chooses among effects.
const (
	Oldest = "oldest"
	Newest = "newest"
	Random = "random"
)

// ParseEvent takes apart what a trigger listens to. For "apply NAME", "end NAME" and "use NAME"
// it returns the first word and the name. For any other text the verb is blank.
func ParseEvent(text string) (verb, name string) {
	p := newParser(text)
	verb = p.token()
	if verb != "apply" && verb != "end" && verb != "use" {
		return "", strings.TrimSpace(text)
	}
	p.accept(verb)
	if p.done() {
		return "", verb
	}
	rest := strings.TrimSpace(p.rest())
	quoted, found := p.name("")
	if found && p.done() {
		return verb, quoted.Text
	}
	return verb, rest
}

// A Piece is a part of a line, and its offset there in bytes.
type Piece struct {
	Text  string
	Start int
}

// A RoleArg is name=WHO. Who is blank for self.
type RoleArg struct{ Name, Who string }

// A ParamArg is $name=FORMULA.
type ParamArg struct {
	Name  Piece
	Value Piece
}

// String returns the operation as a line writes it.
func (op Op) String() string {
	if op > Override {
		return "Op(" + strconv.Itoa(int(op)) + ")"
	}
	return [...]string{"+=", "-=", "increased", "more", "*=", "/=", "="}[op]
}

// ErrorAt returns an *[expr.Error] at a byte offset of the line.
func (l *Line) ErrorAt(offset int, format string, args ...any) error {
	return &expr.Error{Source: l.Text, Column: l.runesBefore(offset) + 1, Message: fmt.Sprintf(format, args...)}
}

// Relocate turns an *[expr.Error] inside a piece into one inside the line. It
// returns any other error, and nil, as it is.
func (l *Line) Relocate(p Piece, err error) error {
	var inner *expr.Error
	if !errors.As(err, &inner) {
		return err
	}
	return &expr.Error{Source: l.Text, Column: l.runesBefore(p.Start) + inner.Column, Message: inner.Message}
}

func (l *Line) runesBefore(offset int) int { return utf8.RuneCountInString(l.Text[:offset]) }
