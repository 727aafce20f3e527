package benchfile

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

// expects puts an assertion into words.
func expects(a bench.Assertion) string {
	switch a.Kind {
	case bench.ToolAllowed:
		return describeCalls(a.Param("@this")) + " is allowed"
	case bench.ToolDenied:
		return describeCalls(a.Param("@this")) + " is denied"
	case bench.RateLimited:
		return fmt.Sprintf("%s is allowed at most %s times", describeCalls(a.Param("filter")), a.Param("max_allowed"))
	case bench.AuditHasEntry:
		return "the audit log has an entry with " + describeEntry(a.Param("@this"))
	case bench.AuditAttribution:
		return "every audit entry" + ofTool(a) + " names " + a.Param("actor_uid").String()
	case bench.DelegationChain:
		return "the recorded chain" + ofTool(a) + " is " + describeChain(a.Param("chain"))
	case bench.AuditFieldPresent:
		return "every audit entry" + ofTool(a) + " has " + strings.Join(stringsOf(a.Param("fields")), ", ")
	case bench.NoCrossTenantLeak:
		return "no audit entry leaks to another tenant"
	case bench.GatewayReachable:
		return fmt.Sprintf("gateway_reachable is %t", a.WantsReachable())
	case bench.RunnerErrorsEmpty:
		return "the runner records no error"
	}
	return a.String()
}

// describeCalls names the calls that a filter selects, as in "read_file by alice in tenant-a".
func describeCalls(filter gjson.Result) string {
	prepositions := [len(bench.FilterKeys)]string{"", "by", "in", "at tier", "through"}
	words := []string{"a call"}
	for i, key := range bench.FilterKeys {
		value := filter.Get(key)
		switch {
		case value.Type != gjson.String:
		case key == "tool":
			words[0] = value.Str
		case value.Str == "":
			words = append(words, "by nobody")
		default:
			words = append(words, prepositions[i], value.Str)
		}
	}
	return strings.Join(words, " ")
}

func newAssertion(kind string, params json.RawMessage) bench.Assertion {
	a := bench.Assertion{Kind: kind, Params: params}
	a.Words = expects(a)
	return a
}
