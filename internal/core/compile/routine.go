package compile

import (
	"cmp"
	"strconv"

	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/gauge/spec"
	"github.com/archegauge/arche-gauge/internal/core/line"
)

// A Routine is a compiled list of lines: an instant, a key of an effect or an ability, or a trigger's do.
type Routine struct {
	spec.Site
	Parts []*Part
	// Lines counts the lines of all the parts.
	Lines  int
	Locals NumberList
	Stream *Stream
	Code   *Code
}

// A Part is what is done before the next line is looked at. It is one line that acts or
// repeats, or some writes and variable lines that stand together.
type Part struct {
	Lines []Line
	// Acts is set if its line neither writes a base nor sets a variable, and Repeats if it has times.
	Acts, Repeats bool
	// WritesState is set if a line sets a variable of the effect or the ability itself.
	WritesState bool
}

// Label names a routine in reports.
func (r *Routine) Label() string {
	switch {
	case r.Part == "":
		return cmp.Or(r.Name, "an instant")
	case r.Trigger != "":
		return r.Name + ": " + r.Trigger
	}
	return r.Name + ": " + r.Part
}

// AllLines yields the lines of all the parts.
func (r *Routine) AllLines(yield func(*Line) bool) {
	for _, part := range r.Parts {
		for i := range part.Lines {
			if !yield(&part.Lines[i]) {
				return
			}
		}
	}
}

func (c *Catalog) newRoutine(kind spec.RunKind, name, part string, stream *Stream) Routine {
	site := spec.Site{Kind: kind, Name: name, Part: part}
	if name != "" {
		site.Index = int(c.sites.Add(1))
	}
	return Routine{Site: site, Stream: stream, Code: &Code{}}
}

// A context says which of the lines that need one a list may have.
type context struct{ mayEnd, mayRefuse bool }

// compileRoutine gives a routine its lines. They stand under a key of a rule, or with no key, right there.
func (c *Compiler) compileRoutine(r *Routine, texts []string, sig *Signature, allowed context, rule place, key string) {
	if len(texts) == 0 {
		return
	}
	if sig.Closed && !sig.inTrigger {
		sig.locals = &r.Locals
		defer func() { sig.locals = nil }()
	}
	sig.site = &r.Site
	defer func() { sig.site = sig.ruleSite }()

	lines := make([]Line, len(texts))
	r.Lines = len(lines)
	assigned := map[assignment]bool{}
	for i, text := range texts {
		if rule.full() {
			return
		}
		l := &lines[i]
		lc := lineCompiler{Compiler: c, sig: sig, allowed: allowed}
		err := lc.compileLine(l, text, i == 0)
		if err == nil && i > 0 && l.joins(&lines[i-1]) {
			last := r.Parts[len(r.Parts)-1]
			last.Lines = last.Lines[:len(last.Lines)+1]
		} else {
			r.Parts = append(r.Parts, &Part{Lines: lines[i : i+1], Acts: !l.Writes(), Repeats: l.Times != nil})
			clear(assigned)
		}
		if l.Verb == line.Set && sig.Closed && l.From != InLocals {
			l.SetsState = true
			r.Parts[len(r.Parts)-1].WritesState = true
		}
		if err == nil && c.checksNames() {
			err = lc.checkReadsAfterWrites(l, assigned)
		}
		if err != nil && key != "" {
			rule.field(key).at(strconv.Itoa(i)).note(err)
		} else if err != nil {
			rule.at(strconv.Itoa(i)).note(err)
		}
	}
}

// Writes reports whether the line writes a base or sets a variable.
func (l *Line) Writes() bool { return l.Verb == line.Write || l.Verb == line.Set }

// SetsStacks reports whether the line sets $stacks.
func (l *Line) SetsStacks() bool {
	return l.SetsState && l.From == InNumbers && l.Index == StacksNumber
}

// SetsOff reports whether the line runs an instant, applies an effect or uses an ability.
func (l *Line) SetsOff() bool { return l.Verb == line.Do || l.Verb == line.Apply || l.Verb == line.Use }

// joins reports whether a line is in the same part as the one above it.
func (l *Line) joins(above *Line) bool {
	return l.Writes() && above.Writes() && !l.then && !l.Else && l.Times == nil && above.Times == nil
}

// An assignment is an attribute of some WHO that a plain = has set.
type assignment struct{ attr, who ID }

// checkReadsAfterWrites refuses a line that reads what an = above it in its part has set.
// The line would see the old value, which its author can hardly have meant.
func (c *lineCompiler) checkReadsAfterWrites(l *Line, assigned map[assignment]bool) error {
	for _, f := range [...]*Formula{l.Value, l.When, l.By, l.Limit} {
		for r := range f.References {
			readsAttribute := r.Kind == Value || r.Kind == Base || r.Kind == Highest || r.Kind == Lowest
			if readsAttribute && assigned[assignment{r.Attr, r.Alias}] {
				return c.parsed.ErrorAt(0, "this reads %s, which a line above sets with =, and would see the old value, "+
					"since writes that stand together are made at once; start this line with then", expr.QuoteName(c.Name(r.Attr)))
			}
		}
	}
	if l.Verb == line.Write && l.Op == spec.Override {
		assigned[assignment{l.Name, l.Who.Name}] = true
	}
	return nil
}
