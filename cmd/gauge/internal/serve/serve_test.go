package serve

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/archegauge/arche-gauge/gauge"
	"github.com/archegauge/arche-gauge/internal/authoring/document"
	"github.com/archegauge/arche-gauge/internal/authoring/inspector"
)

// A desk is a server on one file in a folder of its own.
type desk struct {
	*Server
	t    *testing.T
	text string
	said []string
}

func camp(t *testing.T) string {
	data, err := os.ReadFile("testdata/camp.yaml")
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func newDesk(t *testing.T, text string) *desk {
	t.Chdir(t.TempDir())
	d := &desk{t: t, text: text}
	d.edit()
	return d.start()
}

// newArena serves a copy of the example's files.
func newArena(t *testing.T) *desk {
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS("../../../../examples/arena/rules")))
	t.Chdir(folder)
	return (&desk{t: t}).start()
}

func (d *desk) start() *desk {
	var err error
	d.Server, err = New(Config{
		Patterns: []string{"*.yaml"}, Writable: true,
		Log:     func(message string) { d.said = append(d.said, message) },
		Problem: func(p document.Problem, _ bool) { d.said = append(d.said, p.Error()) },
	})
	require.NoError(d.t, err)
	return d
}

// edit makes replacements, and saves as many editors do: by renaming a new file over the old.
func (d *desk) edit(oldAndNew ...string) {
	d.text = strings.NewReplacer(oldAndNew...).Replace(d.text)
	require.NoError(d.t, os.WriteFile("camp.tmp", []byte(d.text), 0o600))
	require.NoError(d.t, os.Rename("camp.tmp", "camp.yaml"))
}

// settle polls until a save is taken, and returns what the server said.
func (d *desk) settle() []string {
	d.said = nil
	for range 3 {
		d.poll()
		d.tick(0)
	}
	return d.said
}

func (d *desk) entity(owner string) gauge.Attributes {
	a, ok := d.world.engine().ByOwner(owner)
	require.True(d.t, ok, owner)
	return a
}

func TestAHotReloadKeepsWhatHappenedAndMovesUntouchedBases(t *testing.T) {
	d := newDesk(t, camp(t))
	assert.Empty(t, d.said)
	ada, troll := d.entity("ada"), d.entity("troll")
	require.NoError(t, ada.SetBaseByName("Strength", 50))
	d.tick(2 * time.Second)

	d.edit("Strength: 20", "Strength: 30", "Agility * 2", "Agility * 3")
	assert.Equal(t, []string{"reloaded"}, d.settle())
	assert.Equal(t, 47.0, ada.GetByName("Armor"))
	assert.Equal(t, 56.0, ada.GetByName("Strength"))
	assert.Equal(t, 38*time.Second, ada.Effects()[0].Left)
	assert.Equal(t, 30.0, troll.GetByName("Strength"))
	assert.Equal(t, 360.0, troll.GetByName("Health"), "an untouched pool is still full")
}

func TestWhatAHotReloadCannotShowStartsAfresh(t *testing.T) {
	for name, edit := range map[string][]string{
		"a tag's meaning":    {"FIRE: [ELEMENTAL]", "FIRE: [PHYSICAL]"},
		"the script":         {"Strength += 6", "Strength += 7"},
		"an effect's going":  {"  battle_cry:", "  war_cry:"},
		"a template's going": {"  sword:", "  axe:"},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, camp(t))
			require.NoError(t, d.entity("troll").SetBaseByName("Level", 9))
			d.edit(edit...)
			assert.Contains(t, d.settle()[0], "reloaded, and started afresh: ")
			assert.Equal(t, 5.0, d.entity("troll").GetByName("Level"))
		})
	}
}

func TestTheArenaRunsWithoutAWarning(t *testing.T) {
	d := newArena(t)
	d.tick(time.Minute)
	assert.Empty(t, d.shown())
	assert.Empty(t, d.errors)
	assert.Positive(t, d.entity("ada").GetByName("Vitality"))
}

func TestErrorsKeepTheLastGoodRules(t *testing.T) {
	d := newDesk(t, camp(t))
	ada := d.entity("ada")
	d.edit("Agility * 2", "Agility * 3", "Damage{FIRE}", "Damage{FIER}")
	assert.Len(t, d.settle(), 2)
	assert.Equal(t, []inspector.Notice{{
		File: "camp.yaml", Line: 24, Column: 16, Message: `sword: Damage: unknown tag "FIER" (did you mean FIRE?)`,
		Before: "      - Damage{", After: "FIER} += 10",
	}}, d.errors)
	assert.Equal(t, 33.0, ada.GetByName("Armor"))

	require.NoError(t, os.Remove("camp.yaml"))
	assert.Contains(t, d.settle()[1], "cannot read the file")

	d.edit("FIER", "FIRE")
	assert.Equal(t, []string{"reloaded"}, d.settle())
	assert.Empty(t, d.errors)
	assert.Equal(t, 47.0, ada.GetByName("Armor"))
}

func TestASaveCaughtHalfwayIsNotLoaded(t *testing.T) {
	d := newDesk(t, camp(t))
	require.NoError(t, os.Truncate("camp.yaml", 0))
	d.poll()
	require.NoError(t, os.WriteFile("camp.yaml", []byte(d.text), 0o600))
	assert.Empty(t, d.settle())
	assert.Len(t, d.world.engine().Entities(), 5)
}

func TestWithoutEntitiesThereIsOneOfEachTemplate(t *testing.T) {
	d := newDesk(t, "templates: {orc: {attributes: {Level: 2}}}")
	assert.Equal(t, 2.0, d.entity("orc").GetByName("Level"))
	require.NoError(t, os.WriteFile("more.yaml", []byte("templates: {elf: {extends: orc}}"), 0o600))
	d.settle()
	assert.Equal(t, 2.0, d.entity("elf").GetByName("Level"))
}

func TestAScriptThatSpawnsLaterIsNotGivenOneOfEachTemplate(t *testing.T) {
	d := newDesk(t, "templates: {orc: {}}\nscript: [tick 1s, spawn a orc]")
	d.tick(time.Second)
	assert.Equal(t, []string{"a"}, d.world.runner.Names())
}

func TestFilesThatStartWithErrorsLoadOnceMended(t *testing.T) {
	text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("templates:\r\n  órc: {strikt: true}\r\n")
	require.NoError(t, err)
	d := newDesk(t, text)
	require.Len(t, d.errors, 1)
	assert.Equal(t, []string{"  órc: {", "strikt: true}"}, []string{d.errors[0].Before, d.errors[0].After})
	d.edit("k", "c")
	d.settle()
	assert.Empty(t, d.errors)
	assert.True(t, d.entity("órc").Alive())
}

func TestAScriptGoesOnPastAFailureAndWarnsUntilItHolds(t *testing.T) {
	d := newDesk(t, "templates: {orc: {attributes: {Level: 2}}}\nscript: [spawn a orc, expect a Level is 3, spawn b orc]")
	require.Len(t, d.said, 1)
	assert.Contains(t, d.said[0], "camp.yaml:2:23: expect failed")
	assert.True(t, d.entity("b").Alive())
	d.edit("Level: 2", "Level: 3")
	d.settle()
	assert.Empty(t, d.warnings)
}
