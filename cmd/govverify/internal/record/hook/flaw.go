package hook

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/internal/ownlog"
)

// flaw says why a client may pass over a denial or a question that stands in the right place.
func flaw(m meaning, output gjson.Result, isAlone bool, code int, client string, event ownlog.Event) string {
	specific := output.Get("hookSpecificOutput")
	switch {
	case !isAlone:
		return "standard output is not one JSON object and nothing else"
	case specific.Exists() && specific.Get("hookEventName").Str != string(event):
		return fmt.Sprintf(`hookSpecificOutput lacks "hookEventName": %q`, event)
	case code != 0:
		return fmt.Sprintf("Codex, and older versions of Claude Code, read JSON only after exit code 0, and not %d", code)
	case client != ownlog.Codex:
		return ""
	case output.Get("continue").Type == gjson.False || output.Get("stopReason").Exists():
		return "Codex takes neither continue nor stopReason before a call"
	case output.Get("suppressOutput").Type == gjson.True:
		return "Codex rejects an answer with suppressOutput"
	case event == ownlog.PermissionRequest:
		return reservedKey(specific.Get("decision"))
	case m.decision == deny && specific.Get("updatedInput").Type != gjson.Null:
		return "Codex rejects a denial with updatedInput"
	case m.decision == ask:
		return "Codex cannot be made to ask"
	case strings.TrimSpace(m.reason) == "":
		return "Codex blocks only with a reason"
	}
	return unknownKey(output, specific)
}

// reservedKey tells of a key for which Codex rejects the answer to a request for permission.
func reservedKey(decision gjson.Result) string {
	for _, key := range []string{"updatedInput", "updatedPermissions", "interrupt"} {
		kind := decision.Get(key).Type
		if kind != gjson.Null && kind != gjson.False {
			return "Codex rejects a denial with " + key
		}
	}
	return ""
}

// unknownKey tells of a key for which Codex rejects the whole answer.
func unknownKey(output, specific gjson.Result) string {
	known := strings.Fields(`continue suppressOutput systemMessage decision reason hookSpecificOutput
		hookEventName permissionDecision permissionDecisionReason updatedInput additionalContext`)
	for _, object := range []gjson.Result{output, specific} {
		for _, key := range object.Get("@keys").Array() {
			if key.Type == gjson.String && !slices.Contains(known, key.Str) {
				return fmt.Sprintf("Codex rejects an answer with the key %q", summary(key.Str))
			}
		}
	}
	return ""
}
