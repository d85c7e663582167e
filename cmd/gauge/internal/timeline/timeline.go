// Package timeline records one run for drawing: casts, effects and pools against time.
package timeline

// A Timeline is one run. Its times are seconds or, if IsInSteps is set, counts of the script's commands.
type Timeline struct {
	Entities []*Entity
	End      float64
	// IsInSteps is set for a run in which no time passed, as in a game of turns.
	IsInSteps bool
	// IsCut is set if the run went on after End.
	IsCut bool
	// LeftOut counts the entities that there was no room for.
	LeftOut int
}

// An Entity has a lane for each rule that ran on it, and one for each of its pools.
type Entity struct {
	Name  string
	Lanes []*Lane
	Pools []*Pool
}

// A Lane is one ability, effect or trigger of an entity.
type Lane struct {
	Name      string
	IsAbility bool
	Spans     []Span
	Marks     []Mark
}

// A Span is a time in which an effect was on with the same stacks, or an ability was being cast or waited for.
type Span struct {
	From, To float64
	Stacks   int
	Kind     SpanKind
}

// A SpanKind says what a span shows.
type SpanKind string

// The kinds of span.
const (
	Effect   SpanKind = "effect"
	Cast     SpanKind = "cast"
	Cooldown SpanKind = "cooldown"
)

// A Mark is a use, a firing, or anything else that moved a pool.
type Mark struct {
	At      float64
	Heading string
	Details []string
}

// A Pool is an attribute that the run moved. It keeps the value of a point until the next.
type Pool struct {
	Name   string
	Points []Point
}

// A Point is a value from a time on.
type Point struct{ At, Value float64 }
