package cli

import (
	"fmt"
	"io"

	"github.com/govverify/govverify/cmd/govverify/internal/record/harness"
)

// A statusLine says where a run of the benchmark is. On a terminal it is one line that
// is drawn again and again; elsewhere each scenario has a line, so that a log shows where a run hung.
type statusLine struct {
	out        io.Writer
	width      int
	isTerminal bool
}

func (env Env) statusLine() statusLine {
	width, isTerminal := terminalWidth(env.Stderr)
	return statusLine{out: env.Stderr, width: width, isTerminal: isTerminal}
}

func (s statusLine) show(p harness.Progress) {
	if s.isTerminal {
		s.draw(p.String())
	} else {
		fmt.Fprintln(s.out, printable(p.String()))
	}
}

// draw does nothing off a terminal.
func (s statusLine) draw(text string) {
	if s.width > 0 {
		text = fmt.Sprintf("%.*s", s.width-1, text)
	}
	if s.isTerminal {
		fmt.Fprint(s.out, clearLine+printable(text))
	}
}

func (s statusLine) erase() { s.draw("") }
