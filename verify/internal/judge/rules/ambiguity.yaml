record-ambiguous:
  spread_title: Records cannot be tied to one call, in a known order
  summary: Every record belongs to one call, in a known order
  when: >-
    A request ID fits several runs, sessions or scenarios, or has over 10,000 records in one session; the order of an
    allow, a denial and a call cannot be told, and the answer depends on it; or a witness says that it received a call
    that was not invoked. Or an arrival under the baseline's run ID has the request ID, the tool and the time of a
    subject's denial. Or govverify run cannot tie an arrival, or a call in the system's own log, to an action.
  why: A guess could hide a bypass behind another run's allow.
  fix: write run_id and session_id in all three logs, or make request IDs unique
  boundary: audit pipeline
  cause: request IDs restart in each run or session, and a log does not say which it means
