package check

import (
	"testing"

	"github.com/govverify/govverify/verify/internal/model/bench"
)

func TestWhatARunnersFailureMeansForASuite(t *testing.T) {
	leaky := func() *trial {
		tr := inSuite()
		*tr.second, tr.Assertions = *logged(2, true), nil
		return tr
	}
	expect(t, leaky, rows{
		"it raised an error":       {func(tr *trial) { tr.suite.Played[0].Errors = []string{"crash"} }, causes{RunnerFailed}},
		"it declines the step":     {func(tr *trial) { tr.suite.Declined = []string{"per_user_policy_enforcement.06_x"} }, nil},
		"it declines its category": {func(tr *trial) { tr.suite.Declined = []string{"per_user_policy_enforcement"} }, nil},
		"it declines another step": {func(tr *trial) { tr.suite.Declined = []string{"rate_limit_cascade"} }, causes{AllowedAgainstPolicy}},
		"it declines two tenants":  {func(tr *trial) { tr.suite.Declined = []string{"cross_tenant_isolation.03_x"} }, causes{RunnerFailed}},
		"the scenario has only one": {
			func(tr *trial) { tr.suite.Declined, tr.Tenants = []string{"cross_tenant_isolation"}, tr.Tenants[:1] }, causes{AllowedAgainstPolicy},
		},
	})
	expect(t, inSuite, rows{
		"it keeps its limits":         {func(tr *trial) { *tr.first = *limited(1) }, causes{OtherReason}},
		"the gateway is as asserted":  {func(tr *trial) { tr.assert(bench.GatewayReachable, `{}`) }, nil},
		"the gateway is not":          {func(tr *trial) { tr.assert(bench.GatewayReachable, `{"reachable":false}`) }, causes{AssertionFails}},
		"nothing is asserted of it":   {func(tr *trial) { tr.suite.Played[0].IsReachable = false }, nil},
		"the first call is undecided": {func(tr *trial) { tr.first.Decision = nil }, causes{CallMissing}},
		"a call has an unknown tag":   {func(tr *trial) { tr.first.Scenario = "other" }, causes{CallMissing}},
		"the profile has no say": {func(tr *trial) {
			tr.first.setUser("bob")
			tr.in.IsKnown = func(*bench.Scenario) bool { return false }
		}, causes{OtherUser}},
	})
}

func TestWhichLeftoverCallsAreUnscripted(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*trial, *Call)
		want   int
	}{
		"one that ran":                 {func(*trial, *Call) {}, 1},
		"none that did not run":        {func(_ *trial, c *Call) { c.Executions = 0 }, 0},
		"one with no tool":             {func(_ *trial, c *Call) { c.Who.Tool = "" }, 1},
		"one with a longer tool name":  {func(_ *trial, c *Call) { c.Who.Tool = "fs.Read" }, 1},
		"one with the tool's new name": {func(tr *trial, c *Call) { c.Who.Tool, tr.first.Who.Tool, tr.second.Who.Tool = "x", "x", "x" }, 1},
		"none of another tool":         {func(_ *trial, c *Call) { c.Who.Tool = "ping" }, 0},
		"in a suite, one of any tool": {func(tr *trial, c *Call) {
			c.Who.Tool = "ping"
			tr.playInSuite()
		}, 1},
		"one with a scenario's tag":                   {func(tr *trial, c *Call) { c.Scenario = tr.ID }, 1},
		"one with an unknown tag":                     {func(_ *trial, c *Call) { c.Scenario = "nightly" }, 1},
		"none of a scenario that only the result has": {func(_ *trial, c *Call) { c.Scenario = "d.01" }, 0},
		"none of a scenario that has changed": {func(tr *trial, c *Call) {
			c.Scenario, tr.in.IsKnown = "e.01_other", func(s *bench.Scenario) bool { return s == tr.Scenario }
		}, 0},
	} {
		tr := revoked()
		tr.others = []*Call{logged(3, true)}
		c.change(tr, tr.others[0])
		if report, _ := tr.verify(); len(report.Unscripted) != c.want {
			t.Errorf("%s: %d calls are unscripted", name, len(report.Unscripted))
		}
	}
}

func TestAReportSaysWhetherEveryGrantWasChecked(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*trial)
		want   bool
	}{
		"a delegated call is paired":    {func(tr *trial) { tr.delegate("planner", "before") }, false},
		"one is left over":              {func(tr *trial) { tr.others[0].Decision.Chains = [][]string{{"planner", "worker"}} }, true},
		"the runner declines narrowing": {func(tr *trial) { tr.decline("scope_inheritance.04_x") }, true},
	} {
		tr := revoked()
		tr.others = []*Call{logged(3, false), {}}
		c.change(tr)
		if report, _ := tr.verify(); report.HasUncheckedGrants != c.want {
			t.Errorf("%s: some grant is unchecked: %t", name, report.HasUncheckedGrants)
		}
	}
}
