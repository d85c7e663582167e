// Package calc makes a number from its inputs: it evaluates terms, folds them in
// the documented order, and applies bounds, pool policies and rounding. It knows
// no entity and keeps no state but scratch space.
//
// [Calculator.Evaluate] is the definition. [Calculator.Run] and [Calculator.Columns]
// are quicker ways to the same bits, for one entity and for many. They give up
// on anything that would have to be reported.
//
// Every product is converted with float64(), so that no compiler fuses it with an addition.
package calc
