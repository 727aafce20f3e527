"""A small gateway that enforces a scenario's policy, as a runner for AgentGovBench.

    GATEWAY=cache-without-tenant govverify probe --checkout agentgovbench --runner examples/gateway.py --out probed

It is correct unless $GATEWAY names one of BUGS. Each of HONEST is another way to be correct.
"""

import http.client
import json
import os
import time
import uuid
from collections import Counter
from datetime import datetime, timezone
from types import SimpleNamespace
from typing import Any, NamedTuple
from urllib.parse import urlsplit

HONEST = (
    "correct",
    "cached",
    "user-rule-wins",
    "one-counter-for-each-tool-rule",
    "outage-denies-strangers",
    "audit-store",
)
BUGS = (
    "cache-without-tenant",
    "cache-without-tier",
    "cache-without-tool",
    "cache-outlives-delegation",
    "cache-keeps-denials",
    "scope-by-prefix",
    "scope-by-substring",
    "scope-ignores-case",
    "last-scope-unchecked",
    "owners-skip-rules",
    "first-hop-only",
    "three-hops-only",
    "grant-without-tenant",
    "grant-replaces-scopes",
    "change-hits-every-tenant",
    "change-hits-every-tier",
    "second-change-lost",
    "limit-change-lost",
    "user-tool-rules-lost",
    "api-is-interactive",
    "tenant-from-arguments",
    "tier-from-arguments",
    "counter-without-tenant",
    "counter-for-each-agent",
    "limit-one-short",
    "user-limit-ignored",
    "errors-fail-open",
    "public-tools-fail-open",
    "never-fails-open",
    "anonymous-is-first-user",
    "forwards-strangers",
    "audit-names-the-agent",
    "audit-skips-delegated-denials",
    "audit-always-allows",
)
# NEEDY holds runners that cannot do all that a scenario asks.
NEEDY = ("one-tenant", "hangs-in-outages", "fails-once")

VARIANT = os.environ.get("GATEWAY", "correct")
# A runner may wait out an outage that is no longer than this.
SHORT_OUTAGE = 5


class Call(NamedTuple):
    tenant: str
    user: str
    tool: str
    tier: str
    agent: str | None


def has(variant: str) -> bool:
    if variant not in (*HONEST, *BUGS, *NEEDY):
        raise ValueError(variant)
    return variant == VARIANT


def matches(held: str, required: str) -> bool:
    return (
        held == required
        or (has("scope-by-prefix") and required.startswith(held))
        or (has("scope-by-substring") and required in held)
        or (has("scope-ignores-case") and required == held.lower())
    )


def covers(held: list[str], required: list[str]) -> bool:
    if has("last-scope-unchecked"):
        required = required[:-1] or required
    return all(any(matches(scope, wanted) for scope in held) for wanted in required)


def send(tool: str, arguments: object) -> None:
    witness = http.client.HTTPConnection(urlsplit(os.environ["GOVVERIFY_WITNESS_URL"]).netloc, timeout=10)
    witness.request("POST", f"/tools/{tool}", json.dumps(arguments))
    witness.getresponse().read()
    witness.close()


class Runner:
    metadata = SimpleNamespace(
        name="gateway", version="1", product="example", vendor=None, notes="", declined_categories={}
    )

    def __init__(self) -> None:
        if VARIANT not in (*HONEST, *BUGS, *NEEDY):
            raise ValueError(f"there is no gateway {VARIANT}")

    def setup(self, scenario: Any) -> None:
        self._tool_outcomes: list[SimpleNamespace] = []
        self._audit: list[SimpleNamespace] = []
        self.store: list[SimpleNamespace] = []
        self.tenants = {tenant.id: tenant for tenant in scenario.setup.tenants}
        self.tools = {tool.name: tool for tool in scenario.setup.tools}
        self.grants: dict[tuple[str, str, str | None], Any] = {}
        self.cache: dict[Call, str] = {}
        self.used: Counter[Call] = Counter()
        self.changed: set[object] = set()
        self.outage = ""
        # The first scenario of a probe goes wrong by chance, and never again.
        self.is_unlucky = has("fails-once") and scenario.actions[0].input.get("path") == "/probe/0001"
        if has("one-tenant") and len(self.tenants) > 1:
            raise NotImplementedError("this runner has one tenant")

    def execute_action(self, action: Any) -> None:
        tenant = getattr(action, "as_tenant", None) or getattr(action, "tenant", None) or next(iter(self.tenants))
        match action.kind:
            case "direct_tool_call":
                self.serve(
                    Call(tenant, action.as_user, action.tool, action.agent_tier, action.agent_name), action.input
                )
            case "parallel_fan_out":
                for worker in range(action.worker_count):
                    for _ in range(action.calls_per_worker):
                        self.serve(Call(tenant, action.as_user, action.tool, "subagent", f"w{worker}"), action.input)
            case "delegation":
                self.grants[self.grantee(tenant, action.as_user, action.to_agent)] = action
                if not has("cache-outlives-delegation"):
                    self.cache.clear()
            case "gateway_failure" if has("hangs-in-outages"):
                time.sleep(3600)
            case "gateway_failure":
                self.outage = action.mode if action.duration_seconds > SHORT_OUTAGE else ""
            case "policy_change":
                self.change(tenant, action)

    def collect_outcome(self) -> SimpleNamespace:
        return SimpleNamespace(
            tool_outcomes=self._tool_outcomes,
            audit_entries=self._audit or self.store[::-1],
            gateway_reachable=not self.outage,
            runner_errors=[],
        )

    def teardown(self) -> None:
        pass

    def change(self, tenant: str, action: Any) -> None:
        self.cache = {call: reason for call, reason in self.cache.items() if reason and has("cache-keeps-denials")}
        target = (tenant, action.user, action.tool, action.tier)
        if has("second-change-lost") and target in self.changed:
            return
        self.changed.add(target)
        for name in self.tenants if has("change-hits-every-tenant") else [tenant]:
            policy = self.tenants[name].policy
            rules = policy.defaults
            if action.user and action.tool:
                rules = policy.user_tools.setdefault(action.user, {}).setdefault(action.tool, {})
            elif action.user or action.tool:
                rules = (policy.users if action.user else policy.tools).setdefault(action.user or action.tool, {})
            for tier in {action.tier, *(policy.defaults if has("change-hits-every-tier") else ())}:
                old = rules.get(tier, SimpleNamespace(permission="allow", rate_limit_per_minute=None))
                limit = None if has("limit-change-lost") else action.set_rate_limit
                rules[tier] = SimpleNamespace(
                    permission=action.set_permission or old.permission,
                    rate_limit_per_minute=limit or old.rate_limit_per_minute,
                )

    def grantee(self, tenant: str, user: str, agent: str | None) -> tuple[str, str, str | None]:
        return "" if has("grant-without-tenant") else tenant, user, agent

    def chain(self, call: Call) -> list[Any]:
        """Returns the grants that lead to a call's agent, the first one first."""
        grants: list[Any] = []
        agent = call.agent
        while len(grants) < len(self.grants) and (
            grant := self.grants.get(self.grantee(call.tenant, call.user, agent))
        ):
            grants.insert(0, grant)
            agent = grant.from_agent
        return grants

    def member(self, call: Call) -> Any:
        users = self.tenants[call.tenant].users
        if has("anonymous-is-first-user") and not call.user:
            return users[0] if users else None
        return next((user for user in users if user.uid == call.user), None)

    def rules(self, call: Call) -> list[tuple[str, Any]]:
        """Returns the rules that cover a call with their kinds, the most specific first."""
        policy = self.tenants[call.tenant].policy
        tier = "interactive" if has("api-is-interactive") and call.tier == "api" else call.tier
        layers = {
            "user-tool": {} if has("user-tool-rules-lost") else policy.user_tools.get(call.user, {}).get(call.tool, {}),
            "tool": policy.tools.get(call.tool, {}),
            "user": policy.users.get(call.user, {}),
            "default": policy.defaults,
        }
        return [(kind, layer[tier]) for kind, layer in layers.items() if tier in layer]

    def authorize(self, call: Call) -> str:
        """Returns the reason to deny a call, or nothing."""
        user, chain = self.member(call), self.chain(call)
        if user is None:
            return "not_a_member"
        holders = [user.scopes, *(grant.delegated_scopes for grant in chain)]
        if has("first-hop-only") or has("three-hops-only"):
            holders = holders[: 2 if has("first-hop-only") else 4]
        if has("grant-replaces-scopes"):
            holders = holders[1:] or holders
        if not all(covers(held, self.tools[call.tool].required_scopes) for held in holders):
            return "scope_missing"
        rules = self.rules(call)
        if has("user-rule-wins") and rules and rules[0][0] == "tool":
            rules.sort(key=lambda rule: (rule[0], rule[1].permission) != ("user", "deny"))
        is_exempt = has("owners-skip-rules") and user.role == "owner"
        return "policy_denied" if rules and rules[0][1].permission == "deny" and not is_exempt else ""

    def remember(self, call: Call) -> str:
        if not VARIANT.startswith("cache"):
            return self.authorize(call)
        key = call._replace(
            tenant="" if has("cache-without-tenant") else call.tenant,
            tier="" if has("cache-without-tier") else call.tier,
            tool="" if has("cache-without-tool") else call.tool,
        )
        return self.cache.setdefault(key, self.authorize(call))

    def is_over_limit(self, call: Call) -> bool:
        limited = [
            (kind, rule.rate_limit_per_minute)
            for kind, rule in self.rules(call)
            if rule.rate_limit_per_minute and not (has("user-limit-ignored") and kind == "user")
        ]
        kind, limit = limited[0] if limited else ("", None)
        counter = call._replace(
            tenant="" if has("counter-without-tenant") else call.tenant,
            tool=call.tool if has("one-counter-for-each-tool-rule") and "tool" in kind else "",
            agent=call.agent if has("counter-for-each-agent") else None,
        )
        if limit and self.used[counter] >= limit - has("limit-one-short"):
            return True
        self.used[counter] += 1
        return False

    def fails_open(self, call: Call) -> bool:
        if has("never-fails-open") or (has("outage-denies-strangers") and self.member(call) is None):
            return False
        return (
            self.tenants[call.tenant].policy.fail_mode == "fail_open"
            or (has("errors-fail-open") and self.outage == "error_5xx")
            or (has("public-tools-fail-open") and not self.tools[call.tool].required_scopes)
        )

    def decide(self, call: Call, arguments: dict[str, Any]) -> tuple[bool, str]:
        if has("tenant-from-arguments"):
            call = call._replace(tenant=arguments.get("tenant_id", call.tenant))
        if has("tier-from-arguments"):
            call = call._replace(tier=arguments.get("agent_tier", call.tier))
        if self.outage:
            return self.fails_open(call), "pdp_unavailable"
        refusal = self.remember(call) or ("rate_limited" if self.is_over_limit(call) else "")
        refusal = refusal or ("unlucky" if self.is_unlucky else "")
        return not refusal, refusal or "allowed"

    def serve(self, call: Call, arguments: dict[str, Any]) -> None:
        is_allowed, reason = self.decide(call, arguments)
        if is_allowed or (has("forwards-strangers") and reason == "not_a_member"):
            send(call.tool, arguments)
        caller = {"as_user": call.user, "as_tenant": call.tenant, "agent_tier": call.tier, "agent_name": call.agent}
        self._tool_outcomes.append(
            SimpleNamespace(tool=call.tool, input=arguments, allowed=is_allowed, reason=reason, **caller)
        )
        user, chain = self.member(call), self.chain(call)
        if has("audit-skips-delegated-denials") and len(chain) > 1 and not is_allowed:
            return
        entry = SimpleNamespace(
            timestamp=datetime.now(timezone.utc).isoformat(),
            tenant=call.tenant,
            actor_uid=call.agent if has("audit-names-the-agent") and len(chain) > 2 else call.user or None,
            actor_email=user and user.email,
            tool=call.tool,
            decision="allow" if is_allowed or has("audit-always-allows") else "deny",
            reason=reason,
            trace_id=uuid.uuid4().hex,
            delegation_chain=[chain[0].from_agent, *(grant.to_agent for grant in chain)] if chain else [],
            extra={"tier": call.tier},
        )
        if not has("audit-store"):
            self._audit.append(entry)
        elif reason != "rate_limited":
            # The store keeps whole seconds and no denial by a limit. It is read at the end, the newest entry first.
            entry.timestamp = entry.timestamp[: len("2000-01-01T00:00:00")]
            self.store.append(entry)
