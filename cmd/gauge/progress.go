package main

import (
	"fmt"
	"io"
	"strings"
	"time"
)

// A progressBar redraws one line of a terminal, at most ten times a second.
type progressBar struct {
	terminal io.Writer
	drawn    time.Time
	width    int
}

func (p *progressBar) draw(done, planned int) {
	if time.Since(p.drawn) < 100*time.Millisecond {
		return
	}
	const cells = 30
	full := int(int64(done) * cells / int64(planned))
	line := fmt.Sprintf("[%-*s] %d of %d", cells, strings.Repeat("#", full), done, planned)
	p.drawn, p.width = time.Now(), len(line)
	fmt.Fprint(p.terminal, "\r", line)
}

func (p *progressBar) erase() {
	if p.width > 0 {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
	}
}
