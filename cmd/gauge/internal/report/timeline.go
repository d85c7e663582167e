package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/archegauge/arche-gauge/cmd/gauge/internal/chart"
	"github.com/archegauge/arche-gauge/cmd/gauge/internal/timeline"
)

const (
	// poolColumns is how finely a pool is drawn, and poolReadings at how many places it tells its value.
	poolColumns  = 1000
	poolReadings = 100
)

// A runView is the timeline of one run, laid out.
type runView struct {
	Tab, Command string
	Run          uint64
	Ticks        []tick
	// FineTicks take their place when the timeline is stretched.
	FineTicks []tick
	Entities  []entityView
	Notes     []string
}

type entityView struct {
	Name string
	// Throughout lists the effects that were on from start to end and did nothing else.
	Throughout string
	Lanes      []laneView
	Pools      []poolView
}

type laneView struct {
	Name, Class  string
	Spans, Marks []box
}

type poolView struct {
	Name, Range, Line string
	Readings          []box
}

// addTimelines replays the median run and the two extremes of the first measure that differs between runs.
func (s Simulation) addTimelines(p *page) error {
	type pick struct {
		tab string
		run uint64
	}
	picks := []pick{{"The first run", s.First}}
	for _, m := range s.Rows[0].Measures {
		if m.Min != m.Max {
			p.RunsNote = "The median, best and worst run by " + m.Name + "."
			picks = []pick{
				{"Median: " + chart.Brief(m.P50), m.MedianRun},
				{"Highest: " + chart.Brief(m.Max), m.MaxRun},
				{"Lowest: " + chart.Brief(m.Min), m.MinRun},
			}
			break
		}
	}
	if len(s.Varied) > 0 {
		p.RunsNote += " At " + s.at(s.Rows[0]) + "."
	}
	if s.OtherName != "" {
		p.RunsNote += " With " + s.Name + "."
	}
	for _, pick := range picks {
		recorded, err := s.Timeline(pick.run)
		if err != nil {
			return err
		}
		view := layOut(recorded)
		view.Tab = pick.tab
		view.Run = pick.run
		view.Command = s.ReplayCommand(0, pick.run)
		if len(view.Entities) > 0 {
			p.Runs = append(p.Runs, view)
		}
	}
	return nil
}

// A layout places the times of one timeline.
type layout struct {
	*timeline.Timeline
	axis chart.Axis
}

func layOut(t *timeline.Timeline) runView {
	if t.End == 0 {
		return runView{}
	}
	l := layout{t, chart.NewAxis([]float64{0, t.End}, pageTicks+2)}
	unit := "s"
	var view runView
	if t.IsInSteps {
		unit = ""
		view.Notes = append(view.Notes, "No time passed, so this counts the steps of the script.")
	}
	view.Ticks = ticks(l.axis, unit)
	view.FineTicks = ticks(chart.NewAxis([]float64{0, t.End}, 40), unit)
	for _, entity := range t.Entities {
		if e := l.entity(entity); len(e.Lanes)+len(e.Pools) > 0 {
			view.Entities = append(view.Entities, e)
		}
	}
	if t.IsCut {
		view.Notes = append(view.Notes, "The run went on, but there is no room for more.")
	}
	if t.LeftOut > 0 {
		view.Notes = append(view.Notes, fmt.Sprintf("There is no room for %d more of its entities.", t.LeftOut))
	}
	return view
}

func (l layout) time(at float64) string {
	if l.IsInSteps {
		return "step " + chart.Brief(at)
	}
	return chart.Brief(at) + " s"
}

// between returns the box of a span of time, as far as the timeline goes.
func (l layout) between(from, to float64) box {
	left := l.axis.Place(from)
	return box{X: share(left), Width: share(l.axis.Place(min(to, l.End)) - left)}
}

func (l layout) entity(entity *timeline.Entity) entityView {
	view := entityView{Name: entity.Name}
	var throughout []string
	for _, lane := range entity.Lanes {
		laid := l.lane(lane)
		isConstant := len(lane.Spans) == 1 && lane.Spans[0].From == 0 && lane.Spans[0].To >= l.End
		if isConstant && len(laid.Marks) == 0 {
			throughout = append(throughout, lane.Name)
		} else if len(laid.Spans)+len(laid.Marks) > 0 {
			view.Lanes = append(view.Lanes, laid)
		}
	}
	view.Throughout = strings.Join(throughout, ", ")
	for _, pool := range entity.Pools {
		points := slices.DeleteFunc(slices.Clone(pool.Points), func(p timeline.Point) bool { return p.At > l.End })
		if len(points) > 1 {
			view.Pools = append(view.Pools, l.pool(pool.Name, points))
		}
	}
	return view
}

func (l layout) lane(lane *timeline.Lane) laneView {
	view := laneView{Name: lane.Name, Class: "effect"}
	if lane.IsAbility {
		view.Class = "ability"
	}
	mostStacks := 1
	for _, span := range lane.Spans {
		mostStacks = max(mostStacks, span.Stacks)
	}
	for _, span := range lane.Spans {
		if span.From >= l.End {
			continue
		}
		b := l.between(span.From, span.To)
		b.Class = string(span.Kind)
		b.Title = fmt.Sprintf("%s, %s to %s", lane.Name, l.time(span.From), l.time(span.To))
		b.Height = share(20 + 60*span.Stacks/mostStacks)
		switch {
		case span.Kind == timeline.Cooldown:
			b.Title = "cooldown of " + b.Title
			b.Height = 14
		case span.Kind == timeline.Cast:
			b.Title = "casting " + b.Title
		case mostStacks > 1:
			b.Title += ": " + count(span.Stacks, "stack")
		}
		b.Y = 90 - b.Height
		view.Spans = append(view.Spans, b)
	}
	for _, mark := range lane.Marks {
		if mark.At <= l.End {
			title := strings.Join(append([]string{l.time(mark.At) + ": " + mark.Heading}, mark.Details...), "\n")
			view.Marks = append(view.Marks, box{X: share(l.axis.Place(mark.At)), Title: title})
		}
	}
	return view
}

func (l layout) pool(name string, points []timeline.Point) poolView {
	// Only the last value of the first moment is drawn, since those before it are the script's set-up.
	for len(points) > 1 && points[1].At == points[0].At {
		points = points[1:]
	}
	var values []float64
	for _, p := range points {
		values = append(values, p.Value)
	}
	y := chart.NewAxis(values, 1)
	y.From, y.To = 96, 4
	view := poolView{Name: name, Range: chart.Brief(slices.Min(values)) + " to " + chart.Brief(slices.Max(values))}

	var line strings.Builder
	last := points[0].Value
	for rest := points; len(rest) > 0; {
		// The points of one column are drawn as a stroke from their least to their greatest.
		x := l.axis.Place(rest[0].At)
		low, high := last, last
		line.WriteString(point(x, y.Place(last)))
		for len(rest) > 0 && l.axis.Place(rest[0].At) < x+100.0/poolColumns {
			last = rest[0].Value
			low, high = min(low, last), max(high, last)
			rest = rest[1:]
		}
		for _, value := range slices.Compact([]float64{low, high, last}) {
			line.WriteString(point(x, y.Place(value)))
		}
	}
	view.Line = line.String() + point(100, y.Place(last))

	for i := range poolReadings {
		from := l.End * float64(i) / poolReadings
		for len(points) > 1 && points[1].At <= from {
			points = points[1:]
		}
		b := l.between(from, from+l.End/poolReadings)
		b.Title = fmt.Sprintf("%s: %s is %s", l.time(from), name, chart.Brief(points[0].Value))
		view.Readings = append(view.Readings, b)
	}
	return view
}
