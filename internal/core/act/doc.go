// Package act is the executor: it runs lines, effects, triggers, abilities, timers and rolls.
//
// It keeps its own state, and knows an entity only as a number. All that it needs of the values is
// listed in seam.go. It knows nothing of blocks, rows or plans.
//
// # A worked example
//
// Take the line "apply victim burn caster=self when chance(0.3)" in the do of an ability.
//
//  1. The list runs in a [Frame], which gives its names their meaning: self, the roles and the
//     variables. The compiler has turned each name into a position there. (frame.go)
//  2. The first time that the list runs, it is turned into code: a chain of hops, each of which does one
//     thing and returns the next. All that only a load can change is settled then. (code_line.go)
//  3. One hop draws the roll and tests the when. (code_condition.go, code_number.go, roll.go, bookmark.go)
//  4. The next puts the arguments into another frame, spends the roll, and sets the effect off there.
//     (code_call.go, deed.go. A line to a whole alias takes the general way, in lines.go and choose.go.)
//  5. [Frame.Apply] takes the effect's parameters and times, and starts an instance. (apply.go)
//  6. The instance joins a list on its entity for each thing by which it can be found: its name,
//     its labels and the events that its triggers listen to. So stacks(burn) is one look-up. (list.go)
//  7. Its periods and its end go into the timer queue, from which [Executor.Run] takes them. (clock.go)
//
// Any run may end an effect or despawn an entity. So a step first lists its triggers or effects
// on a stack, and checks at each one's turn that it is still there. (waiting.go)
package act
