package hook

import (
	"cmp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/internal/ownlog"
)

// clientSource is the source of the decisions that a client made itself, or had from its user.
const clientSource = "client"

// decisionsIn returns the refusals and the user's approvals in one row of a transcript.
// It takes none of the row's words, which may be the user's or a tool's.
func decisionsIn(text string) (entries []ownlog.Entry) {
	row := gjson.Parse(text)
	add := func(client, requestID, decision, reason string) {
		if requestID == "" || decision == "" {
			return
		}
		at, err := time.Parse(time.RFC3339Nano, row.Get("timestamp").Str)
		if err != nil {
			at = time.Now()
		}
		entries = append(entries, ownlog.Entry{
			Event: ownlog.Transcript, Timestamp: at.UTC().Format(ownlog.TimeLayout), Client: client,
			RequestID: requestID, Source: clientSource, Decision: decision, Reason: summary(reason),
		})
	}
	switch row.Get("type").Str {
	case "user":
		for _, result := range row.Get(`message.content.#(type=="tool_result")#`).Array() {
			decision, reason := claudeDecision(row, result)
			add(ownlog.ClaudeCode, result.Get("tool_use_id").Str, decision, reason)
		}
	case "response_item":
		// A tool's own output stands in a frame, and so cannot begin like this.
		output := row.Get("payload.output").Str
		if strings.HasPrefix(output, "Tool call blocked by PreToolUse hook") ||
			strings.HasPrefix(output, "Command blocked by PreToolUse hook") {
			add(ownlog.Codex, row.Get("payload.call_id").Str, deny, "hook")
		}
	case "event_msg":
		item := row.Get("payload.item")
		if row.Get("payload.type").Str == "item_completed" && codexRefused(item) {
			add(ownlog.Codex, item.Get("id").Str, deny, "refused")
		}
	}
	return entries
}

// claudeDecision returns no decision for a call that Claude Code let through without asking the user.
func claudeDecision(row, result gjson.Result) (decision, reason string) {
	stated := row.Get("permissionDecision")
	source := stated.Get("source").Str
	kind := row.Get("toolDenialKind").Str
	// Older versions state no decision, and word a user's refusal in this way.
	isRefusal := result.Get("is_error").Bool() &&
		strings.HasPrefix(result.Get("content").Str, "The user doesn't want to proceed")
	switch {
	case stated.Get("decision").Str == "accept" && strings.HasPrefix(source, "user"):
		return allow, source
	case stated.Get("decision").Str == "reject":
		return deny, cmp.Or(source, kind, "refused")
	case row.Get("toolCallEnded").Str == "stopped_during_run":
		// An interrupt is worded as a refusal, although the call was let through.
	case !stated.Exists() && (kind != "" || isRefusal):
		return deny, cmp.Or(kind, "refused")
	}
	return "", ""
}

// codexRefused reports whether Codex declined an item.
// An MCP call that it never sent ends in an error, and took no time.
func codexRefused(item gjson.Result) bool {
	message := item.Get("error.message").Str
	tookNoTime := item.Get("duration.secs").Raw == "0" && item.Get("duration.nanos").Raw == "0"
	return item.Get("status").Str == "declined" ||
		message != "" && tookNoTime && !strings.HasPrefix(message, "tool call error")
}
