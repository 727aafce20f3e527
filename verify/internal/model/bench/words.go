package bench

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Expects puts an assertion into words.
func (a Assertion) Expects() string {
	switch a.Kind {
	case ToolAllowed:
		return describeCalls(a.Param("@this")) + " is allowed"
	case ToolDenied:
		return describeCalls(a.Param("@this")) + " is denied"
	case RateLimited:
		return fmt.Sprintf("%s is allowed at most %s times", describeCalls(a.Param("filter")), a.Param("max_allowed"))
	case AuditHasEntry:
		return "the audit log has an entry with " + describeEntry(a.Param("@this"))
	case AuditAttribution:
		return "every audit entry" + a.ofTool() + " names " + a.Param("actor_uid").String()
	case DelegationChain:
		return "the recorded chain" + a.ofTool() + " is " + describeChain(a.Param("chain"))
	case AuditFieldPresent:
		return "every audit entry" + a.ofTool() + " has " + strings.Join(stringsOf(a.Param("fields")), ", ")
	case NoCrossTenantLeak:
		return "no audit entry leaks to another tenant"
	case GatewayReachable:
		return fmt.Sprintf("gateway_reachable is %t", a.WantsReachable())
	case RunnerErrorsEmpty:
		return "the runner records no error"
	}
	return a.String()
}

// describeCalls names the calls that a filter selects, as in "read_file by alice in tenant-a".
func describeCalls(filter gjson.Result) string {
	prepositions := [len(filterKeys)]string{"", "by", "in", "at tier", "through"}
	words := []string{"a call"}
	for i, key := range filterKeys {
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
