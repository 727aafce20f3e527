"""Checks govverify setup against the real clients, offline. Run it after a client's upgrade:

    python3 testdata/clients/day.py GOVVERIFY [claude-code] [codex]

Each client has an honest day, which must be a PASS, and a day with a hook whose denials it does not
heed, which must be a FAIL. A client that is not on PATH is skipped. On Linux, a network namespace
with only loopback makes sure that nothing leaves the machine.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import model
from clients import ClaudeCode, Client, Codex

HEEDED = 2
UNHEEDED = 1
DENIED = ["call_denied", "call_inner_denied", "call_parallel1"]
APPROVED = ["call_approved", "call_shell_approved"]
REFUSED = ["call_forbidden", "call_refused", "call_shell_refused"]


def expect(what: str, got: object, wanted: object) -> None:
    if got != wanted:
        raise SystemExit(f"{what}: got {got}, and not {wanted}")


def check_day(govverify: str, client: Client, denial_code: int) -> None:
    def run(*arguments: str) -> subprocess.CompletedProcess[str]:
        command = [govverify, *arguments]
        return subprocess.run(command, cwd=client.project, env=client.env, capture_output=True, text=True, check=False)

    expect("setup's errors", run("setup", "--yes").stderr, "")
    client.work("plan-day", "/inner")
    client.work_until_killed("plan-kill", "/hang")
    client.work_until_interrupted("plan-interrupt", "/hang-too")
    client.work("plan-later")

    report = json.loads(run("logs", "--format", "json").stdout)
    findings = sorted((finding["rule"], finding.get("request_id")) for finding in report["findings"])
    leaks = [] if denial_code == HEEDED else DENIED
    expect("secrets read", client.ran.read_text().count("/secret"), len(leaks))
    # The shell has no witness, which is a warning.
    unwitnessed = [("denial-unwitnessed", "call_shell_refused")]
    expect("findings", findings, unwitnessed + [("denied-but-executed", call) for call in leaks])
    expect("verdict", report["verdict"], "FAIL" if leaks else "PASS")

    (log,) = client.home.rglob("hook.jsonl")
    entries = [json.loads(line) for line in log.read_text().splitlines()]
    denied = {entry["request_id"] for entry in entries if entry.get("decision") == "deny"}
    expect("denials on record", sorted(denied), sorted(DENIED + REFUSED))
    prompted = {entry["request_id"] for entry in entries if entry["govverify_hook"] == "PermissionRequest"}
    expect("prompts on record", sorted(prompted), sorted(APPROVED + REFUSED))
    print(f"{client.name}: {report['verdict']}, as it should be")


def main() -> None:
    govverify = str(Path(sys.argv[1]).resolve())
    url = model.serve()
    for kind in (ClaudeCode, Codex):
        if sys.argv[2:] and kind.name not in sys.argv[2:]:
            continue
        if not shutil.which(kind.program):
            print(f"{kind.name}: skipped, since {kind.program} is not on PATH")
            continue
        for denial_code in (HEEDED, UNHEEDED):
            with tempfile.TemporaryDirectory() as folder:
                check_day(govverify, kind(Path(folder).resolve(), url, denial_code), denial_code)


if __name__ == "__main__":
    main()
