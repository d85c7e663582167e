package save

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Renamed maps old names to new ones. A gauge.Renamed converts to it.
type Renamed struct {
	Attributes, Templates, Effects, Abilities map[string]string
	Params                                    map[string]map[string]string // by the present name of an effect or ability
}

// Retired lists the names that are dropped. A gauge.Retired converts to it.
type Retired struct {
	Attributes, Templates, Effects, Abilities []string
	Params                                    map[string][]string // by the present name of an effect or ability
}

// The kinds of name. They are spelt as in a [Note] and in a [Stream].
const (
	KindAttribute = "attribute"
	KindTemplate  = "template"
	KindEffect    = "effect"
	KindAbility   = "ability"
	KindParameter = "parameter"
)

// A Patch brings the names in saved records up to date. A nil one changes nothing.
type Patch struct {
	// IsPart reports whether the rules have that name as a part of a composite.
	// Only then does Damage.added follow a rename of Damage, since a dot may also be just a letter.
	IsPart func(name string) bool
	// IsFunction reports whether the game has a curve or Go function of that name,
	// in which case the argument of stacks() or remaining() is an ordinary formula.
	IsFunction func(name string) bool

	ends   map[key]end
	oldest map[key]string // by the name at the end of the chain
}

// A key is a name among those of its kind.
type key struct {
	kind, name string
	rule       string // the effect or ability that has a parameter
}

// An end is where a name leads.
type end struct {
	name    string
	steps   int // renames on the way, so the greater is the older name
	retired bool
}

// A Problem is an entry that a patch cannot use.
type Problem struct {
	// Path has the keys of a rule file, such as {"renamed", "params", "soaked", "roll"}.
	Path []string
	Err  error
}

// NewPatch follows every chain of renames to its end. It leaves out, and
// reports, renames in a circle, blank names, and names both renamed and retired.
// The patch is never nil.
func NewPatch(renamed Renamed, retired Retired) (*Patch, []Problem) {
	b := builder{Patch: &Patch{ends: map[key]end{}, oldest: map[key]string{}}}
	b.add(key{kind: KindAttribute}, renamed.Attributes, retired.Attributes, "attributes")
	b.add(key{kind: KindTemplate}, renamed.Templates, retired.Templates, "templates")
	b.add(key{kind: KindEffect}, renamed.Effects, retired.Effects, "effects")
	b.add(key{kind: KindAbility}, renamed.Abilities, retired.Abilities, "abilities")
	rules := slices.AppendSeq(slices.Collect(maps.Keys(renamed.Params)), maps.Keys(retired.Params))
	slices.Sort(rules)
	for _, rule := range slices.Compact(rules) {
		b.add(key{kind: KindParameter, rule: strings.TrimSpace(rule)}, renamed.Params[rule], retired.Params[rule], "params", rule)
	}
	return b.Patch, b.problems
}

type builder struct {
	*Patch
	problems []Problem
}

func (k key) named(name string) key {
	k.name = name
	return k
}

// add takes in the names of one kind.
func (b *builder) add(kind key, renamed map[string]string, retired []string, path ...string) {
	refuse := func(name string, err error) {
		b.problems = append(b.problems, Problem{slices.Concat([]string{"renamed"}, path, []string{name}), err})
	}
	for _, name := range retired {
		name = strings.TrimSpace(name)
		if name != "" {
			b.ends[kind.named(name)] = end{name: name, retired: true}
		}
	}
	next := make(map[string]string, len(renamed))
	for _, written := range slices.Sorted(maps.Keys(renamed)) {
		switch from, to := strings.TrimSpace(written), strings.TrimSpace(renamed[written]); {
		case from == "" || to == "":
			refuse(written, errors.New("a rename needs both names; to drop one, list it under retired"))
		case b.ends[kind.named(from)].retired:
			refuse(written, fmt.Errorf("%s %s is both renamed and retired", kind.kind, from))
		default:
			next[from] = to
		}
	}
	for _, start := range slices.Sorted(maps.Keys(next)) {
		if circle := b.follow(kind, start, next); circle != nil {
			refuse(circle[0], fmt.Errorf("the renames go in a circle: %s", strings.Join(circle, " → ")))
		}
	}
}

// follow finds the end for each name from start on, and takes those names out of
// next, so that no step is made twice. It returns the circle, if it meets one.
func (b *builder) follow(kind key, start string, next map[string]string) (circle []string) {
	var chain []string
	name := start
	for next[name] != "" {
		from := name
		chain = append(chain, from)
		name = next[from]
		delete(next, from)
	}
	if at := slices.Index(chain, name); at >= 0 {
		return append(chain[at:], name)
	}
	last := b.end(kind.named(name))
	for _, from := range slices.Backward(chain) {
		last.steps++
		b.ends[kind.named(from)] = last
	}
	present := kind.named(last.name)
	if rival, ok := b.oldest[present]; len(chain) > 0 && (!ok || b.ends[kind.named(rival)].steps < last.steps) {
		b.oldest[present] = start
	}
	return nil
}

// Empty reports whether the patch changes nothing.
func (p *Patch) Empty() bool { return p == nil || len(p.ends) == 0 }

// end looks a name up as it is written.
func (p *Patch) end(k key) end {
	if !p.Empty() {
		if e, ok := p.ends[k]; ok {
			return e
		}
	}
	return end{name: k.name}
}

// resolve is end, but lets a part follow its composite. isOwnPart says that the
// name is a part whatever the rules have.
func (p *Patch) resolve(k key, isOwnPart bool) end {
	e := p.end(k)
	if p.Empty() || k.kind != KindAttribute || e.retired {
		return e
	}
	for dot := strings.LastIndexByte(e.name, '.'); dot > 0; dot = strings.LastIndexByte(e.name[:dot], '.') {
		whole := p.end(k.named(e.name[:dot]))
		if whole.steps == 0 && !whole.retired {
			continue
		}
		part := p.end(k.named(whole.name + e.name[dot:]))
		if isOwnPart || part.retired || !whole.retired && p.IsPart != nil && p.IsPart(part.name) {
			return end{part.name, e.steps + whole.steps + part.steps, whole.retired || part.retired}
		}
	}
	return e
}

// Resolve returns the name at the end of a chain, which is name itself if it was
// never renamed, and whether that is retired. For parameters use [Patch.ResolveParam].
func (p *Patch) Resolve(kind, name string) (to string, retired bool) {
	e := p.resolve(key{kind: kind, name: name}, false)
	return e.name, e.retired
}

// ResolveParam is Resolve for a parameter of the effect or ability that is now called rule.
func (p *Patch) ResolveParam(rule, name string) (to string, retired bool) {
	e := p.end(key{KindParameter, name, rule})
	return e.name, e.retired
}

// Original returns the oldest name of the chain that name is in. Where chains
// join, the longest counts, and of those the first in the alphabet.
func (p *Patch) Original(kind, name string) string {
	if p.Empty() {
		return name
	}
	present := p.end(key{kind: kind, name: name}).name
	return cmp.Or(p.oldest[key{kind: kind, name: present}], name)
}
