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
