package main

import (
	"io"
	"os"
	"runtime"

	"github.com/peterh/liner"
)

// newEditor returns a line editor that takes a pasted tab for a blank. The
// editor takes every tab for a wish to complete, and reads only from os.Stdin,
// so it is shown a pipe there while it starts.
func newEditor() (*liner.State, error) {
	if runtime.GOOS == "windows" {
		return liner.NewLiner(), nil // there it reads the console itself
	}
	filtered, feed, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	terminal := os.Stdin
	os.Stdin = filtered
	editor := liner.NewLiner()
	os.Stdin = terminal
	go func() {
		_, _ = io.Copy(feed, pasteReader{terminal}) // however it ends, the editor sees the end of input
		feed.Close()
	}()
	return editor, nil
}

// A pasteReader turns pasted tabs into blanks. A key that is pressed arrives
// alone, while a tab in a paste arrives together with the text after it.
type pasteReader struct{ terminal io.Reader }

func (p pasteReader) Read(data []byte) (int, error) {
	n, err := p.terminal.Read(data)
	for i, textFollows := n-1, false; i >= 0; i-- {
		if data[i] == '\t' && textFollows {
			data[i] = ' '
		}
		textFollows = textFollows || data[i] >= ' '
	}
	return n, err
}
