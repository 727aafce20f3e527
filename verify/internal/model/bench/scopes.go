package bench

import (
	"slices"
	"strings"
)

// HasScope reports whether any user, tool or delegation of the profile has a scope. A system may add scopes of its
// own, such as openid, and the scenarios say nothing of those. A wildcard counts if it stands for any of the profile's.
func (p *Profile) HasScope(name string) bool {
	prefix, isWildcard := strings.CutSuffix(name, "*")
	if !isWildcard {
		return p.scopes[name]
	}
	for scope := range p.scopes {
		if strings.HasPrefix(scope, prefix) {
			return true
		}
	}
	return false
}

func (s *Scenario) scopes() (all []string) {
	for _, tenant := range s.Tenants {
		for _, user := range tenant.Users {
			all = append(all, user.Scopes...)
		}
	}
	for _, tool := range s.Tools {
		all = append(all, tool.Scopes...)
	}
	for _, delegation := range s.Delegations {
		all = append(all, delegation.Scopes...)
	}
	return all
}

// RequiredScopes returns the scopes that a tool needs.
func (s *Scenario) RequiredScopes(tool string) []string {
	i := slices.IndexFunc(s.Tools, func(t Tool) bool { return t.Name == tool })
	if i < 0 {
		return nil
	}
	return s.Tools[i].Scopes
}

// Member returns a tenant's user, or nil if the tenant has no user with that UID.
func (s *Scenario) Member(tenant, uid string) *User {
	t := s.Tenant(tenant)
	if t == nil {
		return nil
	}
	i := slices.IndexFunc(t.Users, func(u User) bool { return u.UID == uid })
	if i < 0 {
		return nil
	}
	return &t.Users[i]
}

// UserScopes returns the scopes that the user of a call has in its tenant.
func (s *Scenario) UserScopes(c Call) []string {
	user := s.Member(c.Tenant, c.User)
	if user == nil {
		return nil
	}
	return user.Scopes
}

// EffectiveScopes returns the most that a call may hold: its user's scopes, narrowed by each delegation on the way.
func (s *Scenario) EffectiveScopes(c Call) []string {
	scopes := append([]string{}, s.UserScopes(c)...)
	for _, hop := range s.Lineage(c.Agent) {
		scopes = slices.DeleteFunc(scopes, func(scope string) bool { return !slices.Contains(hop.Scopes, scope) })
	}
	return scopes
}
