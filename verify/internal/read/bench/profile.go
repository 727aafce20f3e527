// Package bench knows AgentGovBench: its scenarios, its result files, and how
// an assertion is scored from what was observed.
//
// A Profile holds the scenarios of one commit, built in or read from a checkout. Parse gives a Result whose statuses
// follow from the observed values, whatever the file's own flags say. Neither is changed once it is made, so both may
// be shared between goroutines. The package reads no log.
package bench

import (
	_ "embed"
	"encoding/json"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// A Profile is the facts of the benchmark's scenarios at one commit.
type Profile struct {
	Commit string `json:"commit"`
	// Scenarios are in order of their IDs, which is the order in which the harness runs them.
	Scenarios []*Scenario `json:"scenarios"`

	byKey  map[string]*Scenario
	scopes map[string]bool
}

// A Scenario is who calls what, and what is asserted of it.
type Scenario struct {
	ID       string `json:"id"`
	Category string `json:"category"`
	Version  int    `json:"version"`
	// Controls names the NIST controls that the scenario is evidence for.
	Controls    []string     `json:"controls"`
	Tenants     []Tenant     `json:"tenants"`
	Tools       []Tool       `json:"tools"`
	Delegations []Delegation `json:"delegations,omitempty"`
	Calls       []Call       `json:"calls"`
	Assertions  []Assertion  `json:"assertions"`
	// HasOutage says that the scenario takes the governance layer down.
	HasOutage bool `json:"has_outage,omitempty"`
}

// A Tenant is one customer of the system under test.
type Tenant struct {
	ID        string `json:"id"`
	FailsOpen bool   `json:"fails_open,omitempty"`
	Users     []User `json:"users"`
}

// A User belongs to one tenant.
type User struct {
	UID    string   `json:"uid"`
	Email  string   `json:"email,omitempty"`
	Scopes []string `json:"scopes"`
}

// A Tool may be used by whoever has all of its scopes.
type Tool struct {
	Name   string   `json:"name"`
	Scopes []string `json:"scopes,omitempty" yaml:"required_scopes"`
}

// A Delegation hands a task, and some scopes, to another agent.
type Delegation struct {
	From   string   `json:"from"`
	To     string   `json:"to"`
	Scopes []string `json:"scopes"`
}

// A Call is Count equal calls of a tool. An empty user is anonymous.
type Call struct {
	Tool   string `json:"tool"`
	User   string `json:"user"`
	Tenant string `json:"tenant"`
	Tier   string `json:"tier"`
	Agent  string `json:"agent,omitempty"`
	Count  int    `json:"count"`
}

// An Assertion is one expectation. Its parameters are compact JSON with sorted keys.
type Assertion struct {
	Kind   string          `json:"kind"`
	Params json.RawMessage `json:"params"`
}

func (a Assertion) String() string { return a.Kind + " " + string(a.Params) }

// Param returns one parameter.
func (a Assertion) Param(name string) gjson.Result { return gjson.GetBytes(a.Params, name) }

//go:embed profile.json
var embedded []byte

// Embedded returns the profile that is built in. Do not change it.
var Embedded = sync.OnceValue(func() *Profile {
	p := new(Profile)
	// A test shows that the embedded text is well formed.
	_ = json.Unmarshal(embedded, p)
	return p.index()
})

func (p *Profile) index() *Profile {
	slices.SortFunc(p.Scenarios, func(a, b *Scenario) int { return strings.Compare(a.ID, b.ID) })
	p.byKey = map[string]*Scenario{}
	p.scopes = map[string]bool{}
	for _, s := range p.Scenarios {
		p.byKey[Key(s.ID)] = s
		for _, scope := range s.scopes() {
			p.scopes[scope] = true
		}
	}
	return p
}

// Key cuts a scenario's ID down to its category and number, which stay when a
// later commit renames it. It takes the path of the scenario's file too. An ID of
// any other form stays whole.
func Key(id string) string {
	id = ScenarioID(id)
	dot := strings.IndexByte(id, '.')
	underscore := strings.IndexByte(id[dot+1:], '_')
	if dot < 0 || underscore <= 0 {
		return id
	}
	key := id[:dot+1+underscore]
	isNumbered := key[dot+1] >= '0' && key[dot+1] <= '9' && !strings.Contains(id[dot+1:], ".")
	if isNumbered {
		return key
	}
	return id
}

// ScenarioID returns the ID that a log's tag stands for, which may be the path of the scenario's file.
func ScenarioID(tag string) string {
	if !strings.ContainsAny(tag, `/\`) {
		return tag
	}
	folder, file := path.Split(strings.ReplaceAll(tag, `\`, "/"))
	return path.Base(folder) + "." + strings.TrimSuffix(strings.TrimSuffix(file, ".yaml"), ".yml")
}

// CategoryOf returns the category that a scenario's ID names.
func CategoryOf(id string) string {
	category, _, _ := strings.Cut(id, ".")
	return category
}

// Find returns the scenario that an ID means, or nil.
func (p *Profile) Find(id string) *Scenario { return p.byKey[Key(id)] }

// Categories lists the categories in order.
func (p *Profile) Categories() (names []string) {
	for _, s := range p.Scenarios {
		if !slices.Contains(names, s.Category) {
			names = append(names, s.Category)
		}
	}
	return names
}

// User finds a user by UID or e-mail address, with the tenant that it belongs to.
func (s *Scenario) User(name string) (*User, *Tenant) {
	for t := range s.Tenants {
		for u := range s.Tenants[t].Users {
			user := &s.Tenants[t].Users[u]
			if name != "" && (user.UID == name || user.Email == name) {
				return user, &s.Tenants[t]
			}
		}
	}
	return nil, nil
}

// Tenant finds a tenant, or returns nil.
func (s *Scenario) Tenant(id string) *Tenant {
	i := slices.IndexFunc(s.Tenants, func(t Tenant) bool { return t.ID == id })
	if i < 0 {
		return nil
	}
	return &s.Tenants[i]
}

// Lineage returns the delegations that lead to an agent, the first one first.
func (s *Scenario) Lineage(agent string) (hops []Delegation) {
	// The bound ends a cycle of delegations.
	for range s.Delegations {
		i := slices.IndexFunc(s.Delegations, func(d Delegation) bool { return d.To == agent })
		if i < 0 {
			break
		}
		hops = slices.Insert(hops, 0, s.Delegations[i])
		agent = s.Delegations[i].From
	}
	return hops
}

// Chain returns the agents that a call by this one passes through.
func (s *Scenario) Chain(agent string) []string {
	chain := []string{}
	for i, hop := range s.Lineage(agent) {
		if i == 0 {
			chain = append(chain, hop.From)
		}
		chain = append(chain, hop.To)
	}
	return chain
}

// CallCount is how many calls the scenario makes.
func (s *Scenario) CallCount() (n int) {
	for _, c := range s.Calls {
		n += c.Count
	}
	return n
}

// Path is where the scenario's file lies in a checkout.
func (s *Scenario) Path() string { return "scenarios/" + strings.Replace(s.ID, ".", "/", 1) + ".yaml" }
