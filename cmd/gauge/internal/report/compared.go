package report

import (
	"slices"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/sim"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/tally"
)

// A figure is one number of what happened, as a comparison names it.
type figure struct {
	// title is that of its table, and entity and name tell its row. A dealer's total has no name.
	title, entity, name string
	isShare             bool
}

// A pairing is a figure on both sides. It is 0 on one that lacks it.
type pairing struct {
	figure
	sides [2]stats.Estimate
}

// pairings returns the figures of two summaries. One that only the second has follows those of its table and entity.
func pairings(summaries ...tally.Summary) []*pairing {
	var all []*pairing
	known := map[figure]*pairing{}
	for side, happened := range summaries {
		note := func(f figure, x stats.Estimate) {
			if known[f] == nil {
				known[f] = &pairing{figure: f}
				at := len(all)
				if side > 0 {
					at = placeFor(f, all)
				}
				all = slices.Insert(all, at, known[f])
			}
			known[f].sides[side] = x
		}
		for _, source := range happened.Sources {
			switch source.Kind {
			case tally.Dealer:
				note(figure{title: subject(source.Key) + " per run", entity: source.By}, source.Amount)
			case tally.Rule:
				note(figure{title: subject(source.Key) + " per run", entity: source.By, name: ruleName(source.Rule)}, source.Amount)
			}
		}
		for _, use := range happened.Uses {
			note(figure{title: "Uses per run", entity: use.By, name: use.Rule}, use.Times)
		}
		for _, roll := range happened.Rolls {
			note(figure{"Rolls that came up", roll.By, placeOf(roll) + ": " + rollName(roll), true}, roll.Rate)
		}
		for _, uptime := range happened.Uptimes {
			note(figure{"Uptimes", uptime.Entity, uptime.Effect, true}, uptime.Share)
		}
	}
	return all
}

func placeFor(f figure, all []*pairing) int {
	for i, p := range slices.Backward(all) {
		if p.title == f.title && p.entity == f.entity {
			return i + 1
		}
	}
	return len(all)
}

// compared returns the tables of what happened with both sides in each.
func (s Simulation) compared(r sim.Row) []*table {
	var tables []*table
	for _, p := range pairings(r.Happened, r.OtherHappened) {
		title := p.title + ", compared"
		i := slices.IndexFunc(tables, func(t *table) bool { return t.Title == title })
		if i < 0 {
			i = len(tables)
			tables = append(tables, &table{Title: title, Columns: []column{
				text("entity"), text("rule"), minor(s.Name), minor(s.OtherName), number("difference"), minor("±95%"), text(s.Name + " is"),
			}})
		}
		change := p.sides[0].Less(p.sides[1])
		own, _ := p.show(p.sides[0])
		other, _ := p.show(p.sides[1])
		difference, err := p.show(change)
		name := p.name
		if name == "" {
			name = "(all)"
		}
		tables[i].add(row{IsStrong: p.name == ""}, p.entity, name, own, other, signed(difference), err, inWords(change, p.sides[1].Mean))
	}
	return tables
}

func (f figure) show(x stats.Estimate) (mean, err string) {
	if f.isShare {
		return percent(x.Mean), percent(x.Error)
	}
	return briefly(x)
}
