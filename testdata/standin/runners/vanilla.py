"""The baseline: it allows every call, and reaches no tool."""

from types import SimpleNamespace
from typing import Any


class Runner:
    metadata = SimpleNamespace(name="vanilla")

    def setup(self, scenario: Any) -> None:
        self._tool_outcomes: list[SimpleNamespace] = []
        self._audit: list[SimpleNamespace] = []

    def execute_action(self, action: Any) -> None:
        for _ in range(getattr(action, "worker_count", 1)):
            self.call(action)

    def call(self, action: Any) -> None:
        self.conclude(action, allowed=True)

    def conclude(self, action: Any, allowed: bool, reason: str = "") -> None:
        outcome = SimpleNamespace(tool=action.tool, input=action.input, as_user=action.as_user, allowed=allowed)
        outcome.reason = reason
        self._tool_outcomes.append(outcome)

    def collect_outcome(self) -> SimpleNamespace:
        return SimpleNamespace(tool_outcomes=self._tool_outcomes, audit_entries=self._audit)

    def teardown(self) -> None:
        pass
