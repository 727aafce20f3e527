package harness

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"time"
)

const (
	// maxConsole is how much of the runner's output the evidence keeps.
	maxConsole = 4 << 20
	// maxLastWords bounds the quotation of a benchmark that ended early.
	maxLastWords = 300
	// draining is how long a program that has left the runner's group may hold the console open.
	draining = 200 * time.Millisecond
)

// A console writes what the runner prints to a file. It cuts the output at a limit, and it takes out the paths of this
// machine's folders, because the evidence is passed on.
type console struct {
	// input is the end of the pipe that the runner writes to.
	input, output *os.File
	roots         *strings.Replacer
	done          chan struct{}
	lastLine      string
}

// folders matches the folders of an absolute path.
var folders = regexp.MustCompile(`(^|[\s"'(\[=,]|file://)(/([^\s"'/]+/)+|[A-Za-z]:\\+([^"'\\]+\\+)+)`)

// openConsole appends to a file. Roots has each folder that is to be replaced, and then its replacement.
func openConsole(name string, roots ...string) (*console, error) {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, privateFile)
	if err != nil {
		return nil, err
	}
	c := &console{roots: strings.NewReplacer(roots...), done: make(chan struct{})}
	size, seekErr := file.Seek(0, io.SeekEnd)
	c.output, c.input, err = os.Pipe()
	if err = errors.Join(seekErr, err); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	go func() {
		defer close(c.done)
		defer file.Close()
		c.copy(file, int(size))
	}()
	return c, nil
}

// copy reads to the end even if the file is full, so that the runner never blocks. The console is no evidence of any
// call, so a write that fails is not an error of the run.
func (c *console) copy(file io.Writer, size int) {
	lines := bufio.NewReaderSize(c.output, 64<<10)
	for size < maxConsole {
		line, err := lines.ReadSlice('\n')
		text := folders.ReplaceAllString(c.roots.Replace(string(line)), "$1.../")
		// The buffer's end may lie within a path, so a long line loses all that is near that end or after it.
		if errors.Is(err, bufio.ErrBufferFull) {
			text = text[:len(text)/2] + "...\n"
		}
		for errors.Is(err, bufio.ErrBufferFull) {
			_, err = lines.ReadSlice('\n')
		}
		if words := strings.TrimSpace(text); words != "" {
			c.lastLine = words[:min(len(words), maxLastWords)]
		}
		_, _ = io.WriteString(file, text)
		size += len(text)
		if err != nil {
			return
		}
	}
	_, _ = fmt.Fprintf(file, "\n[govverify keeps only the first %d MiB of the output]\n", maxConsole>>20)
	_, _ = io.Copy(io.Discard, lines)
}

// close waits for the output of programs that have ended, and returns its last line.
func (c *console) close() string {
	// Closing a pipe fails only if it is closed already.
	_ = c.input.Close()
	select {
	case <-c.done:
	case <-time.After(draining):
	}
	_ = c.output.Close()
	<-c.done
	return c.lastLine
}
