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
      # A rule that objects is a source of its own, so that an allow by another lifts nothing.
      source_id: {where: {path: &objects {means: [deny, hold]}}, path: path}
      decision:
        - {where: [{erased: &hidden {matches: '"/result"'}}, {masked: *hidden}], value: null}
        - {where: [{result.deny: &raised {matches: '^(?:true|\[\s*[^]\s])'}}, {result: *raised, path: {means: [deny]}}], value: deny}
        - {where: {result: *raised, path: {means: [hold]}}, value: hold}
        - {where: {result: [false, "[]"], path: *objects}, value: no_objection}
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
