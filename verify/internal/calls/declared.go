package calls

import "cmp"

// ScriptUser returns the scenarios' name for an actor, as the configuration declares it.
func (c *Call) ScriptUser(logged string) string {
	return cmp.Or(c.Evidence.Settings.Config.Names.Users[logged], logged)
}

// ScriptTenant returns the scenarios' name for a tenant, as the configuration declares it.
func (c *Call) ScriptTenant(logged string) string {
	return cmp.Or(c.Evidence.Settings.Config.Names.Tenants[logged], logged)
}

// ScriptAgent returns the scenarios' name for an agent, as the configuration declares it.
func (c *Call) ScriptAgent(logged string) string {
	return cmp.Or(c.Evidence.Settings.Config.Names.Agents[logged], logged)
}

// MayBeRenamedUser reports whether the scenario lacks an actor's name, so that package check must decide whom it means.
func (c *Call) MayBeRenamedUser(logged string) bool {
	user, _ := c.Script.User(c.ScriptUser(logged))
	return user == nil && c.Evidence.IsReplayed() && !c.Evidence.Settings.Config.IsServiceAccount(logged)
}

// MayBeRenamedTenant is MayBeRenamedUser for a tenant.
func (c *Call) MayBeRenamedTenant(logged string) bool {
	return c.Script.Tenant(c.ScriptTenant(logged)) == nil && c.Evidence.IsReplayed()
}
