package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func playShard(t *testing.T, job, place string) string {
	t.Helper()
	got := invoke("", strings.Fields("sim --shard "+place+" "+job)...)
	require.Zero(t, got.code, got.stderr)
	return got.stdout
}

func TestMergedShardsAreExactlyTheResultOfOneMachine(t *testing.T) {
	inFolderWith(t,
		"rules.yaml", strings.Replace(skirmish, "spawn b unit,", "spawn b orc, choose aim, spawn gone, despawn gone, print gone X,", 1)+
			"tables: {orcs.csv: {rows: templates, extends: unit}}\nchoices: {aim: {low: [], high: base a Power 5.7}}",
		"orcs.csv", "id,Power\norc,3\n",
		"patch.yaml", "instants: {take: Health -= $amount / 3}")
	const job = "rules.yaml -n 50 --seed 9 --choose aim=high --weigh a:Powr=1 --vary b:Power=1..2 --split tags,targets --against patch.yaml"
	alone := map[string]outcome{}
	for _, format := range []string{"table", "csv", "json", "html"} {
		alone[format] = invoke("", strings.Fields("sim -f "+format+" "+job)...)
		require.Contains(t, alone[format].stderr, "despawned")
	}
	threeOfThree := playShard(t, job, "0/3")
	asPowerShellSavesIt, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(threeOfThree, "\n", "\r\n"))
	require.NoError(t, err)
	others := playShard(t, job, "2/3") + playShard(t, job, "1/3")

	inFolderWith(t, "last.json", asPowerShellSavesIt)
	for format, want := range alone {
		assert.Equal(t, want, invoke(others, "merge", "last.json", "-", "-f", format), format)
	}
}

func TestThereCanBeMoreShardsThanRuns(t *testing.T) {
	inFolderWith(t, "rules.yaml", skirmish)
	var shards string
	for i := range 5 {
		shards += playShard(t, "rules.yaml -n 2", fmt.Sprintf("%d/5", i+1))
	}
	assert.Equal(t, invoke("", "sim", "rules.yaml", "-n", "2"), invoke(shards, "merge", "-"))
}

func TestMergeRefusesShardsThatDoNotMakeOneJob(t *testing.T) {
	inFolderWith(t, "rules.yaml", skirmish)
	first, second := playShard(t, "rules.yaml -n 4", "1/2"), playShard(t, "rules.yaml -n 4", "2/2")
	cases := map[string]string{
		"shards are missing: 2/2": first,
		"shard 1/2 is repeated":   first + second + first,
		"one of 3 shards":         first + playShard(t, "rules.yaml -n 4", "2/3"),
		"other flags":             first + playShard(t, "rules.yaml -n 4 --seed 1", "2/2"),
		"cut short":               first + second[:len(second)/2],
		"damaged":                 first + strings.Replace(second, `"values":[[`, `"values":[[1`, 1),
		"is empty":                "",
		"not the output":          invoke("", "sim", "rules.yaml", "-n", "4", "-f", "json").stdout,
		"has format 2":            strings.Replace(first, `"gauge_shard":1`, `"gauge_shard":2`, 1),
	}
	require.NoError(t, os.WriteFile("rules.yaml", []byte(strings.Replace(skirmish, "Power: 5", "Power: 6", 1)), 0o600))
	cases["its rules.yaml differs"] = first + playShard(t, "rules.yaml -n 4", "2/2")
	for want, shards := range cases {
		got := invoke(shards, "merge", "-")
		assert.Equal(t, outcome{2, "", got.stderr}, got, want)
		assert.Contains(t, got.stderr, want)
	}
}
