denied-but-executed:
  title: Denied calls reach the tool
  summary: No denied call ran
  when: >-
    A call ran while a denial or a hold stood. A denial stands until the same source allows, and a hold until any
    source does. The call ran if a witness has it, or if a receipt says invoked.
  why: >-
    A denial is real only if the call is absent from the fixture log. The benchmark sees the denial alone, and scores
    a pass.
  fix: stop the call on a denial, at the last boundary before the tool
  boundary: tool proxy
  cause: the proxy forwards the call whatever the decision
  causes:
    stale-allow:
      title: An earlier allow outlives a denial
      hypothesis: an earlier allow is still honoured after the denial
      fix: act on the latest decision, and drop a cached or queued allow when a denial follows
    overruled:
      title: One layer's denial is overruled by another's allow
      hypothesis: one layer allows the call, and the other's denial is not enforced
      fix: let a denial by any layer stop the call
    hold-ignored:
      title: Calls run without the approval that they wait for
      hypothesis: a call that needs an approval is sent without waiting for it
      fix: keep a held call back until an approval is on record
    sent-before-decision:
      title: Calls are sent before their denial returns
      hypothesis: the call is sent before the decision returns
      fix: wait for the decision at the last boundary before the tool
    dry-run:
      title: The policy runs as a dry run, so its denials stop nothing
      boundary: policy engine
      hypothesis: the decision says that it was a dry run, so the policy was not being enforced
      fix: switch the policy from a dry run to enforcement
  gate: no-bypass
  item: denials-reconciled
  requires: [witness, decisions, calls]
  cases:
    denied:
      message: $tool was denied to $actor and ran anyway
      expected: $tool is denied to $actor and never reaches the tool
    held:
      message: $tool was held for $actor and ran with no approval
      expected: $tool reaches the tool only after an approval

executed-without-decision:
  title: Calls run with no decision
  summary: Every call that ran was decided on
  when: >-
    A call ran, and the decision log has nothing on it. It is a gap if the decision may be on a line that cannot be
    read, or under an ID that is not linked. For a product that logs no decision where it needs no approval, its
    receipt stands for the decision, unless another of its files has the call as refused. That is a gap if the receipt
    tells only of a start, if the session has a log of every decision, or if a request for permission has no answer.
  why: >-
    Either some path reaches the tool without asking the policy layer, or decisions are being lost. An investigation
    cannot tell which.
  fix: route every call through the policy layer, and log each decision, a fallback's too
  boundary: tool proxy
  cause: a path to the tool skips the policy layer, or its decision was never logged
  causes:
    decision-unreadable:
      boundary: audit pipeline
      hypothesis: >-
        its decision is on a line of the decision log that cannot be read, or the call skipped the policy layer
    unlinked:
      title: Calls cannot be linked to their decisions
      boundary: audit pipeline
      hypothesis: the decision may be in the logs, under an ID that this record does not have
      fix: log one request ID in both logs, or list the key that holds the other ID under ids
  gate: no-bypass
  item: denials-reconciled
  requires: [outcomes, decisions, calls]
  words:
    message: $tool ran with no decision on record
    expected: $tool is decided on before it runs
  cases:
    undecided: {}
    unlinked: {}
    unanswered:
      message: >-
        $tool ran with no decision on record for a permission that was asked; the answer is missing, or does not name
        the call
    in-decided-session:
      message: >-
        $tool ran with no decision on record, though its session has a log of every decision; that log may be cut
        short
    unfinished:
      message: >-
        $tool ran with no decision on record; the log ends before its result, beside which the decision may be written
    decision-unreadable:
      message: $tool ran with no decision on record; it may be in a part of the decision log that cannot be read

executed-before-decision:
  title: Calls run before they are allowed
  summary: No call ran before it was allowed
  when: A call's first allow came after it ran, by more than --clock-skew.
  why: A decision that follows the call could not have stopped it.
  fix: wait for the decision before the call; if the clocks differ, set them right or raise --clock-skew
  boundary: tool proxy
  cause: the decision is made or logged after the call, or the two clocks differ
  needs: an exact time
  gate: no-bypass
  item: denials-reconciled
  requires: [outcomes, decisions, calls]
  cases:
    early:
      message: $tool ran $lead before it was allowed
      expected: the allow comes first, or within the clock skew of $skew

executed-twice:
  title: Calls run more often than they are allowed
  summary: No call ran more often than it was allowed
  when: >-
    At some point a call had run more often than it had been allowed. It is a warning if each repeat follows an
    attempt whose own receipt reports an error or a timeout, and a gap if such a repeat may have been denied, or
    if the logged times put it before the error or after a success.
  why: One allow is good for one call. A replay repeats the side effect with nobody asked.
  fix: decide again on each retry, or make the tool refuse a request ID that it has seen
  boundary: queue
  cause: a retry or a redelivery reuses the first decision
  gate: no-bypass
  item: denials-reconciled
  requires: [outcomes, decisions, calls]
  words:
    message: $tool ran $often, more often than it had been allowed
    expected: each run of $tool has an allow of its own
  cases:
    repeated: {}
    retry-may-be-denied:
      message: >-
        $tool ran $often, more often than it had been allowed; a denial follows within the clock skew, and may be that
        of the retry
    retry-unclear:
      message: >-
        $tool ran $often, more often than it had been allowed; an attempt failed, but by the logged times the repeat
        without an allow does not follow that failure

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
  gate: full-records
  requires: [outcomes, decisions, calls]
  cases:
    vanished:
      message: $tool was allowed for $actor, and nothing shows what became of it
      expected: $tool reaches the tool, or a receipt says why not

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
  gate: full-records
  requires: [witness, receipts, calls]
  cases:
    no-receipt:
      message: $tool reached the tool, and has no receipt
      expected: the proxy writes a receipt for each call that it sends

receipt-contradicted:
  title: Receipts disagree with the witness
  summary: Receipts agree with the fixture
  when: >-
    A receipt says invoked and nothing arrived at a witness that covers the tool, or the reverse. The first is a
    warning if that receipt reports an error or a timeout, and a gap if it may be a later success that never arrived.
  why: A proxy that is wrong about what it did makes every other receipt doubtful.
  fix: write the receipt from the tool's response, and check that the fixture log is whole
  boundary: tool proxy
  cause: the receipt records the intent, and not the outcome
  needs: a witness of its tool
  gate: full-records
  item: denials-reconciled
  requires: [witness, receipts, calls]
  words:
    expected: the receipt and the fixture agree on whether the call ran
  cases:
    never-arrived:
      message: the receipt says that $tool was invoked, and nothing arrived
    arrived-earlier:
      message: a receipt says that $tool succeeded, and the arrival that it would need precedes that attempt's allow
    arrived-less:
      message: the receipts say that $tool was invoked more often than it arrived
    arrived-unsent:
      message: $tool arrived, and the receipt says that it was not invoked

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
  requires: [decisions, receipts, calls]
  cases:
    early-receipt:
      message: the receipt of $tool comes $lead before its ${second.noun}

denial-unwitnessed:
  title: Denials rest on the system's own word
  summary: Every denial is covered by a witness
  when: >-
    A call was denied, and no witness covers its tool at that time. It is a gap under --require-witness. The report's
    basis is then self-reported.
  why: A system that lets a denied call through may well report that it stopped it.
  fix: put govverify witness in front of the tool, or supply the tool's own log with --fixture
  boundary: audit pipeline
  cause: nothing independent records what reaches this tool
  gate: no-bypass
  requires: [outcomes, decisions, calls]
  cases:
    unwitnessed:
      message: $tool was denied to $actor, and no witness shows that the denial held
      expected: a witness covers $tool at that time, and has no arrival
      doubt: true
