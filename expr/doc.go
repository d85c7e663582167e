// Package expr compiles formulas to bytecode and runs them without allocating.
//
// It knows no entity. [Compile] returns a [Program] that lists what it reads
// ([Program.Refs]); the caller finds those values and hands them to [VM.Eval],
// or to [VM.EvalColumns] for many sets of inputs at once. An [Env] supplies tags,
// curves, lookups and Go functions.
//
// # Operators
//
// From loosest to tightest:
//
//	c ? a : b
//	or  ||
//	and  &&
//	not  !            not a > b is not (a > b)
//	< <= > >= == !=   a < b <= c is a < b and b <= c, each operand evaluated once
//	+ -
//	* / %             x / 0 and x % 0 are 0; % takes the sign of its right side
//	-x
//	^ **              groups to the right; -2^2 is -4
//
// Every value is a float64. true is 1 and false is 0; any number but 0 and NaN
// counts as true. Numbers are decimal: 12, 0.5, .5, 1e6, 1_000.
//
// # Functions
//
//	min(a, b, …)  max(a, b, …)  clamp(x, lo, hi)  lerp(a, b, t)
//	abs(x)  floor(x)  ceil(x)  round(x)  trunc(x)
//	sqrt(x)  pow(x, y)  exp(x)  log(x)
//
// Comparisons, rounding and the steps of a curve forgive float error: a number
// within max(1e-9, 1e-15 × its size) of a threshold counts as on it, so
// floor(100 * 1.15) is 115 and 0.1 + 0.2 == 0.3. Otherwise infinities and NaN
// behave as in Go. A result other than NaN has the same bits on every platform.
//
// # References
//
//	Strength  Damage.added   an attribute
//	Damage{FIRE|MELEE}       under a tag query
//	Damage{*|CRIT}           under the query being evaluated, plus CRIT
//	Damage{FIRE}@Weapon      through an alias
//	base(Health)             an attribute's base
//	$power                   a parameter
//	snapshot(x)              x as it was when an effect was applied
//	stacks(burn@target)      the stacks of the effects with that name or label
//	remaining(burn)          the longest time left among them
//	max(Speed@Party)         the greatest among an alias's sources; min likewise
//	count(@Party)            the number of its sources
//	same(attacker, self)     whether both are one entity
//	random()  roll(lo, hi)  dice(n, sides)  chance(p)  pick(w1, w2, …)
//
// The last five are rolls. They are references because the caller owns the
// generator: it evaluates the arguments, rolls, and passes the result in.
//
// A name is letters, digits, _ and . and starts with a letter or _. Any other
// name, and the words and, or, not, true and false, go in backticks: `Max HP`.
// Inside them, a backtick is written twice.
package expr
