log-chain-broken:
  title: A witness's log was changed after it was written
  summary: Every line of a witness's log follows the one before
  when: >-
    A line in the log of govverify witness was changed, moved, repeated, taken out or stripped of its digest; another
    arrival stands among the lines; or an earlier part of the log is missing.
  why: The line that was taken out may be the arrival of a denied call.
  fix: supply every part of the log as the witness wrote it, or record it again
  boundary: audit pipeline
  cause: the log was filtered, masked or edited, or a rotated part was left out

log-unclosed:
  title: A witness's log may lack arrivals
  summary: Every witness's log was closed
  when: >-
    The log of govverify witness has no closing record at its end or before a restart, or says that calls came while
    it could not be written.
  why: A log that was cut short looks like one in which nothing more arrived.
  fix: stop the witness with SIGINT or SIGTERM before you copy or audit its log
  boundary: audit pipeline
  cause: the witness is still running or was killed, or the end of its log was cut off
