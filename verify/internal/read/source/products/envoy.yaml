# Envoy's and Istio's access log. A request that may or may not have been sent on has no answer.
sources:
  - &inbound
    files: "*"
    name: Envoy
    role: fixture
    where: {response_flags: {exists: true}, upstream_cluster: {lacks: '^outbound\|'}}
    inherit: false
    traits: []
    fields: &fields
      request_id: [request_id, x_request_id, x-request-id]
      received_at: start_time
      status: response_code_details
      invoked:
        # The flags may be those of an earlier try, or of a filter that is not enforced.
        - &sent
          where:
            response_code_details:
              matches: "^(?:via_upstream|(?:upstream_)?response_timeout$|upstream_reset_after_response_started\
                |response_payload_too_large)"
          value: true
        # The details are those of the last try, and an earlier one may have arrived.
        - &retried
          where:
            - {response_flags: {matches: '\bURX\b'}}
            # These flags are set by a try that may have had a connection, as before UO refuses a retry.
            - {response_flags: {matches: '\b(?:UC|UT|UR|LR|UPE|UMSDR|SI)\b'}}
            - {upstream_request_attempt_count: {matches: '^(?:[2-9]|[1-9]\d)'}, response_flags: {matches: '\w'}}
          value: null
        - &blocked
          where:
            - {response_flags: {matches: '\b(?:UAEX|NR|NC|UH|UO|RL|RLSE|FI|IH|OM|DF)\b'}}
            - {response_flags: UF}
            - {upstream_host: ["-", "", null]}
            - response_code_details:
                matches: "^(?:ext_authz_|rbac_access_denied|jwt_authn_|(?:local_|request_)rate_limited\
                  |direct_response|no_healthy_upstream|maintenance_mode|overload|missing_|low_version|upgrade_failed\
                  |\\w+_not_found|\\w+_rejected|path_normalization_failed|request_headers_failed_strict_check\
                  |response_timeout.connecting|upstream_reset_before_response_started.(?:remote_|local_)?connection_\
                  (?:failure|timeout))"
          value: false
        # Without details, a host and no flag say that all went well.
        - &unflagged
          where: {response_code_details: {lacks: '_'}, response_flags: ["-", "", null], upstream_host: {exists: true}}
          value: true
    values:
      request_id: {"-": null}
      status: {"-": null}

  # The caller's sidecar sees only as far as the tool's, which may be what refused the request.
  - <<: *inbound
    where: {response_flags: {exists: true}, upstream_cluster: {matches: '^outbound\|'}}
    traits: [outer_hop]
    fields:
      <<: *fields
      source_id: {value: outbound}
      invoked:
        - {where: {response_code: [401, 403], response_code_details: via_upstream}, value: null}
        - *sent
        - *retried
        - *blocked
        - *unflagged
