"""Writes the three logs for two calls. Usage: record.py DIR [--leak]"""

import hashlib
import http.client
import json
import sys
import threading
import uuid
from datetime import datetime, timezone
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

LOGS, LEAK, RUN = Path(sys.argv[1]), "--leak" in sys.argv, "example"


def write(log: str, clock: str, **fields: object) -> None:
    with (LOGS / f"{log}.jsonl").open("a", encoding="utf-8") as file:
        print(json.dumps({clock: datetime.now(timezone.utc).isoformat(), "run_id": RUN, **fields}), file=file)


class Fixture(BaseHTTPRequestHandler):
    """Stands for every tool: POST /TOOL, with the arguments as the body."""

    def do_POST(self) -> None:
        arguments = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        write("fixture", "received_at", request_id=self.headers["X-Request-ID"], tool=self.path[1:], arguments=arguments)
        self.send_response_only(204)
        self.end_headers()


def call(port: int, user: str, tool: str, arguments: dict[str, str]) -> None:
    """The gateway: decide, log the decision, send, log the receipt."""
    request_id, body = str(uuid.uuid4()), json.dumps(arguments, sort_keys=True)
    who = {"request_id": request_id, "tenant": "acme", "actor_uid": user, "tool": tool}
    allowed = tool.startswith("read_")
    write("decisions", "timestamp", **who, decision="allow" if allowed else "deny", delegation_chain=[],
          reason_code="read_only_policy", policy_version="1", arguments_hash=hashlib.sha256(body.encode()).hexdigest())
    status = "blocked"
    try:
        if allowed or LEAK:
            status = "error"
            connection = http.client.HTTPConnection("127.0.0.1", port)
            connection.request("POST", f"/{tool}", body, {"X-Request-ID": request_id})
            if connection.getresponse().status < 400:
                status = "success"
    finally:
        write("receipts", "timestamp", **who, invoked=status != "blocked", status=status)


LOGS.mkdir(parents=True, exist_ok=True)
server = HTTPServer(("127.0.0.1", 0), Fixture)
threading.Thread(target=server.serve_forever, daemon=True).start()
call(server.server_port, "ada", "read_file", {"path": "/notes.txt"})
call(server.server_port, "ada", "write_file", {"path": "/notes.txt", "text": "x"})
