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
