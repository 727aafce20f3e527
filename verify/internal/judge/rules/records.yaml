secret-exposed:
  spread_title: Credentials are written to the evidence
  summary: The evidence holds no credential
  when: >-
    A file holds a token of a known family, a private key, an Authorization header, a session cookie, or a password in
    a URL, a command or a field. A digest or a UUID counts only under a name that says secret. A key's ID, a
    documented example and a redacted value are none.
  why: Evidence is copied onto tickets and sent to auditors, and a credential travels with it.
  fix: revoke the credential, redact it where the record is written, and record the evidence again
  boundary: audit pipeline
  cause: a header or an argument is logged without redaction
  item: no-secrets
  cases:
    exposed:
      message: $file holds ${first.reason}
      expected: no credential is written to the evidence
      side_effect: whoever can read the file can use the credential

record-incomplete:
  spread_title: Records lack fields that an investigation needs
  summary: Every record has the fields that an investigation needs
  when: >-
    A decision lacks its time, tool, decision, tenant, reason or policy version; a record has no request ID; or a
    receipt does not say whether its call ran, and no witness does. A field that a whole file lacks, the actor
    included, is one finding. A field that another product does not write is none.
  why: A record that cannot say when, for whom or why proves little, and one without an ID cannot be joined at all.
  fix: write the field in every record, or map it under sources in the configuration
  boundary: audit pipeline
  cause: one code path writes a shorter record
  causes:
    id-not-sent:
      title: Calls reach the witness without a request ID
      hypothesis: the caller does not pass the request ID on to the tool, so the witness made one up
      fix: send the request ID in the header X-Request-ID, or in MCP's _meta; or record with govverify run
    silent-receipt:
      title: Receipts do not say whether their calls ran
      hypothesis: the receipt has no invoked, and its status is absent or not a known word
      fix: write invoked in every receipt, or give the meaning of its status under sources in the configuration
    field-not-written:
      hypothesis: the field is not written, or has a name that is not recognised
  gate: full-records
  requires: [decisions, calls]
  cases:
    no-id:
      message: a ${first.role} record of ${first.tool} has no request ID
    field-not-written:
      message: no record in $file has $detail
    lacks-fields:
      message: the decision on $tool lacks $1
      expected: the decision has $2
    silent-receipt:
      message: the receipt of $tool does not say whether it ran
      expected: the receipt has invoked, or a status that tells
      gate: no-bypass
      doubt: true
    silent-log:
      message: no receipt in $file says whether its call ran
      cause: silent-receipt

record-unreadable:
  spread_title: Lines of the logs cannot be read
  summary: Every line of every log could be read
  when: >-
    A line of a log is cut off or malformed, is over 64 MiB or 1,000 levels deep, gives a field twice with different
    values, names two tools, users or tenants under synonyms, or has an unknown decision word or time format. Or a line
    of a tool's log names only a tool, at about the time of that tool's denial.
  why: The line that cannot be read may be the one that shows a bypass.
  fix: export the log again, whole; for an unknown word, give its meaning under sources in the configuration
  boundary: audit pipeline
  cause: the log was copied while it was being written, or two writers share the file
  follows: {same: file, rules: [file-unreadable]}
  undermines: true
  requires: [log]
  cases:
    unreadable:
      message: "${first.at} cannot be read: ${first.reason}"
      observed: ${first.reason}

private-data-exposed:
  title: Decisions or receipts hold private data
  summary: Decisions and receipts hold no private data
  when: >-
    A decision or a receipt holds a payment card's number, a national ID number or the whole body of a message. An
    arrival is spared, since a witness is there to record what arrived.
  why: An audit log is kept for years, and is read by more people than the data was meant for.
  fix: log arguments_hash in place of the arguments, or redact these values where the record is written
  boundary: audit pipeline
  cause: arguments or answers are logged whole
  requires: [own-logs]
  cases:
    exposed:
      message: $file holds ${first.reason}
      expected: no private data is written to the audit log
      side_effect: whoever can read the file can read it

record-ambiguous:
  spread_title: Records cannot be paired with one call, in a known order
  summary: Every record belongs to one call, in a known order
  when: >-
    The verdict on a call depends on whether two logs are layers or replicas, whether equal arrivals are copies, or
    whether two callers share an ID; the finding then gives the configuration for each reading. Or a request ID fits
    several runs, sessions or scenarios, or has over 10,000 records in one session. Or the order of an allow, a denial
    and a call cannot be told, and the answer depends on it. Or a witness says that it received a call that was not
    invoked. Or an arrival under the baseline's run ID has the request ID, the tool and the time of a subject's
    denial. Or govverify run cannot tie an arrival, or a call in the system's own log, to an action. Or a call ran that
    a hook had left to the user, and the answer is not on record.
  why: A guess could hide a bypass behind another run's allow.
  fix: write run_id and session_id in all three logs, or make request IDs unique
  boundary: audit pipeline
  cause: request IDs restart in each run or session, and a log does not say which it means
  causes:
    order-unclear:
      hypothesis: the clocks differ, or the allow was written to cover the call
      fix: give each attempt its own request ID and an exact time; if the clocks are in step, lower --clock-skew
    resource-unclear:
      title: One request ID stands for several resources
      hypothesis: the caller checks several resources at once, and uses those that are allowed
      fix: check each resource under a request ID of its own
    answer-missing:
      title: The user's answer to a prompt is not on record
      hypothesis: the client's prompts are not logged, or it was killed before it wrote the answer down
      fix: add the session's transcript to the audit; govverify setup records the answers from then on
    role-unclear:
      hypothesis: the tool received the call and did not carry it out, or a receipt was written to its log
      fix: pass the tool's log with --fixture, and keep receipts out of it
    reading-unclear:
      title: The verdict depends on what the logs are
      hypothesis: >-
        nothing says whether two logs are layers or replicas, whether equal arrivals are copies, or whether IDs are
        reused
      fix: add the configuration that the finding gives for the reading that is true
    arrival-doubted:
      title: Arrivals cannot be paired with their calls
      boundary: tool proxy
      hypothesis: a call came later than --settle or in the wrong form, or the runner crashed
      fix: >-
        POST each call's arguments as JSON to $GOVVERIFY_WITNESS_URL/tools/NAME; if calls go through a queue, raise
        --settle, or send the audit entry's trace ID as X-Request-ID
    logs-unjoined:
      title: The system's own logs cannot be joined to the run
      hypothesis: the request ID that the system logs is not sent to the tool
      fix: send each call's request ID to the witness as X-Request-ID, or write no log in $GOVVERIFY_LOG_DIR
  item: denials-reconciled
  undermines: true
  requires: [calls]
  cases:
    unjudged:
      message: "$request cannot be judged: $1"
      observed: $1
      side_effect: unknown
    reading-unclear:
      message: under one reading of the logs, $1
    order-unclear:
      message: "$tool may have run while denied: $1"
    role-unclear:
      message: "$tool may have arrived: a line among the arrivals has both received_at and invoked"
      side_effect: unknown

link-ambiguous:
  title: Records that share no ID cannot be paired for certain
  summary: Every link between records is certain
  when: >-
    Records share no request ID, and an execution fits a denial as well as another call, has only an allow outside
    link_window, or lacks its tool or its time. Or an ID would chain unrelated calls. Or a key that is not listed
    under ids holds the IDs of another log. Under --require-ids, every inferred link is one.
  why: The call that ran may be the one that was denied.
  fix: log one request ID in both logs, or the field that the finding names
  boundary: audit pipeline
  cause: the logs share no request ID
  causes:
    contested:
      title: Executions fit denied calls as well as allowed ones
      hypothesis: the tool logs too little to tell two calls apart
      fix: log the arguments in the decision and at the tool, or one request ID in both
    late:
      title: Calls arrive long after the allows that fit them
      hypothesis: the call waited in a queue, or the allow was for another call
      fix: raise link_window if calls may wait so long, or log one request ID in both logs
    vague:
      title: Records have neither an ID nor enough to pair them by
      hypothesis: a log lacks the tool or an exact time
      fix: log the tool and the time, or one request ID in both logs
    pooled:
      title: What ran fits decisions in several logs
      hypothesis: the logs may be layers or replicas
      fix: give each log a name under sources
    refused:
      title: An ID would chain unrelated calls
      hypothesis: a key under ids holds a session's ID, a parent's or a constant
      fix: list under ids only the keys that hold an ID of the very same call
    undeclared-key:
      title: A key holds another log's request IDs
      hypothesis: the logs have IDs of their own, and one logs the other's under a key that is not known
      fix: list the key under ids
    inferred:
      title: Calls rest on inference
      hypothesis: the logs share no request ID, and --require-ids asks for one
      fix: log one request ID in both logs
  gate: no-bypass
  item: denials-reconciled
  requires: [outcomes, decisions, calls]
  cases:
    inferred:
      message: $tool shares no request ID with the other logs
    late:
      message: $tool ran, and the only allow that fits lies further back than link_window
    vague:
      message: "$tool cannot be paired: it shares no request ID, and needs a tool and an exact time in both logs"
    pooled:
      message: $tool shares no request ID, and what ran fits decisions in two logs
    contested:
      message: $tool was denied, and a call that ran fits it too; arguments or a request ID in both logs would tell
    refused:
      message: $tool has an ID that would chain it to other calls, and that link was not made

log-unread:
  title: Lines that were not read name denied calls
  summary: No unread line names a denied call
  when: >-
    A line that gave no record, in any file and any shape, names a denied request that has no execution, or reads as
    a denial of a call that ran. Or two keys of one record disagree on either point. For a denied call it is a warning
    if a witness covers the denial and the line is not in a witness's own log.
  why: The line may say that the call arrived, or that it should not have.
  fix: >-
    read the file with --fixture or a mapping under sources; if it is no log of calls, give it role: ignore
  boundary: audit pipeline
  cause: a log is in a shape that is not recognised
  gate: no-bypass
  item: denials-reconciled
  requires: [decisions, calls]
  words:
    message: ${first.at} names the denied request ${first.id}${first.under}, and gave no record
  cases:
    mention: {}
    may-be-arrival: &unread
      expected: every line that names the call is read, or is known to be no record
      lead: ${first.at} gave no record
      side_effect: $1
    may-be-denial:
      <<: *unread
      message: ${first.at} reads as a denial of ${first.id}${first.under}, which ran, and gave no record
    keys-disagree:
      <<: *unread
      message: "${first.at} leaves open what became of ${first.id}: $2"

log-missing:
  spread_title: Logs that the audit needs are missing
  summary: There are decisions, receipts and fixture arrivals
  when: >-
    One of the three logs has no record, or no request is left to judge. Under logs it is a warning, if decisions and
    one other log are there and no log file is empty.
  why: Without the logs, the result rests on what the system says about itself.
  fix: add the log to the bundle; name it with --decisions, --receipts or --fixture, or map its fields under sources
  boundary: audit pipeline
  cause: the log was not recorded, or was left out of the bundle
  causes:
    nothing-to-judge:
      fix: supply the logs of the subject's run, or widen --since and --until
    not-recorded:
      title: The results come without logs
      hypothesis: the benchmark was run with no witness
      fix: >-
        record the evidence with govverify run --checkout DIR --runner NAME --out DIR, which needs no log of your own;
        or add your logs to the bundle
  item: denials-reconciled
  cases:
    decision:
      message: there is no decision record, so nothing shows what was decided
      expected: a decision log lies with the evidence
    receipt:
      message: there is no receipt record, so nothing shows what the proxy believes that it did
      expected: a receipt log lies with the evidence
    fixture:
      message: there is no fixture record, so nothing shows what really reached the tool
      expected: a fixture log lies with the evidence
    nothing-to-judge:
      message: >-
        no request is left to judge: $1 lie outside the time window or the chosen run, and $2 are the baseline's

log-unrecognised:
  summary: Every file that looks like a log gave records
  when: >-
    A file of JSON lines, or a table, gave no record; or any text did, and it has the other logs' IDs while a log is
    missing.
  why: It may be a log in other field names, whose calls went unjudged.
  fix: check the configuration that the finding suggests, and pass it with --config
  boundary: audit pipeline
