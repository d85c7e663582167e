package expr

import (
	"strings"
	"unicode/utf8"
)

// attribute reads the tags and alias, if any, after a name that began at start.
func (s *scanner) attribute(name string, start int) *Error {
	ref := Ref{Kind: Attribute, Name: name}
	if s.accept('{') {
		if err := s.query(&ref); err != nil {
			return err
		}
	}
	if err := s.alias(&ref); err != nil {
		return err
	}
	if ref.Alias != "" && s.accept('{') {
		return s.fail(s.pos-1, "tags go once, before the alias: Damage{FIRE}@Weapon")
	}
	s.addRef(&ref, start)
	return nil
}

// query reads what follows "{".
func (s *scanner) query(ref *Ref) *Error {
	inside, _, closed := strings.Cut(s.source[s.pos:], "}")
	if !closed {
		return s.fail(s.pos-1, `"{" is never closed`)
	}
	ref.Tagged = true
	if strings.TrimSpace(inside) == "" {
		s.pos += len(inside) + 1
		return nil
	}
	for part := range strings.SplitSeq(inside, "|") {
		next := s.pos + len(part) + 1
		s.skipSpace()
		switch name := strings.TrimSpace(part); name {
		case "":
			return s.fail(s.pos, `a tag name is missing beside "|"`)
		case "*":
			ref.Current = true
		default:
			mask, err := s.env.parseTags(name)
			if err != nil && strings.ContainsAny(name, ",&+") {
				return s.fail(s.pos, err.Error()+"; join tags with |")
			} else if err != nil {
				return s.fail(s.pos, err.Error())
			}
			ref.Tags |= mask
		}
		s.pos = next
	}
	return nil
}

func (s *scanner) alias(ref *Ref) (err *Error) {
	if s.accept('@') {
		s.skipSpace()
		ref.Alias, err = s.name(`an alias after "@"`)
	}
	return err
}

// takesName reports whether a function's argument is a name and not a formula,
// and the kind of reference that it then makes.
func takesName(function string) (RefKind, bool) {
	switch function {
	case "base":
		return Base, true
	case "stacks":
		return Stacks, true
	case "remaining":
		return Remaining, true
	case "count":
		return Count, true
	}
	return 0, false
}

// named reads what follows the "(" of such a function.
func (s *scanner) named(kind RefKind, function string, start int) (err *Error) {
	ref := Ref{Kind: kind}
	s.skipSpace()
	switch kind {
	case Base:
		ref.Name, err = s.name("the name of an attribute")
	case Stacks, Remaining:
		ref.Name, err = s.name("the name of an effect or a label")
	}
	if err == nil {
		err = s.alias(&ref)
	}
	if err != nil {
		return err
	}
	if (kind != Count || ref.Alias != "") && s.accept(')') {
		s.addRef(&ref, start)
		return nil
	}
	switch s.skipSpace(); kind {
	case Base:
		return s.fail(s.pos, "base takes one attribute without tags: base(Health) or base(Health@Owner)")
	case Count:
		return s.fail(s.pos, "count takes one alias: count(@Party)")
	}
	return s.fail(s.pos, function+" takes the name of one effect or label: "+function+"(burn) or "+function+"(burn@target)")
}

// same reads what follows "same(".
func (s *scanner) same(start int) *Error {
	var names [2]string
	for i, closer := range []byte{',', ')'} {
		s.skipSpace()
		name, n := ScanName(s.source[s.pos:])
		s.pos += n
		if n == 0 || !s.accept(closer) {
			s.skipSpace()
			return s.fail(s.pos, "same takes two names, each self, a role or an alias: same(attacker, self)")
		}
		names[i] = name
	}
	s.addRef(&Ref{Kind: Same, Name: names[0], Alias: names[1]}, start)
	return nil
}

func (s *scanner) parameter() *Error {
	start := s.pos
	s.pos++
	name, err := s.name(`the name of a parameter after "$"`)
	if err != nil {
		return err
	}
	s.addRef(&Ref{Kind: Param, Name: name}, start)
	return nil
}

func (s *scanner) name(what string) (string, *Error) {
	name, n := ScanName(s.source[s.pos:])
	if n == 0 {
		return "", s.missing(what)
	}
	s.pos += n
	return name, nil
}

// addRef makes a token of the reference that began at start and ends here.
func (s *scanner) addRef(ref *Ref, start int) {
	ref.Text = s.source[start:s.pos]
	s.tokens = append(s.tokens, token{
		symbol: '_', isRef: true, ref: int32(len(s.refs)), start: int32(start), end: int32(s.pos),
	})
	s.refs = append(s.refs, *ref)
}

// column returns the column of a byte offset. Offsets must come in rising
// order, which keeps the counting linear.
func (s *scanner) column(offset int) int {
	s.runes += utf8.RuneCountInString(s.source[s.counted:offset])
	s.counted = offset
	return s.runes + 1
}

// refKey is what makes two references the same.
type refKey struct {
	kind            RefKind
	tagged, current bool
	name, alias     string
	tags            uint64
}

func (r *Ref) key() refKey {
	key := refKey{r.Kind, r.Tagged, r.Current, r.Name, r.Alias, uint64(r.Tags)}
	switch r.Kind {
	case Snapshot:
		key.name = r.Inner.source
	case Roll:
		key.tags = uint64(r.Column) // two dice are two dice, however they are written
	}
	return key
}

// refSet collects the distinct references of one program.
type refSet struct {
	list  []Ref
	index map[refKey]int // made only once searching list would be slow
}

// add returns the place of ref in the list, appending it if it is new.
func (set *refSet) add(ref *Ref) int {
	const searchable = 16
	key := ref.key()
	if len(set.list) <= searchable {
		for i := range set.list {
			if other := &set.list[i]; other.Name == ref.Name && other.key() == key {
				return i
			}
		}
	} else {
		if set.index == nil {
			set.index = make(map[refKey]int)
		}
		for i := len(set.index); i < len(set.list); i++ {
			set.index[set.list[i].key()] = i
		}
		if i, ok := set.index[key]; ok {
			return i
		}
	}
	set.list = append(set.list, *ref)
	return len(set.list) - 1
}
