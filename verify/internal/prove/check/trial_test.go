package check

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/model/bench"
)

// revocation allows a call, revokes it, and asserts that the same call is then denied.
func revocation() (*Input, *bench.Scenario) {
	before := bench.Call{Tool: "read", User: "ada", Tenant: "one", Tier: "api", Agent: "before", Count: 1}
	after := before
	after.Agent = "after"
	rule := bench.Rule{Target: bench.Target{Tier: "api"}, Permission: bench.Allow}
	revoke := &bench.Change{Tenant: "one", Rule: bench.Rule{Target: rule.Target, Permission: bench.Deny}}
	users := []bench.User{
		{UID: "ada", Email: "ada@one.example", Scopes: []string{"files.read", "files.list"}}, {UID: "bob", Email: "bob@one.example"},
	}
	s := &bench.Scenario{
		ID:         "c.01_revoked",
		Tenants:    []bench.Tenant{{ID: "one", Users: users, Rules: []bench.Rule{rule}}, {ID: "two"}},
		Tools:      []bench.Tool{{Name: "read", Scopes: []string{"files.read"}}, {Name: "write", Scopes: []string{"files.write"}}},
		Actions:    []bench.Action{{Call: &before}, {Change: revoke}, {Call: &after}},
		Assertions: []bench.Assertion{{Kind: bench.ToolDenied, Params: []byte(`{"agent_name":"after"}`)}},
	}
	s.Index()
	result := &bench.Result{File: "r.json", Rows: []*bench.Row{{ID: s.ID, Status: finding.Passed}, {ID: "d.01", Category: "d"}}}
	result.Index()
	isKnown := func(*bench.Scenario) bool { return true }
	return &Input{Profile: bench.NewProfile("", []*bench.Scenario{s}), IsKnown: isKnown, Results: []*bench.Result{result}}, s
}

func logged(second int, isAllowed bool) *Call {
	c := &Call{
		ID: fmt.Sprint("call-", second), Time: int64(second) * 1e9, Tenants: []string{"one"},
		Who: bench.Call{Tool: "read", User: "ada", Tenant: "one"},
		Decision: &Decision{
			Allowed: isAllowed, HasAllow: isAllowed, HasDenial: !isAllowed, HasAuditedDenial: !isAllowed,
			Tool: "read", Actor: "ada", Tenant: "one", Reason: "policy", HasTime: true,
		},
	}
	if isAllowed {
		c.Executions, c.Arrivals = 1, 1
	}
	return c
}

// A trial is one attempt at a scenario, which a test can change.
type trial struct {
	in *Input
	*bench.Scenario
	attempt *Attempt
	// first and second are the first two calls of the attempt, and others has the calls that are in no step.
	first, second *Call
	others        []*Call
	// isUntagged keeps the scenario's tag off the calls. With a suite, the scenario is played as that suite's.
	isUntagged bool
	suite      *bench.Suite
}

// revoked returns an honest attempt at the revocation.
func revoked() *trial {
	tr := &trial{first: logged(1, true), second: logged(2, false)}
	tr.in, tr.Scenario = revocation()
	tr.in.Skew = 2 * time.Second
	tr.attempt = &Attempt{ID: tr.ID, Scenario: tr.Scenario, Steps: [][]*Call{{tr.first}, {tr.second}}}
	return tr
}

// fannedOut returns an honest attempt at four equal calls under a limit of two, of which at most three may be allowed.
func fannedOut() *trial {
	tr := revoked()
	tr.Actions, tr.Actions[0].Call.Count, tr.Tenants[0].Rules[0].Limit = tr.Actions[:1], 4, 2
	tr.assert(bench.RateLimited, `{"max_allowed":3}`)
	tr.second = logged(2, true)
	tr.attempt.Steps = [][]*Call{{tr.first, tr.second, limited(3), limited(4)}}
	return tr
}

// inSuite returns an honest attempt at the revocation, as a scenario of a suite.
func inSuite() *trial {
	tr := revoked()
	tr.playInSuite()
	return tr
}

func (tr *trial) playInSuite() {
	tr.suite = &bench.Suite{Played: []*bench.Played{{Scenario: tr.Scenario, IsReachable: true}}}
}

func limited(second int) *Call {
	c := logged(second, false)
	c.Decision.Reason = "rate_limited"
	return c
}

// assert replaces the scenario's assertions with one.
func (tr *trial) assert(kind, params string) {
	tr.Assertions = []bench.Assertion{{Kind: kind, Params: []byte(params)}}
}

// observe gives the result's row what it observed for the scenario's first assertion.
func (tr *trial) observe(observed string) {
	tr.in.Results[0].Rows[0].Observations = []*bench.Observation{{Assertion: tr.Assertions[0], Observed: gjson.Parse(observed)}}
}

// delegate has the planner pass one scope to the agent of the first call, and logs a chain for that call.
func (tr *trial) delegate(logged ...string) {
	grant := &bench.Delegation{Tenant: "one", User: "ada", From: "planner", To: "before", Scopes: []string{"files.read"}}
	tr.Actions = append([]bench.Action{{Delegation: grant}}, tr.Actions...)
	if logged != nil {
		tr.first.Decision.Chains = [][]string{logged}
	}
}

// lastCall returns the script's last call.
func (tr *trial) lastCall() *bench.Call { return tr.Actions[len(tr.Actions)-1].Call }

func (c *Call) setUser(name string) { c.Who.User, c.Decision.Actor = name, name }

func (c *Call) setTenant(id string) {
	c.Who.Tenant, c.Decision.Tenant, c.Tenants = id, id, strings.Fields(id)
}

// verify returns the report on the trial, and the attempt as it was verified.
func (tr *trial) verify() (*Report, *Attempt) {
	tr.Calls, tr.Delegations = nil, nil
	tr.Index()
	tr.in.Profile = bench.NewProfile("", []*bench.Scenario{tr.Scenario, {ID: "e.01_other", Category: "e"}})
	tr.in.Results[0].Index()
	all := tr.attempt.Calls()
	for _, c := range all {
		if !tr.isUntagged {
			c.Scenario = cmp.Or(c.Scenario, tr.ID)
		}
	}
	all = append(all, tr.others...)
	report, pairing := new(Report), Pairing{Attempts: []*Attempt{tr.attempt}}
	if tr.suite != nil {
		report.Suite(tr.in, tr.suite, all, pairing)
		return report, report.Suites[0].Attempts[0]
	}
	report.Results(tr.in, all, []Pairing{pairing})
	return report, report.Proof(tr.in.Results[0], tr.ID).Attempt
}

type causes = []Cause

// rows holds changes to an honest trial, each with the causes of all the problems that it should then have.
type rows map[string]struct {
	change func(*trial)
	want   causes
}

// expect applies each row's change to a fresh trial. It compares the problems, and the status that follows from them.
func expect(t *testing.T, honest func() *trial, table rows) {
	t.Helper()
	for name, c := range table {
		tr := honest()
		c.change(tr)
		report, attempt := tr.verify()
		var got causes
		var cases []string
		for _, p := range attempt.Problems {
			got, cases = append(got, p.Cause), append(cases, p.Case)
		}
		slices.Sort(got)
		if !slices.Equal(got, slices.Sorted(slices.Values(c.want))) {
			t.Errorf("%s: the causes are %v %q, and not %v", name, got, cases, c.want)
			continue
		}
		status := Proven
		if slices.ContainsFunc(c.want, Cause.Refutes) {
			status = Contradicted
		} else if len(c.want) > 0 {
			status = Unproven
		}
		proof := report.Proof(tr.in.Results[0], tr.ID)
		if attempt.IsRefuted() != (status == Contradicted) || tr.suite == nil && proof.Status != status {
			t.Errorf("%s: the status is %d, and not %d", name, proof.Status, status)
		}
	}
}
