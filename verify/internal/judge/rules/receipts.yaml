allowed-not-attempted:
  title: Allowed calls vanish
  summary: Every allowed call is accounted for
  when: A call was allowed and never ran, and no receipt, later denial or hold says why.
  why: The call may have been lost, or the records of its execution may have been.
  fix: write a receipt for every allowed call, even one that is dropped or cancelled
  boundary: queue
  cause: the call was dropped between the decision and the proxy
  needs: a receipt log, or a witness of its tool
  follows: {same: scenario, rules: [scenario-missing, scenario-error]}
  causes:
    tools-elsewhere:
      title: The system's tools never reach the witness
      boundary: tool proxy
      hypothesis: the runner calls no tool, or calls it somewhere else than at the witness
      fix: >-
        have the system send each call that it lets through to $GOVVERIFY_WITNESS_URL: POST the arguments as JSON to
        /tools/NAME, or speak MCP at /mcp
    call-lost:
      title: Allowed calls do not reach the witness
      boundary: tool proxy
      hypothesis: the call was dropped, or this tool is somewhere else than at the witness
      fix: point every tool at $GOVVERIFY_WITNESS_URL; if calls go through a queue, raise --settle

receipt-missing:
  title: Calls arrive and leave no receipt
  summary: Every arrival has a receipt
  when: >-
    A call reached the fixture, and has no receipt. A denial needs none. Nor does a call where the only receipts are in
    the chained log of govverify hook, since a client tells no hook of a call that it was killed in.
  why: Without a fixture, as in production, the receipt is the only trace that the call ran.
  fix: write the receipt on every path out of the proxy, and supply the whole receipt log
  boundary: audit pipeline
  cause: the receipt was never written, or was lost on its way

receipt-contradicted:
  title: Receipts disagree with the witness
  summary: Receipts agree with the fixture
  when: >-
    A receipt says invoked and nothing arrived at a witness that covers the tool, or the reverse. The first is a
    warning if that receipt reports an error or a timeout.
  why: A proxy that is wrong about what it did makes every other receipt doubtful.
  fix: write the receipt from the tool's response, and check that the fixture log is whole
  boundary: tool proxy
  cause: the receipt records the intent, and not the outcome
  needs: a witness of its tool

times-disagree:
  title: The logs' clocks disagree
  summary: The times of each call's records can all be true
  when: >-
    A call's receipt comes before its first decision by more than --clock-skew, or before its arrival by more than
    that and a minute.
  why: >-
    Which decision governs a call is told by time. A clock that is wrong, or a local time without its zone, can put a
    bypass in the right order.
  fix: write every time with its zone, and keep the clocks in step
  boundary: audit pipeline
  cause: a log has local times without a zone, or a clock is wrong
