package gauge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

func TestTimeInASandboxPassesForEverySource(t *testing.T) {
	s := newScene(t, "templates: {leader: {attributes: {Total: Mana@Party}}}\neffects: {buff: {duration: 5s, modifiers: [Mana += 1]}}")
	leader, party := s.a("leader"), make([]gauge.Attributes, 20)
	for i := range party {
		party[i] = s.a("unit")
		s.give(party[i], "buff")
	}
	s.link(leader, "Party", party...)
	later := s.Sandbox().Of(leader)
	_, err := later.Engine().Update(10 * time.Second)
	require.NoError(t, err)
	s.expect(later, "Total", 20*50)
}

func TestADespawnInASandboxReachesFarSources(t *testing.T) {
	s := newScene(t, `
templates: {leader: {attributes: {Total: Mana@Party}}}
effects: {tether: {ends_with: caster, on_end: Mana -= 1}}`)
	leader, caster, party := s.a("leader"), s.a("unit"), make([]gauge.Attributes, 20)
	for i := range party {
		party[i] = s.a("unit")
		s.give(party[i], "tether", s.role("caster", caster))
	}
	s.link(leader, "Party", party...)
	box := s.Sandbox()
	copied := box.Of(leader)
	require.NoError(t, box.Of(caster).Despawn())
	s.expect(copied, "Total", 20*49)
}
