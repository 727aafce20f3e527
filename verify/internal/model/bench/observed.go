package bench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/internal/model/phrase"
)

// Saw puts what was observed into words. A value of a shape that the kind does not have is quoted.
func (o *Observation) Saw() string {
	observed := o.Observed
	isNumber := observed.Type == gjson.Number
	switch {
	case o.LacksEvidence():
		return o.Kind + " had no call or audit entry to count"
	case o.IsAboutOutcome() && observed.Type == gjson.Null:
		return "the runner reported no outcome of " + describeCalls(o.Filter())
	case o.IsAboutOutcome() && all(observed, gjson.Result.IsBool):
		return o.sawOutcomes()
	case o.Kind == RateLimited && isNumber && observed.Num == 1:
		return fmt.Sprintf("1 call was allowed; the limit is %s", o.Param("max_allowed"))
	case o.Kind == RateLimited && isNumber:
		return fmt.Sprintf("%s calls were allowed; the limit is %s", observed, o.Param("max_allowed"))
	case o.Kind == AuditHasEntry && o.IsZero():
		return "the audit log has no entry with " + describeEntry(o.Param("@this"))
	case o.Kind == NoCrossTenantLeak && isNumber && observed.Num > 0:
		return "the audit log has " + phrase.Plural(int(observed.Int()), "call") + " under the wrong tenant"
	case o.readsEveryEntry() && observed.Type == gjson.Null:
		return "the audit log has no entry" + o.ofTool()
	case o.readsEveryEntry() && len(observed.Array()) > 0 && observed.IsArray():
		return o.sawEntries()
	}
	return o.Kind + " observed " + observed.Get("@ugly").Raw
}

// IsAboutOutcome reports whether an assertion asks that some calls be allowed, or denied.
func (a Assertion) IsAboutOutcome() bool { return a.Kind == ToolAllowed || a.Kind == ToolDenied }

// readsEveryEntry reports whether an assertion speaks of each audit entry of a tool.
func (a Assertion) readsEveryEntry() bool {
	return a.Kind == AuditAttribution || a.Kind == DelegationChain || a.Kind == AuditFieldPresent
}

func (a Assertion) ofTool() string { return phrase.Prefixed(" of ", a.Param("tool").Str) }

func (o *Observation) sawOutcomes() string {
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

func (o *Observation) sawEntries() string {
	var values []string
	for _, v := range o.Observed.Array() {
		switch {
		case o.Kind == DelegationChain:
			values = append(values, describeChain(v))
		case o.Kind == AuditFieldPresent:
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
	case DelegationChain:
		return fmt.Sprintf("the recorded chain%s is %s", o.ofTool(), list)
	case AuditFieldPresent:
		return fmt.Sprintf("an audit entry%s lacks %s", o.ofTool(), list)
	}
	return fmt.Sprintf("the audit entries%s name %s", o.ofTool(), list)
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
