package sim

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A Route is one way in which a base was lowered or raised.
type Route struct {
	// By is the entity that gets the credit.
	By string
	// Rule is the nearest effect, ability or trigger that led to the write, or else
	// the script's instant. Trigger says which of its triggers, and Via the instant that it called.
	Rule, Trigger, Via string
	To, Attribute      string
	Raised             bool
}

// A Flow is what went by one route in the average run.
type Flow struct {
	Route
	// Amount is what the base really moved, and Excess what its bounds cut off: overkill or overheal.
	Amount, Excess, Times float64
	// Share is its part of all that moved this base in this direction.
	Share float64
}

// A Bearing is an effect on an entity.
type Bearing struct{ Entity, Effect string }

// An Uptime is the share of all time in which an entity had at least one instance of an effect.
type Uptime struct {
	Bearing
	Share float64
}

// totals are sums over some runs.
type totals struct {
	flows map[Route]*Flow
	// up and passed are in nanoseconds, whose sums stay exact for longer than those of seconds.
	up     map[Bearing]float64
	passed float64
}

func newTotals() *totals { return &totals{flows: map[Route]*Flow{}, up: map[Bearing]float64{}} }

func (t *totals) flow(route *Route) *Flow {
	flow := t.flows[*route]
	if flow == nil {
		flow = &Flow{Route: *route}
		t.flows[*route] = flow
	}
	return flow
}

func (f *Flow) add(amount, excess, times float64) {
	f.Amount, f.Excess, f.Times = f.Amount+amount, f.Excess+excess, f.Times+times
}

func (t *totals) add(more *totals) {
	for _, flow := range more.flows {
		t.flow(&flow.Route).add(flow.Amount, flow.Excess, flow.Times)
	}
	for bearing, up := range more.up {
		t.up[bearing] += up
	}
	t.passed += more.passed
}

// flowsPerRun groups the flows by base and direction, each group with the greatest first.
func (t *totals) flowsPerRun(runs int) []Flow {
	var flows []Flow
	for _, f := range t.flows {
		n := float64(runs)
		flows = append(flows, Flow{Route: f.Route, Amount: f.Amount / n, Excess: f.Excess / n, Times: f.Times / n})
	}
	slices.SortFunc(flows, func(a, b Flow) int {
		return cmp.Or(slices.Compare(a.group(), b.group()), cmp.Compare(b.Amount, a.Amount),
			slices.Compare([]string{a.By, a.Rule, a.Trigger, a.Via}, []string{b.By, b.Rule, b.Trigger, b.Via}))
	})
	for start, end := 0, 0; start < len(flows); start = end {
		sum := 0.0
		for ; end < len(flows) && slices.Equal(flows[end].group(), flows[start].group()); end++ {
			sum += flows[end].Amount
		}
		for i := start; i < end && sum > 0; i++ {
			flows[i].Share = flows[i].Amount / sum
		}
	}
	return flows
}

func (r Route) group() []string { return []string{r.Direction(), r.Attribute, r.To} }

// Direction returns "lowered" or "raised".
func (r Route) Direction() string {
	if r.Raised {
		return "raised"
	}
	return "lowered"
}

func (t *totals) uptimes() []Uptime {
	var uptimes []Uptime
	for _, bearing := range slices.SortedFunc(maps.Keys(t.up), func(a, b Bearing) int {
		return cmp.Or(strings.Compare(a.Entity, b.Entity), strings.Compare(a.Effect, b.Effect))
	}) {
		uptimes = append(uptimes, Uptime{bearing, t.up[bearing] / t.passed})
	}
	return uptimes
}
