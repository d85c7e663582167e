package derive

import (
	"math"
	"reflect"
	"time"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A field is one tagged field, with all that reflection had to look up.
type field struct {
	gauge.Key
	index []int
	write bool
	kind  kind
	size  uintptr

	// The field within each of the Binding's scratch structs; direct is the same, for a float64.
	scratch [batch]reflect.Value
	direct  [batch]*float64
	// values are about to be stored.
	values []float64
	// seen is empty unless the field is a write field.
	seen sightings
}

type kind uint8

const (
	unsupported kind = iota
	double
	single
	signed
	unsigned
	boolean
	seconds
)

func kindOf(t reflect.Type) kind {
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Float64:
		return double
	case t.Kind() == reflect.Float32:
		return single
	case t.Kind() == reflect.Bool:
		return boolean
	case zero.CanInt():
		return signed
	case zero.CanUint():
		return unsigned
	}
	return unsupported
}

// in returns the field within a struct.
func (f *field) in(v reflect.Value) reflect.Value {
	for _, i := range f.index {
		v = v.Field(i)
	}
	return v
}

// locate finds the field within the i-th scratch struct.
func (f *field) locate(i int, scratch reflect.Value) {
	if f.scratch[i] = f.in(scratch); f.kind == double {
		f.direct[i] = f.scratch[i].Addr().Convert(reflect.TypeFor[*float64]()).Interface().(*float64)
	}
}

func (f *field) fetch(e *gauge.Engine, entities []gauge.Attributes) {
	if f.values = f.values[:0]; !f.write {
		f.values = e.Values(entities, f.Attribute, f.Query, f.values)
		return
	}
	for _, a := range entities {
		f.values = append(f.values, a.Base(f.Attribute))
	}
}

// store puts the fetched values in the scratch structs.
func (f *field) store() {
	if f.kind == double {
		direct := f.direct[:len(f.values)]
		for i, x := range f.values {
			*direct[i] = x
		}
		return
	}
	for i, x := range f.values {
		f.convert(f.scratch[i], x)
	}
}

// convert stores a finite value in a field that is no float64. Go leaves a
// conversion that is out of range to the platform, so the ends are tested first.
func (f *field) convert(v reflect.Value, x float64) {
	spare := 64 - 8*f.size // the bits that an integer lacks
	switch f.kind {
	case single:
		v.SetFloat(max(-math.MaxFloat32, min(x, math.MaxFloat32)))
	case boolean:
		v.SetBool(x != 0)
	case seconds:
		x = math.Round(max(-math.MaxInt64, min(x, math.MaxInt64)) * float64(time.Second))
		fallthrough
	case signed:
		highest := int64(math.MaxInt64) >> spare
		switch x = num.Trunc(x); {
		case x >= float64(highest):
			v.SetInt(highest)
		case x <= float64(^highest):
			v.SetInt(^highest)
		default:
			v.SetInt(int64(x))
		}
	case unsigned:
		highest := uint64(math.MaxUint64) >> spare
		if x = num.Trunc(x); x >= float64(highest) {
			v.SetUint(highest)
		} else {
			v.SetUint(uint64(max(x, 0)))
		}
	}
}

func (f *field) get(v reflect.Value) float64 {
	switch f.kind {
	case signed:
		return float64(v.Int())
	case seconds:
		return float64(v.Int()) / float64(time.Second)
	case unsigned:
		return float64(v.Uint())
	case boolean:
		if v.Bool() {
			return 1
		}
		return 0
	}
	return v.Float()
}
