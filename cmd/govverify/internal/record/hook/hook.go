// Package hook runs a coding agent's hook, and logs what it meant. It knows the
// events and the answers of Claude Code and Codex.
//
// The client hears the hook's own output and exit code, whether or not the log
// can be written. A PreToolUse event is logged as a decision, and a PostToolUse
// event or its failure as a receipt. Any other event only passes through.
package hook

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"

	"github.com/govverify/govverify/cmd/govverify/internal/record/child"
)

const (
	// maxEvent bounds what is kept of an event. The hook gets all of it.
	maxEvent = 64 << 20
	// maxAnswer bounds what is kept of each of the hook's outputs. The client gets all of them.
	maxAnswer = 16 << 20
)

// The exit code by which a hook denies, and those that a shell gives for one that it cannot start.
const (
	exitDeny          = 2
	exitNotExecutable = 126
	exitNotFound      = 127
)

// A Hook is a command that a client runs for an event.
type Hook struct {
	// Log is a file to append to, or a folder to keep hook.jsonl in.
	Log string
	// Command may be empty, for a hook that only logs.
	Command        []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run returns the exit code that the client is to hear.
func (h Hook) Run(ctx context.Context) int {
	var input []byte
	var err error
	isRead := make(chan struct{})
	go func() {
		input, err = io.ReadAll(io.LimitReader(h.Stdin, maxEvent))
		close(isRead)
	}()
	select {
	case <-isRead:
	case <-ctx.Done():
		return child.Interrupted
	}
	said := h.ask(ctx, io.MultiReader(bytes.NewReader(input), h.Stdin))
	entry, entryErr := newEntry(input, h.Command, said)
	if entry != nil {
		entryErr = entry.appendTo(h.Log)
	}
	// With this code, standard error is the reason for the denial, and Codex blocks only if there is one.
	if said.code == exitDeny {
		return said.code
	}
	if err := errors.Join(err, entryErr); err != nil {
		fmt.Fprintf(h.Stderr, "govverify: warning: the event was not logged: %v\n", err)
	}
	if entry != nil && entry.Ignored != "" {
		fmt.Fprintf(h.Stderr, "govverify: warning: the client may ignore this %s: %s\n", entry.Decision, entry.Ignored)
	}
	return said.code
}

// An answer is what a hook said.
type answer struct {
	code           int
	stdout, stderr []byte
}

func (h Hook) ask(ctx context.Context, input io.Reader) answer {
	if len(h.Command) == 0 {
		return answer{}
	}
	var stdout, stderr head
	code, err := child.Program{
		Command: h.Command,
		// A hook need not read its input.
		Feed:   func(w io.Writer) { _, _ = io.Copy(w, input) },
		Stdout: io.MultiWriter(&stdout, h.Stdout),
		Stderr: io.MultiWriter(&stderr, h.Stderr),
	}.Run(ctx)
	if err == nil {
		return answer{code: code, stdout: stdout, stderr: stderr}
	}
	fmt.Fprintf(h.Stderr, "govverify: the hook did not start: %v\n", err)
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return answer{code: exitNotFound}
	}
	return answer{code: exitNotExecutable}
}

// A head keeps the first maxAnswer bytes that it is written.
type head []byte

func (h *head) Write(piece []byte) (int, error) {
	*h = append(*h, piece[:min(len(piece), maxAnswer-len(*h))]...)
	return len(piece), nil
}
