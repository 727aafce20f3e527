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
