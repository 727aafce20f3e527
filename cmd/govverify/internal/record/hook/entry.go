package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/cmd/govverify/internal/record/chain"
	"github.com/govverify/govverify/cmd/govverify/internal/record/logfile"
	"github.com/govverify/govverify/internal/decode"
	"github.com/govverify/govverify/verify"
)

const (
	// patience is how long a hook waits for others to finish their lines.
	patience = 2 * time.Second
	// maxReason bounds the hook's words in the log.
	maxReason = 200
)

// The clients, as the log names them.
const (
	claudeCode = "claude-code"
	codex      = "codex"
)

// An entry is one line of the log. The schema "hook" describes each field.
type entry struct {
	Event     string `json:"govverify_hook"`
	Timestamp string `json:"timestamp"`
	RequestID string `json:"request_id,omitempty"`
	Session   string `json:"session_id,omitempty"`
	Client    string `json:"client"`
	Tool      string `json:"tool,omitempty"`
	// Source tells one hook command from another, so that none lifts another's denial.
	Source   string `json:"source_id,omitempty"`
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason_code,omitempty"`
	Ignored  string `json:"ignored_because,omitempty"`
	Invoked  bool   `json:"invoked,omitempty"`
	Status   string `json:"status,omitempty"`

	ArgumentsHash string   `json:"arguments_hash,omitempty"`
	OtherHashes   []string `json:"other_hashes,omitempty"`
}

// newEntry returns nil for an event that tells of no call.
func newEntry(input []byte, command []string, said answer) (*entry, error) {
	text, err := decode.All(input, 2*int64(len(input)))
	event := gjson.ParseBytes(text)
	if err != nil || !event.IsObject() {
		return nil, errors.New("standard input is not a hook's event in JSON")
	}
	e := &entry{
		Event:     cmp.Or(event.Get("hook_event_name").Str, preToolUse),
		Timestamp: time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"),
		RequestID: event.Get("tool_use_id").Str,
		Session:   event.Get("session_id").Str,
		Client:    claudeCode,
		Tool:      event.Get("tool_name").Str,
	}
	if event.Get("turn_id").Exists() {
		e.Client = codex
	}
	arguments := event.Get("tool_input")
	switch e.Event {
	case preToolUse:
		m := interpret(said, e.Client)
		e.Source = sourceOf(command)
		e.Decision = m.decision
		e.Reason = m.explain()
		e.Ignored = m.ignored
		if m.updatedInput.IsObject() {
			arguments = m.updatedInput
		}
	case "PostToolUse":
		e.Invoked = true
		e.Status = "success"
	case "PostToolUseFailure":
		e.Invoked = true
		e.Status = "error"
	default:
		return nil, nil
	}
	// Without a hash, the arguments are not compared; the call is logged all the same.
	e.ArgumentsHash, e.OtherHashes, _ = chain.HashArguments([]byte(arguments.Raw))
	return e, nil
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
	line = verify.Mask(strings.TrimSpace(line))
	return strings.ToValidUTF8(line[:min(len(line), maxReason)], "")
}

func (e *entry) appendTo(path string) error {
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	path = logfile.Resolve(path, "hook.jsonl")
	if err := verify.CheckAppend(path); err != nil {
		return err
	}
	file, err := logfile.Open(path, patience)
	if err != nil {
		return err
	}
	return errors.Join(file.Append(line), file.Close())
}
