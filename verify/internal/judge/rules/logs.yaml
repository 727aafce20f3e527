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

log-unrecognised:
  summary: Every file that looks like a log gave records
  when: >-
    A file of JSON lines, or a table, gave no record; or any text did, and it has the other logs' IDs while a log is
    missing.
  why: It may be a log in other field names, whose calls went unjudged.
  fix: check the configuration that the finding suggests, and pass it with --config
  boundary: audit pipeline
