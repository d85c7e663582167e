package gaugeecs

import (
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archegauge/arche-gauge/gauge"
)

// System is an arche-model system that calls [Plugin.Update] once a tick. Add
// it after the systems that write attributes, and before those that read
// derived components. An error goes to the engine's report handler.
type System struct {
	// Step is the game time that passes in one tick.
	Step time.Duration

	plugin *Plugin
}

// Initialize finds the world's plugin. It panics if [Install] was not called.
func (s *System) Initialize(world *ecs.World) {
	s.plugin, _ = world.Resources().Get(ecs.ResourceID[Plugin](world)).(*Plugin)
	if s.plugin == nil {
		panic("gaugeecs: call Install before the System is initialized")
	}
}

// Update advances the plugin by Step.
func (s *System) Update(*ecs.World) {
	if _, err := s.plugin.Update(s.Step); err != nil {
		s.plugin.Report(gauge.Report{Subject: "gaugeecs.System", Err: err})
	}
}

// Finalize does nothing: attributes stay readable after the run.
func (s *System) Finalize(*ecs.World) {}
