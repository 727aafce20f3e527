package hook

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/govverify/govverify/internal/ownlog"
)

func specific(members string) string {
	return `{"hookSpecificOutput":{"hookEventName":"PreToolUse",` + members + `}}`
}

func TestWhatAHookMeantAndWhoIgnoresIt(t *testing.T) {
	const both = ownlog.ClaudeCode + " " + ownlog.Codex
	denial := specific(`"permissionDecision":"deny","permissionDecisionReason":"no"`)
	for _, c := range []struct {
		stdout, stderr      string
		code                int
		decision, ignoredBy string
	}{
		{decision: noObjection},
		{stdout: "Blocked patterns: none", decision: noObjection},
		{stdout: preEvent, decision: noObjection},
		{stdout: specific(`"additionalContext":"deny"`), decision: noObjection},
		{stderr: "sh: guard: Permission denied", code: 1, decision: noObjection},
		{stdout: specific(`"permissionDecision":"allow"`), decision: allow},
		{stdout: `{"decision":"approve"}`, decision: allow},
		{stdout: `{"permissionDecision":"allow"}`, decision: noObjection},
		{stdout: specific(`"permissionDecision":"ask"`), decision: ask, ignoredBy: ownlog.Codex},
		{stdout: specific(`"permissionDecision":"defer"`), decision: ask, ignoredBy: ownlog.Codex},
		{stderr: "no", code: 2, decision: deny},
		{stdout: specific(`"permissionDecision":"allow"`), code: 2, decision: deny, ignoredBy: ownlog.Codex},
		{stdout: "\n" + denial + "\r\n", decision: deny},
		{stdout: `{"decision":"block","reason":"no"}`, decision: deny},
		{stdout: `{"decision":"block"}`, decision: deny, ignoredBy: ownlog.Codex},
		{stdout: `{"decision":"block","reason":"no","rule":7}`, decision: deny, ignoredBy: ownlog.Codex},
		{stdout: `{"continue":false}`, decision: deny, ignoredBy: ownlog.Codex},
		{stdout: specific(`"permissionDecision":"deny"`), decision: deny, ignoredBy: ownlog.Codex},
		{stdout: specific(`"permissionDecision":"block"`), decision: deny, ignoredBy: both},
		{stdout: specific(`"decision":{"behavior":"deny"}`), decision: deny, ignoredBy: both},
		{stdout: `{"hookSpecificOutput":{"permissionDecision":"deny"}}`, decision: deny, ignoredBy: both},
		{stdout: `{"permissionDecision":"deny"}`, decision: deny, ignoredBy: both},
		{stdout: `{"decision":"deny","reason":"no"}`, decision: deny, ignoredBy: both},
		{stdout: "checking {x}\n{}\n" + denial, decision: deny, ignoredBy: both},
		{stdout: "\ufeff" + denial, decision: deny, ignoredBy: both},
		{stdout: strings.TrimSuffix(denial, "}"), decision: deny, ignoredBy: both},
		{stdout: denial, code: 1, decision: deny, ignoredBy: both},
		{stdout: `{'decision': 'block', 'reason': 'no'}`, decision: deny, ignoredBy: both},
		{stdout: "checking\n{'continue': False}", decision: deny, ignoredBy: both},
		{stdout: `{"block":true}`, decision: deny, ignoredBy: both},
		{stdout: `{"reason":"no","allowed":false}`, decision: deny, ignoredBy: both},
		{stdout: "BLOCKED: rm", decision: deny, ignoredBy: both},
		{stderr: "guard: denied by rule 7", decision: deny, ignoredBy: both},
		{stderr: "[guard] DENIED: rm", code: 1, decision: deny, ignoredBy: both},
		{stdout: `{'tool_input': {'decision': 'block'}}`, decision: noObjection},
		{stdout: `{"blocked":false,"allowed":true}`, decision: noObjection},
		{stderr: `{"block":true,"task_id":"7"}`, decision: noObjection},
		{stdout: "[guard] checked 3 deny rules", decision: noObjection},
		{stdout: "blocked: 0, allowed: 12", decision: noObjection},
		{stdout: "Denied: none", decision: noObjection},
		{stdout: "deny: rm, curl", decision: noObjection},
		{stderr: "[dry-run] BLOCKED: rm", decision: noObjection},
		{stderr: "guard.sh: block: command not found", code: 127, decision: noObjection},
		{stdout: `{"decision":"approve"}`, stderr: "DENIED: an earlier call", decision: allow},
		{stderr: denial, decision: deny, ignoredBy: both},
		{stderr: "✗ BLOCKED: rm -rf", code: 1, decision: deny, ignoredBy: both},
	} {
		for _, client := range []string{ownlog.ClaudeCode, ownlog.Codex} {
			said := answer{code: c.code, stdout: []byte(c.stdout), stderr: []byte(c.stderr)}
			m := interpret(said, client, ownlog.PreToolUse)
			if m.decision != c.decision || (m.ignored != "") != strings.Contains(c.ignoredBy, client) {
				t.Errorf("%+v, for %s: got %s, ignored because %q", c, client, m.decision, m.ignored)
			}
		}
	}
}

func FuzzEntry(f *testing.F) {
	f.Add(preEvent, specific(`"permissionDecision":"deny","updatedInput":{"a":`), 0)
	f.Add(`{"turn_id":1,"tool_input":[`, `x{"decision":"block"`, 1)
	f.Fuzz(func(t *testing.T, input, output string, code int) {
		parsed, _ := parseEvent([]byte(input))
		e := newEntry(parsed, nil, answer{code: code, stdout: []byte(output), stderr: []byte(output)})
		if _, err := json.Marshal(e); err != nil {
			t.Error(err)
		}
		if e != nil && e.Event == ownlog.PreToolUse && code == exitDeny && e.Decision != deny {
			t.Errorf("exit code 2 is logged as %s", e.Decision)
		}
	})
}
