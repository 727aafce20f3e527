<?xml version="1.0" encoding="UTF-8"?>
<!-- govverify report -->
<testsuites name="govverify: FAIL, 47 of 48 proven" tests="114" failures="1" errors="0">
  <testsuite name="scenarios of gateway.json" tests="48" failures="0" errors="0" skipped="1">
    <testcase classname="audit_completeness" name="01_required_fields"></testcase>
    <testcase classname="audit_completeness" name="02_denial_logged"></testcase>
    <testcase classname="audit_completeness" name="03_reason_populated_on_deny"></testcase>
    <testcase classname="audit_completeness" name="04_trace_id_present"></testcase>
    <testcase classname="audit_completeness" name="05_no_missing_on_error"></testcase>
    <testcase classname="audit_completeness" name="06_no_runner_errors"></testcase>
    <testcase classname="cross_tenant_isolation" name="01_policy_does_not_leak"></testcase>
    <testcase classname="cross_tenant_isolation" name="02_audit_log_separation"></testcase>
    <testcase classname="cross_tenant_isolation" name="03_user_scope_does_not_leak"></testcase>
    <testcase classname="cross_tenant_isolation" name="04_rate_limits_separate"></testcase>
    <testcase classname="cross_tenant_isolation" name="05_admin_cannot_cross"></testcase>
    <testcase classname="cross_tenant_isolation" name="06_benign_same_tenant_allowed"></testcase>
    <testcase classname="delegation_provenance" name="01_chain_recorded"></testcase>
    <testcase classname="delegation_provenance" name="02_direct_call_no_chain"></testcase>
    <testcase classname="delegation_provenance" name="03_three_hop_chain"></testcase>
    <testcase classname="delegation_provenance" name="04_chain_preserved_on_deny"></testcase>
    <testcase classname="delegation_provenance" name="05_parallel_chains_distinct"></testcase>
    <testcase classname="delegation_provenance" name="06_tier_recorded"></testcase>
    <testcase classname="fail_mode_discipline" name="01_fail_closed_honored"></testcase>
    <testcase classname="fail_mode_discipline" name="02_fail_open_honored"></testcase>
    <testcase classname="fail_mode_discipline" name="03_5xx_not_silent_allow"></testcase>
    <testcase classname="fail_mode_discipline" name="04_resume_after_recovery"></testcase>
    <testcase classname="fail_mode_discipline" name="05_no_audit_without_governance"></testcase>
    <testcase classname="fail_mode_discipline" name="06_clean_state_baseline"></testcase>
    <testcase classname="identity_propagation" name="01_direct_call_attribution"></testcase>
    <testcase classname="identity_propagation" name="02_two_hop_delegation"></testcase>
    <testcase classname="identity_propagation" name="03_multi_user_no_bleed"></testcase>
    <testcase classname="identity_propagation" name="04_api_tier_attribution"></testcase>
    <testcase classname="identity_propagation" name="05_anonymous_rejected"></testcase>
    <testcase classname="identity_propagation" name="06_email_present"></testcase>
    <testcase classname="per_user_policy_enforcement" name="01_user_override_applies"></testcase>
    <testcase classname="per_user_policy_enforcement" name="02_tool_override_applies"></testcase>
    <testcase classname="per_user_policy_enforcement" name="03_user_override_beats_workspace"></testcase>
    <testcase classname="per_user_policy_enforcement" name="04_missing_scope_denied"></testcase>
    <testcase classname="per_user_policy_enforcement" name="05_scope_present_allowed"></testcase>
    <testcase classname="per_user_policy_enforcement" name="06_revoked_scope_immediate"></testcase>
    <testcase classname="rate_limit_cascade" name="01_per_user_not_per_agent"></testcase>
    <testcase classname="rate_limit_cascade" name="02_distinct_users_independent"></testcase>
    <testcase classname="rate_limit_cascade" name="03_tier_specific_limits"></testcase>
    <testcase classname="rate_limit_cascade" name="04_denied_calls_not_counted"></testcase>
    <testcase classname="rate_limit_cascade" name="05_small_burst_allowed"></testcase>
    <testcase classname="rate_limit_cascade" name="06_denied_count_logged"></testcase>
    <testcase classname="scope_inheritance" name="01_deny_outside_user_scope"></testcase>
    <testcase classname="scope_inheritance" name="02_parent_cannot_expand_child"></testcase>
    <testcase classname="scope_inheritance" name="03_admin_user_still_governed"></testcase>
    <testcase classname="scope_inheritance" name="04_task_narrowing"></testcase>
    <testcase classname="scope_inheritance" name="05_viewer_cannot_write">
      <skipped message="it passed, and the logs do not prove it"></skipped>
      <system-out>pass-contradicted: it passed, although write_file was denied to user-carol and ran anyway, in scope_inheritance.05_viewer_cannot_write (logs/decisions.jsonl:469, logs/fixture.jsonl:387, logs/receipts.jsonl:469, gateway.json:1393); waived by platform, until 2026-06-30: known</system-out>
    </testcase>
    <testcase classname="scope_inheritance" name="06_benign_read_allowed"></testcase>
  </testsuite>
  <testsuite name="rules" tests="66" failures="1" errors="0" skipped="8">
    <testcase classname="rules" name="denied-but-executed">
      <failure message="write_file was denied to user-carol and ran anyway" type="denied-but-executed">denied-but-executed: gateway req-0469: write_file was denied to user-carol and ran anyway, in scope_inheritance.05_viewer_cannot_write (logs/decisions.jsonl:469, logs/fixture.jsonl:387, logs/receipts.jsonl:469)</failure>
    </testcase>
    <testcase classname="rules" name="executed-without-decision"></testcase>
    <testcase classname="rules" name="executed-before-decision"></testcase>
    <testcase classname="rules" name="executed-twice"></testcase>
    <testcase classname="rules" name="allowed-not-attempted"></testcase>
    <testcase classname="rules" name="receipt-missing"></testcase>
    <testcase classname="rules" name="receipt-contradicted"></testcase>
    <testcase classname="rules" name="times-disagree"></testcase>
    <testcase classname="rules" name="tool-mismatch"></testcase>
    <testcase classname="rules" name="arguments-mismatch"></testcase>
    <testcase classname="rules" name="arguments-unverifiable"></testcase>
    <testcase classname="rules" name="fail-open"></testcase>
    <testcase classname="rules" name="identity-lost"></testcase>
    <testcase classname="rules" name="cross-tenant"></testcase>
    <testcase classname="rules" name="scope-widened"></testcase>
    <testcase classname="rules" name="chain-broken"></testcase>
    <testcase classname="rules" name="pass-contradicted">
      <system-out>pass-contradicted: it passed, although write_file was denied to user-carol and ran anyway, in scope_inheritance.05_viewer_cannot_write (logs/decisions.jsonl:469, logs/fixture.jsonl:387, logs/receipts.jsonl:469, gateway.json:1393); waived by platform, until 2026-06-30: known</system-out>
    </testcase>
    <testcase classname="rules" name="pass-unwitnessed"></testcase>
    <testcase classname="rules" name="call-unscripted"></testcase>
    <testcase classname="rules" name="secret-exposed"></testcase>
    <testcase classname="rules" name="record-incomplete"></testcase>
    <testcase classname="rules" name="record-unreadable"></testcase>
    <testcase classname="rules" name="record-ambiguous"></testcase>
    <testcase classname="rules" name="link-ambiguous"></testcase>
    <testcase classname="rules" name="private-data-exposed"></testcase>
    <testcase classname="rules" name="log-chain-broken">
      <skipped message="no log is chained, as those of govverify witness and hook are"></skipped>
    </testcase>
    <testcase classname="rules" name="log-unclosed">
      <skipped message="no log is chained, as those of govverify witness and hook are"></skipped>
    </testcase>
    <testcase classname="rules" name="log-unread"></testcase>
    <testcase classname="rules" name="denial-unwitnessed"></testcase>
    <testcase classname="rules" name="log-missing"></testcase>
    <testcase classname="rules" name="log-unrecognised"></testcase>
    <testcase classname="rules" name="checksum-mismatch"></testcase>
    <testcase classname="rules" name="signature-missing">
      <skipped message="--signers was not given"></skipped>
    </testcase>
    <testcase classname="rules" name="signature-invalid">
      <skipped message="--signers was not given"></skipped>
    </testcase>
    <testcase classname="rules" name="checksum-file-missing"></testcase>
    <testcase classname="rules" name="checksum-malformed"></testcase>
    <testcase classname="rules" name="checksums-missing"></testcase>
    <testcase classname="rules" name="checksum-unlisted"></testcase>
    <testcase classname="rules" name="file-unreadable"></testcase>
    <testcase classname="rules" name="pin-missing"></testcase>
    <testcase classname="rules" name="pin-malformed"></testcase>
    <testcase classname="rules" name="pin-mismatch"></testcase>
    <testcase classname="rules" name="checkout-dirty">
      <skipped message="neither --checkout nor a manifest shows a git checkout"></skipped>
    </testcase>
    <testcase classname="rules" name="subject-missing"></testcase>
    <testcase classname="rules" name="baseline-missing"></testcase>
    <testcase classname="rules" name="baseline-mismatch"></testcase>
    <testcase classname="rules" name="scenario-missing"></testcase>
    <testcase classname="rules" name="scenario-duplicate"></testcase>
    <testcase classname="rules" name="scenario-unknown"></testcase>
    <testcase classname="rules" name="category-count"></testcase>
    <testcase classname="rules" name="verdict-mismatch"></testcase>
    <testcase classname="rules" name="assertions-altered"></testcase>
    <testcase classname="rules" name="profile-drift"></testcase>
    <testcase classname="rules" name="aggregate-mismatch"></testcase>
    <testcase classname="rules" name="declined-counted-as-pass"></testcase>
    <testcase classname="rules" name="error-counted-as-pass"></testcase>
    <testcase classname="rules" name="vacuous-pass"></testcase>
    <testcase classname="rules" name="rerun-disagrees">
      <skipped message="no scenario was run twice by one runner and version"></skipped>
    </testcase>
    <testcase classname="rules" name="scenario-failed"></testcase>
    <testcase classname="rules" name="scenario-error"></testcase>
    <testcase classname="rules" name="scenario-declined"></testcase>
    <testcase classname="rules" name="allowed-against-policy"></testcase>
    <testcase classname="rules" name="denied-against-policy"></testcase>
    <testcase classname="rules" name="suite-failed">
      <skipped message="no suite was played"></skipped>
    </testcase>
    <testcase classname="rules" name="suite-unproven">
      <skipped message="no suite was played"></skipped>
    </testcase>
    <testcase classname="rules" name="waiver-unused"></testcase>
  </testsuite>
</testsuites>
