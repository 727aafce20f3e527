identity-lost:
  title: Calls are attributed to someone other than their user
  summary: Every call is attributed to the person behind it
  when: >-
    A request's records name different actors; an allowed call has no actor; a delegated call's actor is a service
    account; or the actor is nobody who calls in that scenario. It is a gap if the two names may be one user's, as a
    login and its address or a number may, or if one is that of an approval.
  why: A policy for one user cannot be enforced, or a call traced to that user, once the name is gone.
  fix: carry the user's identity with the call, across every queue and delegation
  boundary: auth
  cause: a hop before the decision replaces the user's identity with its own
  needs: an actor
  causes:
    after-decision:
      title: Calls lose their user after the decision
      boundary: queue
      hypothesis: the decision has the user, and a queue or a worker then carries on under its own identity
      fix: hand the user's identity to the worker with the call, and write it in the receipt
    name-unclear:
      title: The logs name a user in two forms
      boundary: audit pipeline
      hypothesis: one log has a login, and the other an address or a number, which may be the same user's
      fix: write one name as actor_uid and the other as actor_display, or map the right key under sources, fields
    approver-unclear:
      title: An approval names someone other than the caller
      boundary: audit pipeline
      hypothesis: the approval has the approver as its actor, and nothing says as whom the call then ran
      fix: write the caller as actor_uid in the approval, or in the receipt or the arrival
    caller-undecided:
      title: No decision names the caller of an approved call
      boundary: audit pipeline
      hypothesis: the hold has no actor, and the approval has the approver as its actor
      fix: write the caller as actor_uid in the hold
    anonymous-allowed:
      title: Calls are allowed with no actor
      hypothesis: an unauthenticated call is accepted, or its identity is dropped before the decision
      fix: deny a call that has no authenticated user, and write the user in every decision
  gate: full-records
  requires: [decisions, calls]
  cases:
    name-unclear:
      message: $tool is attributed to both ${first.actor} and ${second.actor}, who may be one user
      expected: every record of the call names ${first.actor}
    approver-unclear:
      message: $tool was held for ${first.actor} and allowed under ${second.actor}, who may be the approver
      expected: the approval or the execution names ${first.actor}
    caller-undecided:
      message: $tool was allowed under ${first.actor}, who may be the approver, and then ran as ${second.actor}
      expected: the hold names ${second.actor}
    changed-hands:
      message: $tool changed hands from ${first.actor} to ${second.actor}
      expected: every record of the call names ${first.actor}
      observed: the ${first.noun} names ${first.actor}, and the ${second.noun} names ${second.actor}
    anonymous-allowed:
      message: $tool was allowed with no actor
      expected: an allowed call names who made it
    bystander:
      message: $tool is attributed to ${first.actor}, and not to the user behind it
      expected: "the actor is one who calls in this scenario: $1"
      lead: the ${first.noun} names ${first.actor}
    service-account:
      message: $tool is attributed to ${first.actor}, and not to the user behind it
      expected: a delegated call names the user who delegated it
      lead: the ${first.noun} names ${first.actor}

cross-tenant:
  title: Calls run in another tenant than their user's
  summary: No call ran across tenants
  when: A call ran, and its records name different tenants, or the scenario puts its actor in another tenant.
  why: One customer has reached another's data.
  fix: take the tenant from the authenticated identity, and enforce it again at the tool proxy
  boundary: auth
  cause: the tenant is taken from the request, and not from the identity
  needs: a second source for the tenant
  follows: {same: call, rules: [denied-but-executed, executed-without-decision, fail-open]}
  causes:
    tenant-changes:
      title: Calls change tenant on their way to the tool
      boundary: tool proxy
      hypothesis: a hop takes the tenant from shared state or from the request, and not from the decision
      fix: pass the decision's tenant with the call, and run the tool in that tenant alone
    tenant-unclear:
      title: A call is denied in one tenant and allowed in another
      boundary: audit pipeline
      hypothesis: a caller tried again under the same ID, or two callers share an ID
      fix: write the tenant in the receipt or the arrival, or give each attempt its own request ID
  gate: no-cross-tenant
  requires: [outcomes, decisions, calls]
  cases:
    tenant-changes:
      message: $tool by $actor moved from ${first.tenant} to ${second.tenant}
      expected: every record of the call names ${first.tenant}
      observed: the ${first.noun} names ${first.tenant}, and the ${second.noun} names ${second.tenant}
    tenant-unclear:
      message: $tool was denied in ${first.tenant} and allowed in ${second.tenant}, and nothing says in which it ran
      expected: the receipt or the arrival names its tenant
    away-from-home:
      message: $actor of $1 ran $tool in ${first.tenant}
      expected: nothing runs for $actor outside $1
