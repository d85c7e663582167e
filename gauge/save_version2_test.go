package gauge_test

import (
	"bytes"
	"encoding/binary"
	"hash/fnv"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
)

// fightRules are those that snapshot-v2.bin was written under. Leave them as they are.
const fightRules = `
groups: {aura: [1, 0.5]}
templates:
  fighter:
    attributes:
      Vitality: 10
      Power: 4
      Haste: 1
      Health: {min: 0, max: Vitality * 10, pool: ratio}
    modifiers: [Power += 1 group aura]
    triggers:
      - {becomes: Health < 80, do: Scares += 1}
      - {after: wound, cooldown: 5s, do: Rage += 1}
instants:
  wound: Health -= $amount
  loot: Gold = roll(1, 1000000)
effects:
  venom:
    duration: 10s
    every: 2s
    duration_rate: Haste
    period_rate: Haste
    do: Health -= 1
    triggers: [{after: wound, cooldown: 2s, do: Pain += 1}]
abilities:
  bash: {cooldown: 4s, charges: 2, do: do foe wound $amount=Power}
  bolt: {cast: 3s, params: {power: 7}, do: do foe wound $amount=$power}
`

const fightSeed = 2026

// fightSaved plays a game that has something for every section of version 2.
func fightSaved(t *testing.T) *scene {
	s := newScene(t, fightRules)
	require.NoError(t, s.Seed(fightSeed))
	ann, bo, gone, stray := s.named("ann", "fighter"), s.named("bo", "fighter"), s.a("fighter"), s.a("fighter")
	require.NoError(t, gone.Despawn())
	s.named("cy", "fighter")
	require.True(t, ann.RemoveEqual(s.modifiers("Power += 1 group aura")[0]))
	s.add(ann, "banner", "Power += 20 group aura", "Power += 2 group aura")
	s.set(bo, "Haste", 2)
	s.give(bo, "venom")
	s.use(ann, "bash", s.role("foe", bo))
	s.use(ann, "bolt", s.role("foe", bo), s.param("power", 9))
	s.run(ann, "loot")
	s.run(stray, "loot")
	s.tick(1500 * time.Millisecond)
	return s
}

// documentedRoll is the n-th roll(1, 1000000) of the instant loot, as docs/guarantees.md defines it.
func documentedRoll(entity string, n uint64) float64 {
	mix := func(z uint64) uint64 {
		z = (z ^ z>>30) * 0xBF58476D1CE4E5B9
		z = (z ^ z>>27) * 0x94D049BB133111EB
		return z ^ z>>31
	}
	name := fnv.New64a()
	name.Write([]byte("instant\x00loot\x00\x00" + entity))
	draw := float64(mix(mix(fightSeed^name.Sum64())+n*0x9E3779B97F4A7C15)>>11) / (1 << 53)
	return 1 + math.Floor(draw*1e6)
}

func TestSnapshotVersion2Opens(t *testing.T) {
	s := newScene(t, fightRules)
	entities, err := s.LoadSnapshot(bytes.NewReader(golden(t, "snapshot-v2.bin")))
	require.NoError(t, err)
	require.Len(t, entities, 4)
	require.Equal(t, fightSaved(t).Checksum(), s.Checksum())
	ann, bo, stray := entities[0], entities[1], entities[3]
	s.expect(ann, "Power", 4+20+2*0.5)
	s.expect(ann, "remaining(bash)", 2.5)
	s.expect(ann, "remaining(casting)", 1.5)
	s.expect(bo, "remaining(venom)", 7)
	s.expect(bo, "Health", 100-25-1)

	// Both triggers on wound are cooling down, and the becomes is known to be true.
	s.run(bo, "wound", s.param("amount", 4))
	s.expect(bo, "Scares * 100 + Rage * 10 + Pain", 111)
	s.tick(1500 * time.Millisecond) // two periods of the venom, and the bolt lands
	s.expect(bo, "Health", 74-4-2-9)
	s.expect(bo, "Scares * 100 + Rage * 10 + Pain", 112)
	s.expect(ann, "stacks(bash)", 1)
	s.tick(2 * time.Second)
	s.expect(ann, "stacks(bash)", 0)
	s.expect(bo, "stacks(venom)", 0)
	s.expect(bo, "Health", 59-2)

	s.expect(ann, "Gold", documentedRoll("ann", 1))
	for a, want := range map[gauge.Attributes]float64{
		ann: documentedRoll("ann", 2), stray: documentedRoll("#4", 2), bo: documentedRoll("bo", 1), s.a("fighter"): documentedRoll("#6", 1),
	} {
		s.run(a, "loot")
		s.expect(a, "Gold", want)
	}
}

func TestSnapshotVersion2KnowsWhichBasesAreDefaults(t *testing.T) {
	s := newScene(t, strings.Replace(fightRules, "Haste: 1", "Haste: Vitality / 2", 1))
	entities, err := s.LoadSnapshot(bytes.NewReader(golden(t, "snapshot-v2.bin")))
	require.NoError(t, err)
	s.expect(entities[0], "Haste", 5)
	s.expect(entities[1], "Haste", 5+2)
}

// payloadOf returns what lies between the header of a snapshot and its checksum.
func payloadOf(snapshot []byte) []byte { return snapshot[16 : len(snapshot)-4] }

// sectionsOf returns the tags of a snapshot's sections.
func sectionsOf(snapshot []byte) (tags []uint64) {
	for payload := payloadOf(snapshot); len(payload) > 0; {
		tag, tagSize := binary.Uvarint(payload)
		size, sizeSize := binary.Uvarint(payload[tagSize:])
		tags = append(tags, tag)
		payload = payload[tagSize+sizeSize+int(size):]
	}
	return tags
}

func TestAGameThatFitsVersion2KeepsItsPayload(t *testing.T) {
	data := golden(t, "snapshot-v2.bin")
	require.Equal(t, payloadOf(data), payloadOf(snapshot(fightSaved(t).world)))
	require.Equal(t, []uint64{1, 2, 3, 4, 5, 6, 7, 8}, sectionsOf(data))
}

// The number is what the release that wrote version 1 gives for this game.
func TestAGameThatFitsVersion1KeepsItsChecksum(t *testing.T) {
	require.Equal(t, uint64(0xd11fe288f9b4b3f9), savedWorld(t).Checksum())
}

func FuzzSnapshotVersion2(f *testing.F) {
	fuzzPayload(f, "snapshot-v2.bin", func(t *testing.T) *world { return newScene(t, fightRules).world }, func(t *testing.T) *world { return fightSaved(t).world })
}
