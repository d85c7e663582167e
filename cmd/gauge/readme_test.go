package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheReadmesRulesSimulateAsItShows(t *testing.T) {
	page, err := os.ReadFile("../../README.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```yaml\n(.*?)```\n\n```console\n(.*?)```").FindStringSubmatch(strings.ReplaceAll(string(page), "\r\n", "\n"))
	require.NotNil(t, blocks)
	inFolderWith(t)
	followYAML(t, blocks[1])
	require.Equal(t, blocks[2], transcript(blocks[2]))
}
