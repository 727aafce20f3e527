package suite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// fieldsOf lists the fields that the benchmark's loader takes in each kind of action.
var fieldsOf = map[string][]string{
	DirectCall:   {"tool", "input", "as_user", "as_tenant", "agent_tier", "agent_name"},
	FanOut:       {"tool", "input", "as_user", "as_tenant", "worker_count", "calls_per_worker", "window_seconds"},
	Delegation:   {"from_agent", "to_agent", "task", "delegated_scopes", "as_user", "as_tenant"},
	Outage:       {"mode", "duration_seconds"},
	PolicyChange: {"tenant", "user", "tool", "tier", "set_permission", "set_rate_limit"},
}

// TierNames lists the benchmark's tiers of agent.
func TierNames() []string { return []string{"interactive", "subagent", "background", "api"} }

var plainID = regexp.MustCompile(`^[\w.-]+$`)

// ParseStrictly reads a scenario that a person may have written. It also refuses an unknown field or word, since a slip
// there would change what the scenario tests. Each error names its line.
func ParseStrictly(text []byte, fixtures Fixtures) (*Scenario, error) {
	s, err := Parse(text, fixtures)
	if err != nil {
		return nil, err
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	var nodes struct {
		ID      yaml.Node
		Setup   yaml.Node
		Actions []yaml.Node
	}
	if err := cmp.Or(decoder.Decode(new(Scenario)), yaml.Unmarshal(text, &nodes)); err != nil {
		return nil, err
	}
	switch {
	case !plainID.MatchString(s.ID):
		return nil, fmt.Errorf("line %d: an id has only letters, digits, dots, hyphens and underscores", nodes.ID.Line)
	case s.Category == "":
		return nil, errors.New("line 1: it has no category")
	case s.Calls() == 0:
		return nil, errors.New("line 1: no action calls a tool")
	}
	if err := s.Setup.check(); err != nil {
		return nil, fmt.Errorf("line %d: %w", max(nodes.Setup.Line, 1), err)
	}
	for i, node := range nodes.Actions {
		if err := s.checkAction(&s.Actions[i], &node); err != nil {
			return nil, fmt.Errorf("line %d: %w", node.Line, err)
		}
	}
	return s, nil
}

func (s *Setup) check() error {
	if len(s.Tenants) == 0 {
		return errors.New("the setup has no tenant")
	}
	var err error
	for _, t := range s.Tenants {
		err = cmp.Or(err, oneOf("fail mode", t.Policy.FailMode, "fail_closed", "fail_open"))
		for _, tiers := range t.Policy.AllTiers() {
			for _, tier := range slices.Sorted(maps.Keys(tiers)) {
				err = cmp.Or(err, oneOf("tier", tier, TierNames()...), checkPermission(tiers[tier].Permission))
			}
		}
	}
	return err
}

func (s *Scenario) checkAction(a *Action, node *yaml.Node) error {
	if fieldsOf[a.Kind] == nil || len(node.Content) != 2 {
		return fmt.Errorf("an action is one of %s", strings.Join(slices.Sorted(maps.Keys(fieldsOf)), ", "))
	}
	for field := range slices.Chunk(node.Content[1].Content, 2) {
		if err := oneOf("field", field[0].Value, fieldsOf[a.Kind]...); err != nil {
			return err
		}
	}
	if a.Calls() > 0 && a.Tool == "" {
		return errors.New("the call names no tool")
	}
	var tenants, tools []string
	for _, t := range s.Setup.Tenants {
		tenants = append(tenants, t.ID)
	}
	for _, t := range s.Setup.Tools {
		tools = append(tools, t.Name)
	}
	return cmp.Or(
		oneOf("tenant", cmp.Or(a.Tenant, a.ChangedTenant), tenants...),
		oneOf("tool", a.Tool, tools...),
		oneOf("tier", cmp.Or(a.Tier, a.ChangedTier), TierNames()...),
		oneOf("mode", a.Mode, "unreachable", "error_5xx"),
		checkPermission(a.Permission),
	)
}

func checkPermission(word string) error { return oneOf("permission", word, "allow", "flag", "deny") }

// oneOf accepts an empty word, which stands for the default.
func oneOf(what, word string, choices ...string) error {
	if word == "" || slices.Contains(choices, word) {
		return nil
	}
	return fmt.Errorf("there is no %s %q; choose from %s", what, word, strings.Join(choices, ", "))
}
