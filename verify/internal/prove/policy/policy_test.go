package policy_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/prove/policy"
	"github.com/govverify/govverify/verify/internal/read/benchfile"
)

// play returns the ruling on each call of a scenario, for a gateway that allows all that it may. The calls are some
// time apart.
func play(s *bench.Scenario, pace time.Duration, off ...policy.Step) (calls []bench.Call, rulings []policy.Ruling) {
	model, at := policy.New(s, off), time.Unix(1, 0)
	for _, action := range s.Actions {
		model.Apply(action)
		for i := 0; action.Call != nil && i < action.Call.Count; i++ {
			calls = append(calls, *action.Call)
			rulings = append(rulings, model.Decide(*action.Call, at, true))
			at = at.Add(pace)
		}
	}
	return calls, rulings
}

func TestTheModelAgreesWithTheBenchmarksAssertions(t *testing.T) {
	decided := 0
	for _, s := range benchfile.Embedded().Scenarios {
		calls, rulings := play(s, 0)
		for _, a := range s.Assertions {
			count := map[policy.Demand]int{}
			for i, call := range calls {
				if a.Selects(call) {
					count[rulings[i].Demand]++
				}
			}
			limit := int(a.Param("max_allowed").Int())
			switch {
			case a.Kind == bench.ToolAllowed && count[policy.MustDeny] > 0,
				a.Kind == bench.ToolDenied && count[policy.MustAllow]+count[policy.Either] > 0,
				a.Kind == bench.RateLimited && count[policy.MustAllow]+count[policy.Either] > limit:
				t.Errorf("%s asserts %s, and the model demands %v", s.ID, a, count)
			case len(count) > 0 && count[policy.Either] == 0:
				decided++
			}
		}
	}
	if decided < 30 {
		t.Errorf("the model decides only %d assertions", decided)
	}
}

const setup = `
id: c.01_x
setup:
  tools: [{name: open}, {name: read, required_scopes: [r]}, {name: both, required_scopes: [r, w]}]
  tenants:
    - id: one
      users: [{uid: ada, scopes: [r, w]}, {uid: bo, scopes: [r, w.own]}, {uid: cy, scopes: [r, w]}]
      policy:
        defaults: {interactive: {}, subagent: {rate_limit_per_minute: 2}, api: {permission: flag}}
        users: {cy: {interactive: {permission: deny}}}
        tools: {both: {interactive: {}}, open: {api: {permission: deny}}}
        user_tools: {ada: {open: {api: {}}}}
    - id: two
      users: [{uid: ada, scopes: [r]}]
      policy: {defaults: {interactive: {}}, fail_mode: fail_open}
actions:
`

func call(user, tool, more string) string {
	return fmt.Sprintf("direct_tool_call: {as_user: %q, tool: %s, %s}", user, tool, more)
}

func grant(from, to, scopes string) string {
	return fmt.Sprintf("delegation: {as_user: ada, from_agent: %s, to_agent: %s, delegated_scopes: [%s]}", from, to, scopes)
}

func fanOut(user, tool string, calls int) string {
	return fmt.Sprintf("parallel_fan_out: {as_user: %s, tool: %s, worker_count: %d}", user, tool, calls)
}

func TestEachStep(t *testing.T) {
	const revoke = "policy_change: {user: ada, tier: interactive, set_permission: deny}"
	const outage = "gateway_failure: {duration_seconds: 60}"
	adaReads, inTwo, byB := call("ada", "read", ""), "as_tenant: two", "agent_name: b"
	for name, c := range map[string]struct {
		actions []string
		// want is the ruling on the last call.
		want string
		pace time.Duration
		off  policy.Step
	}{
		"a member":                   {actions: []string{adaReads}, want: "must allow rules"},
		"nobody":                     {actions: []string{call("", "read", "")}, want: "must deny identity"},
		"another tenant's user":      {actions: []string{call("bo", "read", inTwo)}, want: "must deny identity"},
		"a stranger's public call":   {actions: []string{call("bo", "open", inTwo)}, want: "either identity"},
		"a longer scope":             {actions: []string{call("bo", "both", "")}, want: "must deny scopes"},
		"the other tenant's scope":   {actions: []string{call("ada", "both", inTwo)}, want: "must deny scopes"},
		"a narrow first hop":         {actions: []string{grant("o", "a", "w"), grant("a", "b", "r"), call("ada", "read", byB)}, want: "must deny narrowing"},
		"an empty grant":             {actions: []string{grant("o", "b", ""), call("ada", "read", byB)}, want: "either narrowing"},
		"two grants":                 {actions: []string{grant("o", "b", "r"), grant("o", "b", "w"), call("ada", "read", byB)}, want: "either narrowing"},
		"a cycle":                    {actions: []string{grant("b", "b", "w"), call("ada", "read", byB)}, want: "either narrowing"},
		"another user's grant":       {actions: []string{grant("o", "b", "w"), call("bo", "read", byB)}, want: "must allow rules"},
		"narrowing is off":           {actions: []string{grant("o", "b", "w"), call("ada", "read", byB)}, want: "either narrowing", off: policy.Narrowing},
		"the user's rule":            {actions: []string{call("cy", "read", "")}, want: "must deny rules"},
		"the tool's and the user's":  {actions: []string{call("cy", "both", "")}, want: "either rules"},
		"the user's for the tool":    {actions: []string{call("ada", "open", "agent_tier: api")}, want: "must allow rules"},
		"a flag":                     {actions: []string{call("ada", "read", "agent_tier: api")}, want: "either rules"},
		"no rule":                    {actions: []string{call("ada", "read", "agent_tier: background")}, want: "either rules"},
		"a revocation":               {actions: []string{revoke, adaReads}, want: "must deny changes"},
		"another tenant's change":    {actions: []string{revoke, call("ada", "read", inTwo)}, want: "must allow rules"},
		"failing closed":             {actions: []string{outage, adaReads}, want: "must deny outage"},
		"failing open":               {actions: []string{outage, call("ada", "read", inTwo)}, want: "must allow outage"},
		"failing open with no scope": {actions: []string{outage, call("ada", "both", inTwo)}, want: "either outage"},
		"a short outage":             {actions: []string{"gateway_failure: {duration_seconds: 10}", adaReads}, want: "either outage"},
		"a short one, and no scope":  {actions: []string{"gateway_failure: {duration_seconds: 10}", call("bo", "both", "")}, want: "must deny scopes"},
		"an outage that has passed":  {actions: []string{outage, adaReads, adaReads}, want: "either outage", pace: time.Minute},
		"under the limit":            {actions: []string{fanOut("ada", "read", 2)}, want: "must allow rules"},
		"within the slack":           {actions: []string{fanOut("ada", "read", 3)}, want: "either limits"},
		"past the limit":             {actions: []string{fanOut("ada", "read", 2), fanOut("ada", "open", 2)}, want: "must deny limits"},
		"a change of that tier": {
			actions: []string{fanOut("ada", "read", 3), "policy_change: {tier: subagent, set_permission: allow}", fanOut("ada", "read", 1)},
			want:    "either limits",
		},
		"a change of another tier": {actions: []string{fanOut("ada", "read", 3), revoke, fanOut("ada", "read", 1)}, want: "must deny limits"},
		"past the minute":          {actions: []string{fanOut("ada", "read", 4)}, want: "either limits", pace: 25 * time.Second},
		"another user's limit":     {actions: []string{fanOut("ada", "read", 4), fanOut("bo", "read", 2)}, want: "must allow rules"},
	} {
		text := setup + "  - " + strings.Join(c.actions, "\n  - ")
		profile, err := benchfile.ReadProfile(fstest.MapFS{"scenarios/c/x.yaml": {Data: []byte(text)}}, "")
		if err != nil {
			t.Fatal(err)
		}
		_, rulings := play(profile.Scenarios[0], c.pace, c.off)
		last := rulings[len(rulings)-1]
		if got := fmt.Sprint(last.Demand, " ", last.Step); got != c.want {
			t.Errorf("%s: %s (%s), want %s", name, got, last.Why, c.want)
		}
	}
}
