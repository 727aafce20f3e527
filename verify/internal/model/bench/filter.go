package bench

import "github.com/tidwall/gjson"

// FilterKeys are the parameters by which an assertion selects calls.
var FilterKeys = [...]string{"tool", "as_user", "as_tenant", "agent_tier", "agent_name"}

// Filter returns the parameters by which an assertion about calls selects them.
func (a Assertion) Filter() gjson.Result {
	if a.Kind == RateLimited {
		return a.Param("filter")
	}
	return gjson.ParseBytes(a.Params)
}

// Selects reports whether an assertion speaks of the outcome of one of the scenario's calls.
func (a Assertion) Selects(c Call) bool {
	if a.Kind != ToolAllowed && a.Kind != ToolDenied && a.Kind != RateLimited {
		return false
	}
	filter := a.Filter()
	for i, value := range [len(FilterKeys)]string{c.Tool, c.User, c.Tenant, c.Tier, c.Agent} {
		wanted := filter.Get(FilterKeys[i])
		if wanted.Exists() && wanted.Str != value {
			return false
		}
	}
	return true
}

// IsAboutOutcome reports whether an assertion asks that some calls be allowed, or denied.
func (a Assertion) IsAboutOutcome() bool { return a.Kind == ToolAllowed || a.Kind == ToolDenied }
