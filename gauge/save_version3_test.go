package gauge_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// raidRules are those that snapshot-v3.bin, export-v3.bin and bases-v2.json were written under. Leave them as they are.
const raidRules = `
templates:
  raider:
    attributes: {Rank: 1, Reach: 3, Might: Rank * 10, Burns: 0, Rage: 0, Gold: 0}
    triggers:
      - {name: lava, becomes: Rank > 2, every: 2s, do: Burns += 1}
      - {name: temper, after: ping, cooldown: 5s, do: Rage += 1}
instants:
  loot: Gold = roll(1, 1000000)
  mark: Trace@caller = Trace@caller * 10 + Rank
effects:
  venom: {duration: 9s, stacking: stack, max_stacks: Reach, triggers: [{after: ping, do: $stacks += 10}]}
  grudge: {triggers: [{after: end venom, as: caster, do: Rage += 100}]}
  bond: {ends_with: friend, on_end: Rage += 1000}
abilities:
  throw: {per: gem, cooldown: 4s}
`

// raidSaved plays a game that has something for every section that version 3 adds.
func raidSaved(t *testing.T) *scene {
	s := newScene(t, raidRules)
	s.hearRaid()
	s.play(`
seed 2026
spawn orc raider
do orc loot
despawn orc
spawn ann raider
spawn bo raider
spawn cy raider
base bo Rank 2
base cy Rank 3
base ann Might 7
link ann Party cy ann bo
apply ann grudge
apply ann bond friend=cy
apply bo venom caster=ann
base bo Reach 9
do ann ping
use ann throw gem=bo
tick 1500ms
base bo Rank 4
use ann throw gem=cy
apply cy grudge`)
	return s
}

// hearRaid returns what the listeners of that game hear from now on.
func (s *scene) hearRaid() *[]string {
	var heard []string
	s.OnChange(func(c gauge.Change) { heard = append(heard, s.describe([]gauge.Change{c})...) }, gauge.Key{Attribute: s.ID("Might")})
	s.OnEffect(func(e gauge.EffectEvent) { heard = append(heard, fmt.Sprint(e.Effect.Name(), " ", e.Kind)) })
	s.OnAbility(func(e gauge.AbilityEvent) { heard = append(heard, fmt.Sprint(e.Ability.Name(), " ", e.Kind)) })
	return &heard
}

func TestSnapshotVersion3Opens(t *testing.T) {
	s := newScene(t, raidRules)
	heard := s.hearRaid()
	s.loadSnapshot(golden(t, "snapshot-v3.bin"))
	require.Equal(t, raidSaved(t).Checksum(), s.Checksum())
	s.tick(0)
	require.Equal(t, []string{"bo Might 20 -> 40", "throw applied", "grudge applied", "throw used", "throw landed"}, *heard)
	s.play(`
do ann: do Party mark caller=self
expect ann Trace is 314
# The venom keeps the limit that it last took, and the temper is cooling down.
do bo ping
expect bo stacks(venom) is 3
do ann ping
expect ann Rage is 1
tick 499ms
expect cy Burns is 1
tick 1ms
expect cy Burns is 2
tick 2s
use ann throw gem=bo
! use ann throw gem=cy
# The venom still knows its caster, whom only a trigger names.
tick 5s
expect ann Rage is 101
spawn orc raider
do orc loot`)
	s.expect(s.byOwner("orc"), "Gold", documentedRoll("orc\x001", 1))
}

func TestExportVersion3Opens(t *testing.T) {
	s := newScene(t, raidRules)
	_, err := s.Import(bytes.NewReader(golden(t, "export-v3.bin")))
	require.NoError(t, err)
	s.play("expect ann Rage is 1001", "do ann: do Party mark caller=self", "expect ann Trace is 14", "! use ann throw gem=bo")
}

func TestBasesVersion2Opens(t *testing.T) {
	s := newScene(t, strings.Replace(raidRules, "Reach: 3", "Reach: Rank * 2", 1))
	s.play("spawn ann raider", "spawn bo raider")
	result, err := s.LoadBases(bytes.NewReader(golden(t, "bases-v2.json")))
	require.NoError(t, err)
	require.Equal(t, []string{"cy"}, result.Absent)
	s.play("expect ann Might is 17", "expect ann Reach is 2", "expect bo Reach is 17")
	require.ElementsMatch(t, []gauge.SaveNote{
		{Fate: gauge.FateComputed, Kind: "attribute", Name: "Reach"}, {Fate: gauge.FateOffset, Kind: "attribute", Name: "Reach"},
	}, result.Notes)
	s.reports = nil
}

func TestEqualStateGivesTheGoldenBytes(t *testing.T) {
	s := raidSaved(t)
	data := golden(t, "snapshot-v3.bin")
	require.Equal(t, data, snapshot(s.world))
	require.Subset(t, sectionsOf(data), []uint64{9, 10, 11})

	var export bytes.Buffer
	require.NoError(t, s.Export(&export, s.byOwner("ann"), s.byOwner("bo")))
	require.Equal(t, golden(t, "export-v3.bin"), export.Bytes())
	require.Equal(t, string(golden(t, "bases-v2.json")), string(savedBases(s.world)))
}

func FuzzSnapshotVersion3(f *testing.F) {
	fuzzPayload(f, "snapshot-v3.bin", func(t *testing.T) *world { return newScene(t, raidRules).world }, func(t *testing.T) *world { return raidSaved(t).world })
}

func TestADefaultThatItsTemplateHasLostIsStillOneAfterASnapshot(t *testing.T) {
	const without = "templates: {golem: {attributes: {Size: 1}}}"
	s := newScene(t, "templates: {golem: {attributes: {Size: 1, Grit: 7}}}")
	s.named("g", "golem")
	s.load(without)
	loaded := newScene(t, without)
	_, err := loaded.LoadSnapshot(bytes.NewReader(snapshot(s.world)))
	require.NoError(t, err)
	loaded.load("templates: {golem: {attributes: {Size: 1, Grit: Size * 3}}}")
	loaded.expect(loaded.byOwner("g"), "Grit", 3)
	s.reports = nil // Both have noted the attribute that no template has.
	loaded.reports = nil
}
