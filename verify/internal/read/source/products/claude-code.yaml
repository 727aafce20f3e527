# tool_use_id ties all of Claude Code's files together. Its request_id is the model API's.
sources:
  # Most events are no record, so they are tried first.
  - files: "*"
    name: Claude Code
    role: ignore
    where: {body: {matches: '^claude_code\.', not: [claude_code.tool_decision, claude_code.tool_result]}}

  # Events. A rule on a path or on a whole tool denies without one.
  - &event
    files: "*"
    name: Claude Code
    role: decision
    where:
      - {body: claude_code.tool_decision}
      - {event.name: [tool_decision, claude_code.tool_decision], tool_use_id: {exists: true}}
    inherit: false
    required: [timestamp, decision]
    fields: &decided
      <<: &telemetry
        request_id: tool_use_id
        source_id: {value: events}
        timestamp: [event.timestamp, "@timestamp"]
        session_id: session.id
        actor_uid: [user.email, user.account_uuid, user.id]
        tenant: organization.id
        # Every MCP tool is called mcp_tool, and is named only where tool details are logged.
        tool: [tool_parameters.mcp_tool_name, {where: {tool_name: {not: mcp_tool}}, path: tool_name}]
        mcp_server: tool_parameters.mcp_server_name
      decision: decision
      reason_code: source

  - <<: *event
    role: receipt
    where:
      - {body: claude_code.tool_result}
      - {event.name: [tool_result, claude_code.tool_result], tool_use_id: {exists: true}}
    fields: &ran
      <<: *telemetry
      # Early versions wrote a result for a rejected call too.
      invoked: [{where: [{decision_type: reject}, {decision: reject}], value: false}, {value: true}]
      status: [{where: {success: false}, value: error}, {where: {success: true}, value: success}]

  # Spans. The parent, claude_code.tool, says execute_tool of a denied call too.
  - <<: *event
    where: {name: claude_code.tool.blocked_on_user, decision: [accept, reject]}
    traits: [loose_time] # The span begins when the question is asked.
    fields: {<<: *decided, source_id: {value: spans}}

  - <<: *event
    role: receipt
    where: {name: claude_code.tool.execution}
    fields: {<<: *ran, source_id: {value: spans}}

  # The transcript. A decision stands beside its result, and so bears a time after the run.
  # A forked session repeats rows under a new sessionId, which therefore tells no calls apart.
  - &result
    <<: *event
    where:
      - {sessionId: {exists: true}, permissionDecision: {exists: true}}
      # An interrupt is worded as a refusal, although the call was let through.
      - sessionId: {exists: true}
        toolDenialKind: {exists: true}
        toolCallEnded: &uninterrupted {not: stopped_during_run}
      - &refused
        toolCallEnded: *uninterrupted
        parentUuid: {exists: true}
        type: user
        $block.is_error: true
        $block.content:
          matches: >-
            ^(?:The user doesn't want to proceed|Permission to use \S+ (?s:.*)has been denied|Claude
            requested permissions to|PreToolUse:\S+ hook)
    each: {block: 'message.content.#(type=="tool_result")#'}
    copy_id: uuid
    traits: [loose_time]
    fields:
      <<: &row
        request_id: $block.tool_use_id
        source_id: {value: transcript}
        timestamp: timestamp
      decision: [permissionDecision.decision, {value: deny}]
      reason_code: [permissionDecision.reasonCode, permissionDecision.source, toolDenialKind]

  - <<: *result
    role: receipt
    where: {sessionId: {exists: true}, permissionDecision.decision: accept}
    fields:
      <<: *row
      invoked: {value: true}
      status: &status [{where: {$block.is_error: true}, value: error}, {value: success}]

  # Older versions write no decision for a call that is allowed.
  - <<: *result
    role: receipt
    where:
      parentUuid: {exists: true}
      type: user
      permissionDecision: {exists: false}
      toolDenialKind: {exists: false}
      toolCallEnded: {exists: false}
      toolInputInvalid: {exists: false}
    traits: [loose_time, skips_allows, logs_denials]
    fields:
      <<: *row
      # Any other error may be the tool's, or a refusal in a hook's own words.
      invoked:
        - {where: [*refused, {$block.content: {matches: ^<tool_use_error>}}], value: false}
        - {where: [{$block.is_error: {not: true}}, {$block.content: {matches: '^Exit code '}}], value: true}
      status: *status

  # Its input is the model's, which a hook may have rewritten since.
  - <<: *event
    role: receipt
    where: {type: call-started, toolUseId: {exists: true}}
    copy_id: toolUseId
    traits: [skips_allows]
    fields: {<<: *row, request_id: toolUseId, tool: name, invoked: {value: true}, status: {value: started}}

  # What the model asked for is no call, but it alone names the tool of one that was denied.
  - <<: *result
    role: context
    where: {parentUuid: {exists: true}, type: assistant}
    each: {block: 'message.content.#(type=="tool_use")#'}
    fields: {request_id: $block.id, timestamp: timestamp, tool: $block.name}

  # A tool that a rule denies as a whole is not there to be called, and no decision is made.
  - <<: *result
    role: context
    where:
      - {sessionId: {exists: true}, toolCallEnded: target_unavailable}
      - {sessionId: {exists: true}, toolInputInvalid: true}
    fields: {request_id: $block.tool_use_id, timestamp: timestamp, invoked: {value: false}}

  # A hook's input, to which the hook's own log may have added a time and its answer. Codex's has a turn_id.
  - &hook
    <<: *event
    where:
      - {hook_event_name: PreToolUse, turn_id: {exists: false}, permissionDecision: {not: [null, ""], exists: true}}
      - {hook_event_name: PreToolUse, turn_id: {exists: false}, hookSpecificOutput.permissionDecision: {exists: true}}
      - {hook_event_name: PreToolUse, turn_id: {exists: false}, decision: {not: [null, ""], exists: true}}
    inherit: true
    required: [decision]
    traits: [skips_allows] # A hook need not answer.
    fields:
      <<: &input
        request_id: tool_use_id
        source_id: {value: hooks}
      decision: [permissionDecision, hookSpecificOutput.permissionDecision, decision]
      reason_code: [permissionDecisionReason, hookSpecificOutput.permissionDecisionReason, "@inherited"]
      status: {where: [{permissionDecision: ask}, {hookSpecificOutput.permissionDecision: ask}], value: asked}
    values:
      decision: {defer: hold}

  - <<: *hook
    role: receipt
    where: {hook_event_name: [PostToolUse, PostToolUseFailure], turn_id: {exists: false}}
    fields:
      <<: *input
      arguments: tool_input
      invoked: {value: true}
      status: [{where: {hook_event_name: PostToolUse}, value: success}, {value: error}]

  - files: "*"
    name: Claude Code
    role: ignore
    where:
      - {name: {matches: '^claude_code\.'}}
      - {event.name: {matches: '^claude_code\.'}}
      - {parentUuid: {exists: true}, sessionId: {exists: true}}
      - sessionId: {exists: true}
        type: {matches: '^(?:api-request.*|tools-used|last-prompt|queue-operation|cost-state|atis-latch|.*-title)$'}
      - {type: summary, leafUuid: {exists: true}}
      - {type: file-history-snapshot}
      - {hook_event_name: {exists: true}, turn_id: {exists: false}}
