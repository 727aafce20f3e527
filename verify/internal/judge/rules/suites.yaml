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
