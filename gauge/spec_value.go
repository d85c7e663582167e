package gauge

import (
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A Value is a number, a formula or a Go function. The zero Value is "not given".
type Value struct {
	kind   valueKind
	number float64
	text   string
	fn     func(*Reader) float64
}

type valueKind uint8

const (
	noValue valueKind = iota
	numberValue
	formulaValue
	funcValue
	namedFuncValue
)

// Number returns the constant x.
func Number(x float64) Value { return Value{kind: numberValue, number: x} }

// Formula returns the formula with the given text. It is compiled, and any
// error reported, by the call that receives it.
func Formula(text string) Value { return Value{kind: formulaValue, text: text} }

// Func returns a modifier value computed by fn. What fn reads through its
// [Reader] is tracked; call [Attributes.Invalidate] when anything else it
// depends on changes. An entity that carries one cannot be saved in a
// snapshot: use [NamedFunc] for that.
func Func(fn func(*Reader) float64) Value { return Value{kind: funcValue, fn: fn} }

// NamedFunc returns a modifier value computed by the function that was
// registered under name with [Engine.DefineModifierFunc].
func NamedFunc(name string) Value { return Value{kind: namedFuncValue, text: name} }

// String returns the number or formula as a rule file would write it.
func (v Value) String() string {
	switch v.kind {
	case numberValue:
		return num.Format(v.number)
	case formulaValue:
		return v.text
	case funcValue, namedFuncValue:
		return strings.TrimSpace("<Go function "+v.text) + ">"
	}
	return ""
}

func (v Value) given() bool { return v.kind != noValue }
