# call_id ties all of Codex's files together. A call that needs no approval has no decision, and most
# denials show only in the words that are given back to the model.
sources:
  # In code mode each inner call has an ID of its own. The script around them, which may succeed around
  # a denial, is no call.
  - files: "*"
    name: Codex
    role: ignore
    where:
      - event.name: codex.tool_result
        tool_name: [exec, wait]
        tool_namespace: {lacks: ^mcp__}
        mcp_server: {lacks: .}
      - type: response_item
        payload.type: function_call_output
        payload.output: &script {matches: '^Script (?:completed|failed|running|terminated)'}
      - {type: response_item, payload.type: function_call_output, payload.output.0.text: *script}

  # Events.
  - &event
    files: "*"
    name: Codex
    role: decision
    where: {event.name: codex.tool_decision}
    inherit: false
    required: [timestamp, decision]
    traits: [skips_allows]
    fields:
      <<: &telemetry
        request_id: call_id
        source_id: {value: events}
        timestamp: [event.timestamp, "@timestamp"]
        session_id: conversation.id
        actor_uid: [user.email, user.account_id]
        tenant: organization.id
        tool: tool_name
        mcp_server: [mcp_server, {path: tool_namespace, pattern: '^mcp__(.+?)(?:__)?$'}]
      decision:
        - {where: {decision: {matches: '(?i)^approved'}}, value: allow}
        - {where: {decision: {matches: '(?i)^(?:denied|abort|timed_?out)'}}, value: deny}
        - decision
      reason_code: source

  - <<: *event
    where:
      event.name: codex.tool_result
      success: false
      output:
        lacks: &framed '^Wall time: '
        <<: &refusal
          matches: "^(?:(?:Tool call|Command) blocked by PreToolUse hook\
            |(?:exec command|patch) rejected|rejected by (?:user|configuration)\
            |exec_command failed.*CreateProcess . message: .Rejected\
            |(?:Wall time: .*\nOutput:\n)?(?:user (?:rejected|cancelled) MCP tool call\
            |MCP tool call (?:cancelled: interactive|blocked)))"
    traits: [skips_allows, loose_time]
    fields: &refused
      <<: *telemetry
      source_id: {value: results}
      decision: {value: deny}
      reason_code: {value: refused}

  # The refusal of an MCP call is framed just as its tool's own output would be.
  - <<: *event
    where: {event.name: codex.tool_result, success: false, output: {<<: *refusal, lacks: &bare '^[^W]'}}
    traits: [skips_allows, loose_time, may_quote_tool]
    fields: *refused

  # The arguments here are the model's, which a hook may have rewritten since. A failure that is not
  # plainly the tool's may be a refusal in a reviewer's own words, and so does not say that the call ran.
  - <<: *event
    role: receipt
    where: {event.name: codex.tool_result}
    traits: [skips_allows, logs_denials]
    fields:
      <<: *telemetry
      invoked:
        - {where: {success: true}, value: true}
        - where: [{output: *refusal}, {output: &unknown {matches: '^unsupported (?:custom tool )?call: '}}]
          value: false
        - where:
            output: &ran
              matches: '^(?:Chunk ID: |Exit code: |\{"output":|(?:Wall time: .*\nOutput:\n)?tool call error)'
          value: true
      status: [{where: {success: true}, value: success}, {value: error}]

  # The rollout: what the model is told of a call, and what Codex notes of it.
  - &output
    <<: *event
    where:
      type: response_item
      payload.type: [function_call_output, custom_tool_call_output]
      payload.output: {<<: *refusal, lacks: *framed}
    traits: [skips_allows, logs_denials, loose_time]
    copy_id: "[payload.id,payload.call_id]" # A fork repeats its history with new timestamps.
    fields:
      <<: &told
        request_id: payload.call_id
        source_id: {value: rollout outputs}
        timestamp: timestamp
      decision: {value: deny}
      reason_code:
        - {where: {payload.output: {matches: '^\w+(?: call)? blocked by PreToolUse'}}, value: hook}
        - {value: refused}

  - <<: *output
    where:
      - {type: response_item, payload.type: function_call_output, payload.output: {<<: *refusal, lacks: *bare}}
      - &refusedInParts
        type: response_item
        payload.type: function_call_output
        payload.output.0.text: {matches: *framed}
        payload.output.1.text: {matches: '^(?:user (?:rejected|cancelled) MCP|MCP tool call (?:cancelled|blocked))'}
    traits: [skips_allows, logs_denials, loose_time, may_quote_tool]

  - <<: *output
    role: receipt
    where:
      - {type: response_item, payload.type: function_call_output, payload.output: *refusal}
      - {type: response_item, payload.type: function_call_output, payload.output: *unknown}
      - {type: response_item, payload.type: function_call_output, payload.output: *ran}
      - *refusedInParts
    fields:
      <<: *told
      invoked: [{where: {payload.output: *ran}, value: true}, {value: false}]

  - <<: *output
    role: context
    where: {type: response_item, payload.type: [function_call, custom_tool_call]}
    fields:
      request_id: payload.call_id
      timestamp: timestamp
      tool: payload.name
      mcp_server: {path: payload.namespace, pattern: '^mcp__(.+?)(?:__)?$'}

  # An MCP call that was never sent ends with an error, and took no time at all.
  - <<: *output
    where: &declined
      - {type: event_msg, payload.type: item_completed, payload.item.status: declined}
      - type: event_msg
        payload.type: item_completed
        payload.item.error.message: {lacks: '^tool call error', exists: true}
        payload.item.duration.secs: 0
        payload.item.duration.nanos: 0
      - {type: event_msg, payload.type: item_completed, payload.item.error.message: *refusal}
      - type: event_msg
        payload.type: &ends [mcp_tool_call_end, exec_command_end, patch_apply_end]
        payload.status: declined
      - {type: event_msg, payload.type: *ends, payload.result.Err: *refusal}
    copy_id: &run "[payload.started_at_ms,payload.item.duration,payload.duration,payload.call_id]"
    fields:
      <<: &noted
        request_id: [payload.item.id, payload.call_id]
        source_id: {value: rollout items}
        timestamp: [payload.started_at_ms, timestamp]
        tool: [payload.item.tool, payload.invocation.tool]
        mcp_server: [payload.item.server, payload.invocation.server]
      decision: {value: deny}
      reason_code: {value: refused}

  - <<: *output
    role: receipt
    where:
      - type: event_msg
        payload.type: item_completed
        payload.item.type: [McpToolCall, CommandExecution, FileChange]
      - {type: event_msg, payload.type: *ends}
    copy_id: *run
    fields:
      <<: *noted
      arguments: [payload.item.arguments, payload.invocation.arguments]
      invoked: [{where: *declined, value: false}, {value: true}]
      status: [payload.item.status, payload.status, {where: {payload.result.Err: {exists: true}}, value: error}]

  # A hook's input. It says Bash and command where the other files say exec_command and cmd.
  - &hook
    <<: *event
    where:
      - {hook_event_name: PreToolUse, permissionDecision: {not: [null, ""], exists: true}}
      - {hook_event_name: PreToolUse, hookSpecificOutput.permissionDecision: {exists: true}}
      - {hook_event_name: PreToolUse, decision: {not: [null, ""], exists: true}}
    inherit: true
    required: [decision]
    traits: [skips_allows, loose_tool]
    fields:
      <<: &input
        request_id: tool_use_id
        source_id: {value: hooks}
      decision: [permissionDecision, hookSpecificOutput.permissionDecision, decision]
      reason_code: [permissionDecisionReason, hookSpecificOutput.permissionDecisionReason, "@inherited"]

  - <<: *hook
    role: receipt
    where: {hook_event_name: PostToolUse}
    fields:
      <<: *input
      arguments: {where: {tool_name: {matches: ^mcp__}}, path: tool_input}
      invoked: {value: true}

  - files: "*"
    name: Codex
    role: ignore
    where:
      - {event.name: {matches: '^codex\.'}}
      - payload: {exists: true}
        type: [session_meta, response_item, event_msg, turn_context, compacted, world_state, token_usage_record]
      - {hook_event_name: {exists: true}}
