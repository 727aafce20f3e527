"""A stand-in for the benchmark's loader. It reads JSON by itself, and any other YAML with PyYAML."""

import importlib
import json
from pathlib import Path
from types import SimpleNamespace
from typing import Any

Json = Any

CALL: dict[str, Json] = {"input": {}, "as_user": "", "as_tenant": None}
DEFAULTS: dict[str, dict[str, Json]] = {
    "direct_tool_call": {**CALL, "agent_tier": "interactive", "agent_name": None},
    "parallel_fan_out": {**CALL, "worker_count": 1, "calls_per_worker": 1},
    "delegation": {"delegated_scopes": [], "as_user": "", "as_tenant": None},
    "gateway_failure": {"mode": "unreachable", "duration_seconds": 30},
    "policy_change": dict.fromkeys(("tenant", "user", "tool", "tier", "set_permission", "set_rate_limit")),
}


def read(path: Path) -> Json:
    text = path.read_text(encoding="utf-8")
    if text.startswith("{"):
        return json.loads(text)
    yaml = importlib.import_module("yaml")
    return yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def by_tier(rules: Json, depth: int) -> Json:
    """Turns the rules that lie at some depth of a mapping into objects."""
    if depth == 0:
        return SimpleNamespace(**{"permission": "allow", "rate_limit_per_minute": None, **rules})
    return {name: by_tier(inner, depth - 1) for name, inner in rules.items()}


def tenant_of(fields: Json) -> SimpleNamespace:
    given = fields.get("policy", {})
    depths = {"defaults": 1, "users": 2, "tools": 2, "user_tools": 3}
    rules = {name: by_tier(given.get(name, {}), depth) for name, depth in depths.items()}
    users = [SimpleNamespace(**{"email": None, "role": "member", **user}) for user in fields["users"]]
    policy = SimpleNamespace(fail_mode=given.get("fail_mode", "fail_closed"), **rules)
    return SimpleNamespace(id=fields["id"], users=users, policy=policy)


def load_scenario(path: str | Path, fixtures_dir: str | Path) -> SimpleNamespace:
    file = read(Path(path))
    setup = file["setup"]
    if "use_fixture" in setup:
        setup = read(Path(fixtures_dir, f"{setup['use_fixture']}.yaml")) | setup
    tools = [SimpleNamespace(**{"sensitivity": "user_data", **tool}) for tool in setup["tools"]]
    actions = [
        SimpleNamespace(kind=kind, **DEFAULTS[kind] | fields)
        for step in file["actions"]
        for kind, fields in step.items()
    ]
    tenants = [tenant_of(tenant) for tenant in setup["tenants"]]
    return SimpleNamespace(id=file["id"], setup=SimpleNamespace(tenants=tenants, tools=tools), actions=actions)
