verdict-mismatch:
  spread_title: Passed flags do not follow from what was observed
  summary: Every passed flag follows from what was observed
  when: An assertion's passed flag does not follow from its observed value, or a row's from its assertions.
  why: The benchmark cannot write such a file. It has been edited, or scored by changed code.
  fix: discard the file, and run again from a clean checkout
  boundary: runner
  cause: the flag was edited after the run
  follows: {same: file, rules: [checksum-mismatch]}

assertions-altered:
  spread_title: Assertions differ from those of the pinned commit
  summary: The assertions are those of the pinned commit
  when: A row's assertions differ from those that the pinned commit has, where the profile knows that commit.
  why: A loosened or deleted assertion turns a failure into a pass.
  fix: restore the scenario, and run again from a clean checkout
  boundary: runner
  cause: the scenario or the result was edited
  follows: {same: file, rules: [checksum-mismatch]}

profile-drift:
  spread_title: Assertions differ from those that govverify knows
  summary: The assertions are those that govverify knows
  when: >-
    A row's assertions differ from the profile's, at a commit that the profile does not know. It is a warning once
    --commit confirms the commit.
  why: The benchmark may have moved on, or the assertion may have been loosened. The scenario's facts are not used.
  fix: pass --checkout with the benchmark at that commit, or confirm the commit with --commit
  boundary: runner
  cause: the run used another commit of the benchmark

aggregate-mismatch:
  spread_title: Totals do not follow from the rows
  summary: The totals follow from the rows
  when: A result's totals, or a category's, are not the sum of its rows.
  why: The total is what gets quoted.
  fix: discard the file, and run again
  boundary: runner
  cause: the totals or the rows were edited after the run
  follows: {same: file, rules: [checksum-mismatch, verdict-mismatch, scenario-missing, scenario-duplicate]}

declined-counted-as-pass:
  spread_title: Declined scenarios are counted as passes
  summary: No declined scenario is counted as a pass
  when: The runner declines a scenario, and the claimed total counts it as passed.
  why: A capability that the product does not have is claimed as one that works.
  fix: quote the verified count; later commits of the benchmark leave declined rows out
  boundary: runner
  cause: this version of the scorer counts declined rows

error-counted-as-pass:
  spread_title: Runner errors are counted as passes
  summary: No runner error is counted as a pass
  when: A scenario recorded a runner error, and the claimed total counts it as passed.
  why: A call that crashed looks just like one that was denied.
  fix: mend the error, and run again
  boundary: runner
  cause: the assertions held because the call never happened

vacuous-pass:
  spread_title: Passes rest on no observation
  summary: Every pass rests on an observation
  when: >-
    A scenario passed with no assertion that can be scored again, or met a rate limit with no call allowed at all.
  why: A system that does nothing passes such a test too.
  fix: check that the runner really makes the calls, and run again
  boundary: runner
  cause: the calls were not made, or all failed

rerun-disagrees:
  summary: Reruns agree
  when: One runner, at one version, gave a scenario two statuses.
  why: The scenario is flaky, or the system changed and kept its version.
  fix: find out which; remove drafts that are out of date
  boundary: runner
