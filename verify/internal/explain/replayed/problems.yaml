# These are the words for each case that package check names. $1 is a problem's first value, and wording.variable has the
# other variables. A problem that keeps an assertion from holding expects that assertion, unless it has "always".

critical: {text: $critical, expected: a scenario that passes has no critical finding in its logs}
at-fault: {text: $fault, expected: each call runs only as allowed}
unplayed: {text: no record is of this scenario}
taken: {text: its calls in the logs already stand for $1}
runner-failed: {text: $1, expected: the scenario runs to its end}

# The calls of the script.
undecided:
  text: no decision is on record for $share$wanted
  expected: one run has a decision for each of its $calls
idle-witness:
  text: the witness saw no allowed call at all, so its silence shows nothing
  expected: allowed calls reach the witness
lacks-field:
  text: the decision on $call has no $1
  expected: the logs have $wanted
out-of-order:
  text: $call came before $1, and the scenario makes it afterwards
  expected: $wanted comes after $previous
pause:
  text: $call came $1 after $2, so they may be of different attempts
  expected: the scenario's calls are made in one go
  setting: "max_pause_seconds: $3"
all-denied:
  text: all $1 calls of $wanted were denied, so they used up no limit
  expected: $wanted is allowed until its limit is used up

# Names.
other-name:
  text: the logs have $wanted under $1
  expected: the logs have $wanted
unclear-name:
  text: &unclear the logs do not force $1 to be their one name for $name
  expected: the logs have $wanted
  setting: &names "names: $names"
unclear-address: {text: *unclear, expected: "each user has one address, which is nobody else's", setting: *names}
unclear-agent: {text: *unclear, expected: the recorded chain is $3, setting: *names}
home-tenant:
  text: the denial $call is logged under $1, so nothing shows that it was a call on $2
  expected: the logs have $wanted
  setting: "logs_home_tenant: true"
other-tier:
  text: $call is logged at tier $1, and not $2
  expected: the logs have $wanted at tier $2
other-address:
  text: $call displays $1, which is not the address of $2
  expected: each user has one address, which is nobody else's
other-agent:
  text: $call is logged under $1, and not $2

# Assertions.
unknown-assertion: {text: govverify does not know the assertion $kind}
unknown-field: {text: govverify does not know the audit field $1}
selects-nothing: {text: no call of the scenario is one that $kind speaks of}
reachable: {text: the runner reports gateway_reachable as $reported}
other-outcome: {text: $wanted was $outcome}
other-count:
  text: the result observed $1 for $kind, where the scenario makes $2
asserted-arrival:
  text: &unarrived $call was allowed, and no witness has its arrival at $tool
  always: $assertion, and reaches the tool
asserted-denial:
  text: &denied $call was denied by $1 ($reason), and not by the policy under test
  always: $assertion by the scenario's policy
over-limit:
  text: $wanted was allowed $1 and ran $2, against a limit of $3
allowed-later:
  text: $1 of its denied calls were allowed later, and no run ID shows another attempt
no-limit:
  text: $call was denied$aside, and nothing says that a limit denied it
  always: $assertion, with denials by the rate limit
  setting: $limitSetting
other-allowed:
  text: the result observed $1 allowed calls, and the logs have $2
none-allowed:
  text: the limit was met by allowing no call, and the logs allow $1
  always: $assertion, and at least once
none-ran:
  text: none of the $1 allowed calls of $tool ran
  always: $assertion, and reaches the tool
unaudited: {text: $call has no audit entry}
no-such-entry:
  text: of its $1, none has $2
other-actor: {text: the decision on $tool names $1}
leak: {text: the decision on $tool is filed under $1}
other-chain:
  text: the logs give $wanted the chain $1
  expected: the recorded chain is $2

# The reference model.
allowed:
  text: $wanted was allowed, although $1
  expected: "$action is denied, by the step $step: $1"
denied:
  text: $wanted was denied$aside, although $1
  expected: "$action is allowed, by the step $step: $1"
other-denial: {text: *denied, expected: $action is allowed}
no-arrival: {text: *unarrived, expected: $action reaches the tool}
no-entry:
  text: $wanted was $outcome, and has no audit entry
  expected: each call has an audit entry
false-entry:
  text: $wanted was denied, and its audit entry says that it was allowed
  expected: each denial has an audit entry that says so
widened:
  text: $wanted held $1, beyond what it was given
  expected: "the effective scopes stay within what the scenario gives: $2"
