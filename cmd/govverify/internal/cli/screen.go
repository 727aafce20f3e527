package cli

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// A screen is a stream, which may be a terminal.
type screen struct {
	out        io.Writer
	isTerminal bool
	// width is 0 off a terminal, and on one that does not tell its size.
	width int
}

func screenOf(stream io.Writer) screen {
	s := screen{out: stream}
	if file, ok := stream.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		s.isTerminal = true
		s.width, _, _ = term.GetSize(int(file.Fd()))
	}
	return s
}

// show says where a run of the benchmark is. On a terminal it draws one line again and again;
// elsewhere each scenario has a line, so that a log shows where a run hung.
func (s screen) show(text string) {
	if s.isTerminal {
		s.draw(text)
	} else {
		fmt.Fprintln(s.out, printable(text))
	}
}

// draw does nothing off a terminal.
func (s screen) draw(text string) {
	if s.width > 0 {
		text = fmt.Sprintf("%.*s", s.width-1, text)
	}
	if s.isTerminal {
		fmt.Fprint(s.out, clearLine+printable(text))
	}
}

func (s screen) erase() { s.draw("") }
