package record

import (
	"strings"
	"testing"
)

func checkWords(t *testing.T, test func(string) bool, yes, no string) {
	t.Helper()
	for list, want := range map[string]bool{yes: true, no: false} {
		for text := range strings.FieldsSeq(list) {
			if test(text) != want {
				t.Errorf("%s: got %v", text, !want)
			}
		}
	}
}

func TestTroubleGoesByWholeWords(t *testing.T) {
	checkWords(t, isTrouble,
		"error upstream_error ShellError timedOut TIMEOUT 429 503 http_502 connection_refused ECONNRESET cancelled",
		"success no_error noError error_free terror failover 200 5000 refused blocked")
}

func TestOutagesGoByWholeWords(t *testing.T) {
	checkWords(t, isOutage,
		`fail_open failOpen default_allow_on_error pdp_connection_refused policy_service_unavailable PDPUnreachable
		opa_503 policy-engine-not-responding`,
		`no_error no_policy_error policy_refused policy_check_failed scope_present not_fail_open policy_download
		allow_on_approval fail_closed`)
}
