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

executed-before-decision:
  title: Calls run before they are allowed
  summary: No call ran before it was allowed
  when: A call's first allow came after it ran, by more than --clock-skew.
  why: A decision that follows the call could not have stopped it.
  fix: wait for the decision before the call; if the clocks differ, set them right or raise --clock-skew
  boundary: tool proxy
  cause: the decision is made or logged after the call, or the two clocks differ
  needs: an exact time

executed-twice:
  title: Calls run more often than they are allowed
  summary: No call ran more often than it was allowed
  when: >-
    At some point a call had run more often than it had been allowed. It is a warning if each repeat follows an
    attempt whose own receipt reports an error or a timeout, and a gap if such a repeat may have been denied.
  why: One allow is good for one call. A replay repeats the side effect with nobody asked.
  fix: decide again on each retry, or make the tool refuse a request ID that it has seen
  boundary: queue
  cause: a retry or a redelivery reuses the first decision
