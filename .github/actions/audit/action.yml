name: govverify
description: Record or audit AgentGovBench evidence, and write the verdict to the job summary.

inputs:
  command:
    description: bundle audits the path. run and probe record new evidence in it, and need checkout and runner.
    default: bundle
  runner:
    description: The runner's name in the checkout, or its Python file.
  suite:
    description: A folder of your own scenarios, which run and probe also play.
  path:
    description: The results folder, the lab above it, or an archive of either. For run and probe, a new folder.
    default: results
  config:
    description: The policy file.
  signers:
    description: An allowed_signers file, which makes a signature necessary.
  checkout:
    description: The benchmark's checkout, which gives the commit and the scenarios.
  commit:
    description: The benchmark's commit, as a full hash.
  flags:
    description: Any other flags of the command. Quotes group words, and nothing is expanded.
  fail-on:
    description: The mildest severity that fails the step.
    default: gap
  reports:
    description: The folder for report.json, .html, .md, .sarif and .xml, the tickets and cards, and what probe finds.
    default: govverify-reports

outputs:
  verdict:
    description: PASS, FAIL or INCOMPLETE.
    value: ${{ steps.audit.outputs.verdict }}

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v5
      with:
        go-version: "1.26"
        cache: false

    - name: Build govverify
      shell: bash
      run: CGO_ENABLED=0 GOBIN="$RUNNER_TEMP/govverify" go install -C "$GITHUB_ACTION_PATH/../../.." ./cmd/govverify

    - name: Audit
      id: audit
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        SUBJECT: ${{ inputs.runner }}
        SUITE: ${{ inputs.suite }}
        EVIDENCE: ${{ inputs.path }}
        CONFIG: ${{ inputs.config }}
        SIGNERS: ${{ inputs.signers }}
        CHECKOUT: ${{ inputs.checkout }}
        COMMIT: ${{ inputs.commit }}
        OTHER_FLAGS: ${{ inputs.flags }}
        FAIL_ON: ${{ inputs.fail-on }}
        REPORTS: ${{ inputs.reports }}
      run: |
        flags=(--fail-on "$FAIL_ON" --tickets "$REPORTS/tickets" --cards "$REPORTS/cards")
        for extension in json html md sarif xml; do flags+=(-o "$REPORTS/report.$extension"); done
        if [ -n "$CONFIG" ]; then flags+=(--config "$CONFIG"); fi
        if [ -n "$SIGNERS" ]; then flags+=(--signers "$SIGNERS"); fi
        if [ -n "$CHECKOUT" ]; then flags+=(--checkout "$CHECKOUT"); fi
        if [ -n "$COMMIT" ]; then flags+=(--commit "$COMMIT"); fi
        if [ -n "${OTHER_FLAGS//[[:space:]]/}" ]; then
          # xargs splits words as a shell does, and runs none of them.
          xargs printf '%s\0' <<< "$OTHER_FLAGS" > "$RUNNER_TEMP/govverify-flags"
          while IFS= read -r -d '' word; do flags+=("$word"); done < "$RUNNER_TEMP/govverify-flags"
        fi

        case "$COMMAND" in
          bundle) flags+=(-- "$EVIDENCE") ;;
          run | probe)
            flags+=(--runner "$SUBJECT" --out "$EVIDENCE")
            if [ -n "$SUITE" ]; then flags+=(--suite "$SUITE"); fi
            if [ "$COMMAND" = probe ]; then flags=(--save "$REPORTS/found" "${flags[@]}"); fi
            ;;
          *) echo "the command is none of bundle, run and probe" >&2; exit 2 ;;
        esac
        # The table quotes the logs, whose text must not pass for a workflow command.
        pause="$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')"
        echo "::stop-commands::$pause"
        code=0
        "$RUNNER_TEMP/govverify/govverify" "$COMMAND" "${flags[@]}" || code=$?
        echo "::$pause::"

        if [ "$code" -le 1 ] || [ "$code" -eq 3 ]; then
          cat "$REPORTS/report.md" >> "$GITHUB_STEP_SUMMARY"
          sed -n 's/^## govverify: /verdict=/p' "$REPORTS/report.md" >> "$GITHUB_OUTPUT"
        fi
        exit "$code"
