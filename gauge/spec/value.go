package spec

import (
	"strings"

	"github.com/archegauge/arche-gauge/internal/base/num"
)

// A Value is a number, a formula or a Go function. The zero Value is "not given".
type Value struct {
	kind     ValueKind
	number   float64
	text     string
	function Function
}

// A ValueKind says which of its forms a [Value] has. Saves hold these numbers.
type ValueKind uint8

// The kinds of value.
const (
	NoValue ValueKind = iota
	NumberValue
	FormulaValue
	FuncValue
	NamedFuncValue
)

// A Function is Go code that only the engine knows how to call. gauge.Func makes one.
type Function interface{ IsNil() bool }

// Number returns the constant x.
func Number(x float64) Value { return Value{kind: NumberValue, number: x} }

// Formula returns the formula with the given text. It is compiled, and any
// error reported, by the call that receives it.
func Formula(text string) Value { return Value{kind: FormulaValue, text: text} }

// Func returns a modifier value that Go code computes.
func Func(function Function) Value { return Value{kind: FuncValue, function: function} }

// NamedFunc returns a modifier value computed by the function that was registered under a name.
func NamedFunc(name string) Value { return Value{kind: NamedFuncValue, text: name} }

// Kind returns which form the value has.
func (v Value) Kind() ValueKind { return v.kind }

// Given reports whether the value is anything but the zero Value.
func (v Value) Given() bool { return v.kind != NoValue }

// Number returns the number of a [NumberValue], and otherwise 0.
func (v Value) Number() float64 { return v.number }

// Text returns the formula of a [FormulaValue] or the name of a [NamedFuncValue], and otherwise "".
func (v Value) Text() string { return v.text }

// Function returns the code of a [FuncValue], and otherwise nil.
func (v Value) Function() Function { return v.function }

// String returns the number or formula as a rule file would write it.
func (v Value) String() string {
	switch v.kind {
	case NumberValue:
		return num.Format(v.number)
	case FormulaValue:
		return v.text
	case FuncValue, NamedFuncValue:
		return strings.TrimSpace("<Go function "+v.text) + ">"
	}
	return ""
}
