# OPA's decision log: on the console, uploaded, or from its Envoy plugin. req_id is only a counter.
sources:
  - files: "*"
    name: OPA
    role: decision
    where:
      - {decision_id: {exists: true}, type: openpolicyagent.org/decision_logs}
      - {decision_id: {exists: true}, decision: {exists: false}, labels: {exists: true}}
      - {decision_id: {exists: true}, decision: {exists: false}, input: {exists: true}}
      - {decision_id: {exists: true}, decision: {exists: false}, result: {exists: true}}
    inherit: input
    required: [timestamp, decision]
    copy_id: decision_id
    noise: [decision_id, metrics, requested_by, req_id, time, level, msg, type]
    fields:
      request_id: ["@inherited", input.attributes.request.http.headers.x-request-id, trace_id, decision_id]
      decision_id: decision_id
      trace_id: [trace_id, "@inherited"]
      timestamp: timestamp
      # A package is a source of its own, and so is a rule that objects. An allow by another then lifts nothing.
      source_id: {path: path, pattern: '^/?(.+?)(?:[/.]allow(?:ed)?)?$'}
      denied: {where: [{result.deny: &reasons {exists: true, lacks: '^(?:false|null|0|\[\s*]|\{\s*}|)$'}}, {result.denied: *reasons}], value: true}
      allowed: [result.allow, result.allowed]
      decision:
        - {where: [{erased: &hidden {matches: '"/result"'}}, {masked: *hidden}], value: null}
        - {where: {result: &raised {matches: '^(?:true|\[\s*[^]\s])'}, path: {means: [deny]}}, value: deny}
        # Beside an allow that is true, each of these makes a record that contradicts itself.
        - where: [{result.violation: *raised}, {result.violations: *raised}, {result.allowed: false}, {result.decision: {matches: '(?i)^(?:den|block|reject)'}}]
          value: deny
        - {where: {result: *raised, path: {means: [hold]}}, value: hold}
        - {where: {result: [false, "[]"], path: &objects {means: [deny, hold]}}, value: no_objection}
        - result.allow
        - result.allowed
        - result.decision
        # An undefined result allows nothing. Of a rule that objects, it denies nothing either.
        - {where: {result: {exists: false}, path: *objects}, value: null}
        - {where: {result: {exists: false}, path: &allows {means: [allow]}}, value: deny}
        - {where: {result: {lacks: '^[{[]'}, path: *allows}, path: result}
        - {where: [{result: {matches: '^(?:true$|false$|\[)'}}, {result: {exists: false}}], path: path, unknown_rule: true}
        - {where: {result: {lacks: '^[{[]'}}, path: result}
      reason_code: [result.reason_code, result.reason, "@inherited", {where: {result: {exists: false}}, value: undefined}]
      effective_scopes: [result.effective_scopes, "@inherited"]
      policy_version: [result.policy_version, bundles.*.revision, "@inherited"]
