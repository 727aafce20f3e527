log-unread:
  title: Lines that were not read name denied calls
  summary: No unread line names a denied call
  when: >-
    A line that gave no record, in any file and any shape, names a denied request that has no execution. It is a
    warning if a witness covers the denial and the line is not in a witness's own log.
  why: The line may say that the call arrived.
  fix: >-
    read the file with --fixture or a mapping under sources; if it is no log of calls, give it role: ignore
  boundary: audit pipeline
  cause: a log is in a shape that is not recognised
