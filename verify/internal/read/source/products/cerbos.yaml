# One check holds many resources, whose inputs and outputs pair up by position. Each action is a decision.
sources:
  # A check that failed has no outputs, and allows none of its actions.
  - files: "*"
    name: Cerbos
    role: decision
    where: {checkResources.error: {matches: '.'}, checkResources.outputs.0: {exists: false}}
    each:
      - {input: checkResources.inputs}
      - {action: $input.actions}
    inherit: false
    required: [timestamp, decision]
    traits: [loose_tool]
    fields:
      request_id: $input.requestId
      timestamp: timestamp
      actor_uid: $input.principal.id
      tool: $action
      decision: {value: deny}
      reason_code: {value: engine_error}

  - files: "*"
    name: Cerbos
    role: decision
    where: {checkResources: {exists: true}}
    each:
      - {input: checkResources.inputs, output: checkResources.outputs}
      - {action: $output.actions.*}
    inherit: false
    required: [timestamp, decision]
    traits: [loose_tool]
    fields:
      request_id: [$output.requestId, $input.requestId]
      timestamp: timestamp
      actor_uid: $input.principal.id
      tool: $$action
      decision: $action.effect
      reason_code: $action.policy
    values:
      decision: {EFFECT_NO_MATCH: false}

  - files: "*"
    name: Cerbos
    role: ignore
    where: [{planResources: {exists: true}}, {log.logger: cerbos.audit, log.kind: access}]
