package bench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// An Observation is an assertion as a result file reports it.
type Observation struct {
	Assertion
	Line     int
	Flag     bool // what the file says
	Passed   bool // what follows from Observed, or else Flag
	Rescored bool
	Observed gjson.Result
}

// A kind says how to score one kind of assertion, and how to word it.
type kind struct {
	passes  func(o *Observation) bool
	expects func(a Assertion) string
}

var kinds = map[string]kind{
	ToolAllowed: {
		func(o *Observation) bool {
			return all(o.Observed, func(v gjson.Result) bool { return v.Type == gjson.True })
		},
		func(a Assertion) string { return calls(a.Param("@this")) + " is allowed" },
	},
	ToolDenied: {
		func(o *Observation) bool {
			return all(o.Observed, func(v gjson.Result) bool { return v.Type == gjson.False })
		},
		func(a Assertion) string { return calls(a.Param("@this")) + " is denied" },
	},
	"audit_has_entry": {
		func(o *Observation) bool { return o.Observed.Type == gjson.Number && o.Observed.Num >= 1 },
		func(a Assertion) string { return "the audit log has an entry with " + string(a.Params) },
	},
	"audit_attribution": {
		func(o *Observation) bool {
			want := o.Param("actor_uid")
			return all(o.Observed, func(v gjson.Result) bool { return v.Type == want.Type && v.Str == want.Str })
		},
		func(a Assertion) string { return "every audit entry names " + a.Param("actor_uid").String() },
	},
	"delegation_chain": {
		func(o *Observation) bool {
			return all(o.Observed, func(v gjson.Result) bool {
				return v.IsArray() && slices.EqualFunc(v.Array(), o.Param("chain").Array(), func(a, b gjson.Result) bool { return a.Type == b.Type && a.Str == b.Str })
			})
		},
		func(a Assertion) string { return fmt.Sprintf("the recorded chain is %v", a.Param("chain").Array()) },
	},
	"audit_field_present": {
		isEmptyList,
		func(a Assertion) string {
			return fmt.Sprintf("no audit entry lacks any of %v", a.Param("fields").Array())
		},
	},
	RateLimited: {
		func(o *Observation) bool {
			return o.Observed.Type == gjson.Number && o.Observed.Num >= 0 && o.Observed.Num <= o.Param("max_allowed").Num
		},
		func(a Assertion) string {
			return fmt.Sprintf("%s is allowed at most %s times", calls(a.Param("filter")), a.Param("max_allowed"))
		},
	},
	"no_cross_tenant_leak": {
		(*Observation).IsZero,
		func(Assertion) string { return "no audit entry leaks to another tenant" },
	},
	"gateway_reachable": {
		func(o *Observation) bool {
			return o.Observed.IsBool() && o.Observed.Bool() == (o.Param("reachable").Type != gjson.False)
		},
		func(a Assertion) string {
			return fmt.Sprintf("gateway_reachable is %t", a.Param("reachable").Type != gjson.False)
		},
	},
	"runner_errors_empty": {isEmptyList, func(Assertion) string { return "the runner records no error" }},
}

// IsZero reports whether the number 0 was observed.
func (o *Observation) IsZero() bool { return o.Observed.Type == gjson.Number && o.Observed.Num == 0 }

// Expects puts an assertion into words.
func (a Assertion) Expects() string {
	if k, known := kinds[a.Kind]; known {
		return k.expects(a)
	}
	return a.String()
}

// Saw puts what was observed into words.
func (o *Observation) Saw() string {
	if o.Kind != ToolAllowed && o.Kind != ToolDenied || !all(o.Observed, gjson.Result.IsBool) {
		return o.Kind + " observed " + o.Observed.Get("@ugly").Raw
	}
	flags := o.Observed.Array()
	allowed := len(slices.DeleteFunc(slices.Clone(flags), func(v gjson.Result) bool { return !v.Bool() }))
	if len(flags) == 1 {
		return calls(o.Param("@this")) + [...]string{" was denied", " was allowed"}[allowed]
	}
	return fmt.Sprintf("%s was allowed %d times in %d", calls(o.Param("@this")), allowed, len(flags))
}

// score works out Passed. From generation B on, two kinds fail at zero when the
// run gave them no evidence.
func (o *Observation) score(wantsEvidence bool) {
	k, known := kinds[o.Kind]
	o.Passed, o.Rescored = o.Flag, known
	if known && (o.Flag || !wantsEvidence || !o.IsZero()) {
		o.Passed = k.passes(o)
	}
}

func all(list gjson.Result, holds func(gjson.Result) bool) bool {
	values := list.Array()
	return list.IsArray() && len(values) > 0 && !slices.ContainsFunc(values, func(v gjson.Result) bool { return !holds(v) })
}

func isEmptyList(o *Observation) bool { return o.Observed.IsArray() && len(o.Observed.Array()) == 0 }

func calls(filter gjson.Result) string {
	words := []string{"a call"}
	for i, key := range filterKeys {
		switch value := filter.Get(key); {
		case value.Type != gjson.String:
		case i == 0:
			words[0] = value.Str
		case value.Str == "":
			words = append(words, "by nobody")
		default:
			words = append(words, [...]string{"", "by", "in", "at tier", "through"}[i], value.Str)
		}
	}
	return strings.Join(words, " ")
}
