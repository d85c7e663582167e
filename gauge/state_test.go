package gauge_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestEveryFieldOfTheStateIsClassed(t *testing.T) {
	state := gauge.New().States()[0]
	require.NotZero(t, state.NumField())
	for _, field := range reflect.VisibleFields(state.Type()) {
		assert.Contains(t, []string{"saved", "derived", "scratch"}, field.Tag.Get("state"), "say in a tag what a snapshot does with %s", field.Name)
	}
}

// fullState returns a game that has something in every field of the state.
func fullState(t *testing.T) *scene {
	s := fightSaved(t)
	s.load("templates: {spare: {attributes: {A: 1}}}")
	s.load("templates: {spare: {attributes: {A: 2}}}")
	s.load("effects: {doom: {until: Health < 1, modifiers: Power += Power@Ally}}")
	s.OnChange(func(gauge.Change) {})
	ann, _ := s.ByOwner("ann")
	bo, _ := s.ByOwner("bo")
	s.link(ann, "Ally", bo)
	s.add(ann, "ring", "Health += Haste * 2")
	s.give(ann, "doom")
	var crowd []gauge.Attributes
	for range 200 {
		crowd = append(crowd, s.a("spare"))
	}
	s.tick(0)
	for _, a := range crowd[:150] {
		require.NoError(t, a.Despawn())
	}
	s.set(ann, "Vitality", 3)
	s.set(ann, "Haste", 3)
	return s
}

// firstDifference returns the path to where two values differ, or "". Unlike
// reflect.DeepEqual it takes NaN for NaN, and an empty slice for nil.
func firstDifference(a, b reflect.Value) string {
	same := true
	switch a.Kind() {
	case reflect.Struct:
		// A checkpoint does without the inverse of the owner ids, the count of their versions, and the graph's callback.
		notCopied := []string{"owners.slots", "owners.latest", "Graph.OnStale"}
		for i := range a.NumField() {
			name := a.Type().Field(i).Name
			if slices.Contains(notCopied, a.Type().Name()+"."+name) {
				continue
			}
			if path := firstDifference(a.Field(i), b.Field(i)); path != "" {
				return "." + name + path
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range min(a.Len(), b.Len()) {
			if path := firstDifference(a.Index(i), b.Index(i)); path != "" {
				return fmt.Sprintf("[%d]%s", i, path)
			}
		}
		same = a.Len() == b.Len()
	case reflect.Pointer:
		if same = a.Pointer() == b.Pointer(); !same && !a.IsNil() && !b.IsNil() {
			return firstDifference(a.Elem(), b.Elem())
		}
	case reflect.Map:
		for key, value := range a.Seq2() {
			same = same && b.MapIndex(key).IsValid() && firstDifference(value, b.MapIndex(key)) == ""
		}
		same = same && a.Len() == b.Len()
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
	return " differs"
}
