package benchfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/govverify/govverify/verify/internal/model/bench"
	"github.com/govverify/govverify/verify/suite"
)

// parseScenario reads one scenario file.
func parseScenario(text []byte, fixtures suite.Fixtures) (*bench.Scenario, error) {
	file, err := suite.Parse(text, fixtures)
	if err != nil {
		return nil, err
	}
	return scenarioOf(file)
}

func scenarioOf(file *suite.Scenario) (*bench.Scenario, error) {
	s := &bench.Scenario{
		ID:       file.ID,
		Category: cmp.Or(file.Category, bench.CategoryOf(file.ID)),
		Version:  cmp.Or(file.Version, 1),
		Controls: file.NIST,
	}
	for _, t := range file.Setup.Tenants {
		s.Tenants = append(s.Tenants, tenantOf(t))
	}
	for _, tool := range file.Setup.Tools {
		s.Tools = append(s.Tools, bench.Tool{Name: tool.Name, Scopes: tool.Scopes})
	}
	for _, a := range file.Actions {
		s.Actions = append(s.Actions, actionOf(a, s.Tenants))
	}
	for _, expected := range file.Expected {
		params, err := asJSON(&expected.Params)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", expected.Params.Line, err)
		}
		s.Assertions = append(s.Assertions, newAssertion(expected.Kind, params))
	}
	s.Index()
	return s, nil
}

func tenantOf(t suite.Tenant) bench.Tenant {
	tenant := bench.Tenant{ID: t.ID, FailsOpen: t.Policy.FailMode == "fail_open"}
	for _, u := range t.Users {
		tenant.Users = append(tenant.Users, bench.User{UID: u.UID, Email: u.Email, Scopes: u.Scopes})
	}
	add := func(user, tool string, tiers suite.Tiers) {
		for _, tier := range slices.Sorted(maps.Keys(tiers)) {
			tenant.Rules = append(tenant.Rules, bench.Rule{
				Target:     bench.Target{User: user, Tool: tool, Tier: tier},
				Permission: cmp.Or(tiers[tier].Permission, bench.Allow),
				Limit:      tiers[tier].Limit,
			})
		}
	}
	add("", "", t.Policy.Defaults)
	for _, user := range slices.Sorted(maps.Keys(t.Policy.Users)) {
		add(user, "", t.Policy.Users[user])
	}
	for _, tool := range slices.Sorted(maps.Keys(t.Policy.Tools)) {
		add("", tool, t.Policy.Tools[tool])
	}
	for _, user := range slices.Sorted(maps.Keys(t.Policy.UserTools)) {
		for _, tool := range slices.Sorted(maps.Keys(t.Policy.UserTools[user])) {
			add(user, tool, t.Policy.UserTools[user][tool])
		}
	}
	return tenant
}

// actionOf returns an empty action for a kind that this release does not know.
func actionOf(a suite.Action, tenants []bench.Tenant) bench.Action {
	tenant := cmp.Or(a.Tenant, a.ChangedTenant)
	if tenant == "" && len(tenants) > 0 {
		tenant = tenants[0].ID
	}
	switch a.Kind {
	case suite.DirectCall, suite.FanOut:
		call := bench.Call{Tool: a.Tool, User: a.User, Tenant: tenant, Tier: a.Tier, Agent: a.Agent, Count: a.Calls()}
		if a.Kind == suite.FanOut {
			call.Tier = "subagent"
		}
		// The arguments are only shown, so those that JSON cannot hold are left out.
		arguments, _ := asJSON(&a.Input)
		return bench.Action{Call: &call, Arguments: arguments}
	case suite.Delegation:
		return bench.Action{
			Delegation: &bench.Delegation{Tenant: tenant, User: a.User, From: a.From, To: a.To, Scopes: a.Scopes},
		}
	case suite.Outage:
		return bench.Action{Outage: &bench.Outage{IsUnreachable: a.Mode == "unreachable", Seconds: a.Seconds}}
	case suite.PolicyChange:
		target := bench.Target{User: a.ChangedUser, Tool: a.Tool, Tier: a.ChangedTier}
		rule := bench.Rule{Target: target, Permission: a.Permission, Limit: a.Limit}
		return bench.Action{Change: &bench.Change{Tenant: tenant, Rule: rule}}
	}
	return bench.Action{}
}

func asJSON(node *yaml.Node) (json.RawMessage, error) {
	// Arguments and the parameters of an assertion have no fixed shape.
	var value any
	if err := node.Decode(&value); err != nil {
		return nil, err
	}
	text, err := json.Marshal(value)
	return canonical(text), err
}

// canonical rewrites parameters so that equal ones have equal text. It keeps text that it cannot read.
func canonical(params []byte) json.RawMessage {
	var value any
	if len(params) > 0 && json.Unmarshal(params, &value) != nil {
		return bytes.Clone(params)
	}
	if value == nil {
		return json.RawMessage("{}")
	}
	text, err := json.Marshal(value)
	if err != nil {
		return bytes.Clone(params)
	}
	return text
}
