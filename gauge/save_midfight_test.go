package gauge_test

import (
	"bytes"
	"errors"
	"fmt"
	"hash/fnv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/rules"
)

// The saves in testdata/midfight were written in the thick of a fight, by the release that wrote
// snapshots of version 2 and bases of version 1. Beside each is the transcript of how that release
// played on from it. The transcripts depend on every call in this file, so leave the calls as they are.

// A skirmish is a scene with the rules of that fight.
type skirmish struct{ *scene }

func newSkirmish(t *testing.T) skirmish {
	s := &scene{world: newWorld(t)}
	require.NoError(t, rules.Load(s.Engine, rules.Files("testdata/midfight/rules.yaml")))
	t.Cleanup(func() { require.Empty(t, s.reports, "unexpected reports") })
	return skirmish{s}
}

// attempt uses an ability, and says whether it was refused.
func (s skirmish) attempt(a gauge.Attributes, ability string, args ...gauge.Arg) string {
	err := a.Use(s.ability(ability), args...)
	if errors.Is(err, gauge.ErrRefused) {
		return "-"
	}
	require.NoError(s.t, err)
	return "+"
}

// round is the game's part in one second of the fight. It returns which of the uses were refused.
func (s skirmish) round(number int, ticks []time.Duration) (uses string) {
	ann, bo, cy, orc := s.byOwner("ann"), s.byOwner("bo"), s.byOwner("cy"), s.byOwner("orc")
	all := s.Entities()
	victim := s.role("victim", all[len(all)-1-number%2])
	uses += s.attempt(ann, "rally")
	uses += s.attempt(ann, "fireball", victim)
	uses += s.attempt(bo, "bash", victim)
	uses += s.attempt(cy, "volley")
	uses += s.attempt(cy, "fireball", victim)
	uses += s.attempt(orc, "bash", s.role("victim", ann))
	uses += s.attempt(orc, "volley")
	s.run(all[number%len(all)], "loot")
	if number%7 == 0 {
		s.give(bo, "fleeing")
	}
	if number%2 == 0 {
		for _, a := range all {
			require.NoError(s.t, a.Advance(s.ID("turn"), 1))
		}
	}
	for _, dt := range ticks {
		s.tick(dt)
	}
	return uses
}

// sheets has every value of every entity, with all its digits.
func (s skirmish) sheets() string {
	formulas := strings.Fields(`Health Mana Power Armor Haste Damage{BLAZE} Damage{MELEE} Taken Dealt Deaths Scares Swings Rage Gold
		Marks Order Morale stacks(harm) remaining(harm) remaining(venom) remaining(casting) stacks(bash) remaining(dazed)`)
	var text strings.Builder
	for _, a := range s.Entities() {
		fmt.Fprintf(&text, "%q", a.Owner())
		for _, formula := range formulas {
			x, err := a.Eval(formula)
			require.NoError(s.t, err)
			fmt.Fprintf(&text, " %s=%v", formula, x)
		}
		text.WriteString("\n")
	}
	return text.String()
}

// transcript plays 40 rounds. It has the sheets before and after, and for each round the checksum and a hash of the sheets.
func (s skirmish) transcript(ticks ...time.Duration) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%sloaded checksum %016x\n", s.sheets(), s.Checksum())
	for number := range 40 {
		if number == 20 {
			s.give(s.a("creature"), "regeneration") // its rolls show that the count of spawns was kept
		}
		uses := s.round(number, ticks)
		sheets := fnv.New64a()
		sheets.Write([]byte(s.sheets()))
		fmt.Fprintf(&text, "round %d uses %s checksum %016x sheets %016x\n", number, uses, s.Checksum(), sheets.Sum64())
	}
	return text.String() + s.sheets()
}

// midfightLoaders has, by the name of each golden save, how a game takes it up.
func midfightLoaders() map[string]func(s skirmish, save []byte) {
	return map[string]func(skirmish, []byte){
		"snapshot-v2.bin": func(s skirmish, save []byte) {
			_, err := s.LoadSnapshot(bytes.NewReader(save))
			require.NoError(s.t, err)
		},
		"export-v2.bin": func(s skirmish, save []byte) {
			require.NoError(s.t, s.Seed(5))
			s.a("creature")
			s.tick(4321 * time.Millisecond)
			_, err := s.Import(bytes.NewReader(save))
			require.NoError(s.t, err)
		},
		"bases-v1.json": func(s skirmish, save []byte) {
			require.NoError(s.t, s.Seed(6))
			ann, bo := s.named("ann", "leader"), s.named("bo", "creature")
			cy, orc := s.named("cy", "creature"), s.named("orc", "leader")
			result, err := s.LoadBases(bytes.NewReader(save))
			require.NoError(s.t, err)
			require.Equal(s.t, []string{"ann", "bo", "cy", "orc"}, result.Restored)
			s.link(ann, "Party", bo, cy)
			s.link(orc, "Foes", ann, bo, cy)
			for _, hero := range []gauge.Attributes{ann, bo, cy} {
				s.link(hero, "Foes", orc)
			}
			for _, a := range s.Entities() {
				s.give(a, "fighting")
				s.give(a, "regeneration")
			}
		},
	}
}

func TestASaveFromMidFightPlaysOnWithTheBitsOfTheReleaseThatWroteIt(t *testing.T) {
	for name, load := range midfightLoaders() {
		t.Run(name, func(t *testing.T) {
			save, want := golden(t, "midfight/"+name), string(golden(t, "midfight/"+name+".txt"))

			s := newSkirmish(t)
			load(s, save)
			require.Equal(t, want, s.transcript(time.Second))

			s = newSkirmish(t)
			load(s, save)
			s.OnRun(func(gauge.Run) {})
			require.Equal(t, want, s.transcript(17*time.Millisecond, 600*time.Millisecond, 383*time.Millisecond), "with a log and other ticks")

			s, again := newSkirmish(t), newSkirmish(t)
			load(s, save)
			_, err := again.LoadSnapshot(bytes.NewReader(snapshot(s.world)))
			require.NoError(t, err)
			require.Equal(t, want, again.transcript(time.Second), "saved again in the present format")
		})
	}
}
