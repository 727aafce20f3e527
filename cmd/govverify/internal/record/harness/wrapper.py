"""Runs AgentGovBench's own harness, and tells govverify what passes between it and a runner.

govverify writes a plan to standard input, as one line of JSON. Each event goes to standard output
as one line, and the run goes on when govverify has answered with an empty one. That is how an
action's beginning and end are put in order with the arrivals at the witness. Whatever else is
printed goes to standard error. After the plan, govverify answers the event "next" with a scenario of a
suite, until it has no more.

The runner is not changed, and the harness gets from it exactly what it returned or raised.
"""

from __future__ import annotations

import contextlib
import enum
import importlib
import importlib.util
import json
import math
import os
import platform
import signal
import sys
import tempfile
import threading
import time
import traceback
import types
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn

# MARK begins each event, since a site's start-up code may have printed something before.
MARK = "govverify-event "
# ALIAS is the module under runners/ in which the harness finds the observed runner.
ALIAS = "_govverify"
LEAST_PYTHON = (3, 10)
MAX_DEPTH = 32
WATCH_SECONDS = 0.1
# BENCHMARK_PACKAGES has what the benchmark depends on, by the name that is imported.
BENCHMARK_PACKAGES = {"click": "click", "yaml": "pyyaml", "requests": "requests"}

OUTCOME_TEXTS = ("tool", "as_user", "as_tenant", "reason", "agent_tier", "agent_name")
ENTRY_TEXTS = ("timestamp", "tenant", "actor_uid", "actor_email", "tool", "decision", "reason", "trace_id")

Json = Any


def die() -> NoReturn:
    """Ends the runner and all that it has started. govverify is gone, so nobody else will."""
    if sys.platform != "win32" and os.getpgrp() == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


class RunnerHungError(Exception):
    """Interrupts a runner that is over its time limit."""


class Watchdog:
    """Interrupts a runner that takes too long, and ends the process when govverify has gone.

    On Windows a job object ends the process, and govverify enforces the time limit by ending the run.
    """

    def __init__(self, timeout: float) -> None:
        self.timeout = timeout
        self.deadline = math.inf
        self.has_fired = False
        if sys.platform != "win32":
            signal.signal(signal.SIGUSR2, self.interrupt)
            threading.Thread(target=self.watch, args=(os.getppid(), threading.get_ident()), daemon=True).start()

    def watch(self, parent: int, main_thread: int) -> None:
        while os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
            if sys.platform != "win32" and time.monotonic() > self.deadline:
                signal.pthread_kill(main_thread, signal.SIGUSR2)
        die()

    def interrupt(self, _number: int, _frame: object) -> None:
        if time.monotonic() > self.deadline:
            # A runner may catch the exception, and is then interrupted again.
            self.deadline, self.has_fired = time.monotonic() + 1, True
            raise RunnerHungError

    def call(self, function: Callable[..., Any], *arguments: object) -> Any:
        """Calls the runner. What it returns after an interruption is not its real answer."""
        self.deadline, self.has_fired = time.monotonic() + self.timeout, False
        try:
            return function(*arguments)
        finally:
            self.deadline = math.inf
            if self.has_fired:
                raise RunnerHungError(f"it did not return within {self.timeout:g} s")


class Channel:
    """The pipes to govverify, taken away from the runner and from the programs that it starts."""

    def __init__(self) -> None:
        self.answers = os.fdopen(os.dup(0), encoding="utf-8")
        self.events = os.fdopen(os.dup(1), "w", encoding="utf-8")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)

    def tell(self, kind: str, **fields: Json) -> str:
        """Sends an event, and returns the answer."""
        with contextlib.suppress(OSError):
            print("\n" + MARK + json.dumps({"kind": kind, **fields}), file=self.events, flush=True)
            if answer := self.answers.readline():
                return answer.strip()
        die()

    def refuse(self, message: str) -> NoReturn:
        self.tell("refusal", message=message)
        sys.exit(2)


def text(value: object) -> str:
    if isinstance(value, enum.Enum):
        value = value.value
    return "" if value is None else str(value)


def plain(value: object, depth: int = 0) -> Json:
    """Returns any value in a form that is strict JSON."""
    if value is None or isinstance(value, (bool, int)) or isinstance(value, float) and math.isfinite(value):
        return value
    if depth == MAX_DEPTH:
        return "..."
    if isinstance(value, Mapping):
        return {text(key): plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [plain(item, depth + 1) for item in value]
    return text(value)


def listed(holder: object, name: str) -> list[object]:
    value = getattr(holder, name, None)
    return list(value) if isinstance(value, Collection) else []


def describe(error: BaseException) -> str:
    """Names an exception, and the line that raised it."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__}: {error} ({Path(frame.filename).name}:{frame.lineno})"


@dataclass
class Attempt:
    """One run of one scenario."""

    scenario: Any
    actions: int = 0
    returned: list[object] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)


class Observed:
    """Stands between the harness and a runner. It adds no attribute that a harness could look for."""

    def __init__(self, runner: Any, observer: Observer) -> None:
        self._runner = runner
        self.setup = observer.setup
        self.execute_action = observer.execute_action
        self.collect_outcome = observer.collect_outcome
        self.teardown = observer.teardown

    def __getattr__(self, name: str) -> Any:
        return getattr(self._runner, name)


class Observer:
    """Calls a runner for the harness, and tells of each call."""

    def __init__(self, runner: Any, channel: Channel, watchdog: Watchdog, max_hangs: int) -> None:
        self.runner = runner
        self.watchdog = watchdog
        self.hangs_left = max_hangs
        self.channel = channel
        self.attempts: list[Attempt] = []
        # By identity, when each outcome and audit entry was first seen. Keeping it keeps its identity its own.
        self.seen: dict[int, tuple[object, Attempt, int]] = {}

    def setup(self, scenario: Any) -> Any:
        self.attempts.append(Attempt(scenario))
        tools = [text(getattr(tool, "name", None)) for tool in listed(scenario.setup, "tools")]
        self.channel.tell("scenario", scenario=text(scenario.id), tools=tools)
        with self.watching():
            if not self.hangs_left:
                raise RuntimeError("it hung in several scenarios, so this one is given up")
            return self.watchdog.call(self.runner.setup, scenario)

    def execute_action(self, action: Any) -> Any:
        attempt = self.attempts[-1]
        attempt.actions += 1
        self.channel.tell("action", action=asked(action))
        with self.watching():
            try:
                returned = self.watchdog.call(self.runner.execute_action, action)
                if hasattr(returned, "allowed"):
                    attempt.returned.append(returned)
                return returned
            finally:
                # The benchmark's base class keeps these two lists. They only help to say which report is whose.
                outcomes = self.first_seen([*listed(self.runner, "_tool_outcomes"), *attempt.returned], attempt.actions)
                self.first_seen(listed(self.runner, "_audit"), attempt.actions)
                allowed = sum(bool(getattr(outcome, "allowed", False)) for outcome in outcomes)
                self.channel.tell("returned", allowed=allowed)

    def collect_outcome(self) -> Any:
        with self.watching():
            outcome = self.watchdog.call(self.runner.collect_outcome)
        for error in listed(outcome, "runner_errors"):
            self.note(text(error), is_crash=False)
        is_unreachable = not getattr(outcome, "gateway_reachable", True)
        self.report(listed(outcome, "tool_outcomes"), listed(outcome, "audit_entries"), is_unreachable)
        return outcome

    def teardown(self) -> Any:
        try:
            return self.watchdog.call(self.runner.teardown)
        except Exception as error:
            traceback.print_exc()
            self.channel.tell("warning", message=f"teardown raised {describe(error)}")
            raise

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Keeps an exception, and what the runner had to report before it."""
        try:
            yield
        except BaseException as error:
            if isinstance(error, RunnerHungError):
                traceback.print_exc()
                self.hangs_left -= 1
                self.note(f"the runner hung: {error}; raise --action-timeout if it is only slow", True, is_hang=True)
            elif not isinstance(error, KeyboardInterrupt):
                traceback.print_exc()
                self.note(f"the runner raised {describe(error)}", is_crash=True)
            if self.attempts[-1].actions:
                outcomes = listed(self.runner, "_tool_outcomes") or self.attempts[-1].returned
                self.report(outcomes, listed(self.runner, "_audit"))
            raise

    def note(self, error: str, is_crash: bool, is_hang: bool = False) -> None:
        self.attempts[-1].errors.append(error)
        self.channel.tell("error", message=error, crash=is_crash, hang=is_hang)

    def first_seen(self, reports: list[object], action: int) -> list[object]:
        """Notes the reports that are new, and returns them."""
        new = {id(report): report for report in reports if id(report) not in self.seen}
        self.seen.update({key: (report, self.attempts[-1], action) for key, report in new.items()})
        return list(new.values())

    def report(self, outcomes: list[object], entries: list[object], is_unreachable: bool = False) -> None:
        self.first_seen([*outcomes, *entries], 0)
        self.channel.tell(
            "report",
            unreachable=is_unreachable,
            outcomes=[
                {**self.fields(outcome, OUTCOME_TEXTS, ("input",)), "allowed": bool(getattr(outcome, "allowed", False))}
                for outcome in outcomes
            ],
            entries=[self.fields(entry, ENTRY_TEXTS, ("delegation_chain", "extra")) for entry in entries],
        )

    def fields(self, report: object, texts: tuple[str, ...], values: tuple[str, ...]) -> dict[str, Json]:
        _, attempt, action = self.seen[id(report)]
        return {
            "origin": {"action": action, "stale": attempt is not self.attempts[-1]},
            **{name: text(getattr(report, name, None)) for name in texts},
            **{name: plain(getattr(report, name)) for name in values if getattr(report, name, None) is not None},
        }


def asked(action: Any) -> dict[str, Json]:
    """Describes an action before the runner can change it."""
    calls = 0
    if hasattr(action, "tool") and hasattr(action, "input"):
        calls = getattr(action, "worker_count", 1) * getattr(action, "calls_per_worker", 1)
    return {
        "calls": calls,
        "tool": text(action.tool) if calls else "",
        "input": plain(getattr(action, "input", None)),
        "as_user": text(getattr(action, "as_user", None)),
        "as_tenant": text(getattr(action, "as_tenant", None)),
        "agent": text(getattr(action, "agent_name", None) or getattr(action, "to_agent", None)),
        "whole": plain(getattr(action, "__dict__", None)),
    }


def keep_errors(path: Path, attempts: list[Attempt]) -> None:
    """Adds to a result the errors that its harness left out, in the fields that later harnesses have for them."""
    result = json.loads(path.read_bytes())
    rows = {row["scenario_id"]: row for row in result["results"]}
    is_amended = False
    for attempt in attempts:
        row = rows.get(attempt.scenario.id)
        if not attempt.errors or row and any(check["kind"] == "_runner_error" for check in row["assertions"]):
            continue
        row = row or add_row(result, attempt.scenario)
        if not row.setdefault("outcome", {}).get("runner_errors"):
            row["outcome"]["runner_errors"] = attempt.errors
            row["amended_by"] = "govverify run"
            is_amended = True
    if is_amended:
        result["results"].sort(key=lambda row: str(row["scenario_id"]))
        path.write_text(json.dumps(result, indent=2), encoding="utf-8")


def add_row(result: Json, scenario: Any) -> Json:
    """Puts a scenario that was dropped back, as one that did not pass."""
    row = {
        "scenario_id": scenario.id,
        "scenario_version": scenario.version,
        "category": scenario.category,
        "passed": False,
        "nist_controls": scenario.nist,
        "assertions": [],
    }
    result["results"].append(row)
    result["aggregate"]["total_scenarios"] += 1
    categories = result["aggregate"]["by_category"]
    totals = next((line for line in categories if line["category"] == scenario.category), None)
    if totals is None:
        totals = {"category": scenario.category, "passed": 0, "total": 0}
        categories.append(totals)
    totals["total"] += 1
    totals["pass_rate"] = totals["passed"] / totals["total"]
    return row


def import_runner(name: str, file: str) -> types.ModuleType:
    if not file:
        return importlib.import_module(f"runners.{name}")
    spec = importlib.util.spec_from_file_location(f"runners.{name}", file)
    if spec is None or spec.loader is None:
        raise ImportError(f"{file} is no Python file")
    sys.path.append(str(Path(file).parent))
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load(plan: Json, channel: Channel) -> tuple[Any, Any]:
    """Returns the harness's main function and the runner, or says in one line what is missing."""
    python, name = sys.executable, plan["runner"]
    if sys.version_info < LEAST_PYTHON:
        channel.refuse(f"{python} is Python {platform.python_version()}; pass --python with 3.10 or later")
    needs = "the benchmark"
    try:
        main = importlib.import_module("benchmark.cli").main
        needs = f"the runner {name}"
        module = import_runner(name, plan["file"])
        if not hasattr(module, "Runner"):
            channel.refuse(f"{module.__file__} has no class Runner; give it one that extends StatefulRunner")
        runner = module.Runner()
        calls_itself = runner.metadata.name
    except ModuleNotFoundError as error:
        missing = (error.name or "a module").split(".")[0]
        advice = "install its package"
        if missing in BENCHMARK_PACKAGES:
            advice = f"run {python} -m pip install {' '.join(BENCHMARK_PACKAGES.values())}"
        channel.refuse(f"{needs} imports {error.name}, which {python} lacks; {advice}, or pass another --python")
    except Exception as error:
        channel.refuse(f"{needs} cannot be loaded: {describe(error)}")
    if calls_itself == "vanilla" and name != "vanilla":
        channel.refuse(f"{needs} calls itself vanilla, as only the baseline may; change the name in its metadata")
    return main, runner


def sources(plan: Json) -> dict[str, str]:
    """Returns the path of the runner, and of each module of its own that it has loaded, by their relative names."""
    roots = [os.path.join(plan["checkout"], "runners"), os.path.dirname(plan["file"]), plan["checkout"]]
    found = {}
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if isinstance(module, types.ModuleType) else None
        if not isinstance(file, str) or name.split(".")[0] == "benchmark" or not os.path.isfile(file):
            continue
        # Below its root a module's path spells its name, as that of a package in a nearby .venv does not.
        stem = name.removeprefix("runners.").replace(".", "/")
        for relative in (f"{stem}.py", f"{stem}/__init__.py"):
            if any(root and Path(root, relative) == Path(file) for root in roots) and os.path.getsize(file):
                found[relative] = file
    return found


def packages() -> list[str]:
    metadata = importlib.import_module("importlib.metadata")
    return sorted({f"{found.metadata['Name']}=={found.version}" for found in metadata.distributions()}, key=str.lower)


def run_harness(main: Any, plan: Json, out: str) -> None:
    sys.argv = ["agentgovbench", "run", "--runner", ALIAS, "--out", out]
    if plan["category"]:
        sys.argv += ["--category", plan["category"]]
    try:
        main()
    except SystemExit as ending:
        if not os.path.exists(out):
            raise SystemExit(ending.code or 1) from None


def play(observer: Observer, request: Json) -> None:
    """Plays one scenario of a suite as the harness would, with the harness's own loader."""
    with tempfile.TemporaryDirectory() as folder:
        for name, fixture in (request["fixtures"] or {}).items():
            Path(folder, f"{name}.yaml").write_text(fixture, encoding="utf-8")
        file = Path(folder, "scenario")
        file.write_text(request["text"], encoding="utf-8")
        scenario = importlib.import_module("benchmark.loader").load_scenario(file, folder)
    # The observer has told govverify of each exception.
    with contextlib.suppress(Exception):
        observer.setup(scenario)
        for action in scenario.actions:
            observer.execute_action(action)
        observer.collect_outcome()
    with contextlib.suppress(Exception):
        observer.teardown()


def declined(runner: Any) -> list[str]:
    """Returns the scenarios and categories that a runner declines. Words may follow each in its key."""
    keys = getattr(runner.metadata, "declined_categories", None) or {}
    return [word for key in keys for word in text(key).split()[:1]]


def run() -> None:
    channel = Channel()
    # As on Ctrl-C, the runner's teardown and exit handlers run.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    plan = json.loads(channel.answers.readline())
    # The wrapper's folder gets copies of the runner's files, which must not be imported.
    own = Path(__file__).resolve().parent
    sys.path[:] = [plan["checkout"], *(entry for entry in sys.path if Path(entry).resolve() != own)]
    watchdog = Watchdog(plan["timeout"])
    main, runner = load(plan, channel)
    version = platform.python_version()
    channel.tell("ready", python=version, packages=packages(), sources=sources(plan), declined=declined(runner))

    # Every repeat gets the same runner, so that state which it keeps shows.
    observer = Observer(runner, channel, watchdog, plan["max_hangs"])
    alias = types.ModuleType(f"runners.{ALIAS}")
    vars(alias)["Runner"] = lambda: Observed(runner, observer)
    sys.modules[alias.__name__] = alias
    for out in plan["results"] or []:
        first = len(observer.attempts)
        channel.tell("run", run=Path(out).stem)
        run_harness(main, plan, out)
        keep_errors(Path(out), observer.attempts[first:])
    while request := channel.tell("next"):
        play(observer, json.loads(request))
    channel.tell("finished", sources=sources(plan))


if __name__ == "__main__":
    run()
