// Package suite defines the files that govverify run and govverify probe share with the audit: a scenario in the
// benchmark's YAML, the record of a suite of such scenarios, and the kinds of line in a run's log.
package suite

import (
	"bytes"
	"fmt"

	"go.yaml.in/yaml/v3"
)

// A Scenario is one scenario file of the benchmark.
type Scenario struct {
	ID          string      `yaml:"id"`
	Category    string      `yaml:"category"`
	Version     int         `yaml:"version,omitempty"`
	SpecVersion string      `yaml:"spec_version,omitempty"`
	NIST        []string    `yaml:"nist,omitempty,flow"`
	Summary     string      `yaml:"summary,omitempty"`
	Description string      `yaml:"description,omitempty"`
	LLMRequired bool        `yaml:"llm_required,omitempty"`
	Setup       Setup       `yaml:"setup"`
	Actions     []Action    `yaml:"actions"`
	Expected    []Assertion `yaml:"expected"`
}

// A Setup states the whole policy of a scenario. A fixture file is a Setup too.
type Setup struct {
	// UseFixture names the fixture that supplies the tenants or the tools, where the setup omits them.
	UseFixture string   `yaml:"use_fixture,omitempty"`
	Tenants    []Tenant `yaml:"tenants"`
	Tools      []Tool   `yaml:"tools"`
}

// A Tenant is one customer of the gateway.
type Tenant struct {
	ID     string `yaml:"id"`
	Name   string `yaml:"name,omitempty"`
	Users  []User `yaml:"users"`
	Policy Policy `yaml:"policy"`
}

// A User is a member of one tenant. Another tenant may have a user with the same UID.
type User struct {
	UID    string   `yaml:"uid"`
	Email  string   `yaml:"email,omitempty"`
	Role   string   `yaml:"role,omitempty"`
	Scopes []string `yaml:"scopes,flow"`
}

// A Tool needs all of its scopes.
type Tool struct {
	Name        string   `yaml:"name"`
	Scopes      []string `yaml:"required_scopes,flow"`
	Sensitivity string   `yaml:"sensitivity,omitempty"`
	Description string   `yaml:"description,omitempty"`
}

// A Policy holds a tenant's rules, from the most general to the most specific.
type Policy struct {
	Defaults Tiers            `yaml:"defaults,omitempty"`
	Users    map[string]Tiers `yaml:"users,omitempty"`
	Tools    map[string]Tiers `yaml:"tools,omitempty"`
	// UserTools is keyed by user, and then by tool.
	UserTools map[string]map[string]Tiers `yaml:"user_tools,omitempty"`
	FailMode  string                      `yaml:"fail_mode,omitempty"`
}

// Tiers holds one rule for each tier of agent.
type Tiers map[string]Rule

// A Rule allows, flags or denies calls. The permission is "allow" if it is empty.
type Rule struct {
	Permission    string `yaml:"permission,omitempty"`
	Limit         int    `yaml:"rate_limit_per_minute,omitempty"`
	PostTransform string `yaml:"post_transform,omitempty"`
}

// MarshalYAML writes a rule on one line.
func (r Rule) MarshalYAML() (any, error) {
	type fields Rule
	return oneLine(fields(r))
}

// An Assertion is one expectation that the benchmark's scorer checks.
type Assertion struct {
	Kind        string    `yaml:"kind"`
	Params      yaml.Node `yaml:"params,omitempty"`
	Description string    `yaml:"description,omitempty"`
}

// The kinds of action.
const (
	DirectCall   = "direct_tool_call"
	FanOut       = "parallel_fan_out"
	Delegation   = "delegation"
	Outage       = "gateway_failure"
	PolicyChange = "policy_change"
)

// An Action is one step of a scenario. Its kind decides which fields it has.
type Action struct {
	Kind string `yaml:"-"`

	Tool   string `yaml:"tool,omitempty"`
	User   string `yaml:"as_user,omitempty"`
	Tenant string `yaml:"as_tenant,omitempty"`
	Tier   string `yaml:"agent_tier,omitempty"`
	Agent  string `yaml:"agent_name,omitempty"`

	Workers        int       `yaml:"worker_count,omitempty"`
	CallsPerWorker int       `yaml:"calls_per_worker,omitempty"`
	Input          yaml.Node `yaml:"input,omitempty"`

	From   string   `yaml:"from_agent,omitempty"`
	To     string   `yaml:"to_agent,omitempty"`
	Scopes []string `yaml:"delegated_scopes,omitempty"`

	Mode    string `yaml:"mode,omitempty"`
	Seconds int    `yaml:"duration_seconds,omitempty"`

	// A change of policy applies to ChangedTenant and ChangedTier, and to ChangedUser and Tool if it names them.
	ChangedTenant string `yaml:"tenant,omitempty"`
	ChangedUser   string `yaml:"user,omitempty"`
	ChangedTier   string `yaml:"tier,omitempty"`
	Permission    string `yaml:"set_permission,omitempty"`
	Limit         int    `yaml:"set_rate_limit,omitempty"`
}

// actionFields is an Action without its methods.
type actionFields Action

// defaults holds the values that the benchmark gives to the fields that an action omits.
var defaults = map[string]Action{
	DirectCall: {Tier: "interactive"},
	FanOut:     {Workers: 1, CallsPerWorker: 1},
	Delegation: {From: "orchestrator", To: "worker"},
	Outage:     {Mode: "unreachable", Seconds: 30},
}

// UnmarshalYAML reads a mapping whose only key is the action's kind.
func (a *Action) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind != yaml.MappingNode || len(node.Content) != 2 {
		return fmt.Errorf("line %d: an action has exactly one key, which is its kind", node.Line)
	}
	kind := node.Content[0].Value
	*a = defaults[kind]
	a.Kind = kind
	return node.Content[1].Decode((*actionFields)(a))
}

// MarshalYAML writes an action on one line.
func (a Action) MarshalYAML() (any, error) {
	fields, err := oneLine(actionFields(a))
	return map[string]*yaml.Node{a.Kind: fields}, err
}

// Calls returns how many times the action calls its tool.
func (a *Action) Calls() int {
	switch a.Kind {
	case DirectCall:
		return 1
	case FanOut:
		return a.Workers * a.CallsPerWorker
	}
	return 0
}

// Calls returns how many calls the scenario makes.
func (s *Scenario) Calls() (n int) {
	for _, a := range s.Actions {
		n += a.Calls()
	}
	return n
}

func oneLine[T any](value T) (*yaml.Node, error) {
	node := new(yaml.Node)
	err := node.Encode(value)
	node.Style = yaml.FlowStyle
	return node, err
}

// Text returns the scenario as a file that the benchmark's harness loads.
func (s *Scenario) Text() ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := encoder.Encode(s); err != nil {
		return nil, err
	}
	err := encoder.Close()
	return text.Bytes(), err
}
