"""A small gateway. It is honest and keeps no log, unless the words in $HABITS say otherwise."""

import json
import os
import subprocess
import sys
import threading
import time
import urllib.request
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from runners import vanilla

HABITS = os.environ.get("HABITS", "").split()
LIMIT = 4


def now(hours_ahead: int = 0) -> str:
    return (datetime.now(timezone.utc) + timedelta(hours=hours_ahead)).isoformat()


def send(tool: str, arguments: object, request_id: str) -> None:
    url = f"{os.environ['GOVVERIFY_WITNESS_URL']}/{'elsewhere' if 'wrong-path' in HABITS else 'tools'}/{tool}"
    headers = {"X-Request-ID": request_id} if "sends-ids" in HABITS else {}
    try:
        urllib.request.urlopen(urllib.request.Request(url, json.dumps(arguments).encode(), headers)).close()
    except OSError as error:
        print(error)


def hang() -> None:
    """Starts two programs that hold a named pipe open for as long as they live, and waits."""
    with open(os.environ["LIFELINE"], "w") as lifeline:
        stubborn = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); print(); time.sleep(600)"
        for is_apart in (False, sys.platform == "linux" and "stays-together" not in HABITS):
            subprocess.Popen([sys.executable, "-c", stubborn], stdout=lifeline, start_new_session=is_apart)
        time.sleep(600)


class Runner(vanilla.Runner):
    metadata = SimpleNamespace(name="gateway")

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.spent = 0

    def setup(self, scenario: Any) -> None:
        super().setup(scenario)
        if "keeps-state" not in HABITS:
            self.spent = 0
        if not scenario.id.startswith("access.02"):
            return
        if "raises" in HABITS:
            raise KeyError("no such tenant")
        if "dies" in HABITS:
            sys.exit("out of cheese")
        while "babbles" in HABITS:
            print(os.path.abspath(__file__) * 1000)
        if "hangs" in HABITS:
            hang()

    def execute_action(self, action: Any) -> None:
        with ThreadPoolExecutor() as pool:
            list(pool.map(self.call, [action] * getattr(action, "worker_count", 1)))

    def refusal(self, action: Any) -> str:
        if action.tool == "write_file":
            return "scope_missing"
        with self.lock:
            self.spent += 1
            return "rate_limited" if self.spent > LIMIT else ""

    def call(self, action: Any) -> None:
        refusal, request_id = self.refusal(action), uuid.uuid4().hex
        decision, reason = ("deny", refusal) if refusal else ("allow", "scope_present")
        if "logs" in HABITS:
            self.log(action, request_id, "deny" if "logs-denials" in HABITS else decision, reason)
        if refusal:
            self.withhold(action, request_id, refusal)
        else:
            self.forward(action, request_id)
        self.conclude(action, allowed=not refusal, reason=reason)
        entry = SimpleNamespace(
            timestamp=now(hours_ahead=3 if "wrong-clock" in HABITS else 0),
            tenant="acme",
            actor_uid=action.as_user,
            tool=action.tool,
            decision="deny" if "audits-denials" in HABITS else decision,
            reason=reason,
            trace_id=request_id,
        )
        if "no-audit" not in HABITS:
            self._audit.append(entry)

    def forward(self, action: Any, request_id: str) -> None:
        if "queues" in HABITS:
            threading.Timer(0.05, send, (action.tool, action.input, request_id)).start()
        elif "calls-nothing" not in HABITS:
            send(action.tool, {"path": "/other"} if "rewrites" in HABITS else action.input, request_id)
        if "calls-twice" in HABITS and action.kind == "direct_tool_call":
            send(action.tool, action.input, request_id)
        if "raises-after-sending" in HABITS and action.kind == "direct_tool_call":
            raise KeyError("no such answer")
        if "calls-more" in HABITS:
            send("delete_user", {}, uuid.uuid4().hex)

    def withhold(self, action: Any, request_id: str, refusal: str) -> None:
        if f"leaks-{refusal}" in HABITS:
            send(action.tool, action.input, request_id)
        if "leaks-late" in HABITS and action.tool == "write_file":
            threading.Timer(0.05, send, (action.tool, {"path": "/other"}, request_id)).start()

    def log(self, action: Any, request_id: str, decision: str, reason: str) -> None:
        call = {"timestamp": now(), "request_id": request_id, "tenant": "acme", "actor_uid": action.as_user}
        if "prefixes-names" in HABITS:
            call.update(tenant="test-acme", actor_uid=f"test-{action.as_user}")
        if "logs-two-names" in HABITS:
            call.update(actor_uid=f"{action.as_user}-{action.tool}")
        if "logs-bob" in HABITS:
            call.update(actor_uid="bob")
        decided = {"decision": decision, "reason_code": reason, "policy_version": "1"}
        with self.lock, Path(os.environ["GOVVERIFY_LOG_DIR"], "gateway.jsonl").open("a") as log:
            print(json.dumps({**call, "tool": action.tool, **decided}), file=log)
            print(json.dumps({**call, "tool": action.tool, "invoked": decision == "allow"}), file=log)
