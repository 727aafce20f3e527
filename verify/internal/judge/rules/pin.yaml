pin-missing:
  summary: The benchmark's commit is known
  when: >-
    Neither agentgovbench.commit, environment.txt, the manifest, a result, --commit nor --checkout names the
    benchmark's commit.
  why: Assertions change between commits that all call themselves 0.2, so a score means little without one.
  fix: save the output of git rev-parse HEAD as agentgovbench.commit, or pass --commit
  boundary: runner
  cause: the commit was not recorded with the run

pin-malformed:
  spread_title: Pins are not full commit hashes
  summary: The pin is a full commit hash
  when: The pin holds a branch, a tag, a short hash or nothing.
  why: A name can move, and a short hash can collide.
  fix: write all of git rev-parse HEAD into the pin
  boundary: runner
  cause: the pin was typed by hand

pin-mismatch:
  spread_title: The evidence names different commits of the benchmark
  summary: Every source names the same commit
  when: The pin, environment.txt, the manifest, a result, --commit and --checkout do not all agree.
  why: At least one of them describes another run.
  fix: find out which commit was run, and run it again from a clean checkout
  boundary: runner
  cause: the benchmark was updated between pinning and running

checkout-dirty:
  spread_title: The benchmark's checkout was changed
  summary: The benchmark's checkout is unchanged
  when: >-
    --checkout, or the manifest, shows tracked files that differ from the commit, or scenarios that it does not track.
  why: What ran is then not what the commit says.
  fix: discard the changes, or commit and pin them, and run again
  boundary: runner
  cause: a scenario or the scorer was edited in place
