package line

import (
	"strings"

	"github.com/archegauge/arche-gauge/expr"
)

// Parse reads a line of an instant:
//
//	[then | else] ACTION [when FORMULA] [by FORMULA] [limit FORMULA] [times FORMULA]
//
// ACTION has any of the forms that [Verb] lists. No word is reserved: "do = 3" writes the
// attribute do, and a bare "do" calls the Go function of that name. An error is an *[expr.Error].
func Parse(text string) (*Line, error) {
	p := newParser(text)
	p.Then = p.opening("then")
	p.Else = !p.Then && p.opening("else")
	if err := p.action(); err != nil {
		return nil, err
	}
	if !p.done() && !p.atClause() {
		return nil, p.expected("when or the end of the line")
	}
	if err := p.clauses(); err != nil {
		return nil, err
	}
	return p.Line, nil
}

// opening reads a word that opens the line, unless that word is the name that the line writes to or calls.
func (p *parser) opening(word string) bool {
	ahead := *p
	if !ahead.keyword(word) || ahead.done() || ahead.atWrite() {
		return false
	}
	*p = ahead
	return true
}

// atClause reports whether one of the words that may follow the action comes next. In "by=self" the word is a role.
func (p parser) atClause() bool {
	switch p.token() {
	case "when":
		return true
	case "by", "limit", "times":
		return !p.atArgument()
	}
	return false
}

// clauses reads all that follows the action.
func (p *parser) clauses() error {
	clauses := [...]struct {
		word    string
		formula *Piece
	}{{"when", &p.When}, {"by", &p.By}, {"limit", &p.Limit}, {"times", &p.Times}}
	for _, clause := range clauses {
		if !p.keyword(clause.word) {
			continue
		}
		formula, err := p.formula(parser.atClause)
		if err != nil {
			return err
		}
		*clause.formula = formula
	}
	if !p.done() {
		return p.fail("when, by, limit and times each come once, and in that order")
	}
	return nil
}

// atSelection reports whether a remove line goes on to choose among the effects.
func (p parser) atSelection() bool {
	word := p.token()
	return p.Verb == Remove && (word == Oldest || word == Newest || word == Random)
}

// selection reads "oldest N", "newest N" or "random N".
func (p *parser) selection() (err error) {
	p.Which = p.token()
	p.accept(p.Which)
	p.Count, err = p.formula(parser.atClause)
	return err
}

// action reads all of a line but its condition.
func (p *parser) action() error {
	var found bool
	if p.sees("$") {
		p.Name, found = p.name("$")
		if !found {
			return p.fail("$ needs the name of a variable, as in $damage = 10")
		}
		p.Verb = Set
		return p.assignment("$" + expr.QuoteName(p.Name.Text))
	}
	word := p.token()
	verb := verbOf(word)
	p.Name, found = p.name("")
	if !found {
		return p.fail(needsTarget)
	}
	isBare := p.done() || p.atClause()
	switch {
	case isBare && word == "refuse":
		p.Verb = Refuse
		return nil
	case isBare && verb != End:
		p.Verb = Call
		return nil
	case verb == Write || p.atWrite():
		return p.write()
	}
	p.Verb = verb
	switch verb {
	case End:
		return nil
	case Stacks, Remaining:
		return p.effectWrite()
	}
	return p.command()
}

// verbOf returns the verb that a word stands for, or else Write.
func verbOf(word string) Verb {
	for verb := Do; verb <= End; verb++ {
		if rest, found := strings.CutPrefix(verb.form(), word); found && (rest == "" || rest[0] == ' ' || rest[0] == '(') {
			return verb
		}
	}
	return Write
}

// form says how a line that starts with a word of the grammar is written.
func (v Verb) form() string {
	const arguments = "[{TAGS}] [role=WHO] [$name=FORMULA]"
	return [...]string{
		Do:        "do WHO INSTANT" + arguments,
		Apply:     "apply WHO EFFECT" + arguments,
		Use:       "use WHO ABILITY" + arguments,
		Remove:    "remove WHO NAME [role=WHO] [oldest N]",
		Stacks:    "stacks(NAME[@role]) -= FORMULA",
		Remaining: "remaining(NAME[@role]) OP FORMULA",
		End:       "end",
	}[v]
}

func (p *parser) expected(what string) error {
	form := p.Verb.form() + " [when FORMULA]"
	if strings.Contains(form, "WHO") {
		form += ", where WHO is self, a role or an alias"
	}
	return p.fail("expected %s; write %s", what, form)
}

// atWrite reports whether the line goes on as a write does after its first name.
func (p parser) atWrite() bool {
	_, found := p.acceptOp(false)
	return found || p.sees("@")
}

func (p *parser) write() error {
	if p.sees("{") {
		return p.fail("a base has no tags")
	}
	if err := p.role(); err != nil {
		return err
	}
	return p.assignment(expr.QuoteName(p.Name.Text))
}

// assignment reads "OP FORMULA".
func (p *parser) assignment(target string) (err error) {
	if err = p.op(target, false); err == nil {
		p.Value, err = p.formula(parser.atClause)
	}
	return err
}

// effectWrite reads what follows "stacks" or "remaining".
func (p *parser) effectWrite() error {
	if !p.accept("(") {
		return p.expected("(")
	}
	var found bool
	p.Name, found = p.name("")
	if !found {
		return p.expected("the name of an effect or a label")
	}
	if err := p.role(); err != nil {
		return err
	}
	if !p.accept(")") {
		return p.expected(")")
	}
	ahead := *p
	switch op, found := ahead.acceptOp(false); {
	case p.Verb == Stacks && op != Subtract:
		return p.expected("-=, since only applying an effect adds a stack")
	case !found:
		return p.expected("one of = += -= *= /=")
	}
	return p.assignment("")
}

// command reads what follows "do", "apply", "use" or "remove".
func (p *parser) command() error {
	var found bool
	p.Role, found = p.who()
	if !found {
		return p.expected("WHO")
	}
	// In "apply burn when Hot" and "apply burn caster=self" it is WHO that is
	// missing. Something that is called when goes in backticks.
	if p.atWhen() || p.atArgument() {
		return p.expected("both WHO and a name before this")
	}
	p.Name, found = p.name("")
	if !found {
		return p.expected("both WHO and a name")
	}
	if p.Verb != Remove {
		if err := p.query(); err != nil {
			return err
		}
	}
	return p.arguments()
}

func (p *parser) who() (string, bool) {
	if p.keyword("self") {
		return "", true
	}
	name, found := p.name("")
	return name.Text, found
}

// query reads tags, among which * may stand.
func (p *parser) query() error {
	if err := p.tags(); err != nil || p.Tags.Text == "" {
		return err
	}
	var named []string
	for tag := range strings.SplitSeq(p.Tags.Text, "|") {
		tag = strings.TrimSpace(tag)
		switch tag {
		case "":
			return p.ErrorAt(p.Tags.Start, `a tag name is missing beside "|"`)
		case "*":
			p.PassesQuery = true
		default:
			named = append(named, tag)
		}
	}
	p.Tags.Text = strings.Join(named, "|")
	return nil
}

// argumentName reads "name=" or "$name=", and returns the sigil too.
func (p *parser) argumentName() (sigil string, name Piece, found bool) {
	if p.sees("$") {
		sigil = "$"
	}
	name, found = p.name(sigil)
	return sigil, name, found && !p.sees("==") && p.accept("=")
}

func (p parser) atArgument() bool {
	_, _, found := p.argumentName()
	return found
}

func (p *parser) arguments() error {
	given := map[[2]string]bool{}
	for p.atArgument() && !(p.Verb == Remove && p.sees("$")) {
		sigil, name, _ := p.argumentName()
		key := [2]string{sigil, name.Text}
		if given[key] {
			return p.ErrorAt(name.Start, "%s%s is given twice", sigil, expr.QuoteName(name.Text))
		}
		given[key] = true
		if err := p.argument(sigil, name); err != nil {
			return err
		}
	}
	if p.sees("{") && p.Verb != Remove {
		return p.fail("tags go once, straight after the name: %s{FIRE}", expr.QuoteName(p.Name.Text))
	}
	if p.atSelection() {
		return p.selection()
	}
	if !p.done() && !p.atClause() {
		return p.expected("an argument, when or the end of the line")
	}
	return nil
}

// argument reads what follows the "=".
func (p *parser) argument(sigil string, name Piece) error {
	if p.atArgument() {
		return p.fail("%s%s is given nothing", sigil, expr.QuoteName(name.Text))
	}
	if sigil == "$" {
		value, err := p.formula(func(p parser) bool { return p.atClause() || p.atArgument() })
		p.Params = append(p.Params, ParamArg{name, value})
		return err
	}
	who, found := p.who()
	if !found {
		return p.fail("the role %s takes self, a role or an alias; for a number write $%[1]s=", expr.QuoteName(name.Text))
	}
	p.Roles = append(p.Roles, RoleArg{name.Text, who})
	return nil
}
