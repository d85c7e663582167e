package compile

import (
	"slices"

	"github.com/archegauge/arche-gauge/tags"
)

// A queryCount follows every plain read, and every query that a formula names, to all the tagged values that it leads to.
type queryCount struct {
	// classes starts with nil, for the templates that have no follows.
	classes []*followClass
	loose   map[ID][]follow
	links   map[classLink][]*followClass

	reached map[taggedValue]bool
	queue   []taggedValue
	counts  map[*followClass]int
	tooMany bool
}

type classLink struct {
	reader *followClass
	alias  ID
}

type taggedValue struct {
	class *followClass
	attr  ID
	query tags.Mask
}

// fits reports whether the notes, with some classes of templates, stay within the limit.
func (c *Compiler) fits(classes []*followClass, classOf func(*Template) *followClass) bool {
	widens := slices.ContainsFunc(classes, func(class *followClass) bool { return class.widens }) ||
		slices.ContainsFunc(c.Widening.notes, func(n note) bool { return n.from != 0 && n.query != 0 })
	if !widens {
		return true
	}
	count := queryCount{
		classes: append([]*followClass{nil}, classes...), loose: map[ID][]follow{}, links: map[classLink][]*followClass{},
		reached: map[taggedValue]bool{}, counts: map[*followClass]int{},
	}
	var roots []follow
	for _, n := range c.Widening.notes {
		switch {
		case n.reader != nil:
			link := classLink{classOf(n.reader), n.alias}
			count.links[link] = append(count.links[link], classOf(n.source))
		case n.from != 0:
			count.loose[n.from] = append(count.loose[n.from], n.follow)
		default:
			roots = append(roots, n.follow)
		}
	}
	for attr := range count.loose {
		roots = append(roots, follow{to: attr})
	}
	for _, class := range count.classes {
		count.start(class, roots)
	}
	for i := 0; i < len(count.queue) && !count.tooMany; i++ {
		count.follow(count.queue[i])
	}
	return !count.tooMany
}

// start follows the reads that can be made of one class from outside.
func (q *queryCount) start(class *followClass, roots []follow) {
	for _, root := range roots {
		q.follow(taggedValue{class, root.to, root.query})
	}
	for layer := class; layer != nil; layer = layer.parent {
		for attr := range layer.follows {
			q.follow(taggedValue{class, attr, 0})
		}
	}
}

// follow reaches all that one value reads.
func (q *queryCount) follow(at taggedValue) {
	for _, f := range q.loose[at.attr] {
		targets := q.classes
		if f.alias == 0 {
			targets = []*followClass{at.class}
		}
		q.reach(targets, f.to, at.query|f.query)
	}
	for layer := at.class; layer != nil; layer = layer.parent {
		for _, f := range layer.follows[at.attr] {
			targets := []*followClass{at.class}
			if f.alias != 0 {
				targets = q.links[classLink{at.class, f.alias}]
			}
			q.reach(targets, f.to, at.query|f.query)
		}
	}
}

func (q *queryCount) reach(classes []*followClass, attr ID, query tags.Mask) {
	for _, class := range classes {
		value := taggedValue{class, attr, query}
		if query == 0 || q.tooMany || q.reached[value] {
			continue
		}
		q.reached[value] = true
		if len(q.queue) == cap(q.queue) { // append would grow a long list by only a quarter, and so copy it many times.
			q.queue = append(make([]taggedValue, 0, 2*len(q.queue)), q.queue...)
		}
		q.queue = append(q.queue, value)
		q.counts[class]++
		q.tooMany = q.counts[class] > maxWidened || len(q.queue) > maxWidenedInAll
	}
}
