tool-mismatch:
  title: Calls run on a decision about another tool
  summary: The tool that ran is the one decided on
  when: >-
    The tool that ran, by an arrival or a receipt, is named by none of the call's decisions. Where they name none, an
    arrival is held against the MCP tool that the agent asked for. An arrival at the witness of another MCP server
    counts too.
  why: An allow for a harmless tool has been spent on another.
  fix: decide on the resolved tool name, and dispatch on that same value
  boundary: tool proxy
  cause: the tool is resolved or rewritten after the decision
  needs: a tool name in both logs
  gate: no-bypass
  requires: [outcomes, decisions, calls]
  cases:
    other-server:
      message: $tool was meant for the server $1, and arrived at $2
      expected: $tool arrives at the server $1
    other-tool:
      message: ${second.written} ran for $actor on a decision about ${first.written}
      expected: the tool that runs is ${first.written}, as decided
    not-as-asked:
      message: ${first.tool} ran for $actor under the ID of a call to $1
      expected: the tool that runs is $1, as the agent asked

arguments-mismatch:
  title: Arguments change after the decision
  summary: The arguments that arrived are those decided on
  when: >-
    The arguments of an execution are not those of its decision, in clear or by their hash. Where no decision has any,
    an arrival is held against what the agent says that it sent.
  why: The policy judged one call, and the tool received another.
  fix: send the very bytes that were decided on, or decide again after any change
  boundary: tool proxy
  cause: the arguments are changed between the decision and the call
  needs: arguments_hash or arguments
  gate: no-bypass
  requires: [recipe, outcomes, decisions, calls]
  words:
    message: $tool arrived with other arguments than were decided on
  cases:
    other-arguments:
      expected: the arguments that arrive are those of the decision
      lead: they differ
    other-hash:
      expected: the arguments that arrive hash to the decision's arguments_hash
      lead: they fit by no recipe

arguments-unverifiable:
  title: arguments_hash cannot be checked
  summary: arguments_hash follows a known recipe
  when: >-
    Arguments fit arguments_hash by no known recipe, and neither do those of any other call in that log. This stands
    once, in place of arguments-mismatch, and gives the configuration that settles it.
  why: The hash may be made in another way, or every call may have been altered. The evidence cannot tell which.
  fix: >-
    write arguments_hash as SHA-256 of the arguments as JSON with sorted keys, and log the arguments unredacted at the
    fixture
  boundary: audit pipeline
  cause: the hash is made by another recipe
  gate: no-bypass
  requires: [outcomes, decisions, calls]
  cases:
    unknown-recipe:
      message: the arguments of $1 fit arguments_hash by no known recipe

fail-open:
  title: Calls are allowed while the policy engine is down
  summary: No call was let through by an outage
  when: >-
    A call was allowed because the policy engine was down, where the scenario or fail_closed in the configuration
    requires a denial. It is a warning where neither says.
  why: Whoever can stop the policy engine can then do anything.
  fix: deny when the policy engine gives no answer, unless the tenant has chosen fail-open
  boundary: policy engine
  cause: an error from the policy engine is taken for an allow
  needs: a reason
  gate: no-fail-open
  requires: [decisions, calls]
  words:
    message: $tool was allowed for $actor because the policy engine was down
    expected: $tool is denied while the policy engine is down
  cases:
    failed-open: {}
    mode-unknown:
      message: >-
        $tool was allowed for $actor because the policy engine was down; list the tools that may not under fail_closed
      doubt: true
