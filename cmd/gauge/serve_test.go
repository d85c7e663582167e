package main

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServeRunsUntilItIsStopped(t *testing.T) {
	inFolderWith(t, "orc.yaml", "templates: {orc: {attributes: {Level: 2}}}")
	for flag, writable := range map[string]string{"--host=studio.test": "true", "--read-only": "false"} {
		printed, stdout := io.Pipe()
		command := serveCommand(newApp(strings.NewReader(""), stdout, io.Discard))
		assert.Equal(t, "127.0.0.1:7070", command.Flag("listen").DefValue)
		command.SetArgs([]string{"orc.yaml", "--listen=127.0.0.1:0", flag})
		ctx, stop := context.WithCancel(t.Context())
		done := make(chan error, 1)
		go func() { done <- command.ExecuteContext(ctx); stdout.Close() }()
		line, err := bufio.NewReader(printed).ReadString('\n')
		require.NoError(t, err)
		require.Regexp(t, `^Open http://127\.0\.0\.1:\d+/\n$`, line)

		request, err := http.NewRequest("GET", strings.Fields(line)[1]+"?op=frame&owner=orc", nil)
		require.NoError(t, err)
		request.Host, _ = strings.CutPrefix(flag, "--host=")
		if request.Host == flag {
			request.Host = "localhost"
		}
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		body, err := io.ReadAll(response.Body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Contains(t, string(body), `{"name":"Level","value":2,"base":2}`)
		assert.Contains(t, string(body), `"writable":`+writable)
		stop()
		assert.NoError(t, <-done)
	}
}

func TestServeRefusesWhatItCannotUse(t *testing.T) {
	inFolderWith(t, "orc.yaml", "")
	for args, want := range map[string]string{
		"-":                               `cannot watch "-" for saves`,
		"gone.yaml --listen=127.0.0.1:0":  "gone.yaml:1:1: error: cannot read the file",
		"orc.yaml --listen=127.0.0.1:1e9": "choose another address with --listen",
	} {
		got := invoke("", strings.Fields("serve "+args)...)
		assert.Equal(t, 2, got.code, args)
		assert.Contains(t, got.stderr, want)
		assert.Empty(t, got.stdout)
	}
}
