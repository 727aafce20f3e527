// Package hook runs a coding agent's hook, and logs what it meant. It knows the
// events and the answers of Claude Code and Codex.
//
// The client hears the hook's own output and exit code, whether or not the log
// can be written. A hook's answer before a call or at a prompt is logged as a
// decision, and a PostToolUse event or its failure as a receipt. A hook with no
// command also logs the client's own decisions, from its transcript.
//
// While a hook decides, a mark stands beside the log. It is taken away once the
// answer is logged, so a hook that is killed or cannot write leaves a gap.
package hook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"

	"github.com/govverify/govverify/cmd/govverify/internal/record/child"
	"github.com/govverify/govverify/cmd/govverify/internal/record/logfile"
	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/logline"
)

// LogName is the name of the log in a folder.
const LogName = "hook.jsonl"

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
	// CheckLog, unless it is nil, fails for a file that further lines would spoil.
	CheckLog func(path string) error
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
	path := logfile.Resolve(h.Log, LogName)
	e, eventErr := parseEvent(input)
	unfinished := mark{log: path, event: e}
	if len(h.Command) > 0 && e.isQuestion() {
		unfinished.set()
	}
	said := h.ask(ctx, io.MultiReader(bytes.NewReader(input), h.Stdin))
	entry := newEntry(e, h.Command, said)
	logErr := errors.Join(err, eventErr)
	if logErr == nil {
		logErr = h.record(path, e, entry)
	}
	switch {
	case logErr != nil && (entry != nil || eventErr != nil):
		unfinished.set()
	case !said.wasKilled():
		unfinished.clear()
	}
	// With this code, standard error is the reason for the denial, and Codex blocks only if there is one.
	if said.code == exitDeny {
		return said.code
	}
	if logErr != nil {
		h.warnUnlogged(logErr)
	}
	if entry != nil && entry.Ignored != "" {
		fmt.Fprintf(h.Stderr, "govverify: warning: the client may ignore this %s: %s\n", entry.Decision, entry.Ignored)
	}
	return said.code
}

// record logs an event's entry, which may be nil, and what the client's transcripts have added.
func (h Hook) record(path string, e event, entry *ownlog.Entry) error {
	readsTranscripts := len(h.Command) == 0 && e.transcript() != ""
	if entry == nil && !readsTranscripts {
		return nil
	}
	if h.CheckLog != nil {
		if err := h.CheckLog(path); err != nil {
			return err
		}
	}
	l, err := openLog(path)
	if err != nil {
		return err
	}
	if entry != nil {
		err = l.addEvent(*entry)
	}
	if err == nil && readsTranscripts {
		if err := readTranscripts(l, e); err != nil {
			// The rows are read again at the next event, so nothing is lost yet.
			h.warnUnlogged(err)
		}
	}
	return errors.Join(err, l.file.Close())
}

// warnUnlogged tells the user. Clients show standard error only after a failure, so a hook
// that has standard output to itself gives a systemMessage too.
func (h Hook) warnUnlogged(err error) {
	warning := "govverify: warning: the event was not logged: " + logline.Mask(err.Error())
	fmt.Fprintln(h.Stderr, warning)
	if len(h.Command) == 0 {
		_ = json.NewEncoder(h.Stdout).Encode(map[string]string{"systemMessage": warning}) // Nobody else can be told.
	}
}

// An answer is what a hook said.
type answer struct {
	code           int
	stdout, stderr []byte
}

// wasKilled reports whether a signal ended the hook, which may have been about to deny.
func (a answer) wasKilled() bool {
	const lastSignal = 64
	return 128 < a.code && a.code <= 128+lastSignal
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
		// A client reads until the pipe closes, and a denial may come through a slow tee.
		AwaitsOutput: true,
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
