package lint

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archegauge/arche-gauge/internal/authoring/rulefile"
)

func check(text string) Result {
	return Check(rulefile.Read(rulefile.Reader("f", strings.NewReader(text))))
}

// expectOneWarning checks each text, after a prefix, against the pattern of its only warning.
func expectOneWarning(t *testing.T, prefix string, cases map[string]string) {
	for text, want := range cases {
		result := check(prefix + text)
		assert.Empty(t, result.Unusable, text)
		assert.Empty(t, result.Refused, text)
		if assert.Len(t, result.Warnings, 1, text) {
			assert.Regexp(t, "^"+want, result.Warnings[0].Error())
		}
	}
}

func TestEachLikelyMistakeGetsOneWarning(t *testing.T) {
	const hero = "templates: {hero: {attributes: {Health: 1, Speed: 1}}}\n"
	expectOneWarning(t, "", map[string]string{
		hero + "instants: {i: Helth@foe -= 1}":                                                              `f:2:15: no template defines "Helth".*did you mean Health`,
		hero + "instants: {i: Gold += 1}":                                                                   `f:2:15: no template defines "Gold" and no formula reads it`,
		hero + "script: [spawn h hero, expect h Helth is 0]":                                                `f:2:33: nothing defines "Helth"`,
		"tags: [HOT, {FIRE: HOT}, {STEAM: HOT}]\ntemplates: {t: {attributes: {A: 'B{FIRE}', B: 1}}}":        `f:1:27: tag STEAM is unused`,
		hero + "effects: {e: {stacking: stack, modifiers: Speed += 1}}":                                     `f:2:25: e: .*\$stacks`,
		"templates: {t: {attributes: {A: B, B: C, C: A}}, u: {extends: t}}\nscript: [spawn x t, print x A]": `f:1:30: t: cycle .*A -> .*B -> .*C -> .*A`,
		"tags: X\ntemplates: {t: {attributes: {A: 1}, modifiers: 'A{X} += A{*}'}}":                          `f:2:30: t: cycle`,
		hero + "effects: {e: {requires: 0, modifiers: Speed += Speed * Health@caster}}":                     `f:2:39: e: cycle`,
		"templates: {t: {attributes: {A: A@Next}}}\nscript: [spawn x t, link x Next x, print x A]":          `f:2:36: .*cycle`,
		"templates: {t: {attributes: {A: {min: 5, max: 3}}}}":                                               `f:1:39: A: min is above max`,
		hero + "instants: {i: 'Health -= max(Speed * 0,5, 1)'}":                                             `f:2:38: 0,5 is read as two arguments; write 0\.5 `,
		hero + "script: [spawn h hero, link h Wielder h, print h Speed@Weilder]":                            `f:2:50: no script links or gives "Weilder" \(did you mean Wielder`,
		hero + "effects: {burn: {}}\nscript: [spawn h hero, remove h brun]":                                 `f:3:33: no source, effect or label is called "brun" \(did you mean burn`,
		hero + "effects: {e: {clock: turn}}\nscript: [spawn h hero, advance h trun 1]":                      `f:3:34: no effect counts the clock "trun" \(did you mean turn`,
		"effects: {e: {rank: 2}}":                              `f:1:21: e: rank does nothing without stacking: strongest`,
		"effects: {e: {max_stacks: 2, stacking: refresh}}":     `f:1:27: e: max_stacks does nothing`,
		"effects: {e: {restart_period: true}}":                 `f:1:31: e: restart_period does nothing`,
		"effects: {e: {stacking: strongest}}":                  `f:1:25: e: .*no rank`,
		"templates: {t: {attributes: {A: {base: 5, max: 3}}}}": `f:1:30: t: A: `,
	})
}

func TestSoundRulesGetNoWarning(t *testing.T) {
	assert.Equal(t, Result{}, check(`
tags: [FIRE, CRIT]
curves: {c: {kind: step, points: [[0, 1]]}}
templates:
  t:
    attributes:
      Damage: {parts: [added], formula: added * c(Level) + Rage + base(Damage)}
    modifiers: ["Damage.added{FIRE} += 1", Rage += 1]
effects:
  e: {stacking: stack, on_apply: Level += snapshot($stacks)}
script: |
  spawn x t
  base x Level 1
  do x {CRIT}: Level += 1
  expect x max(1,2,3) + min(Level@Pet,1) is 3
  expect x max(Level, 1, 5) + clamp(1, 0, 2) is 6
  remove x nothing
  expect x Level is 99
  ! expect x Level is 2
  ! add x s: Typo += Nothing +
`))
}

func TestOnlyTheFirstRefusalIsListed(t *testing.T) {
	result := check("script: |\n  tick\n  spawn a nothing\n  print a 1")
	require.Len(t, result.Refused, 1)
	assert.Equal(t, 3, result.Refused[0].Line)
}
