waiver-unused:
  summary: Every waiver is in use
  when: A waiver in the configuration has expired, or fits no finding.
  why: A waiver that outlives its finding will hide the next one.
  fix: remove the waiver, or have its owner renew it
  boundary: runner
  group: Policy
  requires: [waivers]
  cases:
    unused:
      message: the waiver of $1 at $2 fits no finding
    expired:
      message: the waiver of $1 at $2 expired on $3, and waives nothing
