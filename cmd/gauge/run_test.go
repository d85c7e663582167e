package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestKeepGoingListsEveryFailedExpectButStopsAtARefusal(t *testing.T) {
	const file = "script: |\n  spawn a\n  expect a 1 is 2\n  print a 7\n  ! expect a 1 is 1\n  expect a 3 is 3\n"
	const failures = "stdin:3:3: error: expect failed: 1 of a is 1, not 2\nstdin:5:3: error: this should have been refused, but it succeeded: expect a 1 is 1\n"
	assert.Equal(t, outcome{1, "7\n", failures}, invoke(file, "run", "--keep-going", "-"))
	assert.Equal(t, outcome{1, "7\n", failures + "stdin:7:11: error: unknown entity \"b\"\n"}, invoke(file+"  despawn b\n  print a 8", "run", "--keep-going", "-"))
}

func TestTheLogIsATreeInStepWithThePrints(t *testing.T) {
	got := invoke(`
tags: FIRE
templates:
  unit:
    attributes: {Health: {base: 50, min: 0}, Mana: 9}
    triggers: [{becomes: Health <= 0, do: Deaths += 1}]
instants:
  take: Health -= $amount
effects:
  ward: {triggers: [{before: take, do: [$amount -= 3, end]}]}
  burn: {duration: 2s, every: 1500ms, do: 'do self take{FIRE} $amount=20'}
abilities:
  bolt: {cost: {Mana: 4}, cast: 1s, do: ['do victim take attacker=self $amount=roll(40, 40)', apply victim burn]}
script: |
  spawn a unit
  spawn b unit
  apply b ward
  use a bolt victim=b
  print a Mana
  tick 5s
  do a friend=b: Mana@friend += 1
`[1:], "run", "--log", "-")
	assert.Equal(t, outcome{0, `
0s      b: gains ward
0s      a: uses bolt victim=b
        | Mana -= 4: 9 -> 5
5
1s      a: bolt lands victim=b
        | rolled roll(40, 40) = 40
          b: take attacker=a
          | $amount = 37
          | Health -= 37: 50 -> 13
            b: ward fires (before take)
            | $amount = 37
              b: loses ward
          b: gains burn
2.5s    b: burn ticks
          b: take{FIRE}
          | $amount = 20
          | Health -= 20: 13 -> 0, clamped from -7
2.5s    b: unit fires (becomes Health <= 0)
        | Deaths += 1: 0 -> 1
3s      b: loses burn
5s      a: do friend=b
        | Mana of b += 1: 9 -> 10
`[1:], ""}, got)
}

func TestTheLogTellsOfRefusalsAndNames(t *testing.T) {
	inFolderWith(t, "beasts.csv", "id,Element\nimp,fire\n", "rules.yaml", `
tables: {beasts.csv: {rows: templates, enums: {Element: Type}}}
effects:
  curse: {}
  ward: {triggers: [{name: shrug, before: apply curse, do: [refuse, Last = Type.fire]}]}
abilities:
  roar: {cooldown: 1s}
script: [spawn a imp, apply a ward, "do a: use self roar times 4; apply self curse"]
`)
	assert.Equal(t, outcome{0, `
0s      a: gains ward
0s      a: do
          a: uses roar
          a: roar lands
          a: cannot use roar
          | no charge is left (and 2 more times)
          a: shrug fires (ward, before apply curse)
          | Last = Type.fire: 0 -> Type.fire
          a: does not gain curse
          | cancelled by a trigger
`[1:], ""}, invoke("", "run", "--log", "rules.yaml"))
}

func TestTheLogChangesNoResult(t *testing.T) {
	paths, err := filepath.Glob("../../scenarios/*.yaml")
	require.NoError(t, err)
	logLine := regexp.MustCompile(`(?m)^([\d.]+s +| {8,}(\| |\S+: )).*\n`)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		plain, logged := invoke(string(data), "run", "-"), invoke(string(data), "run", "--log", "-")
		logged.stdout = logLine.ReplaceAllString(logged.stdout, "")
		assert.Equal(t, plain, logged, path)
	}
}
