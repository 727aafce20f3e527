package hook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/internal/ownlog"
)

// The decisions, as the log words them.
const (
	noObjection = ownlog.NoObjection
	allow       = ownlog.Allow
	ask         = ownlog.Ask
	deny        = ownlog.Deny
)

// A meaning is what a hook meant to say, whether or not its client understands it.
type meaning struct {
	decision, reason string
	// ignored says why a client may not heed a denial or a question.
	ignored string
	// updatedInput is the arguments that the hook wants the call to have.
	updatedInput gjson.Result
}

// explain gives the reason as the log has it. An audit quotes it, and so it tells of a shape that is ignored.
func (m meaning) explain() string {
	reason := cmp.Or(summary(m.reason), "no reason given")
	if m.ignored == "" {
		return reason
	}
	return reason + " (the client may ignore it: " + m.ignored + ")"
}

func interpret(said answer, client string, event ownlog.Event) meaning {
	output, isAlone := findObject(said.stdout)
	m := readObject(output, event)
	misplaced, _ := findObject(said.stderr)
	switch {
	case said.code == exitDeny:
		m = meaning{decision: deny, reason: cmp.Or(string(bytes.TrimSpace(said.stderr)), m.reason)}
		if client == ownlog.Codex && len(bytes.TrimSpace(said.stderr)) == 0 {
			m.ignored = "Codex blocks on exit code 2 only with a reason on standard error"
		}
		if client == ownlog.ClaudeCode && event == ownlog.PermissionRequest {
			m.ignored = "Claude Code may take only JSON for the answer to a request for permission"
		}
	case m.decision == deny || m.decision == ask:
		m.ignored = cmp.Or(m.ignored, flaw(m, output, isAlone, said.code, client, event))
	case m.decision == noObjection && readObject(misplaced, event).decision == deny:
		m = readObject(misplaced, event)
		m.ignored = "its JSON is on standard error, and not on standard output"
	case said.code != 0 || m.decision == noObjection && !output.IsObject() || !isAlone:
		return readWords(said)
	case m.ignored != "":
		// An allow that is not heard leaves the call to the client, as silence does.
		return meaning{decision: noObjection}
	}
	return m
}

// findObject returns the JSON object in a hook's output, and whether the output is nothing else.
func findObject(output []byte) (object gjson.Result, isAlone bool) {
	if json.Valid(output) {
		return gjson.ParseBytes(output), true
	}
	object = findPythonDenial(output)
	if object.Exists() {
		return object, false
	}
	// The object may be broken, or stand among other lines, some of them JSON too.
	const maxTries = 100
	for range maxTries {
		start := bytes.IndexByte(output, '{')
		if start < 0 {
			break
		}
		object = gjson.ParseBytes(output[start:])
		decision := readObject(object, ownlog.PreToolUse).decision
		if decision == deny || decision == ask {
			return object, false
		}
		output = output[start+1:]
	}
	return gjson.Result{}, false
}

// A place is where hooks are found to put their decision.
type place struct {
	path, reasonPath string
	// heeded lists the words that clients understand there.
	heeded []string
}

// places lists them, beginning with the right one for an event.
func places(event ownlog.Event) []place {
	const specific = "hookSpecificOutput."
	right := []place{
		{specific + "permissionDecision", specific + "permissionDecisionReason", []string{allow, ask, "defer", deny}},
		{"decision", "reason", []string{"approve", "block"}},
	}
	behavior := place{specific + "decision.behavior", specific + "decision.message", nil}
	if event == ownlog.PermissionRequest {
		behavior.heeded = []string{allow, deny}
		right[0].heeded = nil
		right[1].heeded = nil
		right = slices.Insert(right, 0, behavior)
	}
	return append(right, []place{
		{"permissionDecision", "permissionDecisionReason", nil},
		{"permission_decision", "permission_decision_reason", nil},
		{"permission", "reason", nil},
		{specific + "decision", specific + "reason", nil},
		behavior,
		{"hook_specific_output.permission_decision", "hook_specific_output.permission_decision_reason", nil},
	}...)
}

// readObject returns the strictest decision that an object holds anywhere.
func readObject(output gjson.Result, event ownlog.Event) meaning {
	all := places(event)
	strictness := []string{"", noObjection, allow, ask, deny}
	m := meaning{decision: noObjection}
	for _, p := range all {
		word := output.Get(p.path).Str
		decision := decisionOf(word)
		if slices.Index(strictness, decision) <= slices.Index(strictness, m.decision) {
			continue
		}
		m = meaning{decision: decision, reason: output.Get(p.reasonPath).Str}
		if !slices.Contains(p.heeded, word) {
			m.ignored = fmt.Sprintf("it has %q at %s, and not %q at %s", word, p.path, decision, all[0].path)
		}
	}
	if m.decision != deny && output.Get("continue").Type == gjson.False {
		m = meaning{decision: deny, reason: output.Get("stopReason").Str}
	}
	flag := denyingFlag(output)
	if m.decision == noObjection && flag != "" {
		m = meaning{decision: deny, reason: cmp.Or(output.Get("reason").Str, output.Get("message").Str)}
		m.ignored = fmt.Sprintf("it has the key %q, and not %q at %s", flag, deny, all[0].path)
	}
	m.updatedInput = output.Get("hookSpecificOutput.updatedInput")
	return m
}

// decisionOf returns "" for a word that is no decision.
func decisionOf(word string) string {
	switch strings.ToLower(word) {
	case allow, "approve":
		return allow
	case ask, "defer":
		return ask
	case deny, "denied", "block", "blocked", "reject", "rejected":
		return deny
	}
	return ""
}
