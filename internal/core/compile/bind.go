package compile

import (
	"github.com/archegauge/arche-gauge/expr"
	"github.com/archegauge/arche-gauge/internal/core/calc"
)

// A binder gives the references of one formula their meaning.
type binder struct {
	*Compiler
	source string
	sig    *Signature
	// rolls counts those so far.
	rolls int
}

func (b *binder) bind(parsed *calc.Formula, allowed setting) (*Formula, error) {
	refs := parsed.Program.Refs()
	f := &Formula{Formula: *parsed, Refs: make([]Reference, len(refs))}
	for i := range refs {
		if err := b.bindOne(f, &f.Refs[i], &refs[i], allowed); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (b *binder) bindOne(f *Formula, r *Reference, ref *expr.Ref, allowed setting) (err error) {
	r.Index = -1
	switch ref.Kind {
	case expr.Param:
		err = b.bindParameter(r, ref, allowed)
	case expr.Snapshot:
		err = b.bindSnapshot(r, ref)
	case expr.Roll:
		err = b.bindRoll(f, r, ref, allowed)
	case expr.Same:
		err = b.bindSame(r, ref, allowed)
	default:
		err = b.bindName(r, ref)
	}
	if err != nil || r.Kind != Remaining && r.From != InRemaining {
		return err
	}
	f.needs = max(f.needs, asked)
	if allowed < asked {
		return b.refuse(ref, ref.Text+" changes all the time, so it works only where a formula is evaluated once; in an effect, use snapshot()")
	}
	return nil
}

func (b *binder) refuse(ref *expr.Ref, message string) error {
	return &expr.Error{Source: b.source, Column: ref.Column, Message: message}
}

func (b *binder) bindParameter(r *Reference, ref *expr.Ref, allowed setting) error {
	if b.sig == nil {
		return b.refuse(ref, "$"+ref.Name+": only instants, requirements and effects have parameters")
	}
	id := b.Intern(ref.Name)
	if ref.Name == "index" && allowed == counted && !b.sig.hasVariable(id) {
		r.From = InIndex
		r.Attr = id
		return nil
	}
	isOwn := b.sig.hasVariable(id)
	var known bool
	r.From, r.Index, known = b.sig.variable(id, ref.Name, false)
	if !known {
		return b.refuse(ref, b.UnknownParameter(ref.Name, b.sig).Error()+"; declare it under params")
	}
	if ref.Name == "time" && !isOwn && b.slips().timeNotGiven {
		return b.refuse(ref, "$time is the clock only in a script, and no line gives it here; to count time in a rule, use an effect and remaining()")
	}
	return nil
}

func (b *binder) bindSnapshot(r *Reference, ref *expr.Ref) error {
	sig := b.sig
	if sig == nil || !sig.Closed {
		return b.refuse(ref, "only effects can take a snapshot")
	}
	text := ref.Inner.Source()
	if index, known := sig.snapshots[text]; known {
		r.Index = index
		return nil
	}
	// A snapshot is taken before any line runs, so it sees none of their variables and its rolls are the application's.
	locals, site := sig.locals, sig.site
	sig.locals = nil
	sig.site = sig.ruleSite
	inner, err := b.bind(lookOver(ref.Inner), running)
	sig.locals = locals
	sig.site = site
	if err != nil {
		return err
	}
	r.Index = sig.addSnapshot(text, inner)
	return nil
}

func (b *binder) bindRoll(f *Formula, r *Reference, ref *expr.Ref, allowed setting) error {
	if allowed < running {
		return b.refuse(ref, ref.Name+"() works only where a formula is evaluated once; in an effect, use snapshot()")
	}
	roll := b.newRoll(ref.Name, ref.Text, b.sig.site)
	for _, program := range ref.Arguments() {
		argument, err := b.bind(lookOver(program), allowed)
		if err != nil {
			return err
		}
		roll.Arguments = append(roll.Arguments, argument)
	}
	r.From = InDice
	r.Index = b.rolls
	roll.Position = b.rolls
	b.rolls++
	f.Rolls = append(f.Rolls, roll)
	f.needs = running
	return nil
}

func (b *binder) bindSame(r *Reference, ref *expr.Ref, allowed setting) error {
	if allowed < asked || b.sig == nil {
		return b.refuse(ref, "same() works only where a formula is evaluated once; in an effect, use snapshot()")
	}
	party := func(name string) (ID, int) {
		if name == "self" {
			return 0, -1
		}
		id := b.Intern(name)
		return id, b.sig.role(id, asParty)
	}
	r.From = Elsewhere
	r.Kind = Same
	r.Attr, r.Other = party(ref.Name)
	r.Alias, r.Index = party(ref.Alias)
	return nil
}

func (b *binder) bindName(r *Reference, ref *expr.Ref) error {
	isPlain := ref.Kind == expr.Attribute && !ref.Tagged && ref.Alias == ""
	if isPlain && b.sig != nil && b.sig.words[ref.Name] != nil {
		r.From, r.Index, _ = b.sig.variable(b.Intern(wordPrefix+ref.Name), "", true)
		return nil
	}
	*r = Reference{From: Elsewhere, Kind: Value, Current: ref.Current, Attr: b.Intern(ref.Name), Alias: b.Intern(ref.Alias), Query: ref.Tags, Index: -1}
	use := asValue
	switch ref.Kind {
	case expr.Base:
		r.Kind = Base
		r.Query = 0
		r.Current = false
	case expr.Stacks:
		r.Kind, use = Stacks, asParty
	case expr.Remaining:
		r.Kind, use = Remaining, asParty
	case expr.Count:
		r.Kind, use = Count, asCrowd
	case expr.Highest:
		r.Kind, use = Highest, asCrowd
	case expr.Lowest:
		r.Kind, use = Lowest, asCrowd
	}
	if r.Alias != 0 && b.sig != nil {
		r.Index = b.sig.role(r.Alias, use)
	}
	switch {
	case r.Kind == Value && r.Alias == 0 && b.isConstant(r.Attr):
		r.From = InConstants
	case isPlain:
		r.From = OnSelf
	case r.Kind == Stacks && r.Alias == 0:
		r.From = StacksOnSelf
	}
	if message := b.slips().about(r, b.Compiler); message != "" {
		return b.refuse(ref, message)
	}
	return nil
}
