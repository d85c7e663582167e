package random

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
)

// A Style is what one game is about. Each game leaves some features out, so
// that the others meet more often than they would in an even mix.
type Style struct {
	Names   []string // when Acyclic, each reads only those before it
	filler  int      // further attributes in every template, in one chain
	Crowd   int      // further entities
	Acyclic bool
	Tags    bool
	Aliases bool
	Pools   bool
	Funcs   bool
	extreme bool // numbers that overflow, formulas that are not finite

	Groups    bool // also max, min and count over aliases
	Constants bool // also defaults, and templates that follow them

	Acts      bool // named instants, lines that act, triggers, and an effect's own state
	Meddles   bool // triggers may call a Go function, which the model does not have
	rolls     bool
	rates     bool
	abilities bool
	loops     bool // lines may set off the rule that they are in
	decides   bool

	lookups bool
}

// Decides reports whether the rules also choose, repeat and refuse, and hear applications, endings and uses.
// The games of such rules should link the alias Peers, which is what their lines choose from.
func (s Style) Decides() bool { return s.Acts && s.decides }

// Dice turn one seed into a rule or a step.
type Dice struct {
	*rand.Rand
	Style
}

// NewDice returns dice that depend on nothing but their arguments.
func NewDice(s Style, salt, seed uint64) Dice { return Dice{rand.New(rand.NewPCG(salt, seed)), s} }

// Pick returns one of the choices. One that is given twice is twice as likely.
func Pick[T any](d Dice, from ...T) T { return from[d.IntN(len(from))] }

// Percent is true p times in a hundred.
func (d Dice) Percent(p int) bool { return d.IntN(100) < p }

// Style returns the style of a game whose rules do not act. Set Acts for one whose rules do.
func (g Game) Style() Style {
	d := NewDice(Style{}, g.Salt, 0)
	s := Style{
		Names:   []string{"A", "B", "C", "D", "E"}[:2+d.IntN(4)],
		Acyclic: d.Percent(35), Tags: d.Percent(60), Aliases: d.Percent(75),
		Pools: d.Percent(65), Funcs: d.Percent(35), extreme: d.Percent(25),
		Groups: d.Percent(40), Constants: d.Percent(40),
		rolls: d.Percent(60), rates: d.Percent(50), abilities: d.Percent(60), loops: d.Percent(15),
		decides: d.Percent(80), lookups: d.Percent(30),
	}
	if s.Tags && d.Percent(60) {
		s.Names = append(s.Names, "Hit.flat", "Hit.scale", "Hit")
	}
	if d.Percent(8) {
		s.filler = 60 + d.IntN(80)
		s.Names = slices.Insert(s.Names, 1, fillerName(s.filler/2), fillerName(s.filler-1))
	}
	return s
}

// Lean returns the style without its long chain of attributes, which would make a large crowd slow.
func (s Style) Lean() Style {
	s.Names = slices.DeleteFunc(slices.Clone(s.Names), func(name string) bool { return strings.HasPrefix(name, "F") })
	s.filler = 0
	return s
}

// AllNames returns every attribute that a game may touch.
func (s Style) AllNames() []string {
	names := append(slices.Clone(s.Names), SwitchName, fuseName)
	for i := range s.filler {
		if !slices.Contains(names, fillerName(i)) {
			names = append(names, fillerName(i))
		}
	}
	return names
}

// Source returns a source for modifiers.
func (d Dice) Source() string { return Pick(d, "ring", "boots", "curse") }

// Template returns the name of a template, or none.
func (d Dice) Template() string {
	return Pick(d, "parent", "parent", "parent", "child", "child", "other", "")
}

func fillerName(i int) string { return fmt.Sprintf("F%d", i) }

func (d Dice) Name() string { return Pick(d, d.Names...) }

func (d Dice) Alias() string { return Pick(d, "Up", "Up", "Peers") }

// Number favours fractions that are not exact, so that a wrong order of folding shows in the bits.
func (d Dice) Number() float64 {
	switch {
	case d.extreme && d.Percent(10):
		return Pick(d, 1e308, -1e308, 1e200, 1e-300, 1e16, math.Copysign(0, -1))
	case d.Percent(45):
		return float64(d.IntN(12) - 2)
	case d.Percent(25):
		return float64(d.IntN(100))
	}
	return float64(d.IntN(120)-30) / Pick(d, 10.0, 7, 100)
}

// AnyNumber is now and then one that must be refused.
func (d Dice) AnyNumber() float64 {
	if d.Percent(3) {
		return Pick(d, math.NaN(), math.Inf(1), math.Inf(-1))
	}
	return d.Number()
}

func tagRules() []gauge.Tag {
	return []gauge.Tag{{Name: "MELEE"}, {Name: "MAGIC"}, {Name: "FIRE", Implies: []string{"MAGIC"}},
		{Name: "CRIT"}, {Name: "X"}, {Name: "Y"}, {Name: "Z"}}
}

func (d Dice) TagList() string {
	return Pick(d, "MELEE", "FIRE", "MAGIC", "CRIT", "FIRE|MELEE", "MELEE|CRIT")
}

// EveryTag stands for tags.All in a query.
const EveryTag = "*"

func (d Dice) Query() string {
	switch {
	case !d.Tags || d.Percent(45):
		return ""
	case d.Percent(10):
		return EveryTag
	}
	return d.TagList()
}

// Split returns ticks of many sizes that add up to total, at least one.
func (d Dice) Split(total time.Duration) (ticks []time.Duration) {
	for len(ticks) == 0 || total > 0 {
		dt := min(total, Pick(d, 0, 1, time.Second/60, time.Second/2, time.Second, time.Duration(d.Int64N(3e9))))
		ticks, total = append(ticks, dt), total-dt
	}
	return ticks
}
