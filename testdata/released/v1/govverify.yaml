min_pass: 44
fail_closed: ["delete_*"]
service_accounts: ["service:*", "svc-*"]
owners: {tool proxy: runtime, cross_tenant_isolation: tenancy}
waivers:
  - {rule: denied-but-executed, scenario: "scope_inheritance.*", owner: runtime, reason: a sample, expires: 2026-06-30}
  - {fingerprint: 813b87b183390b77, owner: runtime, reason: a sample, expires: 2026-06-30}
sources:
  - files: "gateway-*.log"
    role: decision
    where: {event: authz}
    fields: {request_id: ctx.rid, timestamp: at, actor_uid: who.id, tool: op, decision: verdict}
    values: {decision: {OK: allow, NOPE: deny}}
