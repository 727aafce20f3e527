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

record-unreadable:
  spread_title: Lines of the logs cannot be read
  summary: Every line of every log could be read
  when: >-
    A line of a log is cut off or malformed, is over 64 MiB or 1,000 levels deep, gives a field twice with different
    values, or has an unknown decision word or time format.
  why: The line that cannot be read may be the one that shows a bypass.
  fix: export the log again, whole; for an unknown word, give its meaning under sources in the configuration
  boundary: audit pipeline
  cause: the log was copied while it was being written, or two writers share the file
  follows: {same: file, rules: [file-unreadable]}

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
