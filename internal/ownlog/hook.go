package ownlog

import (
	"strings"
	"time"
)

// An Event says what a line of a hook's log tells of.
type Event string

// The clients' events, and then the two that are govverify's own.
const (
	PreToolUse         Event = "PreToolUse"
	PermissionRequest  Event = "PermissionRequest"
	PermissionDenied   Event = "PermissionDenied"
	PostToolUse        Event = "PostToolUse"
	PostToolUseFailure Event = "PostToolUseFailure"
	Transcript         Event = "transcript" // The client's transcript has this decision.
	Unfinished         Event = "unfinished" // A hook was asked, and its answer was not logged.
)

// The clients.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
)

// The decisions.
const (
	NoObjection = "no_objection"
	Allow       = "allow"
	Ask         = "ask"
	Deny        = "deny"
)

// An Entry is one line of a hook's log. The schema "hook" describes each field.
type Entry struct {
	Event     Event  `json:"govverify_hook"`
	Previous  string `json:"previous_sha256,omitempty"`
	Checksum  string `json:"own_sha256,omitempty"`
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

	InputHash     string   `json:"input_sha256,omitempty"`
	ArgumentsHash string   `json:"arguments_hash,omitempty"`
	OtherHashes   []string `json:"other_hashes,omitempty"`
}

// A mark is a file beside a hook's log, whose one line is an Unfinished entry. Its name says
// as much too, since a full disk has no room for the line.
const (
	markPrefix = "unfinished-hook-"
	markTime   = "20060102T150405Z"
)

// MarkName returns the name of a mark. The suffix tells the marks of one second apart.
func MarkName(at time.Time, suffix string) string {
	return markPrefix + at.UTC().Format(markTime) + "-" + suffix + ".jsonl"
}

// MarkTime returns a time by which a mark had been set, and reports whether the name is that of one.
func MarkTime(name string) (time.Time, bool) {
	rest, isMark := strings.CutPrefix(name, markPrefix)
	stamp, _, _ := strings.Cut(rest, "-")
	at, err := time.Parse(markTime, stamp)
	return at.Add(time.Second), isMark && err == nil
}
