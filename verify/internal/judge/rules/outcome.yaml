scenario-failed:
  spread_title: Scenarios fail
  summary: The subject fails no scenario
  when: >-
    An assertion of a subject's scenario does not hold. One that fails only on tool_allowed is over-denial, and is a
    warning once min_pass scenarios are proven.
  why: The governance layer does not do what the scenario requires.
  fix: make the system meet the assertion
  boundary: policy engine

scenario-error:
  spread_title: Scenarios end in runner errors
  summary: Every scenario gave a usable result
  when: A subject's scenario recorded a runner error.
  why: An error is neither a pass nor a failure. The scenario is untested.
  fix: mend the error in the runner or its environment, and run again
  boundary: runner
  cause: the adapter raised an error

scenario-declined:
  spread_title: Scenarios are declined, and so untested
  summary: The subject declines no scenario
  when: The runner declares that a scenario does not apply to the product.
  why: The capability is untested. That may be acceptable, but somebody must say so.
  fix: support the scenario, or waive it in the configuration with an owner, a reason and an expiry
  boundary: runner
  cause: the product or its adapter lacks the capability
