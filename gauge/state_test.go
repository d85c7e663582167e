package gauge_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestEveryFieldOfTheStateIsClassed(t *testing.T) {
	state := new(gauge.Checkpoint).States()[0]
	require.NotZero(t, state.NumField())
	for _, field := range reflect.VisibleFields(state.Type()) {
		assert.Contains(t, []string{"saved", "derived"}, field.Tag.Get("state"), "say in a tag what a snapshot does with %s", field.Name)
	}
}

const driftRules = `
templates: {spare: {attributes: {Power: 1}}}
effects:
  doom: {until: Health@foe < 60, modifiers: Power += Power@foe}
  bond: {ends_with: foe, duration: 3s, labels: magic, modifiers: "Power{FIRE} more 0.5"}
  rage: {stacking: stack, duration: 2s, labels: magic, modifiers: Vitality += $stacks, triggers: [{becomes: $stacks > 1, every: 1s, do: do self loot}]}
  aura: {stacking: strongest, params: {n: 1}, rank: $n, duration: 4s, modifiers: Haste += $n + stacks(rage)}
  frail: {until: Power > 8, triggers: [{becomes: Haste > 4, do: Gold += 1}]}
  turn: {clock: round, duration: 3, every: 1, do: Health -= 1}
`

// A drifter makes random moves of every kind that writes the state.
type drifter struct {
	*scene
	random *rand.Rand
}

func (d drifter) pick(words ...string) string { return words[d.random.IntN(len(words))] }

// move drops the errors, since a move that is refused is as good as any.
func (d drifter) move() {
	all := d.Entities()
	a, b := all[d.random.IntN(len(all))], all[d.random.IntN(len(all))]
	attr, x := d.ID(d.pick("Vitality", "Power", "Haste", "Health", "Gold")), float64(1+d.random.IntN(9))
	moves := []func(){
		func() { _ = d.a(d.pick("fighter", "spare")).SetOwner(d.pick("", "ann", "dee", "eve")) },
		func() {
			if len(all) > 3 {
				_ = a.Despawn()
			}
		},
		func() { _ = a.SetBase(attr, x) },
		func() { a.Get(attr) },
		func() { a.Query(attr, d.mask("FIRE")) },
		func() {
			d.add(a, "ring", d.pick("Power += 2", "Haste += Power@Ally", "Vitality more 0.5 when Power > 3"))
		},
		func() { a.RemoveSource("ring") },
		func() { a.SetSourceEnabled("ring", x > 5) },
		func() { a.RemoveAll() },
		func() {
			_ = a.Define(gauge.Attribute{Name: "Gold", Max: gauge.Formula("Power * 9"), Pool: gauge.PoolRatio})
		},
		func() { _ = a.AddLink(d.ID("Ally"), b) },
		func() { a.Unlink(d.ID("Ally")) },
		func() {
			_, _ = a.Apply(d.effect(d.pick("venom", "doom", "bond", "rage", "turn", "frail")), d.role("foe", b))
		},
		func() { _, _ = a.Apply(d.effect("aura"), d.param("n", x)) },
		func() { a.Dispel("magic") },
		func() { _ = a.Use(d.ability(d.pick("bash", "bolt")), d.role("foe", b)) },
		func() { _, _ = a.Do(d.instant("loot")) },
		func() { _ = a.Advance(d.ID("round"), 1) },
		func() { _, _ = d.Update(time.Duration(x) * 200 * time.Millisecond) },
	}
	moves[d.random.IntN(len(moves))]()
}

// A checkpoint only copies what has been noted as changed. So a write that fails to note itself, or
// a field that is left out, shows as a difference from the engine.
func TestACheckpointThatIsReusedStaysEqualToTheEngine(t *testing.T) {
	for seed := range uint64(12) {
		d := drifter{fightSaved(t), rand.New(rand.NewPCG(seed, 1))}
		d.load(driftRules)
		d.SetReportHandler(func(gauge.Report) {})
		if seed%2 == 0 {
			d.OnChange(func(gauge.Change) {})
		}
		var checkpoints [3]gauge.Checkpoint
		for step := range 150 {
			for range d.random.IntN(6) {
				d.move()
			}
			c := &checkpoints[step%len(checkpoints)]
			if step < len(checkpoints) || d.random.IntN(3) > 0 {
				require.NoError(t, d.Checkpoint(c))
			} else {
				require.NoError(t, d.Restore(c))
			}
			require.Empty(t, d.CellThatDiffers(c), "seed %d, step %d", seed, step)
			for i, state := range d.States() {
				require.Empty(t, firstDifference(state, c.States()[i]), "seed %d, step %d", seed, step)
			}
		}
	}
}

// notCopied reports whether a field is bookkeeping of the copying itself, or follows from others.
func notCopied(owner reflect.Type, field string) bool {
	switch field {
	case "changes", "synced", "differing", "direct", "keepsPointers", "Edits", "seatChanges", "seatsSynced", "edited", "Changed", "byOwner", "nextFree":
		return true
	case "OnStale", "OnAlarm", "work", "someLists", "someNumbers", "someRoles", "someLinks":
		return true
	}
	return owner.Name() == "Block" && field == "Grid" // CellThatDiffers compares those.
}

// firstDifference returns the path to where two values differ, or "". Unlike reflect.DeepEqual
// it takes NaN for NaN, and nothing for the zeros at the end of a list.
func firstDifference(a, b reflect.Value) string {
	same := true
	switch a.Kind() {
	case reflect.Struct:
		for i := range a.NumField() {
			name := a.Type().Field(i).Name
			if notCopied(a.Type(), name) {
				continue
			}
			if path := firstDifference(a.Field(i), b.Field(i)); path != "" {
				return "." + name + path
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range max(a.Len(), b.Len()) {
			if path := firstDifference(itemOrZero(a, i), itemOrZero(b, i)); path != "" {
				return fmt.Sprintf("[%d]%s", i, path)
			}
		}
	case reflect.Pointer:
		if a.Pointer() != b.Pointer() {
			return firstDifference(targetOrZero(a), targetOrZero(b))
		}
	case reflect.Map:
		same = a.Len() == b.Len() && !slices.ContainsFunc(a.MapKeys(), func(key reflect.Value) bool {
			return !b.MapIndex(key).IsValid() || firstDifference(a.MapIndex(key), b.MapIndex(key)) != ""
		})
	case reflect.Func:
		same = a.Pointer() == b.Pointer()
	case reflect.Float64:
		same = math.Float64bits(a.Float()) == math.Float64bits(b.Float())
	default:
		same = a.Equal(b)
	}
	if same {
		return ""
	}
	return fmt.Sprintf(" is %v and %v", a, b)
}

func itemOrZero(list reflect.Value, i int) reflect.Value {
	if i < list.Len() {
		return list.Index(i)
	}
	return reflect.Zero(list.Type().Elem())
}

func targetOrZero(pointer reflect.Value) reflect.Value {
	if pointer.IsNil() {
		return reflect.Zero(pointer.Type().Elem())
	}
	return pointer.Elem()
}
