package gauge

import "fmt"

// maxWidened is how many tagged values a template's plain reads may lead to
// through references such as A{*|FIRE}. Each of those can double the number.
const maxWidened = 1 << 16

// checkWidening follows every reference that passes the query on, and refuses a template where they multiply.
func (b *blueprint) checkWidening(c *compiler) error {
	follows := map[ID][]key{}
	widens := false
	note := func(attr ID, formulas ...*formula) {
		for _, f := range formulas {
			for i := range f.inputs() {
				if r := &f.refs[i]; r.current && r.alias == 0 {
					follows[attr], widens = append(follows[attr], r.key), widens || r.query != 0
				}
			}
		}
	}
	var stack []key
	for _, r := range b.rows {
		if note(r.attr, r.def.min, r.def.max); r.def.formula != nil {
			note(r.attr, r.def.formula.value)
		}
		stack = append(stack, key{attr: r.attr})
	}
	for _, cl := range b.clauses {
		note(cl.attr, cl.value, cl.when)
	}
	for seen := map[key]bool{}; widens && len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, next := range follows[at.attr] {
			if next.query |= at.query; next.query == 0 || seen[next] {
				continue
			}
			if len(seen) == maxWidened {
				return &kindError{ErrLimit, fmt.Sprintf("%s: references that add a tag to {*} lead to more than %d different queries", c.name(at.attr), maxWidened)}
			}
			seen[next], stack = true, append(stack, next)
		}
	}
	return nil
}
