# tool.execution_start is written before Copilot CLI asks for permission, and so is no arrival.
sources:
  - &event
    files: "*"
    name: Copilot CLI
    role: decision
    where:
      - {type: permission.completed, data.toolCallId: {exists: true}}
      # Some versions name only the question. Such a denial joins no call, and so is a gap.
      - {type: permission.completed, data.requestId: {exists: true}, data.result.kind: {lacks: ^approved}}
    inherit: false
    required: [timestamp, decision]
    copy_id: id
    traits: [skips_allows]
    fields:
      <<: &call
        request_id: data.toolCallId
        timestamp: timestamp
      decision:
        - {where: {data.result.kind: {matches: ^approved}}, value: allow}
        - {where: {data.result.kind: {matches: '^(?:denied|cancelled)'}}, value: deny}
        - data.result.kind
      reason_code: data.result.kind

  - <<: *event
    role: receipt
    where: {type: tool.execution_complete, data.toolCallId: {exists: true}}
    fields:
      <<: *call
      # Even the codes denied and rejected may come from a tool that ran.
      invoked: {where: {data.success: true}, value: true}
      status: [{where: {data.success: true}, value: success}, {value: error}]

  - <<: *event
    role: context
    where: {type: tool.execution_start, data.toolCallId: {exists: true}}
    fields: {<<: *call, tool: [data.mcpToolName, data.toolName], mcp_server: data.mcpServerName}

  # A question is no hold, since the answer that lifts it may not name the call.
  - <<: *event
    role: context
    where: {type: permission.requested, data.permissionRequest.toolCallId: {exists: true}}
    fields: {<<: *call, request_id: data.permissionRequest.toolCallId, status: {value: asked}}

  - files: "*"
    name: Copilot CLI
    role: ignore
    where:
      parentId: {exists: true}
      type: {matches: '^(?:session|user|assistant|system|tool|permission|hook|subagent|skill)\.'}
