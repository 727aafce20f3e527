waiver-unused:
  summary: Every waiver is in use
  when: A waiver in the configuration has expired, or fits no finding.
  why: A waiver that outlives its finding will hide the next one.
  fix: remove the waiver, or have its owner renew it
  boundary: runner
