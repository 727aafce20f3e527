package hook

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/internal/ownlog"
	"github.com/govverify/govverify/verify/logline"
)

// maxReason bounds the hook's words in the log.
const maxReason = 200

// An event is what a client tells a hook.
type event struct {
	gjson.Result
	name   ownlog.Event
	client string
}

func parseEvent(input []byte) (event, error) {
	// PowerShell may pass the event on with a byte order mark, in UTF-8 or UTF-16.
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), input)
	e := event{Result: gjson.ParseBytes(text), client: ownlog.ClaudeCode}
	if err != nil || !e.IsObject() {
		return event{client: ownlog.ClaudeCode}, errors.New("standard input is not a hook's event in JSON")
	}
	e.name = cmp.Or(ownlog.Event(e.Get("hook_event_name").Str), ownlog.PreToolUse)
	if e.Get("turn_id").Exists() {
		e.client = ownlog.Codex
	}
	return e, nil
}

// isQuestion reports whether a hook's answer to the event can stop a call.
func (e event) isQuestion() bool {
	return e.name == ownlog.PreToolUse || e.name == ownlog.PermissionRequest
}

// entry returns what every line about the event says.
func (e event) entry() ownlog.Entry {
	return ownlog.Entry{
		Event:     e.name,
		Timestamp: time.Now().UTC().Format(ownlog.TimeLayout),
		RequestID: e.Get("tool_use_id").Str,
		Session:   e.Get("session_id").Str,
		Client:    e.client,
		Tool:      e.Get("tool_name").Str,
	}
}

// newEntry returns nil for an event that tells of no call.
func newEntry(e event, command []string, said answer) *ownlog.Entry {
	entry := e.entry()
	arguments := e.Get("tool_input")
	switch e.name {
	case ownlog.PreToolUse, ownlog.PermissionRequest:
		m := interpret(said, e.client, e.name)
		entry.Source = sourceOf(command)
		entry.Decision = m.decision
		entry.Reason = m.explain()
		entry.Ignored = m.ignored
		if m.updatedInput.IsObject() {
			arguments = m.updatedInput
		}
		entry.InputHash = hashInput(entry.Tool, arguments)
		if e.name == ownlog.PermissionRequest && m.decision == ask {
			entry.Decision = noObjection // The user is being asked already.
		}
		// Only a hook that judged the arguments before the call vouches for them. Another may rewrite them.
		if len(command) == 0 || e.name == ownlog.PermissionRequest && m.decision != deny {
			return &entry
		}
	case ownlog.PermissionDenied:
		entry.Source = clientSource
		entry.Decision = deny
		entry.Reason = cmp.Or(summary(e.Get("reason").Str), "refused")
		return &entry
	case ownlog.PostToolUse:
		entry.Invoked = true
		entry.Status = "success"
	case ownlog.PostToolUseFailure:
		entry.Invoked = true
		entry.Status = "error"
	default:
		return nil
	}
	// Without a hash, the arguments are not compared; the call is logged all the same.
	entry.ArgumentsHash, entry.OtherHashes, _ = chain.HashArguments([]byte(arguments.Raw))
	return &entry
}

// hashInput returns the digest by which a request for permission finds its call, or "" if there is none.
// Of a shell's input only the command counts, since Codex adds a description when it asks.
func hashInput(tool string, input gjson.Result) string {
	if command := input.Get("command"); command.Exists() && !strings.HasPrefix(tool, "mcp__") {
		input = command
	}
	text, err := chain.Canonical([]byte(input.Raw))
	if err != nil {
		return ""
	}
	return chain.Digest(text)
}

// sourceOf names a command by its program and a digest, since its arguments may hold a key.
func sourceOf(command []string) string {
	if len(command) == 0 {
		return "none"
	}
	return filepath.Base(command[0]) + "-" + chain.Digest([]byte(strings.Join(command, "\x00")))[:12]
}

// summary returns the first line of a hook's words, with any secret masked.
func summary(words string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(words), "\n")
	if line == "" {
		return "" // Most hooks say nothing, and the search for secrets is slow to start.
	}
	line = logline.Mask(strings.TrimSpace(line))
	return strings.ToValidUTF8(line[:min(len(line), maxReason)], "")
}
