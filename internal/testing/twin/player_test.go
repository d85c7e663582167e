package twin

import (
	"fmt"
	"maps"
	"slices"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/testing/random"
	"github.com/archegauge/arche-gauge/tags"
)

// A player is an engine and the game's side of it.
type player struct {
	script  *random.Script
	game    random.Game
	style   random.Style
	rules   gauge.Rules
	reloads int
	isTwin  bool
	strays  bool // it is taking steps that the first engine does not
	splits  bool // the twin cuts each tick into several
	lostLog bool // it ignores the log of the next tick

	engine *gauge.Engine
	ids    map[string]gauge.ID
	roster
	audience
	observations
}

// A roster is the game's entities. Steps pick them by slot, so that they keep their meaning while a game shrinks.
type roster struct {
	slots   []gauge.Attributes
	labels  map[gauge.Attributes]string
	spawned int
	bases   []byte // the last bases save
}

func (r roster) clone() roster {
	r.slots, r.labels = slices.Clone(r.slots), maps.Clone(r.labels)
	return r
}

func newPlayer(script *random.Script, g random.Game, s random.Style, rules gauge.Rules, splits, isTwin bool) *player {
	p := &player{script: script, game: g, style: s, rules: rules, splits: splits, isTwin: isTwin}
	p.labels = map[gauge.Attributes]string{}
	seed := uint64(0)
	if isTwin {
		seed++
	}
	p.startEngine(random.NewDice(s, g.Salt, seed))
	return p
}

// startEngine replaces the engine with an empty one that has the same rules and listeners.
func (p *player) startEngine(d random.Dice) {
	outside := 1.7
	engine, ids, err := d.NewEngine(p.rules, &outside)
	p.script.Must(err)
	p.engine, p.ids = engine, ids
	if !p.isTwin {
		engine.SetCores(1)
	}
	p.subscribe(random.NewDice(p.style, p.game.Salt, 5))
}

// forgetTheDead drops the handles that no load could give back.
func (r roster) forgetTheDead() {
	for slot, a := range r.slots {
		if !a.Alive() {
			r.slots[slot] = gauge.Attributes{}
		}
	}
}

// say adds a step to the script. Those that the twin shares with the first engine go unsaid.
func (p *player) say(format string, args ...any) {
	if p.strays {
		p.script.Logf("#   "+format, args...)
	} else if !p.isTwin {
		p.script.Logf(format, args...)
	}
}

// entity picks an entity, which may be dead, and its label.
func (p *player) entity(d random.Dice) (gauge.Attributes, string) {
	a, other := random.Pick(d, p.slots...), random.Pick(d, p.slots...)
	if !a.Alive() {
		a = other
	}
	return a, p.label(a)
}

func (p *player) label(a gauge.Attributes) string {
	if !a.Alive() {
		return "dead"
	}
	return p.labels[a]
}

func (p *player) labelAll(entities []gauge.Attributes) (labels []string) {
	for _, a := range entities {
		labels = append(labels, p.label(a))
	}
	return labels
}

func (p *player) mask(query string) tags.Mask {
	if query == random.EveryTag {
		return tags.All
	}
	mask, err := p.engine.Tags().Parse(query)
	p.script.Must(err)
	return mask
}

// args returns roles, a parameter and a query, and how a script writes them. Some are left out, on purpose.
func (p *player) args(d random.Dice) (args []gauge.Arg, text string) {
	for _, role := range []string{"caster", "Up"} {
		if a, label := p.entity(d); d.Percent(90) {
			args, text = append(args, gauge.Role(p.ids[role], a)), text+" "+role+"="+label
		}
	}
	if x := d.IntN(5); d.Percent(85) {
		args, text = append(args, gauge.Param(p.ids["p"], float64(x))), text+fmt.Sprint(" $p=", x)
	}
	if query := d.Query(); query != "" {
		args, text = append(args, gauge.Under(p.mask(query))), text+" {"+query+"}"
	}
	return args, text
}
