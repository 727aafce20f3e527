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
    fields:
      request_id: ["@inherited", input.attributes.request.http.headers.x-request-id, trace_id]
      timestamp: timestamp
      # A rule that objects is a source of its own, so that an allow by another lifts nothing.
      source_id:
        where:
          - path: &denies
              # Its name has a word of denial, in snake_case or camelCase, which no other word turns round.
              # So has a path that goes on into such a rule's value.
              matches: "(?:(?:^|[/._-])(?i:den(?:y|ie[sd]|ials?)|violat(?:ions?|e[sd])|block(?:s|ed)?|forbid(?:s|den)?\
                |(?:reject|disallow|prohibit)(?:s|ed|ions?)?|refuse[sd]?|unauthori[sz]ed\
                |(?:deny|block|black)list(?:ed)?|banned\
                |not_?(?:allowed|permitted|authori[sz]ed))\
                |[a-z](?:Den(?:y|ied)|Violations?|Block(?:ed)?|Forbid(?:den)?|(?:Reject|Disallow)(?:ed)?|NotAllowed))\
                (?:[_A-Z-][^/.]*)?/?$\
                |(?:^|[/.])(?i:deny|denied|denials?|violations?|reject(?:ed)?|block(?:ed)?|forbid(?:den)?)[/.]"
              lacks: "(?:^|[/.])(?:(?:is_?)?(?i:allow|permit|authori[sz]ed)|(?:can|may)[_A-Z])[^/.]*/?$\
                |[/.](?:ok|pass(?:e[sd])?|valid|none|empty)/?$\
                |(?:(?:^|[/._-])(?i:no[nt]?|never|unless|without)|[a-z]Not?)_?\
                (?i:den|violat|block|forbid|reject|disallow|prohibit|refuse)[^/.]*/?$"
          - path: &holds {matches: '(?i)(?:^|[/.])(?:requires?|needs)_?approval/?$'}
        path: path
      decision:
        - {where: [{erased: &hidden {matches: '"/result"'}}, {masked: *hidden}], value: null}
        - {where: [{result.deny: &raised {matches: '^(?:true|\[\s*[^]\s])'}}, {result: *raised, path: *denies}], value: deny}
        - {where: {result: true, path: *holds}, value: hold}
        - {where: [{result: &quiet [false, "[]"], path: *denies}, {result: *quiet, path: *holds}], value: no_objection}
        - result.allow
        - result.allowed
        - result.decision
        # An undefined result allows nothing. Of a rule that objects, it denies nothing either.
        - {where: [{result: {exists: false}, path: *denies}, {result: {exists: false}, path: *holds}], value: null}
        - {where: {result: {exists: false}}, value: deny}
        - {where: {result: {lacks: '^[{[]'}}, path: result}
      reason_code: [result.reason_code, result.reason, "@inherited", {where: {result: {exists: false}}, value: undefined}]
      effective_scopes: [result.effective_scopes, "@inherited"]
      policy_version: [result.policy_version, bundles.*.revision, "@inherited"]
