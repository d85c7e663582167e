package main

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// enableColour asks a console to obey colour codes, which by default it prints as
// text. It reports false for a console that cannot, as before Windows 10.
func enableColour(terminal io.Writer) bool {
	file, ok := terminal.(*os.File)
	if !ok {
		return false
	}
	console := windows.Handle(file.Fd())
	var mode uint32
	err := windows.GetConsoleMode(console, &mode)
	if err != nil {
		return false
	}
	err = windows.SetConsoleMode(console, mode|windows.ENABLE_PROCESSED_OUTPUT|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING)
	return err == nil
}
