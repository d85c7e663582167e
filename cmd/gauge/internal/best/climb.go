package best

import "slices"

// A change gives one choice another option.
type change struct{ choice, option int }

// climbs returns where the climbs from several starts end.
func (t *track) climbs(budget int) []*entry {
	end := t.spent + budget
	plain := t.entry(make([]int, len(t.choices)))
	starts := t.race(t.starts(budget/8/fewestEach), mostStarts-1, budget/8)
	starts = distinct(slices.Insert(starts, min(1, len(starts)), plain))
	var summits []*entry
	for _, start := range starts {
		if len(summits) > 0 && (t.isOver() || t.spent >= end) {
			break
		}
		// The first climbs are the likeliest to matter, so each gets a share of what is left.
		summits = append(summits, t.climb(start, (end-t.spent)/3))
	}
	return distinct(summits)
}

// starts returns about so many builds that are spread over all there are. The first have options of the
// same name, or in the same place, throughout. That is how sets of items tend to be written, and a
// bonus for a whole set cannot be found by changing one or two choices at a time.
func (t *track) starts(count int) []*entry {
	var starts []*entry
	add := func(pick func(choice int) int) {
		picks := make([]int, len(t.choices))
		for i := range picks {
			picks[i] = pick(i)
		}
		starts = append(starts, t.entry(picks))
	}
	places := make([]map[string]int, len(t.choices))
	for i, c := range t.choices {
		places[i] = map[string]int{}
		for place, option := range c.Options {
			places[i][option.Name] = place
		}
	}
	for _, c := range t.choices {
		for place, option := range c.Options {
			if len(starts) < count/2 {
				add(func(i int) int { return places[i][option.Name] })
				add(func(i int) int { return min(place, len(t.choices[i].Options)-1) })
			}
		}
		starts = distinct(starts)
	}
	for range min(count, 1000) - len(starts) {
		add(func(i int) int { return t.random.IntN(len(t.choices[i].Options)) })
	}
	return distinct(starts)
}

// climb changes one choice at a time, and two where that leads no further, for as long as the build gets better.
func (t *track) climb(at *entry, budget int) *entry {
	end := t.spent + budget
	// A climb takes a few passes over the options, and should have half of its budget left for pairs.
	each := min(max(budget/6/max(len(t.changes(at)), 1), fewestEach), firstRuns)
	visited := map[*entry]bool{}
	for !visited[at] && !t.isOver() {
		visited[at] = true
		for choice := range t.choices {
			var field []*entry
			for option := range t.choices[choice].Options {
				field = append(field, t.changed(at, change{choice, option}))
			}
			at = t.challenge(at, field, each, end)
		}
		if visited[at] {
			at = t.challenge(at, t.twoChanges(at, (end-t.spent)/2/fewestEach), each, t.spent+(end-t.spent)*2/3)
		}
	}
	return at
}

// challenge races a field, and then its winner against the holder. It stops spending at end.
func (t *track) challenge(holder *entry, field []*entry, each, end int) *entry {
	if room := (end - t.spent) / fewestEach; len(field) > room {
		field = sample(t.search, field, room)
	}
	winners := t.race(field, 1, min(each*len(field), (end-t.spent)*3/4))
	if len(winners) == 0 || winners[0] == holder || t.isOver() {
		return holder
	}
	// The winner of many has had good luck, which further runs take away.
	winners = t.race([]*entry{holder, winners[0]}, 1, min(2*(winners[0].runs()+2*each), end-t.spent))
	if len(winners) == 0 || t.isOver() {
		return holder
	}
	return winners[0]
}

// changes returns each that would make a build another.
func (t *track) changes(e *entry) []change {
	var all []change
	for choice, c := range t.choices {
		for option := range c.Options {
			if option != e.picks[choice] {
				all = append(all, change{choice, option})
			}
		}
	}
	return all
}

func (t *track) changed(e *entry, changes ...change) *entry {
	picks := slices.Clone(e.picks)
	for _, c := range changes {
		picks[c.choice] = c.option
	}
	return t.entry(picks)
}

// oneChange returns the builds that differ from another in one choice, or a sample of so many.
func (t *track) oneChange(e *entry, most int) []*entry {
	var near []*entry
	for _, c := range sample(t.search, t.changes(e), most) {
		near = append(near, t.changed(e, c))
	}
	return near
}

// twoChanges returns the builds that differ from another in two choices, or a sample of at most so many.
func (t *track) twoChanges(e *entry, most int) []*entry {
	changes := t.changes(e)
	var near []*entry
	add := func(a, b change) {
		if a.choice != b.choice {
			near = append(near, t.changed(e, a, b))
		}
	}
	if count := int64(len(changes)); count*(count-1)/2 <= int64(max(most, 0)) {
		for i, a := range changes {
			for _, b := range changes[:i] {
				add(a, b)
			}
		}
		return near
	}
	for range most {
		add(changes[t.random.IntN(len(changes))], changes[t.random.IntN(len(changes))])
	}
	return distinct(near)
}

// sample returns all items if there are at most so many, and otherwise that many at random.
func sample[Item any](s *search, items []Item, most int) []Item {
	if len(items) > most {
		s.random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	}
	return items[:max(min(len(items), most), 0)]
}
