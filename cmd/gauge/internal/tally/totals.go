// Package tally counts what happens in runs: who moved which base by which rule,
// what was used, how rolls came up, and how long effects were on.
//
// It is an engine's probe, and needs no log. Each list of lines that begins gets a
// route, a small number that stands for who and what gets the credit. Names are only
// looked at the first time that a route is taken; after that, counting is a look-up and an addition.
package tally

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/stats"
)

// A Kind says what a count counts.
type Kind string

// The first three are the levels of the table of what was dealt, each a part of the one before.
const (
	Dealer Kind = "dealer"
	Rule   Kind = "rule"
	Part   Kind = "part"

	flow       Kind = "flow"       // what went to one target by the nearest rule
	start      Kind = "start"      // uses, applications or firings, of a rule or of its part
	use        Kind = "use"        // uses of an ability, and firings of a named trigger
	outcome    Kind = "outcome"    // one result of a roll
	uptime     Kind = "uptime"     // in nanoseconds
	elapsed    Kind = "elapsed"    // in nanoseconds
	overwrite  Kind = "overwrite"  // a rule's writes with =
	adjustment Kind = "adjustment" // anyone's other writes
)

// A Key names a count. Fields that do not apply to its kind are blank.
type Key struct {
	Kind Kind `json:"kind"`
	// Attribute is the one that was lowered or Raised, on the entity Of.
	Attribute string `json:"attribute,omitempty"`
	Raised    bool   `json:"raised,omitempty"`
	Of        string `json:"of,omitempty"`
	// By is the entity and Rule the rule that get the credit. Part is the effect through which the rule acted, if any.
	By   string `json:"by,omitempty"`
	Rule string `json:"rule,omitempty"`
	Part string `json:"part,omitempty"`
	Tags string `json:"tags,omitempty"`
	// Trigger says which of the rule's triggers ran, and Via is an instant that it called.
	Trigger string `json:"trigger,omitempty"`
	Via     string `json:"via,omitempty"`
	// Roll is as the formula wrote it. Outcome is what it gave, which for a chance is 0 or 1.
	Roll    string `json:"roll,omitempty"`
	IsPick  bool   `json:"is_pick,omitempty"`
	Outcome int    `json:"outcome,omitempty"`
}

// Direction returns "lowered" or "raised".
func (k Key) Direction() string {
	if k.Raised {
		return "raised"
	}
	return "lowered"
}

func compareKeys(a, b Key) int {
	texts := func(k Key) []string {
		return []string{string(k.Kind), k.Direction(), k.Attribute, k.By, k.Rule, k.Part, k.Of, k.Tags, k.Trigger, k.Via, k.Roll}
	}
	return cmp.Or(slices.Compare(texts(a), texts(b)), a.Outcome-b.Outcome)
}

// A Count is summed over runs. Squares is of each run's Amount, and Timed of that times the run's
// nanoseconds. They give the error of the amount, and of the amount per second.
type Count struct {
	Times   int64     `json:"times"`
	Amount  stats.Sum `json:"amount,omitzero"`
	Squares stats.Sum `json:"squares,omitzero"`
	Timed   stats.Sum `json:"timed,omitzero"`
	Excess  stats.Sum `json:"excess,omitzero"`
}

// Totals are the counts of some runs. They come out the same in whatever order runs are added.
type Totals map[Key]*Count

func (t Totals) add(key Key, more *Count) {
	count := t[key]
	if count == nil {
		count = &Count{}
		t[key] = count
	}
	count.Times += more.Times
	count.Amount.Merge(more.Amount)
	count.Squares.Merge(more.Squares)
	count.Timed.Merge(more.Timed)
	count.Excess.Merge(more.Excess)
}

// Merge adds the totals of other runs.
func (t Totals) Merge(more Totals) {
	for key, count := range more {
		t.add(key, count)
	}
}

func (t Totals) sortedKeys() []Key { return slices.SortedFunc(maps.Keys(t), compareKeys) }

type jsonCount struct {
	Key
	Count
}

// MarshalJSON writes a list, since the keys of an object can only be texts.
func (t Totals) MarshalJSON() ([]byte, error) {
	var list []jsonCount
	for _, key := range t.sortedKeys() {
		list = append(list, jsonCount{key, *t[key]})
	}
	return json.Marshal(list)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (t *Totals) UnmarshalJSON(data []byte) error {
	var list []jsonCount
	err := json.Unmarshal(data, &list)
	*t = Totals{}
	for _, item := range list {
		t.add(item.Key, &item.Count)
	}
	return err
}
