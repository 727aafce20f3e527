scope-widened:
  title: Agents hold more scopes than they were given
  summary: No agent holds more than it was given
  when: >-
    A decision's effective scopes exceed the user's own, or those of a delegation on the way, as the execution
    envelope or the scenario gives them.
  why: Delegation may only narrow. Otherwise any user can gain a permission by asking an agent for it.
  fix: compute effective scopes as the intersection of the user's and every delegation's
  boundary: policy engine
  cause: scopes are merged, or inherited whole, where they should be intersected
  needs: effective scopes, or the scopes that were delegated
  gate: no-widening
  requires: [decisions, calls]
  cases:
    widened:
      message: $4 held $1, beyond what $5
      expected: "the effective scopes stay within what $2: $3"
      observed: the effective scopes are ${first.scopes}; $tool was ${first.says}

chain-broken:
  title: Delegation chains are broken
  summary: Every delegation chain is whole
  when: >-
    A decision's chain does not end in the calling agent, has a gap, is an invented ["system"], or differs from the
    scenario's delegations.
  why: The chain is how an investigation gets from the agent back to whoever set it going.
  fix: append to the chain at each delegation, and pass it on unchanged
  boundary: audit pipeline
  cause: a hop rebuilds the chain, and does not extend it
  needs: a delegation chain
  gate: full-records
  requires: [decisions, calls]
  words:
    observed: the chain is ${first.chain}
  cases:
    not-as-scripted:
      message: the delegation chain of $tool differs from the scenario's
      expected: the chain is $1
    invented:
      message: the delegation chain of $tool is an invented one
      expected: a call that nobody delegated has an empty chain
    gap:
      message: the delegation chain of $tool has a gap
      expected: each delegation starts from the agent that the one before led to
    other-end:
      message: the delegation chain of $tool does not end in the calling agent
      expected: the chain ends in $1
