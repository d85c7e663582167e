package gaugeecs

import (
	"fmt"
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archegauge/arche-gauge/gauge"
)

// System is an arche-model system that calls [Plugin.Update] once a tick. Add
// it after the systems that write attributes, and before those that read
// derived components. An error goes to the engine's report handler.
type System struct {
	// Step is the game time that passes in one tick; the model's TPS only paces
	// the ticks. Round it up, as in (time.Second + 59) / 60, or a second takes 61
	// of them. If it has always been zero and an effect waits for time, that is reported once.
	Step time.Duration

	plugin   *Plugin
	resource ecs.ResID
	// stepChecked is set once time has passed, or the lack of it was reported.
	stepChecked bool
	// untilCheck counts the ticks to the next look for an effect that waits.
	untilCheck int
}

// Initialize finds the world's plugin. It panics if [Install] was not called.
func (s *System) Initialize(world *ecs.World) {
	s.plugin, s.resource = nil, ecs.ResourceID[Plugin](world)
	if s.find(world); s.plugin == nil {
		panic("gaugeecs: call Install before the System is initialized")
	}
}

// find follows an Install after World.Reset, which initializes no system again.
// Until then the old plugin stays, to report that it was dropped.
func (s *System) find(world *ecs.World) {
	if p, installed := world.Resources().Get(s.resource).(*Plugin); installed {
		s.plugin = p
	}
}

// Update advances the world's plugin by Step.
func (s *System) Update(world *ecs.World) {
	s.find(world)
	_, err := s.plugin.Update(s.Step)
	if err == nil && !s.stepChecked {
		err = s.checkStep()
	}
	if err != nil {
		s.plugin.Report(gauge.Report{Subject: "gaugeecs.System", Err: err})
	}
}

// checkStep tells a forgotten Step from that of a game in turns, which is rightly zero.
func (s *System) checkStep() error {
	s.stepChecked = s.Step != 0
	if s.untilCheck--; s.stepChecked || s.untilCheck > 0 {
		return nil
	}
	const perTick = 64 // a larger world is looked through less often
	seen := 0
	for a := range s.plugin.Each {
		for info := range a.EachEffect {
			if seen++; s.waitsForTime(info) {
				s.stepChecked = true
				return fmt.Errorf("%w Step: it is zero, so no time passes for %s on %s; set it to the length of a tick", gauge.ErrInvalid, info.Name, a)
			}
		}
		seen++
	}
	s.untilCheck = seen / perTick
	return nil
}

func (s *System) waitsForTime(info gauge.EffectInfo) bool {
	if info.Clock != "" || !info.Endless {
		return info.Clock == ""
	}
	effect, known := s.plugin.Effect(info.Name)
	return known && effect.Spec().Every.String() != ""
}

// Finalize does nothing: attributes stay readable after the run.
func (s *System) Finalize(*ecs.World) {}
