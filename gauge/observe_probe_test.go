package gauge_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// A pathProbe gives each path of names that leads to a run a route, and counts the writes and rolls of each.
type pathProbe struct {
	credit    []gauge.ID
	paths     []string
	labels    []string // by the index of a counter
	counted   []*gauge.Counter
	questions int
}

func (p *pathProbe) Began(run *gauge.RunStart) (gauge.Route, *gauge.Counter) {
	p.questions++
	from := run.Cause
	if from == 0 {
		from = run.Origin
	}
	path := p.paths[from] + "/" + run.Site.Name + "." + run.Site.Part + run.Role(p.credit...).Owner()
	if !slices.Contains(p.paths, path) {
		p.paths = append(p.paths, path)
	}
	return gauge.Route(slices.Index(p.paths, path)), nil
}

func (p *pathProbe) counter(label string) *gauge.Counter {
	p.questions++
	p.labels = append(p.labels, label)
	return &gauge.Counter{Index: len(p.labels) - 1}
}

func (p *pathProbe) Wrote(route gauge.Route, flow gauge.Flow) *gauge.Counter {
	return p.counter(fmt.Sprint(p.paths[route], " raises ", flow.Raises, " overwrites ", flow.Overwrites))
}

func (p *pathProbe) Rolled(route gauge.Route, roll *gauge.RollSite, _ gauge.Attributes, outcome int) *gauge.Counter {
	return p.counter(fmt.Sprint(p.paths[route], " ", roll.Text, " ", outcome))
}

func (p *pathProbe) Counts(c *gauge.Counter) { p.counted = append(p.counted, c) }

func (p *pathProbe) Held(site *gauge.Site, a gauge.Attributes) *gauge.Uptime {
	return &gauge.Uptime{Counter: p.counter(a.Owner() + " holds " + site.Name)}
}

func (p *pathProbe) totals() (lines []string) {
	for _, c := range p.counted {
		lines = append(lines, fmt.Sprint(p.labels[c.Index], ": ", c.Times, c.Amount, c.Excess))
	}
	return lines
}

func TestAProbeFollowsEachWriteBackToTheUseThatLedToIt(t *testing.T) {
	s := newStory(t, `
effects:
  burn: {duration: 1s, every: 1s, params: {luck: chance(1)}, do: do self take $amount=150}
abilities:
  ignite: {cost: {Mana: 20}, cast: 1s, do: apply victim burn when chance(1)}
`)
	probe := &pathProbe{paths: []string{""}}
	s.SetProbe(probe)
	s.preview(func() { s.play("use a ignite victim=x", "tick 5s") })
	s.play("use a ignite victim=x", "tick 5s")
	s.SetProbe(nil)
	s.play("do a take $amount=1")
	require.Equal(t, []string{
		"/ignite.on_use raises false overwrites false: 1 20 0",
		"/ignite.on_use/ignite.do chance(1) 1: 1 0 0",
		"x holds burn: 1 1e+09 0",
		"/ignite.on_use/ignite.do/burn.on_apply chance(1) 1: 1 0 0",
		"/ignite.on_use/ignite.do/burn.on_apply/burn.do/take. raises false overwrites false: 1 100 50",
	}, probe.totals())
}

func TestAProbeIsAskedOnceAboutWhatRepeats(t *testing.T) {
	s := newStory(t, "instants: {rain: do self take $amount=1 when chance(1) times 30}")
	probe := &pathProbe{paths: []string{""}}
	s.SetProbe(probe)
	s.play("do a rain", "do a rain")
	require.Equal(t, []string{"/rain. chance(1) 1: 60 0 0", "/rain./take. raises false overwrites false: 60 60 0"}, probe.totals())
	require.Equal(t, 4, probe.questions)

	s.SetProbe(probe)
	s.play("do a rain")
	require.Equal(t, 8, probe.questions, "setting it again has the engine forget")
}

func TestAProbeThatAsksForARoleIsAskedAgainWhenThatIsAnotherEntity(t *testing.T) {
	s := newStory(t, "")
	probe := &pathProbe{paths: []string{""}, credit: []gauge.ID{s.ID("attacker")}}
	s.SetProbe(probe)
	s.play("do x take attacker=a $amount=1", "do x take attacker=x $amount=2", "do x take attacker=a $amount=4")
	require.Equal(t, []string{"/take.a raises false overwrites false: 2 5 0", "/take.x raises false overwrites false: 1 2 0"}, probe.totals())
}

func TestAnUptimeCountsEachStretchOnceHoweverManyInstancesOverlap(t *testing.T) {
	s := newStory(t, "effects: {ward: {duration: 3s}}")
	s.play("apply x ward") // The probe has not heard of its start, so its end counts for nothing.
	probe := &pathProbe{paths: []string{""}}
	s.SetProbe(probe)
	s.play("apply a ward", "tick 2s", "apply a ward", "tick 10s", "apply a ward", "tick 10s")
	require.Equal(t, []string{"a holds ward: 2 8e+09 0"}, probe.totals())
}

func TestACastThatStartedInSilenceHasNoOrigin(t *testing.T) {
	s := newStory(t, "abilities: {bolt: {cast: 1s, do: Count += 1}}\ninstants: {heal: Mana += 1}")
	probe := &pathProbe{paths: []string{""}}
	s.SetProbe(probe)
	a := s.byOwner("a")
	s.run(a, "heal")
	s.Silently(func() { s.use(a, "bolt") })
	s.tick(time.Second)
	require.Equal(t, []string{"", "/heal.", "/bolt.do"}, probe.paths)
}

// An uptimeProbe has one uptime for each site. Those of a bare one have no counter.
type uptimeProbe struct {
	pathProbe
	isBare  bool
	uptimes map[*gauge.Site]*gauge.Uptime
}

func (p *uptimeProbe) Held(site *gauge.Site, _ gauge.Attributes) *gauge.Uptime {
	if p.uptimes[site] == nil {
		p.uptimes[site] = &gauge.Uptime{}
		if !p.isBare {
			p.uptimes[site].Counter = &gauge.Counter{}
		}
	}
	return p.uptimes[site]
}

func TestAnUptimeGoesOnAcrossAReloadAndNeedsNoCounter(t *testing.T) {
	const rules = "effects: {fight: {duration: 6s}}"
	for isBare, want := range map[bool]time.Duration{false: 6 * time.Second, true: 0} {
		s := newStory(t, rules)
		probe := &uptimeProbe{pathProbe{paths: []string{""}}, isBare, map[*gauge.Site]*gauge.Uptime{}}
		s.SetProbe(probe)
		s.play("apply a fight", "tick 2s")
		s.load(rules)
		s.tick(time.Minute)
		var total time.Duration
		for _, uptime := range probe.uptimes {
			require.Zero(t, uptime.Instances)
			if uptime.Counter != nil {
				total += time.Duration(uptime.Counter.Amount)
			}
		}
		require.Len(t, probe.uptimes, 2)
		require.Equal(t, want, total)
	}
}
