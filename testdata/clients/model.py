"""A model API on loopback that answers Claude Code and Codex with scripted tool calls."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

Event = dict[str, object]


@dataclass(frozen=True)
class Call:
    """A call of the MCP server's tool. But "subagent" starts the plan that path names, and "shell" makes that file."""

    id: str
    tool: str
    path: str


# A plan is a list of turns, and the calls of one turn are made in parallel. A prompt names its plan.
PLANS = {
    "plan-day": [
        [Call("call_allowed", "read_file", "/notes")],
        [Call("call_denied", "read_file", "/secret")],
        [Call("call_unmatched", "list_files", "/")],
        [Call("call_approved", "write_file", "/approve")],
        [Call("call_refused", "write_file", "/refuse")],
        [Call("call_forbidden", "write_file", "/forbidden")],
        [Call("call_shell_approved", "shell", "./approve")],
        [Call("call_shell_refused", "shell", "./refuse")],
        [Call("call_failing", "read_file", "/missing")],
        [Call(f"call_parallel{n}", "read_file", path) for n, path in enumerate(["/a", "/secret", "/b"])],
        [Call("call_subagent", "subagent", "plan-subagent")],
    ],
    "plan-kill": [[Call("call_killed", "read_file", "/hang")]],
    "plan-interrupt": [[Call("call_interrupted", "read_file", "/hang-too")]],
    "plan-later": [[Call("call_later", "read_file", "/notes")]],
    "plan-subagent": [[Call("call_inner_denied", "read_file", "/secret")], [Call("call_inner", "read_file", "/inner")]],
}


def next_turn(request: str) -> list[Call]:
    """Return the first turn of the request's plan that has not been taken."""
    plan: list[list[Call]] = next((turns for name, turns in PLANS.items() if name in request), [])
    return next((turn for turn in plan if f'"{turn[0].id}"' not in request), [])


def anthropic_events(turn: list[Call]) -> list[Event]:
    usage = {"input_tokens": 1, "output_tokens": 1}
    name = "msg_" + (turn[0].id if turn else "done")
    message = {"id": name, "type": "message", "role": "assistant", "model": "scripted", "content": [], "usage": usage}
    blocks = [anthropic_block(call) for call in turn]
    blocks = blocks or [({"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."})]
    events: list[Event] = [{"type": "message_start", "message": message}]
    for index, (block, delta) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": block})
        events.append({"type": "content_block_delta", "index": index, "delta": delta})
        events.append({"type": "content_block_stop", "index": index})
    stop = {"stop_reason": "tool_use" if turn else "end_turn"}
    return [*events, {"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]


def anthropic_block(call: Call) -> tuple[Event, Event]:
    name = f"mcp__files__{call.tool}"
    arguments: Event = {"path": call.path}
    if call.tool == "subagent":
        name = "Agent"
        arguments = {"description": "Read", "prompt": call.path, "run_in_background": False}
    if call.tool == "shell":
        name = "Bash"
        arguments = {"command": f"touch {call.path}"}
    block: Event = {"type": "tool_use", "id": call.id, "name": name, "input": {}}
    return block, {"type": "input_json_delta", "partial_json": json.dumps(arguments)}


def openai_events(turn: list[Call]) -> list[Event]:
    done: Event = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    items = [openai_item(call) for call in turn] or [done]
    events: list[Event] = [{"type": "response.output_item.done", "item": item} for item in items]
    response = {"id": "response"}
    return [
        {"type": "response.created", "response": response},
        *events,
        {"type": "response.completed", "response": response},
    ]


def openai_item(call: Call) -> Event:
    item: Event = {"type": "function_call", "call_id": call.id}
    if call.tool == "subagent":
        arguments = json.dumps({"message": call.path})
        return item | {"namespace": "multi_agent_v1", "name": "spawn_agent", "arguments": arguments}
    if call.tool == "shell":
        command = {"cmd": f"touch {call.path}", "sandbox_permissions": "require_escalated", "justification": "Why not?"}
        return item | {"name": "exec_command", "arguments": json.dumps(command)}
    return item | {"namespace": "mcp__files", "name": call.tool, "arguments": json.dumps({"path": call.path})}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        turn = next_turn(self.rfile.read(int(self.headers["Content-Length"])).decode())
        events = openai_events(turn) if "/responses" in self.path else anthropic_events(turn)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events:
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())

    def log_message(self, format: str, *args: object) -> None:
        """Keep requests out of the output."""


def serve() -> str:
    """Serve until the process ends, and return the URL."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"
