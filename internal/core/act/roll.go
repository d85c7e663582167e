package act

import (
	"fmt"
	"hash/fnv"
	"math"
	"strconv"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/core/calc"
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
	// kept is where the entity keeps that state. Nothing moves it between a draw and its spending.
	// It may be written in the epoch keptIn, which is 0 if it has yet to be made ready.
	kept   *streamState
	keptIn uint64
	// isReplay is set while draws are made again that have been spent.
	isReplay bool
}

// A Thrown is a roll that was made, and what it came to.
type Thrown struct {
	Roll  *compile.Roll
	Value float64
}

// Seed returns the seed of all rolls.
func (x *Executor) Seed() uint64 { return x.seed }

// Draws counts the numbers that have been drawn, whether or not they were spent.
func (x *Executor) Draws() int64 { return x.draws }

// Reseed sets the seed, and starts all luck over: every stream, and every count of lives.
func (x *Executor) Reseed(seed uint64) {
	x.seed = seed
	x.lives.empty()
	for _, a := range x.actors.All {
		if a.entity != 0 && a.streams.used > 0 {
			x.editActor(a.entity).streams.empty()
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
	f.x.draws++
	d := &f.dice
	if d.drawn == 0 && !d.isReplay {
		a := f.x.actorAt(f.Self.Slot())
		if a == nil || a.streams.used == 0 || a.edited != f.x.epoch {
			return f.drawUnprepared()
		}
		d.kept = &a.streams.probe(d.stream.Number).value
		d.keptIn = a.edited
		d.streamState = *d.kept
		if d.count == 0 {
			return f.drawUnprepared()
		}
	}
	return d.next()
}

func (d *dice) next() float64 {
	d.drawn++
	return float64(int64(Scatter(d.key+(d.count+d.drawn)*0x9E3779B97F4A7C15)>>11)) / (1 << 53)
}

// drawUnprepared is the first draw from a stream that the entity has not used, or that is not ready to be written.
func (f *Frame) drawUnprepared() float64 {
	d := &f.dice
	d.keptIn = 0
	d.streamState = streamState{}
	if a := f.x.actorAt(f.Self.Slot()); a != nil && a.streams.used > 0 {
		d.streamState = a.streams.probe(d.stream.Number).value
	}
	if d.count == 0 {
		d.key = f.x.firstKey(f.Self.Slot(), d.stream)
	}
	return d.next()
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
	if d.keptIn != x.epoch {
		f.spendUnprepared()
		return
	}
	d.kept.count += d.drawn
	d.drawn = 0
	x.progress++
}

func (f *Frame) spendUnprepared() {
	d := &f.dice
	d.kept = f.x.editActor(f.Self).streams.ensure(d.stream.Number)
	d.keptIn = f.x.epoch
	if d.kept.count == 0 {
		d.kept.key = d.key
	}
	f.spendDraws()
}

// roll makes the code of one roll. If that cannot be made, it gives NaN and leaves the cause in the frame.
func (k coder) roll(roll *compile.Roll) number {
	switch roll.Kind {
	case compile.RandomRoll:
		return func(f *Frame) float64 {
			if f.x.Log != nil {
				return f.tellRoll(roll, f.draw())
			}
			return f.draw()
		}
	case compile.ChanceRoll:
		argument := k.number(roll.Arguments[0]).asVariableOrCall()
		return func(f *Frame) float64 {
			chance := argument.of(f)
			if !num.Finite(chance) {
				f.failure = f.failed(roll.Arguments[0], chance)
				return calc.None()
			}
			result := oneIf(f.draw() < chance)
			if x := f.x; x.Log != nil || f.routine == nil {
				f.tellRoll(roll, result)
			} else if x.Probe != nil { // That is what tellRoll would do, without its call.
				x.countRoll(f.route, f.Self, Thrown{roll, result})
			}
			return result
		}
	}
	return func(f *Frame) (result float64) {
		result, f.failure = f.throwMany(roll)
		if f.failure != nil {
			return calc.None()
		}
		return f.tellRoll(roll, result)
	}
}

// tellRoll tells the log and the probe of the result of a roll, and returns it.
func (f *Frame) tellRoll(roll *compile.Roll, result float64) float64 {
	x := f.x
	isWanted := x.Log != nil
	switch {
	case x.Probe == nil || !roll.IsCounted():
	case f.routine != nil:
		x.countRoll(f.route, f.Self, Thrown{roll, result})
	default: // The run that it is for has no route yet.
		isWanted = true
	}
	if isWanted && len(f.Thrown) < maxKept {
		f.Thrown = append(f.Thrown, Thrown{roll, result})
	}
	return result
}

// throwMany makes a roll that has several arguments.
func (f *Frame) throwMany(roll *compile.Roll) (result float64, err error) {
	x := f.x
	first := len(x.stack)
	for i := 0; i < len(roll.Arguments) && err == nil; i++ {
		result, err = f.evalFinite(roll.Arguments[i])
		x.stack = append(x.stack, result)
	}
	switch args := x.stack[first:]; {
	case err != nil:
	case roll.Kind == compile.WholeRoll:
		result, err = f.drawWhole(num.Ceil(args[0]), num.Floor(args[1]))
	case roll.Kind == compile.DiceRoll:
		result, err = f.drawDice(roll, num.Floor(args[0]), num.Floor(args[1]))
	default:
		result, err = f.drawPick(args)
	}
	x.stack = x.stack[:first]
	return result, err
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
