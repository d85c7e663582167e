package compile

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/internal/core/fault"
	"github.com/archegauge/arche-gauge/tags"
)

// A reference such as Damage{*|FIRE} passes the query on and adds a tag. Each one on a path can
// double the number of tagged values that one plain read leads to, so two dozen would exhaust
// memory. This file works out that number beforehand, and refuses what would take it past a limit.
//
// The references of a template count for its own entities, and lead through an alias only to
// the templates that have been linked there. Those of effects and of added modifiers are loose:
// they count for every entity, since any may come to have them.

// maxWidened is how many tagged values of one kind of entity plain reads may lead to.
const maxWidened = 1 << 16

// maxWidenedInAll is the same for all kinds together. It bounds the time that counting takes.
const maxWidenedInAll = 16 * maxWidened

// A TooWideError is for references that lead to more queries than the limit.
type TooWideError struct{}

func (TooWideError) Error() string {
	return fmt.Sprintf("references that add a tag to {*} lead to more than %d different queries", maxWidened)
}

func (TooWideError) Unwrap() error { return fault.ErrLimit }

// A Widening holds what the count depends on, apart from the templates.
// What is no longer in use stays in it until the engine has it counted afresh.
type Widening struct {
	// notes are in the order they came, so that the last can be taken back.
	notes []note
	noted map[note]bool
	// kept has the notes of modifier sets, which the game may use at any time.
	kept map[note]bool
	// Resets counts how often it was made anew.
	Resets int
	// borrowed is set in a sandbox until it has a copy of its own.
	borrowed bool
}

// A note is one of three things. With a reader, it is a link from that template to source
// through the alias. With from, it is a loose reference of that attribute. Otherwise it is a query that some formula names.
type note struct {
	follow
	reader, source *Template
}

// A follow is a reference by which one attribute reads another under its own query, and some further tags.
type follow struct {
	from, to, alias ID
	query           tags.Mask
}

// A followClass is the follows of some templates, with those that they inherit. It is nil for a template with none.
type followClass struct {
	parent  *followClass
	follows map[ID][]follow // by the attribute that reads
	// widens is set if any of them adds a tag, and crosses if any goes through an alias.
	widens, crosses bool
}

type classKey struct {
	parent  *followClass
	follows string
}

func (w *Widening) borrow() Widening {
	return Widening{notes: slices.Clip(w.notes), noted: w.noted, borrowed: true}
}

// Mark returns a point that Undo can go back to.
func (w *Widening) Mark() int { return len(w.notes) }

// Undo takes back all that was noted after a mark.
func (w *Widening) Undo(mark int) {
	for _, n := range w.notes[mark:] {
		delete(w.noted, n)
	}
	w.notes = w.notes[:mark]
}

func (w *Widening) add(n note) {
	if w.noted[n] {
		return
	}
	if w.borrowed || w.noted == nil {
		w.noted = maps.Collect(maps.All(w.noted))
		w.borrowed = false
	}
	w.noted[n] = true
	w.notes = append(w.notes, n)
}

// notesOf yields what a formula of an attribute, which may be nil, means for the count.
func notesOf(attr ID, f *Formula) iter.Seq[note] {
	return func(yield func(note) bool) {
		for i := range f.Inputs() {
			r := &f.Refs[i]
			n := note{follow: follow{to: r.Attr, query: r.Query}}
			if r.Current {
				n.from = attr
				n.alias = r.Alias
			}
			if (r.Current || r.Query != 0) && !yield(n) {
				return
			}
		}
	}
}

func (w *Widening) addFormulas(attr ID, formulas ...*Formula) {
	for _, f := range formulas {
		for n := range notesOf(attr, f) {
			w.add(n)
		}
	}
}

// accept keeps what was noted after a mark, unless that passes the limit.
func (c *Compiler) accept(mark int) error {
	if mark == c.Widening.Mark() || c.fits(c.classes, (*Template).class) {
		return nil
	}
	c.Widening.Undo(mark)
	return TooWideError{}
}

func (t *Template) class() *followClass { return t.layer.class }

// NoteClause counts a modifier that any entity may get, unless it would pass the limit.
func (c *Compiler) NoteClause(clause *Clause) error {
	if clause.Value == nil && clause.Rare == nil {
		return nil
	}
	mark := c.Widening.Mark()
	c.Widening.addFormulas(clause.Attr, clause.Value, clause.Rarely().When)
	return c.accept(mark)
}

// NoteDefinition is NoteClause for the definition of an attribute.
func (c *Compiler) NoteDefinition(attr ID, d *Definition) error {
	mark := c.Widening.Mark()
	formulas := d.formulas()
	c.Widening.addFormulas(attr, formulas[:]...)
	return c.accept(mark)
}

// CrossesAliases reports whether the template passes a query on through some alias. Only then do its links have to be noted.
func (b *Blueprint) CrossesAliases() bool { return b.class != nil && b.class.crosses }

// NoteLink counts a link between entities of two templates, unless it would pass the limit.
func (c *Compiler) NoteLink(reader *Template, alias ID, source *Template) error {
	mark := c.Widening.Mark()
	c.AddLink(reader, alias, source)
	return c.accept(mark)
}

// AddLink counts a link that exists already.
func (c *Compiler) AddLink(reader *Template, alias ID, source *Template) {
	c.Widening.add(note{follow: follow{alias: alias}, reader: reader, source: source})
}

// Keep has a clause that a modifier set holds outlast [Compiler.ResetWidening].
func (c *Compiler) Keep(clause *Clause) {
	w := &c.Widening
	for _, f := range [...]*Formula{clause.Value, clause.Rarely().When} {
		for n := range notesOf(clause.Attr, f) {
			if w.kept == nil {
				w.kept = map[note]bool{}
			}
			w.kept[n] = true
		}
	}
}

// ResetWidening forgets all but the rules and the modifier sets. The caller must then note what the live entities have.
func (c *Compiler) ResetWidening() {
	w := &c.Widening
	*w = Widening{kept: w.kept, Resets: w.Resets + 1}
	for n := range w.kept {
		w.add(n)
	}
	for l := range c.allLayers {
		c.followsOf(l)
	}
	for _, fx := range c.Effects {
		w.addClauses(fx.rule.Clauses)
	}
}

func (w *Widening) addClauses(clauses []Clause) {
	for i := range clauses {
		w.addFormulas(clauses[i].Attr, clauses[i].Value, clauses[i].Rarely().When)
	}
}

// followsOf returns the follows that a layer adds to its parent's, and notes the queries that it names.
func (c *Compiler) followsOf(l *layer) (follows []follow) {
	add := func(attr ID, formulas ...*Formula) {
		for _, f := range formulas {
			for n := range notesOf(attr, f) {
				if n.from != 0 {
					follows = append(follows, n.follow)
				} else {
					c.Widening.add(n)
				}
			}
		}
	}
	for _, r := range l.rows {
		formulas := r.Def.formulas()
		add(r.Attr, formulas[:]...)
	}
	for i := range l.clauses {
		add(l.clauses[i].Attr, l.clauses[i].Value, l.clauses[i].Rarely().When)
	}
	return follows
}

// classOf returns the class of a new layer. Those of one load that add the same to the same parent share one.
func (c *Compiler) classOf(l *layer) *followClass {
	var parent *followClass
	if l.parent != nil {
		parent = l.parent.class
	}
	follows := c.followsOf(l)
	if len(follows) == 0 {
		return parent
	}
	key := classKey{parent, fmt.Sprint(follows)}
	if class := c.staged.classes[key]; class != nil {
		return class
	}
	class := &followClass{parent: parent, follows: map[ID][]follow{}}
	if parent != nil {
		class.widens = parent.widens
		class.crosses = parent.crosses
	}
	for _, f := range follows {
		class.follows[f.from] = append(class.follows[f.from], f)
		class.widens = class.widens || f.query != 0
		class.crosses = class.crosses || f.alias != 0
	}
	c.staged.classes[key] = class
	return class
}

// checkWidening refuses a rule set that passes the limit, at the first of its rules that adds a tag.
func (s *Staging) checkWidening(root place) {
	for _, r := range s.effectRules {
		s.Widening.addClauses(r.Clauses)
	}
	if !s.recompiles {
		s.newClasses = slices.Clip(s.Catalog.classes) // Otherwise all templates are among the layers.
	}
	listed := map[*followClass]bool{nil: true}
	for _, class := range s.newClasses {
		listed[class] = true
	}
	for _, name := range s.order {
		if class := s.layers[name].class; !listed[class] {
			listed[class] = true
			s.newClasses = append(s.newClasses, class)
		}
	}
	classOf := func(t *Template) *followClass { return cmp.Or(s.layers[t.Name()], t.layer).class }
	if len(s.classes) == 0 && s.Widening.Mark() == s.widened || s.fits(s.newClasses, classOf) {
		return
	}
	s.firstThatWidens(root).note(TooWideError{})
}

func (s *Staging) firstThatWidens(root place) place {
	for _, name := range s.order {
		if class := s.layers[name].class; class != nil && class.widens && s.specs[name] != nil {
			return s.specs[name].at
		}
	}
	widens := func(r *Reference) bool { return r.Current && r.Query != 0 }
	for i, r := range s.effectRules {
		if slices.ContainsFunc(r.Clauses, func(c Clause) bool { return c.Value.has(widens) }) {
			return s.effects[i].at
		}
	}
	return root
}
