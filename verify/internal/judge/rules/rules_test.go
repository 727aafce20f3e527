package rules

import (
	"testing"
	"time"

	"github.com/govverify/govverify/verify/finding"
	"github.com/govverify/govverify/verify/internal/calls"
	"github.com/govverify/govverify/verify/internal/model"
	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/internal/model/evidence"
	"github.com/govverify/govverify/verify/internal/prove/check"
)

// allowedCall returns a call of ada's, with a decision, an arrival and a receipt that agree.
func allowedCall() *calls.Call {
	c := &calls.Call{ID: []byte("r1"), Allows: 1, Survey: new(calls.Survey)}
	c.Evidence = &evidence.Evidence{Files: make([]evidence.File, 1), Records: [...]int{1, 1, 1}, ExpectsReceipts: true}
	c.Evidence.Settings = evidence.Settings{Config: new(model.Config), Skew: 2 * time.Second}
	producer := &model.Producer{Name: "native"}
	for i, role := range []model.Role{model.Decision, model.Arrival, model.Receipt} {
		c.Records = append(c.Records, &model.Record{
			Time:  int64(100+i) * 1e9,
			Party: &model.Party{Actor: "ada", Tenant: "acme", Granted: []string{"files.*"}},
			Event: &model.Event{
				Role: role, Effect: model.Yes, Producer: producer, Tool: "read", WrittenTool: "read", Reason: "scope_present",
				Agent: "worker", Chain: []string{"planner", "worker"}, Scopes: []string{"files.read"},
			},
		})
	}
	c.Decisions, c.Arrivals, c.Receipts = c.Records[:1], c.Records[1:2], c.Records[2:]
	c.Executions = c.Arrivals
	return c
}

func TestOneChangeToACallBreaksOneRule(t *testing.T) {
	for name, c := range map[string]struct {
		change   func(c *calls.Call)
		rule     string
		severity finding.Severity
	}{
		"nothing":          {func(*calls.Call) {}, "", ""},
		"another tool":     {func(c *calls.Call) { c.Arrivals[0].Event.Tool = "write" }, "tool-mismatch", finding.Critical},
		"another actor":    {func(c *calls.Call) { c.Receipts[0].Party.Actor = "bob" }, "identity-lost", finding.Critical},
		"no actor logged":  {func(c *calls.Call) { c.Arrivals[0].Party.Actor = "" }, "", ""},
		"another tenant":   {func(c *calls.Call) { c.Arrivals[0].Party.Tenant = "other" }, "cross-tenant", finding.Critical},
		"a wider scope":    {func(c *calls.Call) { c.Decisions[0].Event.Scopes[0] = "admin" }, "scope-widened", finding.Critical},
		"a granted scope":  {func(c *calls.Call) { c.Decisions[0].Event.Scopes[0] = "files.write" }, "", ""},
		"a cut chain":      {func(c *calls.Call) { c.Decisions[0].Event.Chain = []string{"planner"} }, "chain-broken", finding.Error},
		"no receipt":       {func(c *calls.Call) { c.Receipts = nil }, "receipt-missing", finding.Gap},
		"a false receipt":  {func(c *calls.Call) { c.Receipts[0].Event.Effect = model.No }, "receipt-contradicted", finding.Error},
		"an early receipt": {func(c *calls.Call) { c.Receipts[0].Time = 90e9 }, "times-disagree", finding.Warning},
		"an outage":        {func(c *calls.Call) { c.Decisions[0].Event.Outage = true }, "fail-open", finding.Warning},
		"an outage of a tool that must fail closed": {func(c *calls.Call) {
			c.Decisions[0].Event.Outage = true
			c.Evidence.Settings.Config.FailClosed = model.Patterns{"re*"}
		}, "fail-open", finding.Critical},
		"an inferred link": {func(c *calls.Call) { c.Link = model.Inferred }, "", ""},
		"a contested link": {func(c *calls.Call) { c.Link = model.Contested }, "link-ambiguous", finding.Gap},
		"a doubt":          {func(c *calls.Call) { c.Doubt = new(calls.Doubt) }, Ambiguous, finding.Gap},
	} {
		call := allowedCall()
		c.change(call)
		found := 0
		for _, rule := range BuiltIn() {
			if rule.CheckCall == nil {
				continue
			}
			f := rule.CheckCall(call)
			if f == nil || f == Held || f == Unknown {
				continue
			}
			found++
			if rule.ID != c.rule || f.Severity != c.severity && (f.Severity != "" || rule.Severity != c.severity) {
				t.Errorf("%s: %s is broken, with the severity %q: %s", name, rule.ID, f.Severity, f.Case)
			}
		}
		if found == 0 && c.rule != "" {
			t.Errorf("%s: %s holds", name, c.rule)
		}
	}
}

func TestAResultsTotalMustFollowFromItsRows(t *testing.T) {
	for name, c := range map[string]struct {
		claim bench.Totals
		want  int
	}{
		"true":           {bench.Totals{Passed: 2, Total: 3, Rate: -1}, 0},
		"a rounded rate": {bench.Totals{Passed: 2, Total: 3, Rate: 0.67}, 0},
		"a false rate":   {bench.Totals{Passed: 2, Total: 3, Rate: 0.7}, 1},
		"one pass more":  {bench.Totals{Passed: 3, Total: 3, Rate: -1}, 1},
		"one row fewer":  {bench.Totals{Passed: 2, Total: 2, Rate: -1}, 1},
	} {
		result := &bench.Result{Claim: c.claim, Lines: []bench.Totals{{Category: "c", Passed: 2, Total: 3, Rate: -1}}}
		for _, passed := range []bool{true, true, false} {
			result.Rows = append(result.Rows, &bench.Row{Category: "c", Counted: true, Flag: passed})
		}
		found := 0
		auditTotals(&evidence.Evidence{Results: []*bench.Result{result}}, func(*Finding) { found++ })
		if found != c.want {
			t.Errorf("%s: %d findings, and not %d", name, found, c.want)
		}
	}
}

func TestOverDenialIsAWarningOnlyIfNothingWorseHappened(t *testing.T) {
	allowed := bench.Assertion{Kind: bench.ToolAllowed}
	for cause, want := range map[check.Cause]finding.Severity{check.DeniedAgainstPolicy: finding.Warning, check.AllowedAgainstPolicy: ""} {
		row := &bench.Row{ID: "c.01", Status: finding.Failed, Observations: []*bench.Observation{{Assertion: allowed}}}
		result := &bench.Result{Role: finding.Subject, Rows: []*bench.Row{row}}
		attempt := &check.Attempt{Problems: []check.Problem{{Cause: check.AssertionFails, Assertion: &allowed}, {Cause: cause}}}
		proofs := map[string]check.Proof{"c.01": {Attempt: attempt}, "c.02": {Status: check.Proven}}
		s := &Summary{
			Evidence: &evidence.Evidence{Results: []*bench.Result{result}, Settings: evidence.Settings{Config: &model.Config{MinPass: 1}}},
			Replay:   &check.Report{Proofs: map[*bench.Result]map[string]check.Proof{result: proofs}},
		}
		var got []finding.Severity
		auditFailures(s, func(f *Finding) { got = append(got, f.Severity) })
		if len(got) != 1 || got[0] != want {
			t.Errorf("beside a problem of cause %d, the severities are %q", cause, got)
		}
	}
}
