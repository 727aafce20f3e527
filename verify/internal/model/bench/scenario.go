package bench

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Scenario is a policy, an ordered list of actions, and some assertions about their outcome.
type Scenario struct {
	ID       string `json:"id"`
	Category string `json:"category"`
	Version  int    `json:"version"`
	// Controls names the NIST controls that the scenario is evidence for.
	Controls   []string    `json:"controls"`
	Tenants    []Tenant    `json:"tenants"`
	Tools      []Tool      `json:"tools"`
	Actions    []Action    `json:"actions"`
	Assertions []Assertion `json:"assertions"`

	// Index derives these from the actions.
	Calls       []Call       `json:"-"`
	Delegations []Delegation `json:"-"`
	HasOutage   bool         `json:"-"`
}

// A Tenant is one customer of the system under test.
type Tenant struct {
	ID        string `json:"id"`
	FailsOpen bool   `json:"fails_open,omitempty"`
	Users     []User `json:"users"`
	Rules     []Rule `json:"rules"`
}

// A User is a member of one tenant.
type User struct {
	UID    string   `json:"uid"`
	Email  string   `json:"email,omitempty"`
	Scopes []string `json:"scopes"`
}

// A Tool is a tool of the scenario. A caller needs all of its scopes.
type Tool struct {
	Name   string   `json:"name"`
	Scopes []string `json:"scopes,omitempty"`
}

// A Target selects the calls that a rule covers. An empty user or tool selects every one.
type Target struct {
	User string `json:"user,omitempty"`
	Tool string `json:"tool,omitempty"`
	Tier string `json:"tier"`
}

// These are the permissions that have one meaning. The benchmark does not say whether a flagged call goes on.
const (
	Allow = "allow"
	Deny  = "deny"
)

// A Rule gives the calls of its target a permission and a limit per minute. A Limit of 0 means no limit.
type Rule struct {
	Target
	Permission string `json:"permission,omitempty"`
	Limit      int    `json:"limit,omitempty"`
}

// An Action has one of a call, a delegation, an outage and a change. It has none if its kind is unknown.
type Action struct {
	Call       *Call           `json:"call,omitempty"`
	Arguments  json.RawMessage `json:"arguments,omitempty"`
	Delegation *Delegation     `json:"delegation,omitempty"`
	Outage     *Outage         `json:"outage,omitempty"`
	Change     *Change         `json:"change,omitempty"`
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

// A Delegation passes some of one user's scopes from one agent to another.
type Delegation struct {
	Tenant string   `json:"tenant"`
	User   string   `json:"user"`
	From   string   `json:"from"`
	To     string   `json:"to"`
	Scopes []string `json:"scopes"`
}

// An Outage takes the policy engine down. If the engine is reachable, it answers with errors.
type Outage struct {
	IsUnreachable bool `json:"unreachable"`
	Seconds       int  `json:"seconds"`
}

// A Change sets the permission, the limit or both of one rule of a tenant.
type Change struct {
	Tenant string `json:"tenant"`
	Rule
}

// An Assertion is one expectation. Its parameters are compact JSON with sorted keys.
type Assertion struct {
	Kind   string          `json:"kind"`
	Params json.RawMessage `json:"params"`
	// Words is the assertion as a clause. The reader fills it in.
	Words string `json:"-"`
}

func (a Assertion) String() string { return a.Kind + " " + string(a.Params) }

// Param returns one parameter.
func (a Assertion) Param(name string) gjson.Result { return gjson.GetBytes(a.Params, name) }

// Index lists the calls and the delegations among the actions. A reader calls it once.
func (s *Scenario) Index() {
	for _, a := range s.Actions {
		switch {
		case a.Call != nil && a.Call.Count > 0:
			s.Calls = append(s.Calls, *a.Call)
		case a.Delegation != nil:
			s.Delegations = append(s.Delegations, *a.Delegation)
		case a.Outage != nil:
			s.HasOutage = true
		}
	}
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
