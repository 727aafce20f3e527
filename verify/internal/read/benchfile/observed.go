package benchfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/phrase"
)

// saw puts what was observed into words. A value of a shape that the kind does not have is quoted.
func saw(o *bench.Observation) string {
	observed := o.Observed
	isNumber := observed.Type == gjson.Number
	switch {
	case o.LacksEvidence():
		return o.Kind + " had no call or audit entry to count"
	case o.IsAboutOutcome() && observed.Type == gjson.Null:
		return "the runner reported no outcome of " + describeCalls(o.Filter())
	case o.IsAboutOutcome() && bench.All(observed, gjson.Result.IsBool):
		return sawOutcomes(o)
	case o.Kind == bench.RateLimited && isNumber && observed.Num == 1:
		return fmt.Sprintf("1 call was allowed; the limit is %s", o.Param("max_allowed"))
	case o.Kind == bench.RateLimited && isNumber:
		return fmt.Sprintf("%s calls were allowed; the limit is %s", observed, o.Param("max_allowed"))
	case o.Kind == bench.AuditHasEntry && o.IsZero():
		return "the audit log has no entry with " + describeEntry(o.Param("@this"))
	case o.Kind == bench.NoCrossTenantLeak && isNumber && observed.Num > 0:
		return "the audit log has " + phrase.Plural(int(observed.Int()), "call") + " under the wrong tenant"
	case readsEveryEntry(o.Assertion) && observed.Type == gjson.Null:
		return "the audit log has no entry" + ofTool(o.Assertion)
	case readsEveryEntry(o.Assertion) && len(observed.Array()) > 0 && observed.IsArray():
		return sawEntries(o)
	}
	return o.Kind + " observed " + observed.Get("@ugly").Raw
}

// readsEveryEntry reports whether an assertion speaks of each audit entry of a tool.
func readsEveryEntry(a bench.Assertion) bool {
	return a.Kind == bench.AuditAttribution || a.Kind == bench.DelegationChain || a.Kind == bench.AuditFieldPresent
}

func ofTool(a bench.Assertion) string { return phrase.Prefixed(" of ", a.Param("tool").Str) }

func sawOutcomes(o *bench.Observation) string {
	flags := o.Observed.Array()
	allowed := 0
	for _, flag := range flags {
		if flag.Bool() {
			allowed++
		}
	}
	calls := describeCalls(o.Filter())
	switch {
	case len(flags) > 1:
		return fmt.Sprintf("%s was allowed %s in %d", calls, phrase.Times(allowed), len(flags))
	case allowed == 1:
		return calls + " was allowed"
	}
	return calls + " was denied"
}

func sawEntries(o *bench.Observation) string {
	var values []string
	for _, v := range o.Observed.Array() {
		switch {
		case o.Kind == bench.DelegationChain:
			values = append(values, describeChain(v))
		case o.Kind == bench.AuditFieldPresent:
			// Each is the index of an entry, and the field that it lacks.
			values = append(values, v.Get("1").String())
		case v.String() == "":
			values = append(values, "nobody")
		default:
			values = append(values, v.String())
		}
	}
	slices.Sort(values)
	list := phrase.List(slices.Compact(values))
	switch o.Kind {
	case bench.DelegationChain:
		return fmt.Sprintf("the recorded chain%s is %s", ofTool(o.Assertion), list)
	case bench.AuditFieldPresent:
		return fmt.Sprintf("an audit entry%s lacks %s", ofTool(o.Assertion), list)
	}
	return fmt.Sprintf("the audit entries%s name %s", ofTool(o.Assertion), list)
}

// describeEntry words the fields that an audit entry must have, as in "tool read_file and decision deny".
func describeEntry(fields gjson.Result) string {
	var pairs []string
	for key, value := range fields.ForEach {
		pairs = append(pairs, key.Str+" "+value.String())
	}
	if len(pairs) == 0 {
		return "any content"
	}
	return strings.Join(pairs, " and ")
}

func describeChain(agents gjson.Result) string {
	if len(agents.Array()) == 0 {
		return "empty"
	}
	return strings.Join(stringsOf(agents), " > ")
}

func stringsOf(list gjson.Result) (texts []string) {
	for _, v := range list.Array() {
		texts = append(texts, v.String())
	}
	return texts
}
