// Package sim plays a script many times, each on luck of its own, and sums up what it prints.
//
// A [Job] is spelt out as variants: the plain script, one for each weight and
// one for the other rule set, at each row of what is varied. All variants play
// the same run numbers, and a run's number and the job's seed fix its rolls.
// Runs are shared out among the cores in chunks, and whatever is added up is
// added in the order of the chunks, so the cores never show in a result.
package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/vary"
	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/notation"
	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
	"github.com/archegauge/arche-gauge/internal/authoring/script"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A Job says what to simulate.
type Job struct {
	Build Build
	// Against is another build to compare with, or nil.
	Against *Build
	Weights []Weight
	// Varied are named ENTITY:ATTRIBUTE, or ATTRIBUTE for every entity that has it.
	Varied []vary.Range

	Seed uint64
	// First is the number of the first run.
	First uint64
	// Runs is how many to play or, with UntilError, the most.
	Runs int
	// UntilError, if it is not 0, stops once each measure's error is at most this fraction of its mean.
	UntilError float64

	// Tally asks for the flows and uptimes, and Credit names the roles that say who caused a flow.
	Tally  bool
	Credit []string

	// Workers is how many engines play at once.
	Workers int
	// Progress, if set, is told of the runs done and planned, over all variants. Calls never overlap.
	Progress func(done, planned int)
}

// A Build is rules that are known to load, and the script to play under them.
type Build struct {
	Rules  *rulefile.Set
	Script []document.Text
}

// A Weight asks what a point of one entity's attribute is worth.
type Weight struct {
	// Name is ENTITY:ATTRIBUTE.
	Name string
	Step float64

	entity   string
	modifier gauge.Modifier
}

// weightSource is the source of a weight's modifier. No script is likely to remove it.
const weightSource = "--weigh"

// ParseWeight reads ENTITY:ATTRIBUTE=STEP. The attribute may have tags.
func ParseWeight(flag string) (Weight, error) {
	name, step, found := document.Typed("", 1, flag).Cut('=')
	entity, attribute := splitName(name.Value)
	if !found || entity == "" || attribute == "" {
		return Weight{}, fmt.Errorf("--weigh %s: write ENTITY:ATTRIBUTE=STEP, as in ada:Strength=10", flag)
	}
	x, err := notation.Number(step.Value)
	if err == nil && x == 0 {
		err = errors.New("the step cannot be 0")
	}
	if err != nil {
		return Weight{}, fmt.Errorf("--weigh %s: %w", flag, err)
	}
	modifier := gauge.Flat(notation.Unquote(attribute), x)
	if brace := notation.Index(attribute, '{'); brace > 0 && strings.HasSuffix(attribute, "}") {
		modifier.Attribute, modifier.Tags = notation.Unquote(attribute[:brace]), attribute[brace+1:len(attribute)-1]
	}
	return Weight{Name: name.Value, Step: x, entity: entity, modifier: modifier}, nil
}

// splitName splits ENTITY:ATTRIBUTE, in which the entity may be left out. The attribute keeps its backticks.
func splitName(name string) (entity, attribute string) {
	before, after, found := document.Typed("", 1, name).Cut(':')
	if !found {
		return "", before.Value
	}
	return notation.Unquote(before.Value), after.Value
}

// A variant is one way in which every run is played.
type variant struct {
	build *Build
	// row is the row of the job's varied bases.
	row    int
	weight *Weight
	// label tells the variant from the others in a message. It is blank if the job varies nothing and this is the plain one.
	label string
	// values holds, for each print of the script, its number in each run.
	values [][]float64
	// totals is nil unless this variant is tallied.
	totals *totals
}

// rows returns how many rows the varied bases have, which is 1 if there are none.
func (j *Job) rows() int {
	if len(j.Varied) == 0 {
		return 1
	}
	return len(j.Varied[0].Bases)
}

// variants returns, row after row, the plain variant, those of the weights, and the one to compare against.
func (j *Job) variants() []*variant {
	var all []*variant
	for row := range j.rows() {
		var changes []string
		for _, r := range j.Varied {
			changes = append(changes, r.Name+"="+num.Format(r.Bases[row]))
		}
		add := func(v variant, flag ...string) {
			v.row, v.label = row, strings.Join(slices.Concat(changes, flag), ", ")
			all = append(all, &v)
		}
		add(variant{build: &j.Build})
		for i, w := range j.Weights {
			add(variant{build: &j.Build, weight: &j.Weights[i]}, "--weigh "+w.Name+"="+num.Format(w.Step))
		}
		if j.Against != nil {
			add(variant{build: j.Against}, "--against")
		}
	}
	return all
}

// describe names one run of the variant.
func (v *variant) describe(run uint64) string {
	if v.label == "" {
		return fmt.Sprintf("run %d", run)
	}
	return fmt.Sprintf("run %d with %s", run, v.label)
}

func isMeasure(c *script.Command) bool { return c.Verb.Name == "print" && !c.MustFail }

// measures returns the name of each print. One that is taken gets a number.
func (b *Build) measures() []string {
	var names []string
	taken, repeats := map[string]bool{}, map[string]int{}
	for _, c := range script.ParseAll(b.Script) {
		if !isMeasure(&c) {
			continue
		}
		given := notation.Unquote(c.Name.Value)
		if given == "" {
			given = c.Entity.Value + " " + c.Body.Value
		}
		name := given
		for taken[name] {
			repeats[given]++
			name = fmt.Sprintf("%s (%d)", given, repeats[given]+1)
		}
		taken[name], names = true, append(names, name)
	}
	return names
}

// mix derives a seed from another and a number, by the finaliser of SplitMix64
// (Steele, Lea and Flood, 2014). Jobs with neighbouring seeds thus share no runs.
func mix(seed, n uint64) uint64 {
	scramble := func(x uint64) uint64 {
		x += 0x9e3779b97f4a7c15
		x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
		x = (x ^ x>>27) * 0x94d049bb133111eb
		return x ^ x>>31
	}
	return scramble(scramble(seed) + n)
}
