package act

import (
	"fmt"
	"hash/fnv"
	"math"
	"strconv"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/compile"
	"github.com/archegauge/arche-gauge/internal/core/fault"
)

// maxDice is the most dice that one dice() throws.
const maxDice = 10_000

// A streamState is where an entity is in one stream.
type streamState struct{ key, count uint64 }

// dice draws for one frame. Nothing is spent until what it was drawn for is sure to happen.
type dice struct {
	stream *compile.Stream
	// The state is only looked up at the first draw.
	streamState
	drawn uint64
}

// A Thrown is a roll that was made, and what it came to.
type Thrown struct {
	Roll  *compile.Roll
	Value float64
}

// Seed returns the seed of all rolls.
func (x *Executor) Seed() uint64 { return x.seed }

// Reseed sets the seed, and starts all luck over: every stream, and every count of lives.
func (x *Executor) Reseed(seed uint64) {
	x.seed = seed
	x.lives.empty()
	for i, a := range x.actors.All {
		if a.entity != 0 && a.streams.used > 0 {
			x.actors.Edit(i).streams.empty()
			x.values.Touch(a.entity.Slot())
		}
	}
}

// Scatter is the output function of SplitMix64 (Steele, Lea and Flood, "Fast
// splittable pseudorandom number generators", 2014), with Stafford's constants.
func Scatter(z uint64) uint64 {
	z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
	z = (z ^ z>>27) * 0x94D049BB133111EB
	return z ^ z>>31
}

// draw returns the next number in [0, 1). SplitMix64 only counts, so any draw can be had without the ones before.
func (f *Frame) draw() float64 {
	d := &f.dice
	if d.drawn == 0 {
		d.streamState = f.x.streamOf(f.Self.Slot(), d.stream)
	}
	d.drawn++
	return float64(Scatter(d.key+(d.count+d.drawn)*0x9E3779B97F4A7C15)>>11) / (1 << 53)
}

// streamOf returns where an entity is in a stream.
func (x *Executor) streamOf(slot uint32, stream *compile.Stream) streamState {
	if a := x.actorAt(slot); a != nil {
		if state := a.streams.find(stream.Number); state != nil {
			return *state
		}
	}
	return streamState{key: x.firstKey(slot, stream)}
}

// firstKey returns the key of a stream that an entity has not used yet.
func (x *Executor) firstKey(slot uint32, stream *compile.Stream) uint64 {
	var room [96]byte
	text := room[:0]
	firstName := x.rules.Patches.Original(stream.Kind, stream.Name) // A rule that was renamed keeps its luck.
	for _, word := range [...]string{stream.Kind, firstName, stream.Part} {
		text = append(text, word...)
		text = append(text, 0)
	}
	owner, born := x.values.Identity(slot)
	text = append(text, owner...)
	if owner == "" {
		text = strconv.AppendUint(append(text, '#'), born, 10)
	} else if lives := x.LivesOf(owner); lives > 0 {
		text = strconv.AppendUint(append(text, 0), lives, 10)
	}
	hash := fnv.New64a()
	hash.Write(text)
	return Scatter(x.seed ^ hash.Sum64())
}

// spend moves the entity's stream past what was drawn.
func (f *Frame) spend() {
	if f.dice.drawn > 0 {
		f.spendDraws()
	}
}

func (f *Frame) spendDraws() {
	x, d := f.x, &f.dice
	state := x.editActor(f.Self).streams.ensure(d.stream.Number)
	if state.count == 0 {
		state.key = d.key
	}
	state.count += d.drawn
	d.drawn = 0
	x.progress++
	x.values.Touch(f.Self.Slot())
}

// throw makes one roll.
func (f *Frame) throw(roll *compile.Roll) (result float64, err error) {
	x := f.x
	first := len(x.stack)
	for i := 0; i < len(roll.Arguments) && err == nil; i++ {
		result, err = f.evalFinite(roll.Arguments[i])
		x.stack = append(x.stack, result)
	}
	if err == nil {
		result, err = f.throwWith(roll, x.stack[first:])
	}
	x.stack = x.stack[:first]
	if err == nil && x.Recorder != nil && len(f.Thrown) < maxKept {
		f.Thrown = append(f.Thrown, Thrown{roll, result})
	}
	return result, err
}

func (f *Frame) throwWith(roll *compile.Roll, args []float64) (float64, error) {
	switch roll.Kind {
	case compile.RandomRoll:
		return f.draw(), nil
	case compile.ChanceRoll:
		if f.draw() < args[0] {
			return 1, nil
		}
		return 0, nil
	case compile.WholeRoll:
		return f.drawWhole(num.Ceil(args[0]), num.Floor(args[1]))
	case compile.DiceRoll:
		return f.drawDice(roll, num.Floor(args[0]), num.Floor(args[1]))
	case compile.PickRoll:
		return f.drawPick(args)
	}
	panic("act: unknown roll " + roll.Text)
}

// drawWhole draws a whole number from low to high.
func (f *Frame) drawWhole(low, high float64) (float64, error) {
	if low > high {
		return 0, fault.Invalid("there is no whole number from " + num.Format(low) + " to " + num.Format(high))
	}
	return min(low+math.Floor(float64(f.draw()*(high-low+1))), high), nil
}

func (f *Frame) drawDice(roll *compile.Roll, count, sides float64) (sum float64, err error) {
	if count > maxDice {
		return 0, fault.Limitf("%s throws more than %d dice", roll.Text, maxDice)
	}
	f.x.paySteps(int(max(count, 0)))
	for ; count > 0 && err == nil; count-- {
		var one float64
		one, err = f.drawWhole(1, sides)
		sum += one
	}
	return sum, err
}

// drawPick returns a position from 1, in proportion to the weights, or 0 if none is above 0.
// It always makes one draw, so that the weights never shift a later roll.
func (f *Frame) drawPick(weights []float64) (float64, error) {
	f.x.paySteps(len(weights))
	total := 0.0
	for _, weight := range weights {
		total += max(weight, 0)
	}
	if !num.Finite(total) {
		return 0, fmt.Errorf("the sum of the weights is %w", fault.ErrNotFinite)
	}
	point := float64(f.draw() * total)
	picked, sum := 0, 0.0
	for i, weight := range weights {
		if weight <= 0 {
			continue
		}
		picked = i + 1
		sum += weight
		if point < sum {
			break
		}
	}
	return float64(picked), nil
}
