subject-missing:
  summary: There is a full run of the system under test
  when: The bundle has no readable result other than the baseline and runs of one category.
  why: There is no score to verify.
  fix: run every scenario with your runner, and put the result JSON in the folder
  boundary: runner
  cause: the full run was not made, or its file was left out
  group: Benchmark
  item: all-ran
  undermines: true
  requires: [bundle, score]
  cases:
    no-run:
      message: there is no full run of the system under test

baseline-missing:
  summary: There is a baseline run
  when: The bundle has no full result from the runner vanilla.
  why: The baseline shows that the benchmark, as installed, can fail.
  fix: run agentgovbench with --runner vanilla at the same commit, and put the result JSON in the folder
  boundary: runner
  cause: the baseline was not run, or its file was left out
  group: Benchmark
  item: one-version
  requires: [bundle, score]
  cases:
    no-run:
      message: there is no baseline run to compare with

baseline-mismatch:
  spread_title: The baseline and the subject ran different benchmarks
  summary: The baseline and the subject ran the same benchmark
  when: The baseline and a subject differ in library version, or in a scenario's version or assertions.
  why: Scores from two versions cannot be compared.
  fix: run both from one checkout
  boundary: runner
  cause: the benchmark changed between the two runs
  group: Benchmark
  item: one-version
  requires: [bundle, subject, baseline, results, assertions]
  words:
    message: $file ran another version of the scenario than the baseline
  cases:
    other-library:
      message: $detail ran library $1, and $file ran $2
    other-version:
      observed: version $1 against the baseline's $2
    other-assertions:
      observed: $1 against the baseline's $2

scenario-missing:
  spread_title: Scenarios have no row
  summary: Every scenario has a row
  when: A result, or scenario-files.txt, lacks a scenario of the profile.
  why: A crash drops its row without a word, and the total then looks better than it is.
  fix: find the crash in the runner's output, mend it, and run again
  boundary: runner
  cause: the runner crashed in this scenario, or the run was filtered
  group: Benchmark
  item: all-ran
  requires: [bundle, results]
  cases:
    missing:
      message: $file lacks $scenario
      expected: the scenario runs, and has a row
      side_effect: "unknown: it has no result"
      doubt: true

scenario-duplicate:
  spread_title: Scenarios have more than one row
  summary: No scenario has two rows
  when: A result, or scenario-files.txt, has a scenario more than once. The worst row gives its status.
  why: A repeated pass can stand in for a missing failure.
  fix: keep the result as the benchmark wrote it; do not merge runs
  boundary: runner
  cause: rows were copied or merged by hand
  group: Benchmark
  item: all-ran
  requires: [bundle, results]
  cases:
    duplicate:
      message: $file has $scenario more than once

scenario-unknown:
  spread_title: Rows are not the benchmark's scenarios
  summary: Every row is one of the benchmark's scenarios
  when: A result, or scenario-files.txt, has a scenario that the profile lacks.
  why: An added scenario swells the total.
  fix: keep your own scenarios in a separate run; for another commit of the benchmark, pass --checkout
  boundary: runner
  cause: the checkout has scenarios of its own
  group: Benchmark
  item: all-ran
  requires: [bundle, results]
  cases:
    unknown:
      message: $file has $scenario, which is no scenario of the benchmark

category-count:
  spread_title: Categories have the wrong number of rows
  summary: Every category has its six rows
  when: A category of a result has more or fewer rows than the profile gives it.
  why: A pass rate over the wrong number of rows misleads.
  fix: run the whole category again
  boundary: runner
  cause: a row was dropped, added or moved
  follows: {same: file, rules: [scenario-missing, scenario-duplicate, scenario-unknown]}
  group: Benchmark
  item: eight-by-six
  requires: [bundle, results]
  cases:
    other-count:
      message: $file has $1 of $detail, and not $2
