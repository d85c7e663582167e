package inspector

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"strings"

	"github.com/archegauge/arche-gauge/expr"
)

// A member is the name of a number that belongs to an enum, such as "Type.fire".
type member struct {
	Name   string  `json:"name"`
	Number float64 `json:"number"`
}

// members names each number in a frame that belongs to an enum, so that the page can show it by name.
func (in *Inspector) members(f *frame) (found []member) {
	known := map[float64]bool{}
	note := func(numbers ...float64) {
		for _, x := range numbers {
			name, ok := in.engine.EnumName(x)
			if ok && !known[x] {
				known[x] = true
				found = append(found, member{name, x})
			}
		}
	}
	if f.FreshStart != nil {
		for _, e := range f.FreshStart.Bases {
			note(e.Base)
		}
	}
	if f.Entity != nil {
		f.Entity.eachNumber(note)
	}
	if f.Breakdown != nil {
		f.Breakdown.eachNumber(note)
	}
	if f.Log != nil {
		for i := range f.Log.Records {
			f.Log.Records[i].eachNumber(note)
		}
	}
	return found
}

func (e *entity) eachNumber(note func(...float64)) {
	for _, a := range e.Attributes {
		note(a.Value, a.Base)
	}
	for _, fx := range e.Effects {
		for _, x := range fx.Params {
			note(x)
		}
	}
}

func (b *breakdown) eachNumber(note func(...float64)) {
	for _, steps := range [][]step{b.Steps, b.LeftOut} {
		for _, s := range steps {
			note(s.Amount, s.Total)
			for _, read := range s.Inputs {
				note(read.Value)
			}
		}
	}
	for _, n := range b.Nodes {
		note(n.Value)
	}
}

func (r *record) eachNumber(note func(...float64)) {
	noteAll := func(values []namedValue) {
		for _, v := range values {
			if v.Value != nil {
				note(*v.Value)
			}
		}
	}
	noteAll(r.Variables)
	for _, line := range r.Lines {
		noteAll(line.Values)
	}
	for _, w := range r.Writes {
		note(w.Before, w.Wanted, w.After)
	}
}

// A typed is what stands in a field: in JSON a number, or else the text, which may name a member of an enum.
type typed struct {
	number float64
	text   string
}

func (t *typed) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		t.number = math.NaN() // so that a blank text is no 0
		return json.Unmarshal(data, &t.text)
	}
	return json.Unmarshal(data, &t.number)
}

// number returns what was typed as a number. A member may be in backticks.
func (in *Inspector) number(t typed) (float64, error) {
	if !math.IsNaN(t.number) {
		return t.number, nil
	}
	enum, name, _ := strings.Cut(strings.ReplaceAll(strings.TrimSpace(t.text), "`", ""), ".")
	x := expr.EnumNumber(enum, name)
	_, known := in.engine.EnumName(x)
	if !known {
		return 0, refusal{http.StatusBadRequest, fmt.Sprintf("“%.80s” is not a number, such as 12.5, nor a member of an enum", t.text)}
	}
	return x, nil
}
