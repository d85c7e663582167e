package expr

import (
	"errors"
	"fmt"
	"math"

	"github.com/archegauge/arche-gauge/internal/base/num"
	"github.com/archegauge/arche-gauge/internal/base/suggest"
)

// CurveKind says what a [Curve] does between its points.
type CurveKind string

// The kinds of curve.
const (
	Step   CurveKind = "step"   // the Y of the last point at or below x
	Linear CurveKind = "linear" // a straight line from point to point
)

// Point is one point of a [Curve].
type Point struct{ X, Y float64 }

// Curve is a function of one number, given as points in order of rising X. It
// is flat beyond its ends.
type Curve struct {
	Kind   CurveKind
	Points []Point
}

func (c *Curve) validate() error {
	if c.Kind != Step && c.Kind != Linear {
		hint := suggest.Hint(string(c.Kind), []string{string(Step), string(Linear)})
		return fmt.Errorf("the kind must be step or linear, not %s%s", quote(string(c.Kind)), hint)
	}
	if len(c.Points) == 0 {
		return errors.New("it needs at least one point")
	}
	for i, p := range c.Points {
		if !num.Finite(p.X) || !num.Finite(p.Y) {
			return fmt.Errorf("point %d is not finite", i+1)
		}
		if i == 0 {
			continue
		}
		last := c.Points[i-1]
		if p.X <= last.X {
			return fmt.Errorf("x must rise from point to point, but point %d has %s after %s",
				i+1, num.Format(p.X), num.Format(last.X))
		}
		if c.Kind == Linear && (!num.Finite(p.X-last.X) || !num.Finite(p.Y-last.Y)) {
			return fmt.Errorf("points %d and %d are too far apart to draw a line between", i, i+1)
		}
	}
	return nil
}

func (c *Curve) at(x float64) float64 {
	if math.IsNaN(x) {
		return x
	}
	// Find the first point beyond x.
	points := c.Points
	next, end := 0, len(points)
	for next < end {
		if mid := int(uint(next+end) >> 1); points[mid].X <= x {
			next = mid + 1
		} else {
			end = mid
		}
	}
	if next == 0 {
		return points[0].Y
	}
	from := points[next-1]
	if next == len(points) || x == from.X {
		return from.Y
	}
	to := points[next]
	switch {
	case c.Kind == Linear:
		return lerp(from.Y, to.Y, (x-from.X)/(to.X-from.X))
	case num.Equal(x, to.X):
		return to.Y
	}
	return from.Y
}
