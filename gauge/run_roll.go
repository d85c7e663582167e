package gauge

import (
	"fmt"
	"hash/fnv"
	"math"
	"slices"
	"strconv"
	"unique"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A roll is an input of a formula that is drawn at each evaluation.
type roll struct {
	kind      rollKind
	text      string
	arguments [2]*formula
}

type rollKind uint8

const (
	randomRoll rollKind = iota
	chanceRoll
	wholeRoll
	diceRoll
)

func rollKindOf(function string) rollKind {
	return rollKind(slices.Index([]string{"random", "chance", "roll", "dice"}, function))
}

// maxDice is the most dice that one dice() throws.
const maxDice = 10_000

// A stream names one rule's rolls. Each entity has its own sequence for each.
type stream = unique.Handle[streamName]

type streamName struct{ kind, name, part string }

func newStream(kind, name, part string) stream { return unique.Make(streamName{kind, name, part}) }

// A streamState is where an entity is in one stream.
type streamState struct {
	stream     stream
	key, count uint64
}

// dice draws for one run. Nothing is spent until the run is sure to happen.
type dice struct {
	streamState
	drawn uint64
}

// Seed sets the seed of all rolls, and starts every stream over. It is 0 at first.
func (e *Engine) Seed(seed uint64) error {
	if e.inGameCode() || e.call.depth > 0 {
		return ErrBusy
	}
	e.seed = seed
	for slot := range e.eachSlot {
		if i := e.entityAt(slot).actor; i != 0 && len(e.actors.At(i).streams) > 0 {
			e.actors.At(i).streams = e.actors.At(i).streams[:0]
			e.touch(slot)
		}
	}
	return nil
}

// scatter is the output function of SplitMix64 (Steele, Lea and Flood, "Fast
// splittable pseudorandom number generators", 2014), with Stafford's constants.
func scatter(z uint64) uint64 {
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// draw returns the next number in [0, 1). SplitMix64 only counts, so any draw can be had without the ones before.
func (d *dice) draw() float64 {
	d.drawn++
	return float64(scatter(d.key+(d.count+d.drawn)*0x9E3779B97F4A7C15)>>11) / (1 << 53)
}

// pickUp finds where an entity is in the stream, unless the run has drawn already.
func (e *Engine) pickUp(slot uint32, d *dice) {
	if d.drawn > 0 {
		return
	}
	if s := e.streamOf(slot, d.stream); s != nil {
		d.key, d.count = s.key, s.count
	} else {
		e.startStream(slot, d)
	}
}

func (e *Engine) startStream(slot uint32, d *dice) {
	// A rule that was renamed keeps its luck.
	name := d.stream.Value()
	var room [96]byte
	text := room[:0]
	for _, word := range [...]string{name.kind, e.rules.patches.original(name.kind, name.name), name.part} {
		text = append(append(text, word...), 0)
	}
	if owner := e.owners.of(slot); owner != "" {
		text = append(text, owner...)
	} else {
		text = strconv.AppendUint(append(text, '#'), e.entityAt(slot).born, 10)
	}
	hash := fnv.New64a()
	hash.Write(text)
	d.key, d.count = scatter(e.seed^hash.Sum64()), 0
}

func (e *Engine) streamOf(slot uint32, name stream) *streamState {
	if i := e.entityAt(slot).actor; i != 0 {
		streams := e.actors.At(i).streams
		for i := range streams {
			if streams[i].stream == name {
				return &streams[i]
			}
		}
	}
	return nil
}

// spend moves an entity's stream past what was drawn.
func (e *Engine) spend(slot uint32, d *dice) {
	if d.drawn > 0 {
		e.spendDraws(slot, d)
	}
}

func (e *Engine) spendDraws(slot uint32, d *dice) {
	if s := e.streamOf(slot, d.stream); s != nil {
		s.count += d.drawn
	} else {
		actor := e.actorOf(slot)
		actor.streams = append(actor.streams, streamState{d.stream, d.key, d.drawn})
	}
	d.drawn = 0
	e.call.progress++
	e.touch(slot)
}

// failsChance reports whether the next draw of a stream that is under way is not below a probability. Only then does it spend it.
func (e *Engine) failsChance(slot uint32, name stream, p float64) bool {
	s := e.streamOf(slot, name)
	if s == nil || (&dice{streamState: *s}).draw() < p {
		return false
	}
	s.count++
	e.call.progress++
	e.touch(slot)
	return true
}

// throw evaluates a roll.
func (e *Engine) throw(r *roll, s *scope, buffer *scopeBuffer) (x float64, err error) {
	var args [2]float64
	for i := 0; i < len(args) && r.arguments[i] != nil; i++ {
		if args[i], err = e.eval(r.arguments[i], s, buffer.inner()); !num.Finite(args[i]) {
			return 0, r.arguments[i].failed(args[i], err)
		}
	}
	d := &s.dice
	switch e.pickUp(s.target, d); r.kind {
	case randomRoll:
		x = d.draw()
	case chanceRoll:
		if d.draw() < args[0] {
			x = 1
		}
	case wholeRoll:
		x, err = d.whole(num.Ceil(args[0]), num.Floor(args[1]))
	case diceRoll:
		n := num.Floor(args[0])
		if n > maxDice {
			return 0, &kindError{ErrLimit, fmt.Sprintf("%s throws more than %d dice", r.text, maxDice)}
		}
		e.call.pay(int(max(n, 0)) / stepsPerRun)
		for one := 0.0; n > 0 && err == nil; n-- {
			one, err = d.whole(1, num.Floor(args[1]))
			x += one
		}
	default:
		panic("gauge: unknown roll " + r.text)
	}
	if len(e.observers.runs) > 0 && err == nil {
		s.rolls = append(s.rolls, NamedValue{r.text, x})
	}
	return x, err
}

// whole draws a whole number from low to high.
func (d *dice) whole(low, high float64) (float64, error) {
	if low > high {
		return 0, invalid("there is no whole number from " + num.Format(low) + " to " + num.Format(high))
	}
	return min(low+math.Floor(float64(d.draw()*(high-low+1))), high), nil
}
