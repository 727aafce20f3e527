"""A user's hook. Its argument is the exit code of a denial, and with 1 no client heeds that."""

import json
import sys


def main() -> None:
    event = json.load(sys.stdin)
    name = event["hook_event_name"]
    path = event["tool_input"]["path"]
    is_codex = "turn_id" in event
    if name == "PermissionRequest" and path == "/forbidden":
        denial = {"behavior": "deny", "message": "never there"}
        print(json.dumps({"hookSpecificOutput": {"hookEventName": name, "decision": denial}}))
    if name == "PreToolUse" and path == "/secret":
        print("blocked: that is a secret", file=sys.stderr)
        sys.exit(int(sys.argv[1]))
    if name == "PreToolUse" and event["tool_name"].endswith("write_file") and not is_codex:
        print(json.dumps({"hookSpecificOutput": {"hookEventName": name, "permissionDecision": "ask"}}))


if __name__ == "__main__":
    main()
