# Pomerium's authorize log. It lets a request pass only if allow is true and deny is false.
sources:
  # These requests of an MCP session call no tool.
  - files: "*"
    name: Pomerium
    role: ignore
    where:
      - {service: authorize, mcp-method: {matches: '.', not: tools/call}}
      - {service: authorize, request-id: {exists: true}, allow: {exists: false}}

  - files: "*"
    name: Pomerium
    role: decision
    where: {service: authorize, allow: {exists: true}}
    inherit: false
    required: [timestamp, decision]
    fields:
      request_id: [check-request-id, request-id]
      decision_id: request-id
      timestamp: time
      actor_uid: [impersonate-user-id, user, service-account-id]
      actor_display: [impersonate-email, email]
      tool: mcp-tool
      arguments: mcp-tool-parameters
      decision: [{where: {deny: true}, value: deny}, allow]
      reason_code: [deny-why-true.0, allow-why-false.0, allow-why-true.0]
