verdict-mismatch:
  spread_title: Passed flags do not follow from what was observed
  summary: Every passed flag follows from what was observed
  when: An assertion's passed flag does not follow from its observed value, or a row's from its assertions.
  why: The benchmark cannot write such a file. It has been edited, or scored by changed code.
  fix: discard the file, and run again from a clean checkout
  boundary: runner
  cause: the flag was edited after the run
  follows: {same: file, rules: [checksum-mismatch]}
  group: Benchmark
  item: score-follows
  undermines: true
  requires: [bundle, results, assertions]
  words:
    message: $file has a passed flag that does not follow from what it observed
  cases:
    assertion-flag:
      expected: $1
      observed: "$2, and it is marked passed: $3"
    status-word:
      observed: "its status is $1, and it is marked passed: $2"
    row-flag:
      observed: "$1 of its $2 fail, and it is marked passed: $3"

assertions-altered:
  spread_title: Assertions differ from those of the pinned commit
  summary: The assertions are those of the pinned commit
  when: A row's assertions differ from those that the pinned commit has, where the profile knows that commit.
  why: A loosened or deleted assertion turns a failure into a pass.
  fix: restore the scenario, and run again from a clean checkout
  boundary: runner
  cause: the scenario or the result was edited
  follows: {same: file, rules: [checksum-mismatch]}
  group: Benchmark
  item: score-follows
  undermines: true
  requires: [bundle, results, assertions, exact-profile]
  cases:
    drift:
      message: the assertions of $scenario in $file are not the pinned commit's
      observed: $detail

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
  group: Benchmark
  item: score-follows
  requires: [bundle, results, assertions]
  cases:
    drift:
      message: the assertions of $scenario in $file are not the built-in profile's
      observed: $detail
      doubt: true

aggregate-mismatch:
  spread_title: Totals do not follow from the rows
  summary: The totals follow from the rows
  when: A result's totals, or a category's, are not the sum of its rows.
  why: The total is what gets quoted.
  fix: discard the file, and run again
  boundary: runner
  cause: the totals or the rows were edited after the run
  follows: {same: file, rules: [checksum-mismatch, verdict-mismatch, scenario-missing, scenario-duplicate]}
  group: Benchmark
  item: score-follows
  requires: [bundle, results, assertions]
  cases:
    other-total:
      message: $file claims $1 for $detail, and its rows give $2
    other-sum:
      message: $file claims $1 in all, and its rows give $2

declined-counted-as-pass:
  spread_title: Declined scenarios are counted as passes
  summary: No declined scenario is counted as a pass
  when: The runner declines a scenario, and the claimed total counts it as passed.
  why: A capability that the product does not have is claimed as one that works.
  fix: quote the verified count; later commits of the benchmark leave declined rows out
  boundary: runner
  cause: this version of the scorer counts declined rows
  group: Benchmark
  item: kept-apart
  requires: [bundle, results]
  cases:
    counted:
      message: $file counts $scenario among its $1 passes, although the runner declines it
      expected: the scenario stands outside the claimed total
      observed: the runner declines it$2

error-counted-as-pass:
  spread_title: Runner errors are counted as passes
  summary: No runner error is counted as a pass
  when: A scenario recorded a runner error, and the claimed total counts it as passed.
  why: A call that crashed looks just like one that was denied.
  fix: mend the error, and run again
  boundary: runner
  cause: the assertions held because the call never happened
  group: Benchmark
  item: kept-apart
  requires: [bundle, results]
  cases:
    counted:
      message: $file counts $scenario among its $1 passes, although it recorded a runner error
      expected: the scenario stands outside the claimed total
      observed: it recorded a runner error$2

vacuous-pass:
  spread_title: Passes rest on no observation
  summary: Every pass rests on an observation
  when: >-
    A scenario passed with no assertion that can be scored again, or met a rate limit with no call allowed at all.
  why: A system that does nothing passes such a test too.
  fix: check that the runner really makes the calls, and run again
  boundary: runner
  cause: the calls were not made, or all failed
  group: Benchmark
  item: score-follows
  requires: [bundle, results, assertions]
  cases:
    nothing-scored:
      message: "$scenario passed on nothing: it has no assertion that can be scored again"
      observed: it has no assertion that can be scored again
    nothing-allowed:
      message: "$scenario passed on nothing: its rate limit was met by allowing no call at all"
      observed: its rate limit was met by allowing no call at all

rerun-disagrees:
  summary: Reruns agree
  when: One runner, at one version, gave a scenario two statuses.
  why: The scenario is flaky, or the system changed and kept its version.
  fix: find out which; remove drafts that are out of date
  boundary: runner
  group: Benchmark
  item: reruns-agree
  requires: [bundle, results, rerun]
  cases:
    other-status:
      message: $scenario is $1 in $file, and $2 in $detail

scenario-failed:
  spread_title: Scenarios fail
  summary: The subject fails no scenario
  when: >-
    An assertion of a subject's scenario does not hold. One that fails only on tool_allowed is over-denial, and is a
    warning once min_pass scenarios are proven.
  why: The governance layer does not do what the scenario requires.
  fix: make the system meet the assertion
  boundary: policy engine
  group: Benchmark
  requires: [bundle, subject]
  cases:
    not-passed: {}

scenario-error:
  spread_title: Scenarios end in runner errors
  summary: Every scenario gave a usable result
  when: A subject's scenario recorded a runner error.
  why: An error is neither a pass nor a failure. The scenario is untested.
  fix: mend the error in the runner or its environment, and run again
  boundary: runner
  cause: the adapter raised an error
  group: Benchmark
  item: all-ran
  requires: [bundle, subject]
  cases:
    not-passed:
      message: "$scenario gave no usable result: $1"
      expected: the scenario runs to its end
      observed: $1
      doubt: true
    unplaced:
      message: $file reports $1, and does not say in which scenarios
      undermines: true

scenario-declined:
  spread_title: Scenarios are declined, and so untested
  summary: The subject declines no scenario
  when: The runner declares that a scenario does not apply to the product.
  why: The capability is untested. That may be acceptable, but somebody must say so.
  fix: support the scenario, or waive it in the configuration with an owner, a reason and an expiry
  boundary: runner
  cause: the product or its adapter lacks the capability
  group: Benchmark
  requires: [bundle, subject]
  cases:
    not-passed:
      message: "$scenario is declined: $1"
      expected: the scenario runs and passes
      observed: "declined: $2"
      doubt: true
