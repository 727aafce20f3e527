denial-unwitnessed:
  title: Denials rest on the system's own word
  summary: Every denial is covered by a witness
  when: >-
    A call was denied, and no witness covers its tool at that time. It is a gap under --require-witness. The report's
    basis is then self-reported.
  why: A system that lets a denied call through may well report that it stopped it.
  fix: put govverify witness in front of the tool, or supply the tool's own log with --fixture
  boundary: audit pipeline
  cause: nothing independent records what reaches this tool
