package bench

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	maxScenarioFile = 4 << 20
	// MaxScriptCalls is how many calls the scenarios of a checkout may make in all. The built-in profile has 470.
	MaxScriptCalls = 10_000
)

// A scenarioFile is what govverify reads of a scenario's YAML.
type scenarioFile struct {
	ID       string
	Category string
	Version  int
	NIST     []string
	Setup    setup
	Actions  []map[string]*action
	Expected []struct {
		Kind   string
		Params yaml.Node
	}
}

// A setup is the tenants of a scenario, or the name of the fixture file that has them.
type setup struct {
	UseFixture string `yaml:"use_fixture"`
	Tools      []Tool
	Tenants    []struct {
		ID     string
		Users  []User
		Policy struct {
			FailMode string `yaml:"fail_mode"`
		}
	}
}

// An action is one step of a scenario. Which fields it has depends on its kind.
type action struct {
	Tool    string
	User    string   `yaml:"as_user"`
	Tenant  string   `yaml:"as_tenant"`
	Tier    string   `yaml:"agent_tier"`
	Agent   string   `yaml:"agent_name"`
	From    string   `yaml:"from_agent"`
	To      string   `yaml:"to_agent"`
	Scopes  []string `yaml:"delegated_scopes"`
	Workers int      `yaml:"worker_count"`
	Each    int      `yaml:"calls_per_worker"`
}

// UnmarshalYAML gives the fields that a scenario leaves out the benchmark's own defaults.
func (a *action) UnmarshalYAML(node *yaml.Node) error {
	type fields action
	*a = defaultAction()
	if err := node.Decode((*fields)(a)); err != nil {
		return err
	}
	if min(a.Workers, a.Each) < 0 || max(a.Workers, a.Each) > MaxScriptCalls {
		return fmt.Errorf("line %d: a fan-out has between 0 and %d workers and calls", node.Line, MaxScriptCalls)
	}
	return nil
}

func defaultAction() action {
	return action{Tier: "interactive", From: "orchestrator", To: "worker", Workers: 1, Each: 1}
}

// ReadProfile reads scenarios/ and fixtures/ of a checkout of the benchmark.
func ReadProfile(checkout fs.FS, commit string) (*Profile, error) {
	// Glob fails only on a pattern that is badly formed.
	names, _ := fs.Glob(checkout, "scenarios/*/*.yaml")
	p := &Profile{Commit: commit}
	fileByKey := map[string]string{}
	calls := 0
	for _, name := range names {
		if strings.HasPrefix(path.Base(name), "._") {
			continue
		}
		s, err := readScenario(checkout, name)
		if err != nil {
			return nil, err
		}
		other, taken := fileByKey[Key(s.ID)]
		if taken {
			return nil, fmt.Errorf("%s: it has the category and number of %s", name, other)
		}
		calls += s.CallCount()
		if calls > MaxScriptCalls {
			return nil, fmt.Errorf("%s: with it, the scenarios make more than %d calls", name, MaxScriptCalls)
		}
		fileByKey[Key(s.ID)] = name
		p.Scenarios = append(p.Scenarios, s)
	}
	if len(p.Scenarios) == 0 {
		return nil, errors.New("it has no scenarios/<category>/*.yaml; name the top of the benchmark's checkout")
	}
	return p.index(), nil
}

func readYAML[T any](checkout fs.FS, name string) (T, error) {
	var value T
	text, err := readSmallFile(checkout, name)
	if err == nil {
		err = yaml.Unmarshal(text, &value)
	}
	if err != nil {
		return value, fmt.Errorf("%s: %w", name, err)
	}
	return value, nil
}

func readSmallFile(checkout fs.FS, name string) ([]byte, error) {
	info, err := fs.Stat(checkout, name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxScenarioFile {
		return nil, errors.New("it is no regular file of a scenario's size")
	}
	return fs.ReadFile(checkout, name)
}

func readScenario(checkout fs.FS, name string) (*Scenario, error) {
	file, err := readYAML[scenarioFile](checkout, name)
	if err != nil {
		return nil, err
	}
	if file.ID == "" {
		return nil, fmt.Errorf("%s: it has no id", name)
	}
	if err := file.Setup.addFixture(checkout); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s := &Scenario{
		ID:       file.ID,
		Category: cmp.Or(file.Category, CategoryOf(file.ID)),
		Version:  cmp.Or(file.Version, 1),
		Controls: file.NIST,
		Tools:    file.Setup.Tools,
	}
	for _, t := range file.Setup.Tenants {
		s.Tenants = append(s.Tenants, Tenant{ID: t.ID, FailsOpen: t.Policy.FailMode == "fail_open", Users: t.Users})
	}
	for _, step := range file.Actions {
		for kind, a := range step {
			s.addAction(kind, cmp.Or(a, new(defaultAction())))
		}
	}
	for _, expected := range file.Expected {
		params, err := yamlParams(&expected.Params)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, expected.Params.Line, err)
		}
		s.Assertions = append(s.Assertions, Assertion{Kind: expected.Kind, Params: params})
	}
	return s, nil
}

// addFixture takes from the fixture file what the scenario does not give itself.
func (s *setup) addFixture(checkout fs.FS) error {
	if s.UseFixture == "" {
		return nil
	}
	fixture, err := readYAML[setup](checkout, "fixtures/"+s.UseFixture+".yaml")
	if s.Tenants == nil {
		s.Tenants = fixture.Tenants
	}
	if s.Tools == nil {
		s.Tools = fixture.Tools
	}
	return err
}

// addAction adds a call, a delegation or an outage. A change of policy shows only in the assertions.
func (s *Scenario) addAction(kind string, a *action) {
	call := Call{Tool: a.Tool, User: a.User, Tenant: a.Tenant}
	if call.Tenant == "" && len(s.Tenants) > 0 {
		call.Tenant = s.Tenants[0].ID
	}
	switch kind {
	case "direct_tool_call":
		call.Tier = a.Tier
		call.Agent = a.Agent
		call.Count = 1
		s.Calls = append(s.Calls, call)
	case "parallel_fan_out":
		call.Tier = "subagent"
		call.Count = a.Workers * a.Each
		s.Calls = append(s.Calls, call)
	case "gateway_failure":
		s.HasOutage = true
	case "delegation":
		s.Delegations = append(s.Delegations, Delegation{From: a.From, To: a.To, Scopes: a.Scopes})
	}
}

func yamlParams(node *yaml.Node) (json.RawMessage, error) {
	// The parameters of an assertion have no fixed shape.
	var params any
	if err := node.Decode(&params); err != nil {
		return nil, err
	}
	text, err := json.Marshal(params)
	return canonical(text), err
}

// canonical rewrites parameters so that equal ones have equal text. What it cannot read, it leaves as it is.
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
