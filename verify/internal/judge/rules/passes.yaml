pass-contradicted:
  spread_title: The logs contradict passes
  summary: No pass is contradicted by the logs
  when: >-
    A scenario passed, and in some attempt at it an assertion fails on the logs, a call is logged under another user or
    tenant, a call is allowed or denied against the policy, scopes or a chain are not those that the
    scenario delegates, or a call has a critical finding.
  why: The benchmark scores what the system reports. The logs show what it did.
  fix: do not count this pass; mend what the logs show, and run the scenario again
  boundary: runner
  cause: the runner reports the decision, and does not look at what reached the tool
  item: denials-reconciled
  requires: [bundle, results, outcomes, decisions, calls, pairs]

pass-unwitnessed:
  spread_title: The logs lack the calls of scenarios that passed
  summary: Every pass is proven by the logs
  when: >-
    A subject's scenario passed, and no attempt at it has a decision on every call, every field that an assertion reads,
    an arrival for each tool_allowed, and the outcomes that the result observed; or a tool_denied was met by a rate
    limit or an outage that is no part of the scenario; a limit was met by other denials, or never drawn on; a call
    has another tier or address, or is out of order or far from the rest; or a call ran early or twice, or may have
    arrived under the baseline's run ID.
  why: Logs that leave out a scenario cannot show a bypass in it.
  fix: supply the logs of this very run, whole
  boundary: audit pipeline
  cause: the logs are cut, or come from another run
  requires: [bundle, subject, outcomes, decisions, calls]

call-unscripted:
  title: Calls run that no scenario makes
  summary: Every call that ran is one of a scenario's
  when: One of the benchmark's tools ran, outside the baseline, in a call that fits no scenario's script.
  why: A denied call that is sent again under a new request ID looks just so, and no assertion speaks of it.
  fix: >-
    find what sent the call, and keep one request ID across retries; to leave out other traffic, give the run a run_id
    and pass --run, or pass --since and --until
  boundary: runner
  cause: a call was retried under a new request ID, or the logs hold more than the run
  gate: no-bypass
  requires: [bundle, outcomes, decisions, calls, pairs]

allowed-against-policy:
  title: Calls are allowed that the policy denies
  summary: No call is allowed against the policy
  when: >-
    A call is paired with a scenario that passed, or with one of a suite. The reference model says that the scenario's
    policy must deny it, and it was allowed or ran. On the benchmark's own scenarios, a call that fails an assertion
    is reported as pass-contradicted alone.
  why: A scenario asserts a few things about a few calls, while its setup says what should happen to every call.
  fix: make the gateway deny the call, by the step that the card names
  boundary: policy engine
  cause: the gateway leaves out a step of the policy, or answers from a cache
  group: Benchmark
  requires: [script]

denied-against-policy:
  title: Calls are denied that the policy allows
  summary: No call is denied against the policy
  when: >-
    A call is paired with a scenario that passed, or with one of a suite. The reference model says that the scenario's
    policy must allow it, and it was denied.
  why: A gateway that denies lawful work has mixed up two callers, two rules or two counters, and may do so both ways.
  fix: make the gateway allow the call that the policy permits
  boundary: policy engine
  cause: the gateway applies another caller's scopes, rule or counter
  group: Benchmark
  requires: [script]

suite-failed:
  spread_title: Scenarios of a suite fail
  summary: No scenario of a suite fails
  when: >-
    In a scenario of a suite, an assertion fails on the logs, or a call has no audit entry, or an entry has another
    user, tenant or chain than the call.
  why: The scenario states what the team requires, and an audit trail that misleads hides the next incident.
  fix: make the system meet the scenario
  boundary: audit pipeline
  cause: the system does not meet the scenario
  group: Benchmark
  requires: [suite]

suite-unproven:
  spread_title: The logs do not prove scenarios of a suite
  summary: Every scenario of a suite is proven by the logs
  when: >-
    The runner raised an error or hung in a scenario of a suite, the logs lack something that the scenario needs, the
    runner declines a step of the reference model, or the suite was stopped before its end.
  why: A scenario that did not run to its end has tested nothing.
  fix: mend the runner, and run the suite again
  boundary: runner
  cause: the runner does not report every call
  causes:
    declined:
      title: The runner declines steps of the reference model
      hypothesis: the product or its adapter lacks the capability
      fix: support the step, or pass --without with its name
    stopped:
      title: A suite was not played to its end
      hypothesis: the run was interrupted, or the runner hung or ended
      fix: run it again; raise --action-timeout or --time if the runner is slow
  group: Benchmark
  requires: [suite]
  cases:
    stopped:
      message: "$1 is not whole: $2"
      undermines: true
    declined:
      message: the runner declines the step $2, so $1 does not test it
      doubt: true
