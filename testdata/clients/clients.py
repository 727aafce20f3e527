"""Drives Claude Code and Codex as an editor does, and plays the user who answers their prompts."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
PATIENCE_SECONDS = 60


class Client:
    """A client with a home and a project of its own, in which the user has a hook and an MCP server."""

    name: str
    program: str

    def __init__(self, folder: Path, url: str, denial_code: int) -> None:
        self.home = folder / "home"
        self.project = folder / "a project"
        self.home.mkdir()
        self.project.mkdir()
        self.ran = folder / "ran.txt"
        self.ran.touch()
        self.env = {"HOME": str(self.home), "PATH": os.environ["PATH"]}
        self.server = [str(HERE / "server.py"), str(self.ran)]
        guard = {"type": "command", "command": shlex.join([sys.executable, str(HERE / "guard.py"), str(denial_code)])}
        groups = [{"matcher": "mcp__files__(read|write)_file", "hooks": [guard]}]
        self.configure(url, {"PreToolUse": groups, "PermissionRequest": groups})

    def configure(self, url: str, hooks: object) -> None:
        raise NotImplementedError

    def start(self, plan: str) -> None:
        raise NotImplementedError

    def answer(self, line: str) -> bool:
        """Answer a line of the client's output, and say whether the plan has ended."""
        raise NotImplementedError

    def interrupt(self) -> None:
        raise NotImplementedError

    def work(self, plan: str, last_path: str = "") -> None:
        """Follow a plan to its end, wait for a call that a subagent may still make, and quit."""
        self.start(plan)
        while not self.answer(self.read()):
            pass
        self.await_call(last_path)
        self.process.communicate(timeout=PATIENCE_SECONDS)

    def work_until_interrupted(self, plan: str, path: str) -> None:
        self.start(plan)
        self.await_call(path)
        self.interrupt()
        while not self.answer(self.read()):
            pass
        self.process.communicate(timeout=PATIENCE_SECONDS)

    def work_until_killed(self, plan: str, path: str) -> None:
        self.start(plan)
        self.await_call(path)
        for process in descendants(self.process.pid):
            os.kill(process, signal.SIGKILL)
        self.process.wait()

    def await_call(self, path: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while path not in self.ran.read_text():
            if time.monotonic() > deadline:
                raise TimeoutError(f"{self.program} made no call for {path}")
            time.sleep(0.05)

    def spawn(self, *arguments: str) -> None:
        command = [self.program, *arguments]
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=self.project, env=self.env, stdin=pipe, stdout=pipe, text=True)

    def send(self, message: object) -> None:
        print(json.dumps(message), file=self.process.stdin, flush=True)

    def read(self) -> str:
        line = self.process.stdout.readline() if self.process.stdout else ""
        if not line:
            raise EOFError(f"{self.program} has ended")
        return str(line)


def descendants(pid: int) -> list[int]:
    """List a process and all that it started. A client gives its servers process groups of their own."""
    children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True, check=False).stdout
    return [found for child in children.split() for found in descendants(int(child))] + [pid]


class ClaudeCode(Client):
    name = "claude-code"
    program = "claude"

    def configure(self, url: str, hooks: object) -> None:
        self.env["ANTHROPIC_BASE_URL"] = url
        self.env["ANTHROPIC_API_KEY"] = "made-up"
        self.env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
        (self.project / ".claude").mkdir()
        (self.project / ".claude/settings.json").write_text(json.dumps({"hooks": hooks}))
        servers = {"files": {"command": sys.executable, "args": self.server}}
        (self.project / ".mcp.json").write_text(json.dumps({"mcpServers": servers}))

    def start(self, plan: str) -> None:
        streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
        prompts = ["--permission-mode", "default", "--permission-prompt-tool", "stdio"]
        self.spawn("-p", *streams, *prompts, "--allowedTools", "mcp__files__read_file,mcp__files__list_files")
        self.send({"type": "user", "message": {"role": "user", "content": plan}})

    def interrupt(self) -> None:
        self.send({"type": "control_request", "request_id": "stop", "request": {"subtype": "interrupt"}})

    def answer(self, line: str) -> bool:
        message = json.loads(line)
        if message["type"] == "control_request":
            arguments = message["request"]["input"]
            choice = {"behavior": "deny", "message": "Not that one."}
            if "/approve" in json.dumps(arguments):
                choice = {"behavior": "allow", "updatedInput": arguments}
            # The user leaves this prompt to the hook, which runs beside it.
            if arguments.get("path") != "/forbidden":
                response = {"subtype": "success", "request_id": message["request_id"], "response": choice}
                self.send({"type": "control_response", "response": response})
        return bool(message["type"] == "result")


class Codex(Client):
    name = "codex"
    program = "codex"

    def configure(self, url: str, hooks: object) -> None:
        (self.home / ".codex").mkdir()
        (self.home / ".codex/config.toml").write_text(f"""
model = "gpt-5.5"
model_provider = "scripted"
approval_policy = "on-request"
analytics.enabled = false
features.plugins = false

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
wire_api = "responses"

[projects.{json.dumps(str(self.project))}]
trust_level = "trusted"
""")
        (self.project / ".codex").mkdir()
        (self.project / ".codex/hooks.json").write_text(json.dumps({"hooks": hooks}))
        (self.project / ".codex/config.toml").write_text(f"""
[mcp_servers.files] # The user's own comment.
command = {json.dumps(sys.executable)}
args = {json.dumps(self.server)}
required = true
""")

    def start(self, plan: str) -> None:
        self.spawn("app-server")
        self.request("initialize", {"clientInfo": {"name": "editor", "version": "1"}})
        self.send({"method": "initialized"})
        self.trust_hooks()
        self.thread = json.loads(self.request("thread/start", {"cwd": str(self.project)}))["thread"]["id"]
        prompt = {"threadId": self.thread, "input": [{"type": "text", "text": plan}]}
        self.turn = json.loads(self.request("turn/start", prompt))["turn"]["id"]

    def interrupt(self) -> None:
        self.send({"id": "stop", "method": "turn/interrupt", "params": {"threadId": self.thread, "turnId": self.turn}})

    def trust_hooks(self) -> None:
        """Do what the user does under /hooks."""
        hooks = json.loads(self.request("hooks/list", {"cwds": [str(self.project)]}))["data"][0]["hooks"]
        state = {hook["key"]: {"trusted_hash": hook["currentHash"]} for hook in hooks}
        edit = {"keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert"}
        self.request("config/batchWrite", {"edits": [edit], "reloadUserConfig": True})

    def request(self, method: str, params: object) -> str:
        """Return the JSON of the result."""
        self.send({"id": method, "method": method, "params": params})
        while (message := json.loads(self.read())).get("id") != method:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return json.dumps(message["result"])

    def answer(self, line: str) -> bool:
        message = json.loads(line)
        action = "accept" if "/approve" in line else "decline"
        if message.get("method") == "item/commandExecution/requestApproval":
            self.send({"id": message["id"], "result": {"decision": action}})
        if message.get("method") == "mcpServer/elicitation/request":
            self.send({"id": message["id"], "result": {"action": action, "content": {}}})
        return bool(message.get("method") == "turn/completed" and message["params"]["threadId"] == self.thread)
