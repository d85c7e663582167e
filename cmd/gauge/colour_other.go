//go:build !windows

package main

import "io"

// enableColour reports whether a terminal obeys colour codes. Only Windows has to be asked.
func enableColour(io.Writer) bool { return true }
