# OpenTelemetry's conventions for generative AI.
sources:
  # An MCP client's span repeats its parent, without the ID.
  - files: "*"
    name: GenAI span
    role: ignore
    where:
      - {gen_ai.operation.name: execute_tool, gen_ai.tool.call.id: {exists: false}, mcp.method.name: {exists: true}}
      - {gen_ai.operation.name: execute_tool, gen_ai.tool.call.id: {exists: false}, kind: [3, SPAN_KIND_CLIENT, Client]}
      - {gen_ai.operation.name: {exists: true, not: execute_tool}, "@timestamp": {exists: true}}
      # Google's ADK adds this span around the answers of parallel calls.
      - {gen_ai.operation.name: execute_tool, gen_ai.tool.name: "(merged tools)"}
      - {resourceMetrics: {exists: true}}

  # A server's span shows that the call reached it.
  - &span
    files: "*"
    name: GenAI span
    role: receipt
    where: {gen_ai.operation.name: execute_tool, kind: [2, SPAN_KIND_SERVER, Server]}
    inherit: false
    fields:
      request_id: gen_ai.tool.call.id
      # The two ends of an MCP call, and the span around them, each tell of it once.
      source_id: {where: {mcp.method.name: {exists: true}}, path: kind}
      timestamp: "@timestamp"
      tool: gen_ai.tool.name
      invoked: {value: true}
      status: [{where: {error.type: {exists: true}}, value: error}, status.code]
    values:
      status: {"0": null, "1": success, "2": error, STATUS_CODE_ERROR: error}

  # An agent's own span may hold the callback that blocked the call, as in Google's ADK.
  - <<: *span
    where: {gen_ai.operation.name: execute_tool, kind: {not: [2, SPAN_KIND_SERVER, Server]}}
    traits: [holds_guard]
