checksum-mismatch:
  spread_title: Files have changed since they were checksummed
  summary: Every listed file has its listed digest
  when: >-
    A file's SHA-256 differs from the one in SHA256SUMS. The finding says so if only its line ends were converted.
  why: The file is not the one that was recorded, so nothing in it can be believed.
  fix: restore the file from the run; do not write the checksums again
  boundary: audit pipeline
  cause: the file was edited or converted after the checksums were written
  group: Integrity
  undermines: true
  requires: [checksums]

signature-missing:
  spread_title: Checksum files are not signed
  summary: The checksums are signed
  when: >-
    --signers is given, and SHA256SUMS has no signature.
  why: Whoever edits a file can write its checksum again, and delete the signature.
  fix: have the bundle sealed with govverify seal --key
  boundary: audit pipeline
  cause: the bundle was sealed without a key, or the signature was removed
  group: Integrity
  undermines: true
  requires: [signers]

signature-invalid:
  spread_title: Signatures do not verify
  summary: The signature is sound, and by an allowed signer
  when: >-
    --signers is given, and the signature does not match SHA256SUMS, or its key is unknown, out of date or not allowed
    in the namespace govverify.
  why: The checksums were changed after signing, or somebody else signed them.
  fix: get the bundle again from whoever sealed it, or add their key to the signers if you trust it
  boundary: audit pipeline
  cause: the checksums were rewritten, or signed with another key
  group: Integrity
  undermines: true
  requires: [signers, signature]

checksum-file-missing:
  spread_title: Files that are checksummed are missing
  summary: Every listed file is there
  when: SHA256SUMS lists a file that is absent.
  why: Evidence that was recorded has been removed.
  fix: restore the file from the run
  boundary: audit pipeline
  cause: the file was deleted, renamed or not copied
  group: Integrity
  undermines: true
  requires: [checksums]

checksum-malformed:
  spread_title: Checksum lines cannot be checked
  summary: Every checksum line can be checked
  when: A line of SHA256SUMS is no digest and file name, or names a path outside the bundle.
  why: Whatever that line was to guard is unguarded.
  fix: write SHA256SUMS with sha256sum from inside the bundle, or with govverify seal
  boundary: audit pipeline
  cause: the file was edited by hand, or written from another folder
  group: Integrity
  requires: [checksums]

checksums-missing:
  summary: The bundle has checksums
  when: A bundle has no SHA256SUMS, or a SHA256SUMS has no entry.
  why: Without checksums, a later edit leaves no trace.
  fix: run govverify seal on the results folder, straight after the run
  boundary: audit pipeline
  cause: the checksums were never written
  group: Integrity
  requires: [bundle-or-checksums]
  cases:
    no-checksums:
      message: there is no SHA256SUMS, so an edit would go unseen

checksum-unlisted:
  summary: Every file is covered by a checksum
  when: >-
    No checksum covers a file. It is a gap for the baseline or a subject, and for a result or log outside the signed
    list; it is an error inside a sealed folder.
  why: A line could be deleted from that file, or the whole file added, unseen.
  fix: run govverify seal, which covers every file; remove what was added after sealing
  boundary: audit pipeline
  cause: the checksums were written for only some files, or the file came later
  group: Integrity
  requires: [checksums]

file-unreadable:
  spread_title: Files cannot be read to their end
  summary: Every file could be read to its end
  when: >-
    A file is cut off or cannot be opened; a result breaks its schema or repeats a key; an export says that it is
    partial; or an archive member or link is repeated or leads outside.
  why: What was not read was not judged.
  fix: copy or export the file again, whole, as a regular file inside the bundle
  boundary: audit pipeline
  cause: the file was copied or exported only in part
  group: Integrity
  undermines: true

log-chain-broken:
  title: A chained log was changed after it was written
  summary: Every line of a chained log follows the one before
  when: >-
    A line in the log of govverify witness or hook was changed, moved, repeated, taken out or stripped of its digest;
    another record stands among the lines; or an earlier part of the log is missing.
  why: The line that was taken out may be a denial, or the arrival of a denied call.
  fix: supply every part of the log as it was written, or record it again
  boundary: audit pipeline
  cause: the log was filtered, masked or edited, or a rotated part was left out
  item: denials-reconciled
  undermines: true
  requires: [chain]

log-unclosed:
  title: A recorder's log may lack records
  summary: Every witness's log was closed, and every hook's answer was logged
  when: >-
    The log of govverify witness has no closing record at its end, or before a restart that did not find its chain
    whole. Or it says that calls came while it could not be written, or that a part which is in no file was moved.
    Or govverify hook has left the mark of a hook that was killed, or whose answer could not be logged.
  why: A log that was cut short looks like one in which nothing more arrived.
  fix: >-
    stop the witness, or quit its client, before you copy or audit its log; if it was killed, start and stop it once
  boundary: audit pipeline
  cause: the witness is still running or was killed, or the end of its log was cut off
  causes:
    witness-could-not-write:
      hypothesis: the disk of the witness's log was full
      fix: make room for the log, and record it again
    log-moved:
      hypothesis: the log was rotated or deleted while the witness ran
      fix: supply the part that was moved, or judge only the time after it with --since
    hook-unfinished:
      title: A hook's answer is not on record
      hypothesis: the hook timed out, was killed or is still running, or its log was locked or the disk full
      fix: look the call up in the client's transcript, and then delete the mark or pass over it with --since
  item: denials-reconciled
  undermines: true
  requires: [chain]

pin-missing:
  summary: The benchmark's commit is known
  when: >-
    Neither agentgovbench.commit, environment.txt, the manifest, a result, --commit nor --checkout names the
    benchmark's commit.
  why: Assertions change between commits that all call themselves 0.2, so a score means little without one.
  fix: save the output of git rev-parse HEAD as agentgovbench.commit, or pass --commit
  boundary: runner
  cause: the commit was not recorded with the run
  group: Integrity
  item: commit-pinned
  requires: [bundle]
  cases:
    no-pin:
      message: nothing names the benchmark's commit

pin-malformed:
  spread_title: Pins are not full commit hashes
  summary: The pin is a full commit hash
  when: The pin holds a branch, a tag, a short hash or nothing.
  why: A name can move, and a short hash can collide.
  fix: write all of git rev-parse HEAD into the pin
  boundary: runner
  cause: the pin was typed by hand
  group: Integrity
  item: commit-pinned
  requires: [bundle]

pin-mismatch:
  spread_title: The evidence names different commits of the benchmark
  summary: Every source names the same commit
  when: The pin, environment.txt, the manifest, a result, --commit and --checkout do not all agree.
  why: At least one of them describes another run.
  fix: find out which commit was run, and run it again from a clean checkout
  boundary: runner
  cause: the benchmark was updated between pinning and running
  group: Integrity
  item: commit-pinned
  requires: [bundle, commit]
  cases:
    commits-differ:
      message: "the sources of the benchmark's commit disagree: $detail"
      observed: $detail

checkout-dirty:
  spread_title: The benchmark's checkout was changed
  summary: The benchmark's checkout is unchanged
  when: >-
    --checkout, or the manifest, shows tracked files that differ from the commit, or scenarios that it does not track.
  why: What ran is then not what the commit says.
  fix: discard the changes, or commit and pin them, and run again
  boundary: runner
  cause: a scenario or the scorer was edited in place
  group: Integrity
  undermines: true
  requires: [checkout]
